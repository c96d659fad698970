package download

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/dicearena/dicearena/internal/intake/entrypoint"
	"github.com/dicearena/dicearena/internal/student"
)

// canvas names each file NAME[_LATE]_USER_ATTACHMENT_FILE, as in ruizana_LATE_1041_88213_bot.py.
// It gives only the current attempt, and a group's once, under one member's number.
type canvas struct{}

func (canvas) name() string { return "Canvas" }

var (
	canvasAnonymous = regexp.MustCompile(`(?s)^(LATE_)?anon_([[:alnum:]]{5})_(?:([1-9]\d*)_(.+)|(?:text|link)\.html)$`)
	canvasAfterName = regexp.MustCompile(`(?s)^(_LATE|_late)?_([1-9]\d*)_(?:([1-9]\d*)_(.+)|(?:text|link)\.html)$`)
)

// A canvasName is one way to read a file's name. Text and links have no attachment and no file.
type canvasName struct {
	name, user, attachment, file string
	late                         bool
}

func (canvas) label(items []item) (labels []labelled, _ error) {
	readings := make([][]canvasName, len(items))
	for i, it := range items {
		if it.kind.IsDir() {
			continue
		}
		if m := canvasAnonymous.FindStringSubmatch(it.name); m != nil {
			l := canvasName{user: m[2], attachment: m[3], file: m[4], late: m[1] != ""}.label(it, student.CanvasAnonymous)
			l.by.Name = "anon_" + m[2]
			labels = append(labels, l)
			continue
		}
		readings[i] = canvasReadings(it.name)
	}
	context := newCanvasContext(readings)
	var named []labelled
	for i, it := range items {
		if len(readings[i]) > 0 {
			named = append(named, context.choose(readings[i]).label(it, student.Canvas))
		}
	}
	if isNumberedByHand(named) {
		return nil, nil
	}
	return append(labels, named...), nil
}

func (c canvasName) label(it item, kind student.Kind) labelled {
	by := withID(it.person(c.name), kind, c.user)
	l := labelled{item: it, owner: c.user, by: by, file: c.file, late: c.late, aside: c.file == ""}
	if c.attachment != "" {
		l.time = fmt.Sprintf("%020s", c.attachment)
	}
	return l
}

// canvasReadings gives the ways to read the first run of numbers that fits. There are several
// if a group's name ends in a number, or the student's file begins with one.
func canvasReadings(name string) (readings []canvasName) {
	const longest = 1024
	for i := 1; i < min(len(name), longest); i++ {
		if name[i] != '_' {
			continue
		}
		m := canvasAfterName.FindStringSubmatch(name[i:])
		if m == nil && readings != nil {
			break
		}
		if m == nil {
			continue
		}
		readings = append(readings, canvasName{name: name[:i], user: m[2], attachment: m[3], file: m[4], late: m[1] != ""})
		if m[1] != "" {
			break // the mark comes just before the user's number
		}
	}
	return readings
}

// A canvasContext is what the rest of a download shows about a name that reads in several ways.
type canvasContext struct {
	// sureNames and sureDigits come from the names that read in one way: the name
	// of each user, and the lengths of the two numbers.
	sureNames  map[string]string
	sureDigits map[[2]int]bool
	// users has all the numbers that any reading gives to a name.
	users map[string]map[string]bool
}

func newCanvasContext(all [][]canvasName) canvasContext {
	c := canvasContext{map[string]string{}, map[[2]int]bool{}, map[string]map[string]bool{}}
	for _, readings := range all {
		for _, r := range readings {
			if c.users[r.name] == nil {
				c.users[r.name] = map[string]bool{}
			}
			c.users[r.name][r.user] = true
		}
		if len(readings) == 1 && readings[0].attachment != "" {
			sure := readings[0]
			c.sureNames[sure.user] = max(c.sureNames[sure.user], sure.name)
			c.sureDigits[[2]int{len(sure.user), len(sure.attachment)}] = true
		}
	}
	return c
}

func (c canvasContext) choose(readings []canvasName) canvasName {
	return slices.MinFunc(readings, func(a, b canvasName) int { return slices.Compare(c.doubts(a), c.doubts(b)) })
}

// doubts counts what speaks against a reading, the weightiest first.
func (c canvasContext) doubts(r canvasName) []int {
	const usualDigits = 3
	unknownUser := 1
	if c.sureNames[r.user] == r.name {
		unknownUser = 0
	}
	missingDigits := max(0, usualDigits-len(r.user))
	oddLengths := 0
	if r.attachment != "" {
		missingDigits += max(0, usualDigits-len(r.attachment))
		if !c.sureDigits[[2]int{len(r.user), len(r.attachment)}] {
			oddLengths = 1
		}
	}
	return []int{unknownUser, missingDigits, oddLengths, len(c.users[r.name])}
}

// isNumberedByHand matches names such as cs_2027_11_ana.py and cs_2027_12_bo.py: all have
// one word first, and what would be one student's files is several bots.
func isNumberedByHand(labels []labelled) bool {
	files := map[string][]string{}
	for _, l := range labels {
		if !strings.EqualFold(l.by.Name, labels[0].by.Name) {
			return false
		}
		files[l.owner] = append(files[l.owner], l.file)
	}
	for _, names := range files {
		if !entrypoint.CouldBeOneBot(names) {
			return true
		}
	}
	return false
}
