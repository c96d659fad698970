package lang_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/dicearena/dicearena/internal/bot/disk"
	"github.com/dicearena/dicearena/internal/bot/lang"
	"github.com/dicearena/dicearena/internal/dev/bottest"
)

func realPython(t *testing.T) string {
	t.Helper()
	bottest.Need(t, "python3")
	tree{"empty.py": ""}.Enter(t)
	return prepare(t, resolve(t, "empty.py")).Path
}

func TestPythonIsTheOneThatIsAskedFor(t *testing.T) {
	python := realPython(t)
	for _, variable := range []string{"VIRTUAL_ENV", "CONDA_PREFIX", "PYENV_VERSION"} {
		t.Setenv(variable, "")
	}
	t.Setenv("PATH", filepath.Dir(python))
	t.Setenv("PYENV_ROOT", abs(t, "pyenv"))
	for _, dir := range []string{"pyenv/versions/3.98.2", "pyenv/versions/3.98.10", "envs/ml"} {
		bottest.Check(t, exec.Command(python, "-m", "venv", "--without-pip", dir).Run())
		sites, _ := filepath.Glob(dir + "/lib/*/site-packages")
		tree{sites[0] + "/where.py": "print('" + filepath.Base(dir) + "')"}.Write(t)
	}
	const bot = "try:\n import where\nexcept ImportError:\n print('usual')\n"
	tree{
		"pinned/bot.py": bot, "pinned/.python-version": "3.98.2\r\n",
		"above/ann/bot.py": bot, "above/.python-version": "# the class's\n3.98\n",
		"script/run": "#!/bin/sh\nexec python3 a.py", "script/a.py": bot, "script/.python-version": "3.98.2",
		"path/bot.py": bot, "path/.python-version": abs(t, "envs/ml"),
		"version.py":     "#!/usr/bin/env python3.98\n" + bot,
		"environment.py": "#!" + abs(t, "envs/ml/bin/python") + "\n" + bot,
		"elsewhere.py":   "#!/home/somebody/envs/ml/bin/python\n" + bot,
		"absent.py":      "#!/usr/bin/env python3.99\n" + bot,
		"newer.py":       "#!/usr/bin/env python3.99\nsyntax of the future\n",
	}.Write(t)
	for arg, want := range map[string][2]string{ // outside a contest, and in one
		"pinned": {"3.98.2", "3.98.2"}, "above/ann": {"3.98.10", "3.98.10"}, "script": {"3.98.2", "3.98.2"}, "path": {"usual", "usual"},
		"version.py": {"3.98.10", "3.98.10"}, "environment.py": {"ml", "usual"}, "elsewhere.py": {"usual", "usual"},
	} {
		wantPrinted(t, arg, lang.Options{}, want[0])
		wantPrinted(t, asEntry+arg, lang.Options{}, want[1])
	}

	var notices string
	wantPrinted(t, "absent.py", lang.Options{Notice: func(text string) { notices += text }}, "usual")
	if !strings.Contains(notices, "3.99, which is not installed") {
		t.Errorf("the notices are %q", notices)
	}
	bottest.WantError[*lang.Unavailable](t, refusal(t, "newer.py", lang.Options{}), "3.99, which is not installed")
}

func TestStoresStubIsPassedOver(t *testing.T) {
	python := realPython(t)
	const stub = "#!/bin/sh\necho 'Python was not found; install it from the Store' >&2\nexit 49"
	tree{"bin/python*": stub, "bin/python3*": stub, "bin/py*": "#!/bin/sh\nexec " + python + ` "$@"`}.Write(t)
	t.Setenv("PATH", abs(t, "bin"))
	if p := prepare(t, resolve(t, "empty.py")); p.Path != python {
		t.Errorf("runs %s, want %s", p.Path, python)
	}
}

func TestStarvedRuntimeIsOurs(t *testing.T) {
	needConfinement(t)
	python := realPython(t)
	tree{"a.go": goMain("", "1")}.Write(t)
	for _, arg := range []string{"empty.py", "a.go", "reference"} {
		bottest.WantError[*lang.Unavailable](t, refusal(t, arg, memory(1)), "raise --memory")
	}

	// This Python needs a file outside its installation.
	bottest.Check(t, exec.Command(python, "-m", "venv", "--without-pip", "env").Run())
	sites, _ := filepath.Glob("env/lib/*/site-packages")
	tree{"settings": "", sites[0] + "/a.pth": "import os; os.system('true < " + abs(t, "settings") + "') and os._exit(1)"}.Write(t)
	t.Setenv("PATH", abs(t, "env/bin"))
	bottest.WantError[*lang.Unavailable](t, refusal(t, "empty.py", lang.Options{}), "when it is confined", "--allow-read")
	var granted lang.Options
	granted.Limits.AllowRead = []string{abs(t, "settings")}
	wantPrinted(t, "empty.py", granted, "")
}

func TestRuntimesAreToldTheMemoryLimit(t *testing.T) {
	bottest.Need(t, "node")
	const heap = "console.log(require('v8').getHeapStatistics().heap_size_limit < 256 << 20)"
	tree{
		"a.js": heap, "script/run": "#!/bin/sh\nnode a.js", "script/a.js": heap,
		"a.go": "package main\nvar table, garbage = make([]byte, 150<<20), []byte{}\n" +
			"func main() { for range 150 { garbage = make([]byte, 1<<20) }; println(len(table) > 0) }",
	}.Enter(t)
	for _, arg := range []string{"a.js", "script", "a.go"} {
		wantPrinted(t, arg, memory(256), "true")
	}
}

func TestNodeOfACondaEnvironment(t *testing.T) {
	bottest.Need(t, "true")
	program, _ := exec.LookPath("true")
	node, err := os.ReadFile(program)
	bottest.Check(t, err)
	tree{"env/bin/node*": string(node), "env/lib/libnode.so": "", "env/ssl/openssl.cnf": "", "env/private": "", "a.js": ""}.Enter(t)
	t.Setenv("PATH", abs(t, "env/bin"))
	read := prepare(t, resolve(t, "a.js")).Read
	for file, want := range map[string]bool{"env/lib/libnode.so": true, "env/ssl/openssl.cnf": true, "env/private": false} {
		if got := slices.ContainsFunc(read, func(path string) bool { return disk.Within(path, abs(t, file)) }); got != want {
			t.Errorf("may read %s: %v", file, got)
		}
	}
}

func TestNodeFindsItsOwnPackagesOnly(t *testing.T) {
	bottest.Need(t, "node")
	const store = "pnpm/node_modules/.pnpm/"
	tree{
		"package.json": `{"type": "module"}`, "plain.js": "require('fs'); console.log('ok')",
		"pnpm/bot.js": "console.log(require('a') + require('b'))", "pnpm/package.json": "{}",
		"pnpm/node_modules/a": "->.pnpm/a@1/node_modules/a", "pnpm/node_modules/b": "->.pnpm/b@2/node_modules/b",
		store + "a@1/node_modules/a/index.js": "module.exports = require('b') + require('@c/c')",
		store + "a@1/node_modules/b":          "->../../b@1/node_modules/b", store + "a@1/node_modules/@c/c": "->../../../@c+c@1/node_modules/@c/c",
		store + "b@1/node_modules/b/index.js": "module.exports = 'b1 '", store + "b@2/node_modules/b/index.js": "module.exports = 'b2'",
		store + "@c+c@1/node_modules/@c/c/index.js": "module.exports = 'c '",
	}.Enter(t)
	t.Setenv("DICEARENA_CACHE", abs(t, "cache"))
	wantPrinted(t, "plain.js", lang.Options{}, "ok")
	wantPrinted(t, "pnpm", lang.Options{}, "b1 c b2")
}

func TestScriptWhoseInterpreterIsMissing(t *testing.T) {
	tree{"b/run": "#!/bin/sh\nexec julia lib/bot.jl", "b/lib/bot.jl": ""}.Enter(t)
	t.Setenv("PATH", t.TempDir())
	bottest.WantError[*lang.Unavailable](t, refusal(t, "b", lang.Options{}), "julia is not installed")
}

func TestBotWritesWhereItStands(t *testing.T) {
	tree{"b/run": "#!/bin/sh\necho again >> data/notes\necho new >> bot.log\ncat data/notes bot.log", "b/data/notes": "first\n"}.Enter(t)
	for range 2 {
		wantPrinted(t, "b", lang.Options{}, "first\nagain\nnew")
	}
	if disk.Exists("b/bot.log") {
		t.Error("the bot wrote in its author's folder")
	}
}
