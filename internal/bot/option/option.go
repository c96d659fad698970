// Package option reads the options in a bot's argument, as in
// bot.py:risk=0.3,deep, and turns them into the flags that it is started with.
package option

import (
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/dicearena/dicearena/internal/text"
	"github.com/dicearena/dicearena/internal/usage"
)

// maxLength keeps a command line within what every system can start.
const maxLength = 8 << 10

// An Option is one flag. It is stored with tournaments, so its JSON names never change.
type Option struct {
	Name  string `json:"name"`
	Value string `json:"value,omitempty"`
	// HasValue tells "deep=" from "deep".
	HasValue bool `json:"has_value,omitempty"`
}

func (o Option) String() string {
	if o.HasValue {
		return o.Name + "=" + o.Value
	}
	return o.Name
}

// A List is options in the order in which they were typed.
type List []Option

var validName = regexp.MustCompile(`^[\pL\pN_][\pL\pM\pN_.-]*$`)

// Parse reads what follows the colon. It passes over spaces around a name or a
// value, and dashes before a name. The error is a [*usage.Error].
func Parse(typed string) (List, error) {
	switch {
	case len(typed) > maxLength:
		return nil, usage.Errorf("a bot's options take at most 8 KiB; put the rest in a file in its folder")
	case !utf8.ValidString(typed) || strings.ContainsFunc(typed, text.Hidden):
		return nil, usage.Errorf("the options %q have a control character", typed)
	}
	var list List
	for item := range strings.SplitSeq(typed, ",") {
		name, value, hasValue := strings.Cut(item, "=")
		name = strings.TrimLeft(strings.TrimSpace(name), "-")
		switch {
		case !validName.MatchString(name):
			return nil, usage.Errorf("%q is not an option; write NAME=VALUE or NAME, with commas between, as in bot.py:risk=0.3,deep", item)
		case slices.ContainsFunc(list, func(o Option) bool { return o.Name == name }):
			return nil, usage.Errorf("the option %q is given twice in %q", name, typed)
		}
		list = append(list, Option{name, strings.TrimSpace(value), hasValue})
	}
	return list, nil
}

// String gives the text that [Parse] reads.
func (l List) String() string { return strings.Join(l.prefixed(""), ",") }

// Flags gives one argument of the bot's command line for each option.
func (l List) Flags() []string { return l.prefixed("--") }

func (l List) prefixed(prefix string) []string {
	words := make([]string, len(l))
	for i, o := range l {
		words[i] = prefix + o.String()
	}
	return words
}

// Sorted gives the same options in the order of their names.
func (l List) Sorted() List {
	return slices.SortedFunc(slices.Values(l), func(a, b Option) int { return strings.Compare(a.Name, b.Name) })
}
