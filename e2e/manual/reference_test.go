package manual

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

func clone(t *testing.T) string {
	path, err := filepath.Abs(root)
	must(t, err)
	return path
}

func TestLibraryPage(t *testing.T) {
	t.Parallel()
	r := newReader(t)
	// Tidying would download what our libraries' own tests need, so the build finds the modules itself.
	r.Write("go.sum", read(t, root, "go.sum"))
	r.Env = []string{"GOFLAGS=" + os.Getenv("GOFLAGS") + " -mod=mod", "CLONE=" + clone(t)}
	r.open("docs/reference/library.md", "$ go mod tidy\n", "", "../dicearena", `"$CLONE"`)
	r.followAll()
}

func TestPythonPage(t *testing.T) {
	t.Parallel()
	if err := exec.Command("python3", "-c", "import gymnasium").Run(); err != nil {
		t.Skip("python3 lacks Gymnasium")
	}
	r := newReader(t)
	r.Env = []string{"PYTHONPATH=" + filepath.Join(clone(t), "python"), "PYTHONDONTWRITEBYTECODE=1"}
	r.open("docs/reference/python.md")
	r.followAll()
}
