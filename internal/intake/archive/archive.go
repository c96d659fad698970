// Package archive unpacks zip and tar files that strangers made.
//
// [Open] lists an archive. The caller shares its members out among parts, each
// with a folder and limits of its own, so that in the archive of a whole class
// one student's bad file costs only that student.
package archive

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"
)

// maxMembers bounds the list, which is held in memory.
const maxMembers = 500_000

var extension = regexp.MustCompile(`(?i)\.(zip|tar|tar\.gz|tgz)$`)

// Is reports whether a file's name is that of an archive which [Open] reads.
func Is(name string) bool { return extension.MatchString(name) }

// Stem gives an archive's name less its extension, and any other name whole.
func Stem(name string) string { return extension.ReplaceAllString(name, "") }

// A Member is a file, folder or link in an archive.
type Member struct {
	// Name has slashes between its parts, and may lead anywhere.
	Name string
	Mode fs.FileMode
	// DOS is set if the name was in code page 437, and not in UTF-8.
	DOS bool

	index   int
	size    int64
	link    string // where a link in a tar file leads; in a zip file that is its content
	problem error  // why it cannot be unpacked
	unused  bool
}

// An Archive is the list of one archive's members.
type Archive struct {
	Members []Member

	path  string
	limit int64
}

// Open lists an archive. A tar file has to be read through for that, and is
// refused if it is longer than limit once it is decompressed.
func Open(file string, limit int64) (*Archive, error) {
	a := &Archive{path: file, limit: limit}
	err := a.each(func(m Member, _ opener) error {
		if len(a.Members) == maxMembers {
			return errTooMany
		}
		m.Name = tidy(m.Name)
		if m.Name != "" {
			a.Members = append(a.Members, m)
		}
		return nil
	})
	a.markUnused()
	return a, err
}

var errTooMany = refusal("it has more than 500,000 files and folders")

// A refusal says what is wrong with an archive that may well be undamaged.
type refusal string

func (r refusal) Error() string { return string(r) }

func tooLarge(limit int64) error {
	return refusal("it unpacks to more than the limit of " + humanize.IBytes(uint64(limit)))
}

// damaged explains an error of reading.
func damaged(err error) error {
	if err == nil || errors.As(err, new(refusal)) {
		return err
	}
	if errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF) {
		err = errors.New("it ends too soon")
	}
	return fmt.Errorf("the archive is damaged (%w); pack or download it again", err)
}

// tidy drops the parts of a name that lead nowhere, as in "./a//b/". Some Windows
// programs write backslashes.
func tidy(name string) string {
	name = strings.ReplaceAll(name, `\`, "/")
	parts := slices.DeleteFunc(strings.Split(name, "/"), func(part string) bool { return part == "" || part == "." })
	if strings.HasPrefix(name, "/") && len(parts) > 0 {
		return "/" + strings.Join(parts, "/")
	}
	return strings.Join(parts, "/")
}

var unusedFolders = []string{".git", ".venv", "__MACOSX", "__pycache__"}

// markUnused marks what is often packed with a bot and is never part of it. It can
// be large, and a virtual environment has links that lead outside.
func (a *Archive) markUnused() {
	environments := map[string]bool{}
	for _, m := range a.Members {
		if dir, base := path.Split(m.Name); base == "pyvenv.cfg" {
			environments[dir] = true
		}
	}
	for i, m := range a.Members {
		if len(m.Name) > maxPath {
			continue
		}
		asFolder := m.Name + "/"
		end := 0
		for part := range strings.SplitSeq(m.Name, "/") {
			end += len(part) + 1
			if slices.Contains(unusedFolders, part) || environments[asFolder[:end]] {
				a.Members[i].unused = true
			}
		}
	}
}
