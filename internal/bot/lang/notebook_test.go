package lang_test

import (
	"strings"
	"testing"
)

func TestANotebooksVersionIsThatOfItsText(t *testing.T) {
	f := inParallel(t, tree{
		"jupyter.ipynb": `{"cells": [{"cell_type": "markdown", "id": "a", "source": ["# é < \"1\""]}, {"cell_type": "code", "execution_count": 7,
			"outputs": [{"data": {"image/png": "AAAA"}}], "source": ["import dicearena\n", "dicearena.serve(f)"]}],
			"metadata": {"kernelspec": {"language": "python"}}, "nbformat": 4, "nbformat_minor": 5}`,
		"windows.ipynb": "\ufeff" + `{"cells": [{"cell_type": "markdown", "source": "# \u00e9 < \"1\""},
			{"cell_type": "code", "source": "import dicearena\r\ndicearena.serve(f)"}]}`,
		"edited.ipynb": `{"cells": [{"cell_type": "code", "source": "import dicearena\ndicearena.serve(g)"}]}`,
	})
	const want = "f0095192d36e5dd9b77d1774cfca9a39cb8e3f198d1372f73977d2f933318b86" // ratings are kept under it
	saved := resolve(t, f.path("jupyter.ipynb"))
	for _, path := range []string{f.path("jupyter.ipynb"), f.path("windows.ipynb"), saved.Snapshot.Files[0].Path} {
		if got := resolve(t, path).Version; got != want {
			t.Errorf("%s has the version %s", path, got)
		}
	}
	if resolve(t, f.path("edited.ipynb")).Version == want {
		t.Error("an edit makes no new version")
	}
}

func TestANotebookThatIsNoBotSaysWhy(t *testing.T) {
	f := inParallel(t, nil)
	for want, content := range map[string]string{
		"it is a notebook that is damaged": `{"cells": [{"cell_type": "code", "source": "dicearena.ser`,
		`it is a notebook in "R"`:          `{"cells": [{"cell_type": "code", "source": "serve(f)"}], "metadata": {"kernelspec": {"language": "R"}}}`,
		"no cell calls serve":              `{"cells": [{"cell_type": "markdown", "source": "serve(f)"}, {"cell_type": "code", "source": "# serve(f)"}]}`,
	} {
		f.write(t, tree{"bot.ipynb": content})
		if got := resolve(t, f.path("bot.ipynb")).Record.Problem; !strings.Contains(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
