package lang_test

import (
	"crypto/rand"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/dicearena/dicearena/internal/bot/lang"
	"github.com/dicearena/dicearena/internal/dev/bottest"
)

func TestWhoIsToBlameForAModule(t *testing.T) {
	host := strings.ToLower(rand.Text()) + ".example" // so that Go's cache of modules lacks it
	forgetModules(t, host)
	needing := func(name string) string {
		tree{
			name + "/main.go": goMain(`lib "`+host+"/"+name+`"`, "lib.Word"),
			name + "/go.mod":  "module b\nrequire " + host + "/" + name + " v1.0.0\n",
		}.Write(t)
		return name
	}
	tree{"plain.go": goMain("", "1")}.Enter(t)
	prepare(t, resolve(t, "plain.go")) // which may fetch the SDK's modules

	goMod := "module " + host + "/real\n"
	served := map[string]string{
		"/github.com/hashicorp/go-plugin/@v/list": "v1.0.0\n",
		"/" + host + "/real/@v/v1.0.0.info":       `{"Version": "v1.0.0"}`,
		"/" + host + "/real/@v/v1.0.0.mod":        goMod,
		"/" + host + "/real/@v/v1.0.0.zip": jarOf(t, map[string]string{
			host + "/real@v1.0.0/go.mod": goMod, host + "/real@v1.0.0/lib.go": "package lib\nconst Word = \"ok\"\n",
		}),
	}
	var requests atomic.Int64
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		if content, ok := served[r.URL.Path]; ok {
			_, _ = io.WriteString(w, content)
		} else if strings.Contains(r.URL.Path, "/overloaded/") {
			w.WriteHeader(http.StatusServiceUnavailable)
		} else {
			http.NotFound(w, r)
		}
	}))
	defer proxy.Close()
	t.Setenv("GONOSUMDB", "*")
	t.Setenv("GONOPROXY", "none")

	t.Setenv("GOPROXY", "off")
	bottest.WantError[*lang.Unavailable](t, refusal(t, needing("real"), lang.Options{}), "cannot be downloaded")

	t.Setenv("GOPROXY", proxy.URL)
	bottest.WantError[*lang.Failure](t, refusal(t, asEntry+"real", lang.Options{}), "go mod vendor")
	if requests.Load() > 0 {
		t.Error("a contest's build used the network")
	}
	bottest.WantError[*lang.Failure](t, refusal(t, needing("unreal"), lang.Options{}), host+"/unreal", "404")
	bottest.WantError[*lang.Unavailable](t, refusal(t, needing("overloaded"), lang.Options{}), "503")
	wantPrinted(t, "real", lang.Options{}, "ok")
}

// forgetModules removes a host's modules from Go's cache when the test ends.
func forgetModules(t *testing.T, host string) {
	t.Helper()
	output, err := exec.Command("go", "env", "GOMODCACHE").Output()
	bottest.Check(t, err)
	t.Cleanup(func() {
		for _, parent := range []string{".", "cache/download"} {
			dir := filepath.Join(strings.TrimSpace(string(output)), parent, host)
			_ = filepath.WalkDir(dir, func(path string, _ fs.DirEntry, _ error) error { return os.Chmod(path, 0o700) })
			bottest.Check(t, os.RemoveAll(dir))
		}
	})
}
