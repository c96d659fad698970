package download

import (
	"regexp"

	"github.com/dicearena/dicearena/internal/student"
)

// moodle names a folder, or begins each file, with NAME_PARTICIPANT_assignsubmission_file.
// A group has its own name and number there. It gives one attempt, and no time.
type moodle struct{}

func (moodle) name() string { return "Moodle" }

var moodleName = regexp.MustCompile(`(?s)^(.+?)(?:_(\d+))?_assignsubmission_(?:file(?:_(.*))?|(.+))$`)

func (moodle) label(items []item) (labels []labelled, _ error) {
	for _, it := range items {
		m := moodleName.FindStringSubmatch(it.name)
		if m == nil || it.kind.IsDir() && m[3] != "" {
			continue
		}
		name := it.person(m[1])
		l := labelled{item: it, owner: m[2], by: withID(name, student.Moodle, m[2]), file: m[3], aside: m[4] != ""}
		if m[2] == "" {
			l.owner = "named " + name
			l.by = student.Entrant{Name: name}
			l.warning = "it has no number; Moodle gives such a name to the shared work of all who are in no group"
		}
		labels = append(labels, l)
	}
	hideAnonymous(labels)
	return labels, nil
}

// hideAnonymous takes the word Participant for no name. In another language it shows by being everybody's.
func hideAnonymous(labels []labelled) {
	const mostNamesakes = 2
	owners := map[string]bool{}
	names := map[string]bool{}
	for _, l := range labels {
		owners[l.owner] = true
		names[l.by.Name] = true
	}
	isEverybodys := len(names) == 1 && len(owners) > mostNamesakes
	for i, l := range labels {
		if l.by.ID() != "" && (isEverybodys || l.by.Name == "Participant") {
			labels[i].by.Name += "-" + l.by.ID()
			labels[i].by.Students[0].Name = ""
		}
	}
}
