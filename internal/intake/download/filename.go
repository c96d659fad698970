package download

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dicearena/dicearena/internal/intake/archive"
	"github.com/dicearena/dicearena/internal/intake/entrypoint"
	"github.com/dicearena/dicearena/internal/text"
)

// Stem gives the name of a file or folder less its extension. A folder's name
// loses only a few: j.smith and j.jones are two students, and bot-1.2 is not bot-1.
func Stem(name string, isDir bool) string {
	stem := strings.TrimSuffix(name, path.Ext(name))
	switch {
	case isDir && !slices.Contains([]string{".go", ".py", ".js", ".bot", ".d", ".git", ".zip", ".tar"}, strings.ToLower(path.Ext(name))):
		return name
	case !isDir && archive.Is(name):
		stem = archive.Stem(name)
	case !isDir && entrypoint.WithoutTxt(name) != name:
		stem = strings.TrimSuffix(stem, path.Ext(stem))
	}
	if stem == "" {
		return name
	}
	return stem
}

// FileName makes a name that a stranger gave into that of one file. A long one
// keeps its end, where the extension is.
func FileName(given string) string {
	const longest = 200
	name := given[strings.LastIndexAny(given, `/\`)+1:]
	name = strings.ToValidUTF8(name[max(0, len(name)-longest):], "")
	name = strings.Map(func(r rune) rune {
		if text.Hidden(r) {
			return -1
		}
		return r
	}, name)
	if name == "." || !filepath.IsLocal(name) {
		return "bot"
	}
	return name
}
