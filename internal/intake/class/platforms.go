package class

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/dicearena/dicearena/internal/bot/lang"
	"github.com/dicearena/dicearena/internal/bot/snapshot"
	"github.com/dicearena/dicearena/internal/intake/archive"
)

// A label is what a platform put in the name of a file or folder.
type label struct {
	student string
	id      string // tells two students of one name apart
	file    string // the name that the student gave, or "" for a folder or a receipt
	order   string // a number or a time, which is greater for a later file
	// aside is set for what comes with a submission and is no part of it.
	aside bool
}

// platforms match the names in each platform's download of a whole class.
var platforms = []*regexp.Regexp{
	// Moodle: "Ana Ruiz_77120_assignsubmission_file_", as a folder or a prefix.
	regexp.MustCompile(`(?s)^(?P<student>.+?)(?:_(?P<id>\d+))?_assignsubmission_(?:file_?(?P<file>.*)|(?P<aside>.+))$`),
	// Blackboard: "Dice_aruiz_attempt_2026-03-01-09-30-00_bot.py", with a receipt that ends in ".txt".
	regexp.MustCompile(`(?s)^(?P<assignment>.+_.+?)_attempt_(?P<order>\d{4}(?:-\d\d){5})(?:_(?P<file>.+)|(?P<aside>\.txt))$`),
	// Canvas with anonymous grading: "LATE_anon_x7Kq2_88213_bot.py".
	regexp.MustCompile(`(?s)^(?:LATE_)?(?P<student>anon_[[:alnum:]]{5})_(?:(?P<order>\d+)_(?P<file>.+)|(?P<aside>(?:text|link)\.html))$`),
	// Canvas: "ruizana_LATE_1041_88213_bot.py", with the numbers of the user and the file.
	regexp.MustCompile(`(?s)^(?P<student>.+?)(?:_LATE|_late)?_(?P<id>\d+)_(?:(?P<order>\d+)_(?P<file>.+)|(?P<aside>(?:text|link)\.html))$`),
}

// readLabels gives the label of each name that a platform made.
func readLabels(names []string) map[string]label {
	labels := map[string]label{}
	assignments := map[string]string{}
	for _, name := range names {
		for _, platform := range platforms {
			match := platform.FindStringSubmatch(name)
			if match == nil {
				continue
			}
			field := func(group string) string {
				if i := platform.SubexpIndex(group); i >= 0 {
					return match[i]
				}
				return ""
			}
			labels[name] = label{field("student"), field("id"), field("file"), field("order"), field("aside") != ""}
			if both := field("assignment"); both != "" {
				assignments[name] = both
			}
			break
		}
	}
	// Both an assignment's title and a user's name may have underscores.
	title := sharedPrefix(slices.Collect(maps.Values(assignments)), "_")
	for name, both := range assignments {
		l := labels[name]
		l.student = strings.TrimPrefix(both, title)
		labels[name] = l
	}
	return labels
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

// HasSeveralStudents reports whether a platform named a folder's files for more than one student.
func HasSeveralStudents(files []snapshot.File) bool {
	names := map[string]bool{}
	for _, f := range files {
		name, _, _ := strings.Cut(f.Name, "/")
		names[name] = true
	}
	students := map[string]bool{}
	for name, l := range readLabels(slices.Collect(maps.Keys(names))) {
		if lang.ByExtension(&snapshot.File{Name: name}) != "" || archive.Is(name) || l.file == "" {
			students[l.student] = true
		}
	}
	return len(students) > 1
}
