package download

import (
	"bytes"
	"regexp"
	"strings"

	"github.com/dicearena/dicearena/internal/bot/disk"
	"github.com/dicearena/dicearena/internal/student"
	"github.com/dicearena/dicearena/internal/text"
)

// blackboard names each file ASSIGNMENT_USERNAME_attempt_TIME_FILE. Each attempt has a receipt,
// whose name ends in .txt after the time.
type blackboard struct{}

func (blackboard) name() string { return "Blackboard" }

var (
	blackboardName = regexp.MustCompile(`(?s)^(.+_.+?)_attempt_(\d{4}(?:-\d\d){5})(?:_(.+)|\.txt)$`)
	// A receipt begins "Name: Ana Ruiz (aruiz)".
	blackboardReceipt = regexp.MustCompile(`^[^:]+: *(.*) \((\S+)\)\s*$`)
)

func (blackboard) label(items []item) (labels []labelled, _ error) {
	var owners []string
	for _, it := range items {
		if m := blackboardName.FindStringSubmatch(it.name); m != nil && !it.kind.IsDir() {
			labels = append(labels, labelled{item: it, owner: m[1], attempt: m[2], time: m[2], file: m[3], aside: m[3] == ""})
			owners = append(owners, m[1])
		}
	}
	// Both a title and a username may have underscores. A receipt shows where one ends.
	title := sharedPrefix(owners, "_")
	names := map[string]string{}
	for _, l := range labels {
		name, username := readReceipt(l)
		before, fits := strings.CutSuffix(l.owner, "_"+username)
		if !fits || username == "" {
			continue
		}
		names[l.owner] = name
		if strings.HasPrefix(title, before+"_") {
			title = before + "_"
		}
	}
	for i, l := range labels {
		username := l.person(strings.TrimPrefix(l.owner, title))
		labels[i].by = withID(names[l.owner], student.Username, username)
		labels[i].by.Name = username
	}
	return labels, nil
}

func readReceipt(l labelled) (name, username string) {
	const enough = 4096
	if !l.aside || !l.kind.IsRegular() {
		return "", ""
	}
	line, _, _ := bytes.Cut(disk.Head(l.path, enough), []byte("\n"))
	m := blackboardReceipt.FindSubmatch(text.Decode(line))
	if m == nil {
		return "", ""
	}
	return student.Tidy(string(m[1])), string(m[2])
}
