package grades

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"testing"
)

func put(t *testing.T, dir string, files map[string]string) {
	t.Helper()
	for name, content := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

func TestALaterReportKeepsEditsAndNoDraft(t *testing.T) {
	dir := t.TempDir()
	report := func(content string) (edited string) {
		edited, err := replace(t.Context(), dir, func(draft string) error {
			put(t, draft, map[string]string{SheetFile: "sheet " + content, "feedback/ana.html": "page " + content})
			return nil
		})
		if err != nil {
			t.Fatal(err)
		}
		return edited
	}
	if edited := report("1") + report("2"); edited != "" {
		t.Errorf("an untouched report was kept in %s", edited)
	}

	put(t, dir, map[string]string{SheetFile: "marks", "feedback/notes.txt": "notes", draftFolder + "/entries/bo/bot.py": "of a killed report"})
	if edited := report("3"); edited != filepath.Join(dir, "edited-1") {
		t.Errorf("the edits are said to be in %q", edited)
	}
	got := map[string]string{}
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || name == markerFile || name == lockFile {
			return err
		}
		content, err := os.ReadFile(filepath.Join(dir, name))
		got[name] = string(content)
		return err
	})
	want := map[string]string{
		SheetFile: "sheet 3", "feedback/ana.html": "page 3", "edited-1/grades.csv": "marks", "edited-1/feedback/notes.txt": "notes",
	}
	if err != nil || !maps.Equal(got, want) {
		t.Errorf("the folder has %q: %v", got, err)
	}
}
