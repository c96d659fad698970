package web

import (
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"
)

func TestOnlyOurOwnNamesAreAnswered(t *testing.T) {
	t.Parallel()
	s := newSite(t, Options{Hosts: []string{"Club.test", ""}})
	for host, want := range map[string]int{
		"localhost:8080": ok, "127.0.0.1": ok, "[::1]:80": ok, "club.test:8080": ok, "CLUB.test.": ok,
		"other.test": http.StatusForbidden, "localhost.other.test": http.StatusForbidden, "127.0.0.1.other.test:80": http.StatusForbidden,
	} {
		r := s.request(http.MethodGet, "/", nil)
		r.Host = host
		if got := s.send(r).status; got != want {
			t.Errorf("Host %s: status %d, want %d", host, got, want)
		}
	}
}

func TestOtherSitesCannotPlay(t *testing.T) {
	t.Parallel()
	s := newSite(t, Options{})
	for _, c := range []struct {
		header, value string
		want          int
	}{
		{"Origin", s.url, ok},
		{"Origin", "http://other.test", http.StatusForbidden},
		{"Origin", "null", http.StatusForbidden},
		{"Sec-Fetch-Site", "cross-site", http.StatusForbidden},
		{"Sec-Fetch-Site", "same-site", http.StatusForbidden},
	} {
		r := s.request(http.MethodPost, "/play", nil)
		r.Header.Set(c.header, c.value)
		s.send(r).expect(c.want)

		r = s.request(http.MethodGet, "/", nil)
		r.Header.Set(c.header, c.value)
		if c.header == "Origin" {
			s.send(r).expect(c.want)
		} else {
			s.send(r).expect(ok) // a link from elsewhere
		}
	}
}

func TestOnlyAVisitorOnThisMachineSeesWhatBotsPrinted(t *testing.T) {
	t.Parallel()
	s := newSite(t, Options{})
	s.run("", "standard", 1, "faulty", "guide")
	handler := (&server{db: s.db, hosts: []string{"club.test"}, reading: make(chan struct{}, 1)}).handler()
	for visitor, change := range map[string]func(*http.Request){
		"local":           func(*http.Request) {},
		"another machine": func(r *http.Request) { r.RemoteAddr = "192.0.2.1:4000" },
		"--host":          func(r *http.Request) { r.Host = "club.test" },
		"another address": func(r *http.Request) { r.Host = "192.0.2.2:8080" },
		"a proxy":         func(r *http.Request) { r.Header.Set("X-Forwarded-For", "192.0.2.1") },
		"a bare nginx":    func(r *http.Request) { r.ProtoMinor = 0 },
	} {
		for _, path := range []string{"/tournaments/1", "/tournaments/1/replay?match=1&fault=faulty"} {
			r := httptest.NewRequest(http.MethodGet, "http://localhost:8080"+path, nil)
			r.RemoteAddr = "[::1]:4000"
			change(r)
			w := httptest.NewRecorder()
			handler.ServeHTTP(w, r)
			shown := strings.Contains(w.Body.String(), "printed &lt;script")
			if w.Code != ok || shown != (visitor == "local") {
				t.Errorf("%s, at %s: status %d, and the output is shown: %v", visitor, path, w.Code, shown)
			}
		}
	}
}

func TestRequestsAreBounded(t *testing.T) {
	t.Parallel()
	s := newSite(t, Options{})
	large := url.Values{"name": {strings.Repeat("x", maxBody)}}
	s.post("/play", large).expect(http.StatusRequestEntityTooLarge)
	s.get("/?" + large.Encode()).expect(http.StatusRequestURITooLong)

	unsized := s.request(http.MethodPost, "/play", nil)
	unsized.Body = io.NopCloser(strings.NewReader(large.Encode()))
	unsized.ContentLength = -1
	s.send(unsized).expect(http.StatusBadRequest, "too large")
}

func TestResultsCannotBeChanged(t *testing.T) {
	t.Parallel()
	s := newSite(t, Options{})
	s.run("", "standard", 1, "reference", "guide")
	for _, method := range []string{http.MethodPost, http.MethodPut, http.MethodDelete} {
		s.send(s.request(method, "/tournaments/1", nil)).expect(http.StatusMethodNotAllowed)
	}
}
