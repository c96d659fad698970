package web

import (
	"archive/zip"
	"encoding/json"
	"io"
	"strings"
	"testing"
)

func zipped(files map[string]string) string {
	var content strings.Builder
	archive := zip.NewWriter(&content)
	for name, text := range files {
		must(io.WriteString(must(archive.Create(name)), text))
	}
	check(archive.Close())
	return content.String()
}

func TestTheEditorOpensOnTheLastPythonFile(t *testing.T) {
	c := newContestSite(t, "ana")
	link := c.links["ana"]
	starter := c.get(link + "/starter").body
	notebook := c.get(link + "/starter?lang=notebook").body
	folder := zipped(map[string]string{"bot.py": "import odds\n", "odds.py": "pass\n"})
	for _, step := range []struct{ file, content, wantFile, wantCode, wantOther string }{
		{"", "", "bot.py", starter, ""},
		{"bot.ipynb", notebook, "bot.py", starter, "bot.ipynb"},
		{"Zoë.py", "\uFEFF# é </script>\r\n\tpass\r\n", "Zoë.py", "# é </script>\n\tpass\n", ""},
		{"all.zip", folder, "Zoë.py", "# é </script>\n\tpass\n", "all.zip"},
		{"bot.py", "pass\n", "bot.py", "pass\n", ""},
		{"bot.js", "// none\n", "bot.py", "pass\n", "bot.js"},
		{"latin.py", "# coding: latin-1 \xe9\n", "bot.py", "pass\n", "latin.py"},
	} {
		if step.file != "" {
			c.upload(link, step.file, step.content).expect(ok)
		}
		var got opening
		check(json.Unmarshal([]byte(c.get(link+"/code").expect(ok).body), &got))
		if got.File != step.wantFile || got.Code != step.wantCode || got.Other != step.wantOther {
			t.Errorf("after %q it opens on %+v", step.file, got)
		}
	}
}
