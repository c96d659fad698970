package manual

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var (
	notInAnchors = regexp.MustCompile(`[^\pL\pN _-]`)
	pathInDocs   = regexp.MustCompile(`\bdocs/[\w/-]+\.\w+(#[\w-]+)?`)
)

// projectFiles gives paths from the root, without what tools leave there.
func projectFiles(t *testing.T) (paths []string) {
	visit := func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		hidden := strings.HasPrefix(entry.Name(), ".") && name != "." && name != ".github"
		generated := slices.Contains([]string{"dist", "node_modules", "__pycache__"}, entry.Name())
		if entry.IsDir() && (hidden || generated) {
			return fs.SkipDir
		}
		if entry.Type().IsRegular() && path.Ext(name) != "" {
			paths = append(paths, name)
		}
		return nil
	}
	must(t, fs.WalkDir(os.DirFS(root), ".", visit))
	return paths
}

// anchors gives those that GitHub makes of a page's headings.
func (p page) anchors() (anchors []string) {
	for _, heading := range p.headings {
		kept := notInAnchors.ReplaceAllString(strings.ToLower(heading), "")
		anchors = append(anchors, strings.ReplaceAll(kept, " ", "-"))
	}
	return anchors
}

// targets gives the files that one names, from the root, each with any anchor.
func targets(t *testing.T, file string) []string {
	found := pathInDocs.FindAllString(read(t, root, file), -1)
	if path.Ext(file) != ".md" {
		return found
	}
	for _, link := range readPage(t, file).links {
		switch {
		case strings.HasPrefix(link, "#"):
			found = append(found, file+link)
		case !strings.Contains(link, "://"):
			found = append(found, path.Join(path.Dir(file), link))
		}
	}
	return found
}

func TestEveryLinkLeadsSomewhere(t *testing.T) {
	t.Parallel()
	files := projectFiles(t)
	named := map[string]bool{}
	for _, file := range files {
		for _, target := range targets(t, file) {
			name, anchor, _ := strings.Cut(target, "#")
			named[name] = true
			_, err := os.Stat(filepath.Join(root, name))
			switch {
			case err != nil:
				t.Errorf("%s names %s, which does not exist", file, name)
			case anchor != "" && !slices.Contains(readPage(t, name).anchors(), anchor):
				t.Errorf("%s names %s, which has no heading for #%s", file, name, anchor)
			}
		}
	}
	for _, file := range files {
		if strings.HasPrefix(file, "docs/") && !named[file] {
			t.Errorf("nothing leads to %s", file)
		}
	}
}
