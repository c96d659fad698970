package web

import (
	"net"
	"net/http"
	"net/netip"
	"regexp"
	"slices"
	"strings"
)

const (
	maxBody = 8 << 10
	maxURL  = 2 << 10

	contentPolicy = "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; connect-src 'self'; " +
		"form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)

// secretLink matches the paths of an entrant's link. Its group is the part that is not secret.
var secretLink = regexp.MustCompile(`^(/contests/[^/]+/entry/).+`)

// guard turns away what other sites make a browser send, and what is too large.
func (s *server) guard(next http.Handler) http.Handler {
	origins := http.NewCrossOriginProtection()
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		h := w.Header()
		h.Set("Content-Security-Policy", contentPolicy)
		h.Set("X-Content-Type-Options", "nosniff")
		h.Set("Referrer-Policy", "same-origin")
		h.Set("Cross-Origin-Resource-Policy", "same-origin")
		secret := secretLink.MatchString(r.URL.EscapedPath())
		if secret {
			h.Set("Referrer-Policy", "no-referrer")
			h.Set("X-Robots-Tag", "noindex")
			h.Set("Cache-Control", "no-store")
			// Under that policy a browser hides the page's own origin too. No other site knows the link.
			if r.Header.Get("Origin") == "null" {
				r.Header.Del("Origin")
			}
		}
		switch {
		case !s.answersTo(r.Host):
			http.Error(w, "This server does not answer to that name. Use its IP address, or start it with --host NAME.", http.StatusForbidden)
		case foreign(origins, r):
			http.Error(w, "This request came from another site.", http.StatusForbidden)
		case len(r.RequestURI) > maxURL:
			http.Error(w, "This address is too long.", http.StatusRequestURITooLong)
		case secret && r.Method == http.MethodPost:
			next.ServeHTTP(w, r) // an upload has its own limits
		case r.ContentLength > maxBody:
			http.Error(w, "This request is too large.", http.StatusRequestEntityTooLarge)
		default:
			r.Body = http.MaxBytesReader(w, r.Body, maxBody)
			next.ServeHTTP(w, r)
		}
	})
}

// foreign lets other sites link to a page, and do no more. A link sends no Origin.
func foreign(origins *http.CrossOriginProtection, r *http.Request) bool {
	if r.Header.Get("Origin") != "" {
		r = r.WithContext(r.Context())
		r.Method = http.MethodPost // reads are not checked otherwise
	}
	return origins.Check(r) != nil
}

// answersTo defeats DNS rebinding, which needs a name that the other site
// controls. No site controls an IP address or localhost.
func (s *server) answersTo(host string) bool {
	name := hostName(host)
	if _, err := netip.ParseAddr(name); err == nil {
		return true
	}
	return name == "localhost" || slices.ContainsFunc(s.hosts, func(h string) bool { return name != "" && hostName(h) == name })
}

// proxyHeaders are those by which a proxy shows itself.
var proxyHeaders = []string{"Forwarded", "Via", "X-Forwarded-For", "X-Forwarded-Host", "X-Forwarded-Proto", "X-Real-Ip"}

// isLocal reports whether a visitor is on this machine. A proxy here connects from loopback
// too, so the request must also be addressed to loopback, and bear no sign of a proxy.
func isLocal(r *http.Request) bool {
	for _, header := range proxyHeaders {
		if r.Header.Get(header) != "" {
			return false
		}
	}
	// nginx, unless told otherwise, rewrites Host and adds no header. It speaks HTTP/1.0, which no browser does.
	return r.ProtoAtLeast(1, 1) && isLoopback(r.RemoteAddr) && isLoopback(r.Host)
}

func isLoopback(host string) bool {
	name := hostName(host)
	address, err := netip.ParseAddr(name)
	return name == "localhost" || err == nil && address.IsLoopback()
}

func hostName(host string) string {
	if name, _, err := net.SplitHostPort(host); err == nil {
		host = name
	}
	return strings.ToLower(strings.TrimSuffix(strings.Trim(host, "[]"), "."))
}
