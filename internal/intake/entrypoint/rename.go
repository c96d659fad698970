package entrypoint

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/dicearena/dicearena/internal/bot/lang"
	"github.com/dicearena/dicearena/internal/bot/snapshot"
	"github.com/dicearena/dicearena/internal/intake/archive"
)

// This file gives files back the names that editors, browsers and platforms changed.

// isCode leaves out notebooks, whose names do not tell whether they are any part of a bot.
func isCode(name string) bool {
	f := snapshot.File{Name: name}
	if lang.IsNotebook(&f) {
		return false
	}
	return lang.ByExtension(&f) != "" || slices.Contains([]string{".sh", ".h", ".hh", ".hpp"}, f.Ext())
}

// WithoutTxt gives bot.py for bot.py.txt, and any other name as it is.
func WithoutTxt(name string) string {
	if strings.EqualFold(path.Ext(name), ".txt") && isCode(stem(name)) {
		return stem(name)
	}
	return name
}

// removeTxt reports whether it renamed any file.
func removeTxt(files []snapshot.File) (renamed bool) {
	taken := map[string]bool{}
	for _, f := range files {
		for name := f.Name; name != "." && !taken[name]; name = path.Dir(name) {
			taken[name] = true
		}
	}
	for i, f := range files {
		if name := WithoutTxt(f.Name); !taken[name] {
			files[i].Name = name
			taken[name] = true
			renamed = true
		}
	}
	return renamed
}

// numbered matches bot-1.py, as Canvas names a second upload, and "bot (1).py", as browsers do.
var numbered = regexp.MustCompile(`^(.*?[^/])((?:-\d\d?| ?\(\d\d?\))+)((?:\.[A-Za-z][\w+]*)+)$`)

func withoutNumber(name string) string { return numbered.ReplaceAllString(name, "$1$3") }

// An upload is a file that may be one of several under one name.
type upload struct {
	name   string
	suffix string // what was added to its name
}

func (u upload) number() (sum int) {
	for _, digits := range strings.FieldsFunc(u.suffix, func(r rune) bool { return r < '0' || r > '9' }) {
		n, _ := strconv.Atoi(digits)
		sum += n
	}
	return sum
}

// Latest keeps, of a file that a student handed in more than once, the last copy
// under the first name, and says what it did. Order names the files from first to
// last if a platform told; otherwise the highest number is the last. It goes by names alone.
func Latest(files []snapshot.File, order []string) (kept []snapshot.File, notes []string) {
	removeTxt(files)
	uploads := uploadsIn(files)
	if len(uploads) == 0 {
		return files, nil
	}
	position := func(u upload) int {
		for i, name := range slices.Backward(order) {
			if WithoutTxt(name) == u.name {
				return i
			}
		}
		return -1
	}
	for _, plain := range slices.Sorted(maps.Keys(uploads)) {
		copies := uploads[plain]
		exists := snapshot.Named(files, plain) != nil
		isFolder := slices.ContainsFunc(files, func(f snapshot.File) bool { return strings.HasPrefix(f.Name, plain+"/") })
		if isFolder {
			continue
		}
		if !areCopies(plain, copies, files, len(order) > 0) {
			if len(order) > 0 && len(copies) == 1 && !exists { // the code may know it by either name
				twin := *snapshot.Named(files, copies[0].name)
				twin.Name = plain
				files = append(files, twin)
			}
			continue
		}
		if exists {
			copies = append(copies, upload{name: plain})
		}
		last := slices.MaxFunc(copies, func(a, b upload) int {
			return cmp.Or(position(a)-position(b), a.number()-b.number())
		})
		var dropped []string
		for _, u := range copies {
			if u != last {
				dropped = append(dropped, u.name)
			}
		}
		files = slices.DeleteFunc(files, func(f snapshot.File) bool { return slices.Contains(dropped, f.Name) })
		snapshot.Named(files, last.name).Name = plain
		if len(dropped) > 0 {
			notes = append(notes, fmt.Sprintf("%s is the latest, and replaces %s", last.name, strings.Join(dropped, ", ")))
		}
	}
	slices.SortFunc(files, snapshot.ByName)
	return files, notes
}

// uploadsIn gives the numbered files by their plain names. Very many are data.
func uploadsIn(files []snapshot.File) map[string][]upload {
	const most = 100
	uploads := map[string][]upload{}
	count := 0
	for _, f := range files {
		if match := numbered.FindStringSubmatch(f.Name); match != nil && !isDependency(f.Name) {
			count++
			if count > most {
				return nil
			}
			uploads[match[1]+match[3]] = append(uploads[match[1]+match[3]], upload{f.Name, match[2]})
		}
	}
	return uploads
}

// areCopies tells uploads of one file from files that their author numbered.
// Uploaded is set if a platform took the files one by one, and so may have numbered them.
func areCopies(plain string, copies []upload, files []snapshot.File, uploaded bool) bool {
	f := snapshot.File{Name: plain}
	exists := snapshot.Named(files, plain) != nil
	byBrowser := !slices.ContainsFunc(copies, func(u upload) bool { return strings.Contains(u.suffix, "-") })
	isStarter := func(f snapshot.File) bool { return slices.Contains([]string{"run", "run.sh", "build", marker}, f.Name) }
	isOtherCode := func(f snapshot.File) bool { return f.Name != copies[0].name && isCode(f.Name) }
	switch {
	case f.Ext() == ".java": // Java names a file after its class
		return true
	case isServingNotebook(snapshot.Named(files, copies[0].name)):
		return exists || uploaded || byBrowser && len(copies) > 1
	case !isCode(plain) && !archive.Is(plain) && f.Ext() != ".jar":
		return false
	case slices.ContainsFunc(files, isStarter) && !uploaded && !byBrowser: // the script may start any of them
		return false
	case exists:
		return true
	case len(copies) == 1 && uploaded:
		return true
	case len(copies) == 1:
		return f.Ext() == ".py" && slices.ContainsFunc(files, isOtherCode) // no import can name it as it is
	}
	return byBrowser || f.Ext() == ".py" || hasUsualName(plain) || archive.Is(plain)
}
