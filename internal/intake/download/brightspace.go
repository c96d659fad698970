package download

import (
	"regexp"
	"strings"
	"time"

	"github.com/dicearena/dicearena/internal/student"
)

// brightspace names a folder for each attempt "USER-ASSIGNMENT - NAME - Mar 1, 2026 930 AM",
// or begins each file with that and " - ".
type brightspace struct{}

func (brightspace) name() string { return "Brightspace" }

var (
	brightspaceName = regexp.MustCompile(`(?s)^(\d+)-\d+ - (.+?) - ((?:\d{4}-\d\d-\d\d|[^-]*\d{4})[^-]*?)(?: - (.+))?$`)
	// The time has lost its colon.
	brightspaceClock = regexp.MustCompile(`(\d\d?)[_.]?(\d\d)( [AP]M)?$`)
)

func (brightspace) label(items []item) (labels []labelled, _ error) {
	for _, it := range items {
		m := brightspaceName.FindStringSubmatch(it.name)
		if m == nil || it.kind.IsDir() != (m[4] == "") {
			continue
		}
		by := withID(it.person(m[2]), student.Brightspace, m[1])
		labels = append(labels, labelled{item: it, owner: m[1], by: by, attempt: m[3], time: brightspaceTime(m[3]), file: m[4]})
	}
	return labels, nil
}

// brightspaceTime gives "" for a date that is not in English.
func brightspaceTime(written string) string {
	written = strings.ReplaceAll(student.Tidy(written), ",", "")
	written = brightspaceClock.ReplaceAllString(written, "$1:$2$3")
	for _, date := range []string{"Jan 2 2006", "January 2 2006", "2 Jan 2006", "2 January 2006", time.DateOnly} {
		for _, clock := range []string{" 3:04 PM", " 15:04"} {
			if t, err := time.Parse(date+clock, written); err == nil {
				return t.Format(time.DateTime)
			}
		}
	}
	return ""
}
