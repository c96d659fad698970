package lang

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/dicearena/dicearena/internal/bot/disk"
)

func TestThePythonThatAWheelWasInstalledInto(t *testing.T) {
	const record = "/site-packages/dicearena-1.0.dist-info/RECORD"
	for name, c := range map[string]struct {
		program, python, record string
		found                   bool
	}{
		"a virtual environment": {"bin/dicearena", "bin/python3", "lib/python3.12" + record, true},
		"one on Windows":        {"Scripts/dicearena.exe", "Scripts/python.exe", "Lib" + record, true},
		"Python on Windows":     {"Scripts/dicearena.exe", "python.exe", "Lib" + record, true},
		"pip install --user":    {"bin/dicearena", "bin/other", "lib/python3.12" + record, false},
		"a copy beside Python":  {"bin/dicearena", "bin/python3", "lib/python3.12/os.py", false},
	} {
		home := installation(disk.RealPaths(t.TempDir())[0])
		for _, file := range []string{c.program, c.python, c.record} {
			if err := os.MkdirAll(filepath.Dir(home.path(file)), 0o755); err != nil {
				t.Fatal(err)
			}
			if err := os.WriteFile(home.path(file), nil, 0o755); err != nil {
				t.Fatal(err)
			}
		}
		want := ""
		if c.found {
			want = home.path(c.python)
		}
		if got := installedInto(home.path(c.program)); got != want {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}
