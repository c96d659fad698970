package lang_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/dicearena/dicearena/internal/bot/lang"
	"github.com/dicearena/dicearena/internal/dev/bottest"
	"github.com/dicearena/dicearena/internal/intake"
)

func TestEntryBuildsWithTheModulesThatItCarries(t *testing.T) {
	const lib = "package lib\nconst Word = \"ok\"\n"
	main := goMain(`"example.com/lib"`, "lib.Word")
	in := inParallel(t, tree{
		"vendored/main.go":                       main,
		"vendored/go.mod":                        "module b\ngo 1.21\nrequire example.com/lib v1.0.0\n",
		"vendored/vendor/modules.txt":            "# example.com/lib v1.0.0\n## explicit; go 1.21\nexample.com/lib\n",
		"vendored/vendor/example.com/lib/lib.go": lib,

		"replaced/main.go":    main,
		"replaced/go.mod":     "module b\nrequire example.com/lib v0.0.0\nrequire example.com/unused v1.0.0\nreplace example.com/lib => ./lib\n",
		"replaced/lib/go.mod": "module example.com/lib",
		"replaced/lib/lib.go": lib,
	})
	wantPrinted(t, asEntry+in.path("vendored"), lang.Options{}, "ok")
	wantPrinted(t, asEntry+in.path("replaced"), lang.Options{}, "ok")
}

func TestEntryTakesNothingFromAModuleAroundIt(t *testing.T) {
	main := goMain(`"course/solution"`, "solution.Word")
	module := tree{"go.mod": "module course", "solution/solution.go": "package solution\nconst Word = \"ok\"\n"}
	module.Enter(t)
	module["bot/main.go"] = main
	module.Under("class/whole").Write(t)
	tree{"class/folder/main.go": main, "class/lone.go": main, "class/packed.zip": module.Zip()}.Write(t)

	entries, err := intake.Finder{}.ResolveAll(nil, []string{"class"})
	bottest.Check(t, err)
	named, err := intake.Finder{AsEntries: true}.Resolve("class/folder")
	bottest.Check(t, err)
	entries = append(entries, named)
	var borrowers []string
	for _, e := range entries {
		files := strings.Join(e.Contents().Files, " ")
		if strings.Contains(files, "solution.go") {
			borrowers = append(borrowers, e.Name)
		}
	}
	slices.Sort(borrowers)
	if len(entries) != 5 || !slices.Equal(borrowers, []string{"packed", "whole"}) {
		t.Errorf("of %d entries, %v have the solution; want only those that handed it in", len(entries), borrowers)
	}
}

func TestEntrysBuildScriptReadsNoCacheOfTheUsers(t *testing.T) {
	needConfinement(t)
	home := t.TempDir()
	private := []string{
		filepath.Join(goEnv(t, "GOCACHE"), "README"),
		home + "/.cargo/registry/src/private/lib.rs",
		home + "/.m2/repository/private.jar",
		home + "/node_modules/private/index.js",
	}
	script := "#!/bin/sh\necho 'echo built' > run\n"
	for _, path := range private {
		script += "cat " + path + " && echo 'echo read " + path + "' >> run\n"
	}
	tree{private[1]: "", private[2]: "", private[3]: "", home + "/b/build": script + "true\n", home + "/b/a.go": "package a"}.Write(t)
	t.Setenv("CARGO_HOME", home+"/.cargo")
	t.Setenv("DICEARENA_CACHE", home+"/.cache")
	wantPrinted(t, asEntry+home+"/b", lang.Options{}, "built")
}

func TestEntrysScriptGetsTheUsualPythonForItsVenv(t *testing.T) {
	bottest.Need(t, "python3")
	scripts := map[string]string{
		"named":     "exec .venv/bin/python a.py",
		"beside":    `exec "$(dirname "$0")/venv/bin/python3" a.py`,
		"activated": "set -e\n. .venv/bin/activate\nexec python a.py",
	}
	files := tree{}
	for name, script := range scripts {
		files[name+"/run"] = "#!/bin/sh\n" + script
		files[name+"/a.py"] = "import dicearena; print('ok')"
	}
	in := inParallel(t, files)
	for name := range scripts {
		wantPrinted(t, asEntry+in.path(name), lang.Options{}, "ok")
	}
}

func TestTheUsersCargoSettingsAreNoFaultOfTheBots(t *testing.T) {
	bottest.Need(t, "cargo")
	needConfinement(t)
	tree{
		".cargo/config.toml": "[build]", "b/build": "#!/bin/sh\ncargo build", "b/src/main.rs": "fn main() {}",
		"b/Cargo.toml": "[package]\nname = 'bot'\nversion = '0.1.0'\n",
	}.Enter(t)
	t.Setenv("DICEARENA_CACHE", abs(t, ".cache"))
	bottest.WantError[*lang.Unavailable](t, refusal(t, asEntry+"b", lang.Options{}), "config.toml", "set DICEARENA_CACHE")
}
