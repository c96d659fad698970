package download

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/dicearena/dicearena/internal/bot/disk"
	"github.com/dicearena/dicearena/internal/student"
)

// gradescope has a folder for each submission, and one file that says whose each is.
type gradescope struct{}

func (gradescope) name() string { return "Gradescope" }

const gradescopeIndex = "submission_metadata.yml"

type gradescopeRecord struct {
	Submitters []struct {
		Name  string `yaml:":name"`
		SID   string `yaml:":sid"`
		Email string `yaml:":email"`
	} `yaml:":submitters"`
	Created string `yaml:":created_at"`
}

func (gradescope) label(items []item) (labels []labelled, _ error) {
	const largest = 64 << 20
	i := slices.IndexFunc(items, func(it item) bool { return it.name == gradescopeIndex && it.kind.IsRegular() })
	if i < 0 {
		return nil, nil
	}
	var records map[string]gradescopeRecord
	content := disk.Head(items[i].path, largest+1)
	if len(content) > largest {
		return nil, fmt.Errorf("its %s is larger than the limit of 64 MiB", gradescopeIndex)
	}
	if err := cmp.Or(items[i].err, yaml.Unmarshal(content, &records)); err != nil {
		return nil, fmt.Errorf("its %s, which says whose each submission is, cannot be read: %.200s", gradescopeIndex, err.Error())
	}
	for _, it := range items {
		if record, ok := records[it.name]; ok {
			labels = append(labels, record.label(it))
		}
	}
	return labels, nil
}

func (r gradescopeRecord) label(it item) labelled {
	l := labelled{item: it, attempt: it.name}
	if created, err := time.Parse("2006-01-02 15:04:05 Z07:00", r.Created); err == nil {
		l.time = created.UTC().Format(time.DateTime)
	}
	for _, submitter := range r.Submitters {
		s := student.Student{Name: student.Tidy(submitter.Name), Email: submitter.Email}
		if submitter.SID != "" {
			s.IDs = []student.ID{{Kind: student.Plain, Value: submitter.SID}}
		} else if s.Email == "" { // as when marking is anonymous
			s.IDs = []student.ID{{Kind: student.Folder, Value: it.name}}
		}
		l.by.Students = append(l.by.Students, s)
	}
	slices.SortFunc(l.by.Students, student.Compare)
	var names []string
	for _, s := range l.by.Students {
		names = append(names, cmp.Or(student.Alone(s).Name, it.name))
	}
	l.by.Name = cmp.Or(strings.Join(names, " & "), it.name)
	l.owner = fmt.Sprintf("%q %q", l.by.Name, l.by.Students)
	return l
}
