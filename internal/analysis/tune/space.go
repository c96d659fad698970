package tune

import (
	"cmp"
	"encoding/json"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/dicearena/dicearena/internal/bot/option"
	"github.com/dicearena/dicearena/internal/usage"
)

// largest bounds a range, so that each whole number in it is exact as a float.
const largest = 1e15

// An axis numbers the values that one option can take. A range of fractions has
// 500 to 5,000 steps, so that each value is short enough to paste.
type axis struct {
	option.Option
	count int64
	// choices is nil for a range.
	choices         []string
	low, high, step float64
	decimals        int
}

// A space has an axis for each option, and a point has an index on each axis.
type (
	space []axis
	point []int64
)

func newSpace(options option.List) (s space, err error) {
	for _, o := range options {
		a := axis{Option: o}
		if low, high, ok := cutRange(o.Value); ok {
			err = a.readRange(strings.TrimSpace(low), strings.TrimSpace(high))
		} else {
			err = a.readChoices()
		}
		if err != nil {
			return nil, err
		}
		s = append(s, a)
	}
	if !slices.ContainsFunc(s, func(a axis) bool { return a.choices == nil || a.count > 1 }) {
		return nil, usage.Errorf("there is nothing to tune: give an option a range or choices, in quotes, as in 'bot.py:risk=0..1.0,depth=1..4,style=bold|shy'")
	}
	return s, nil
}

// cutRange gives the ends of a value that is meant as a range, rightly written or not.
func cutRange(value string) (low, high string, ok bool) {
	low, high, ok = strings.Cut(value, "..")
	if !ok || strings.Contains(value, "|") {
		return "", "", false
	}
	return low, high, isNumber(low) || isNumber(high) || value == ".."
}

func isNumber(text string) bool {
	_, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	return err == nil
}

func (a *axis) readChoices() error {
	for choice := range strings.SplitSeq(a.Value, "|") {
		choice = strings.TrimSpace(choice)
		if choice == "" && a.Value != "" {
			return usage.Errorf("%v has an empty choice; write them as in %s=bold|shy", a.Option, a.Name)
		}
		if !slices.Contains(a.choices, choice) {
			a.choices = append(a.choices, choice)
		}
	}
	a.count = int64(len(a.choices))
	return nil
}

func (a *axis) readRange(low, high string) error {
	a.low, _ = strconv.ParseFloat(low, 64)
	a.high, _ = strconv.ParseFloat(high, 64)
	switch {
	case !isNumber(low) || !isNumber(high) || strings.Contains(a.Value, "..."):
		return usage.Errorf("%v is not a range: it needs a number on each side of two dots, as in %s=0..1.0", a.Option, a.Name)
	case !(math.Abs(a.low) <= largest && math.Abs(a.high) <= largest):
		return usage.Errorf("the range %v must lie within ±%g", a.Option, largest)
	case a.low > a.high:
		return usage.Errorf("the range %v is empty; put the lower end first: %s=%s..%s", a.Option, a.Name, high, low)
	}
	a.step = 1
	a.decimals = max(decimalsOf(a.low), decimalsOf(a.high))
	if strings.ContainsAny(low+high, ".eE") && a.low < a.high {
		power := max(int(math.Floor(math.Log10((a.high-a.low)/500))), -300)
		a.step = math.Pow10(power)
		a.decimals = max(a.decimals, -power, 1)
	}
	a.count = 1 + int64(math.Ceil((a.high-a.low)/a.step-1e-6))
	return nil
}

func decimalsOf(x float64) int {
	_, fraction, _ := strings.Cut(strconv.FormatFloat(x, 'f', -1, 64), ".")
	return len(fraction)
}

func (a *axis) fractional() bool { return a.decimals > 0 }

// value gives the text that the bot gets.
func (a *axis) value(i int64) string {
	if a.choices != nil {
		return a.choices[i]
	}
	number := min(a.low+float64(i)*a.step, a.high)
	padded := strconv.FormatFloat(number, 'f', a.decimals, 64)
	rounded, _ := strconv.ParseFloat(padded, 64)
	return strconv.FormatFloat(rounded+0, 'f', -1, 64) // adding 0 takes the sign off -0
}

// jsonValue gives a number or a boolean as such.
func (a *axis) jsonValue(i int64) any {
	text := a.value(i)
	switch {
	case !a.HasValue:
		return true
	case text == "true" || text == "false":
		return text == "true"
	case isNumber(text) && json.Valid([]byte(text)):
		return json.Number(text)
	default:
		return text
	}
}

func (s space) options(p point) option.List {
	list := make(option.List, len(s))
	for i, a := range s {
		list[i] = option.Option{Name: a.Name, Value: a.value(p[i]), HasValue: a.HasValue}
	}
	return list
}

func (s space) values(p point) map[string]any {
	values := map[string]any{}
	for i, a := range s {
		values[a.Name] = a.jsonValue(p[i])
	}
	return values
}

// free lists the axes that have more than one value.
func (s space) free() (axes []int) {
	for i, a := range s {
		if a.count > 1 {
			axes = append(axes, i)
		}
	}
	return axes
}

// size is the number of points.
func (s space) size() float64 {
	size := 1.0
	for _, a := range s {
		size *= float64(a.count)
	}
	return size
}

// nth counts through the points.
func (s space) nth(n int64) point {
	p := make(point, len(s))
	for i, a := range s {
		p[i] = n % a.count
		n /= a.count
	}
	return p
}

func (s space) centre() point {
	p := make(point, len(s))
	for i, a := range s {
		p[i] = (a.count - 1) / 2
	}
	return p
}

// with gives the point that differs on one axis.
func (p point) with(axis int, index int64) point {
	p = slices.Clone(p)
	p[axis] = index
	return p
}

// compare orders equally strong points: by the length of their text, then by their indexes.
func (s space) compare(a, b point) int {
	length := func(p point) int { return len(s.options(p).String()) }
	return cmp.Or(cmp.Compare(length(a), length(b)), slices.Compare(a, b))
}
