package entrypoint

import (
	"bytes"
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

func isCode(name string) bool {
	f := snapshot.File{Name: name}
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
// last if a platform told; otherwise the highest number is the last.
func Latest(files []snapshot.File, order []string) (kept []snapshot.File, notes []string) {
	removeTxt(files)
	uploads := uploadsIn(files)
	if len(uploads) == 0 {
		return files, nil
	}
	code := codeOf(files)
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
		if isFolder || !areCopies(plain, copies, exists || len(order) > 0, code) {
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

// codeOf reads the bot's own code, up to a size that can be searched quickly.
func codeOf(files []snapshot.File) map[string][]byte {
	code := map[string][]byte{}
	room := int64(4 << 20)
	for _, f := range files {
		namesFiles := isCode(f.Name) || slices.Contains([]string{"run", "build", "Makefile"}, f.Name)
		if room > 0 && namesFiles && !isDependency(f.Name) {
			code[f.Name] = f.Head(room)
			room -= int64(len(code[f.Name]))
		}
	}
	return code
}

// areCopies tells uploads of one file from files that their author numbered, which
// the code then names. Likely is set if there is other reason to think so.
func areCopies(plain string, copies []upload, likely bool, code map[string][]byte) bool {
	mentions := func(text string) bool {
		for name, content := range code {
			if !slices.ContainsFunc(copies, func(u upload) bool { return u.name == name }) && bytes.Contains(content, []byte(text)) {
				return true
			}
		}
		return false
	}
	base := stem(path.Base(plain))
	f := snapshot.File{Name: plain}
	if !isCode(plain) && !archive.Is(plain) && f.Ext() != ".jar" {
		return mentions(path.Base(plain)) && !mentions(base+"-")
	}
	if slices.ContainsFunc(copies, func(u upload) bool { return mentions(stem(path.Base(u.name))) }) {
		return false
	}
	switch {
	case likely, f.Ext() == ".java": // Java names a file after its class
		return true
	case len(copies) == 1:
		return mentions(base)
	}
	return !lang.ByExtension(&f).Compiled() // a compiler takes all the files, whatever their names
}
