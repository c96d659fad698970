package lang_test

import (
	"slices"
	"testing"

	"github.com/dicearena/dicearena/internal/bot/disk"
	"github.com/dicearena/dicearena/internal/bot/lang"
	"github.com/dicearena/dicearena/internal/dev/bottest"
)

func TestStarvedRuntimeIsOurs(t *testing.T) {
	needConfinement(t)
	python := realPython(t)
	tree{"a.go": goMain("", "1")}.Write(t)
	for _, arg := range []string{"empty.py", "a.go", "reference"} {
		bottest.WantError[*lang.Unavailable](t, refusal(t, arg, memory(1)), "raise --memory")
	}

	// This Python needs a file outside its installation.
	site := makeVenv(t, python, "env")
	tree{"settings": "", site + "/a.pth": "import os; os.system('true < " + abs(t, "settings") + "') and os._exit(1)"}.Write(t)
	t.Setenv("PATH", abs(t, "env/bin"))
	bottest.WantError[*lang.Unavailable](t, refusal(t, "empty.py", lang.Options{}), "when it is confined", "--allow-read")
	var granted lang.Options
	granted.Limits.AllowRead = []string{abs(t, "settings")}
	wantPrinted(t, "empty.py", granted, "")
}

func TestRuntimesAreToldTheMemoryLimit(t *testing.T) {
	bottest.Need(t, "node")
	const heap = "console.log(require('v8').getHeapStatistics().heap_size_limit < 256 << 20)"
	in := inParallel(t, tree{
		"a.js": heap, "script/run": "#!/bin/sh\nnode a.js", "script/a.js": heap,
		"a.go": "package main\nvar table, garbage = make([]byte, 150<<20), []byte{}\n" +
			"func main() { for range 150 { garbage = make([]byte, 1<<20) }; println(len(table) > 0) }",
	})
	for _, arg := range []string{"a.js", "script", "a.go"} {
		wantPrinted(t, in.path(arg), memory(256), "true")
	}
}

func TestNodeOfACondaEnvironment(t *testing.T) {
	const global = "env/lib/node_modules/private/index.js"
	tree{"env/bin/node*": idleProgram(t), "env/lib/libnode.so": "", "env/ssl/openssl.cnf": "", "env/private": "", global: "", "a.js": ""}.Enter(t)
	t.Setenv("PATH", abs(t, "env/bin"))
	for _, arg := range []string{"a.js", asEntry + "a.js"} {
		read := prepare(t, resolve(t, arg)).Read
		for file, want := range map[string]bool{"env/lib/libnode.so": true, "env/ssl/openssl.cnf": true, "env/private": false, global: arg == "a.js"} {
			got := slices.ContainsFunc(read, func(path string) bool { return disk.Within(path, abs(t, file)) })
			if got != want {
				t.Errorf("%s may read %s: %v", arg, file, got)
			}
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
