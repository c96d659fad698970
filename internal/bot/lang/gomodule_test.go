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
	"github.com/dicearena/dicearena/internal/bot/process"
	"github.com/dicearena/dicearena/internal/bot/sandbox"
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
	usualProxy := os.Getenv("GOPROXY")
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
	for name, want := range map[string]bool{"real": true, "unreal": false, "plain.go": false} {
		if got := resolve(t, name).LacksModules(t.Context(), lang.Options{}); got != want {
			t.Errorf("%s lacks only its modules: %v, want %v", name, got, want)
		}
	}

	// The module is now in the user's cache, as a private one would be.
	requires := "require " + host + "/real v1.0.0\n"
	tree{
		"indirect/main.go":    goMain(`"club/lib"`, "lib.Word"),
		"indirect/go.mod":     "module b\nrequire club/lib v0.0.0\nreplace club/lib => ./lib\n" + requires,
		"indirect/lib/go.mod": "module club/lib\ngo 1.21\n" + requires,
		"indirect/lib/lib.go": "package lib\nimport real \"" + host + "/real\"\nconst Word = real.Word\n",
	}.Write(t)
	t.Setenv("GOPROXY", usualProxy)
	unconfined := lang.Options{Limits: process.Limits{Sandbox: sandbox.Off}}
	bottest.WantError[*lang.Failure](t, refusal(t, asEntry+"real", lang.Options{}), "go mod vendor")
	bottest.WantError[*lang.Failure](t, refusal(t, asEntry+"real", unconfined), "go mod vendor")
	bottest.WantError[*lang.Failure](t, refusal(t, asEntry+"indirect", unconfined), "go mod vendor")

	needConfinement(t)
	private := filepath.Join(goEnv(t, "GOMODCACHE"), host, "real@v1.0.0", "lib.go")
	tree{"script/a.go": "package a", "script/build": "#!/bin/sh\necho \"echo $(grep -c Word " + private + " || echo refused)\" > run"}.Write(t)
	wantPrinted(t, "script", lang.Options{}, "1")
	wantPrinted(t, asEntry+"script", lang.Options{}, "refused")
}

func goEnv(t *testing.T, name string) string {
	t.Helper()
	output, err := exec.Command("go", "env", name).Output()
	bottest.Check(t, err)
	return strings.TrimSpace(string(output))
}

// forgetModules removes a host's modules from Go's cache when the test ends.
func forgetModules(t *testing.T, host string) {
	t.Helper()
	modules := goEnv(t, "GOMODCACHE")
	t.Cleanup(func() {
		for _, parent := range []string{".", "cache/download"} {
			dir := filepath.Join(modules, parent, host)
			_ = filepath.WalkDir(dir, func(path string, _ fs.DirEntry, _ error) error { return os.Chmod(path, 0o700) })
			bottest.Check(t, os.RemoveAll(dir))
		}
	})
}
