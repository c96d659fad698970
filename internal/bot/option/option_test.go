package option

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/dicearena/dicearena/internal/usage"
)

func TestOptionsBecomeFlags(t *testing.T) {
	for typed, want := range map[string][]string{
		"risk=0.3,deep":          {"--risk=0.3", "--deep"},
		" --risk = 0.3 , -deep ": {"--risk=0.3", "--deep"},
		"deep=":                  {"--deep="},
		"say=a=b $(c) 'd'":       {"--say=a=b $(c) 'd'"},
		"größe.x-1=骰":            {"--größe.x-1=骰"},
	} {
		list, err := Parse(typed)
		if err != nil || !slices.Equal(list.Flags(), want) {
			t.Errorf("%q: got %q, %v; want %q", typed, list.Flags(), err, want)
		}
		if again, err := Parse(list.String()); err != nil || !slices.Equal(again, list) {
			t.Errorf("%q is written as %q, which reads as %v, %v", typed, list, again, err)
		}
	}
}

func TestRefusals(t *testing.T) {
	for typed, want := range map[string]string{
		"":                               "is not an option",
		"a,,b":                           "is not an option",
		"=1":                             "is not an option",
		"two words":                      "is not an option",
		"a=1,--a":                        "given twice",
		"a=\x1b":                         "control character",
		"a=\xff":                         "control character",
		strings.Repeat("a", maxLength+1): "8 KiB",
	} {
		_, err := Parse(typed)
		if !errors.As(err, new(*usage.Error)) || !strings.Contains(err.Error(), want) {
			t.Errorf("%.20q: got %v, want %q", typed, err, want)
		}
	}
}

func TestSortedLeavesTheListAsItWasTyped(t *testing.T) {
	list, _ := Parse("b=1,a")
	if sorted := list.Sorted(); sorted.String() != "a,b=1" || list.String() != "b=1,a" {
		t.Errorf("%v is sorted as %v", list, sorted)
	}
}
