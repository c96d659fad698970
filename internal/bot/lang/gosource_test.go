package lang

import (
	"slices"
	"testing"

	"github.com/dicearena/dicearena/internal/bot/snapshot"
)

// A build with an empty cache compiles the standard library, so this looks only at the command.
func TestAssemblyThatNamesAFileGetsNoSharedCache(t *testing.T) {
	const plain = "#include \"textflag.h\"\nTEXT ·f(SB), NOSPLIT, $0\n"
	const naming = "# include \"/home/teacher/.cache/go-build/README\"\n"
	for _, c := range []struct {
		file, text      string
		isEntry, shares bool
	}{
		{"a.s", plain, true, true},
		{"a.go", naming, true, true},
		{"a.s", naming, false, true},
		{"a.s", plain + naming, true, false},
		{"lib/textflag.h", naming, true, false},
	} {
		file := snapshot.File{Name: c.file}
		setContent(&file, []byte(c.text))
		r := &Request{Snapshot: &snapshot.Snapshot{Files: []snapshot.File{file}}, IsEntry: c.isEntry}
		b := goBuild{buildFolder: buildFolder{request: r}, command: &goCommand{settings: map[string]string{"GOCACHE": "/shared"}}}
		step, alsoWrite := b.offlineStep()
		if slices.Contains(step.Env, "GOCACHE=/shared") != c.shares || slices.Contains(alsoWrite, "/shared") != c.shares {
			t.Errorf("%+v: the build has %q, and writes in %q", c, step.Env, alsoWrite)
		}
	}
}
