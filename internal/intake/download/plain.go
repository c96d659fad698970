package download

import (
	"regexp"
	"slices"
	"strings"

	"github.com/dicearena/dicearena/internal/bot/lang"
	"github.com/dicearena/dicearena/internal/bot/snapshot"
	"github.com/dicearena/dicearena/internal/intake/archive"
	"github.com/dicearena/dicearena/internal/intake/entrypoint"
	"github.com/dicearena/dicearena/internal/student"
)

// plain gives each item to an entrant of its own, who is named after it.
func plain(items []item, folder string) (s sorting) {
	prefix := classroomPrefix(folder, items)
	haveBots := map[string]bool{}
	for _, it := range items {
		if it.mayBeBot() {
			haveBots[it.stem()] = true
		}
	}
	for _, it := range items {
		// ana.pdf is Ana's submission, unless ana.py is.
		if it.isTeachers() || !it.mayBeBot() && haveBots[it.stem()] {
			s.nobodys = append(s.nobodys, it.name)
			continue
		}
		name := it.person(strings.TrimPrefix(it.stem(), prefix))
		by := withID(name, student.Folder, it.person(it.name))
		s.shares = append(s.shares, []labelled{{item: it, by: by}})
	}
	return s
}

func (it item) stem() string { return Stem(it.name, it.kind.IsDir()) }

var (
	teachersStem      = regexp.MustCompile(`(?i)^(readme|licen[cs]e|notes|report|index|instructions|assignment|syllabus|rubric|roster|grades|requirements|makefile|dicearena)$`)
	teachersExtension = regexp.MustCompile(`(?i)\.(csv|tsv|xlsx?|ods|md|json|ya?ml|toml|log|mod|sum|work|(db|sqlite3?)(-\w+)?)$`)
	sharedCode        = regexp.MustCompile(`(?i)^((helpers?|utils?|conftest|setup|__init__)\.(py|js)|node_modules|venv|dicearena(\.exe)?)$`)
)

// isTeachers matches what lies beside the submissions in a teacher's folder.
func (it item) isTeachers() bool {
	switch {
	case sharedCode.MatchString(it.name):
		return true
	case it.kind.IsDir():
		return false
	}
	return teachersExtension.MatchString(it.name) || !it.mayBeBot() && teachersStem.MatchString(it.stem())
}

func (it item) mayBeBot() bool {
	if !it.kind.IsRegular() || it.err != nil || archive.Is(it.name) {
		return true
	}
	return lang.Of(&snapshot.File{Name: entrypoint.WithoutTxt(it.name), Path: it.path}) != ""
}

// classroomPrefix gives what GitHub Classroom put before each user's name. It
// clones into "ASSIGNMENT-submissions", a folder "ASSIGNMENT-USER" for each. Under
// another name, only repositories are taken for its work: team-a keeps its name.
func classroomPrefix(folder string, items []item) string {
	if assignment, ok := strings.CutSuffix(folder, "-submissions"); ok {
		return assignment + "-"
	}
	var repositories []string
	for _, it := range items {
		if it.repository {
			repositories = append(repositories, it.name)
		}
	}
	if len(repositories) < 2 {
		return ""
	}
	return sharedPrefix(repositories, "-")
}

// sharedPrefix gives the longest prefix of all the names that ends in separator.
func sharedPrefix(names []string, separator string) string {
	if len(names) == 0 {
		return ""
	}
	first := slices.Min(names)
	last := slices.Max(names)
	n := 0
	for n < len(first)-1 && first[n] == last[n] {
		n++
	}
	return first[:strings.LastIndex(first[:n], separator)+1]
}
