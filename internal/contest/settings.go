package contest

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/dicearena/dicearena/internal/analysis/mark"
	"github.com/dicearena/dicearena/internal/game/hand"
	"github.com/dicearena/dicearena/internal/limit"
	"github.com/dicearena/dicearena/internal/text"
	"github.com/dicearena/dicearena/internal/tournament"
	"github.com/dicearena/dicearena/internal/tournament/pairing"
	"github.com/dicearena/dicearena/internal/usage"
)

const longestName = 64

func checkContestName(name string) error {
	onlyDots := strings.Trim(name, ". ") == ""
	clean := name == strings.TrimSpace(name) && name == text.Clean(name)
	fits := utf8.RuneCountInString(name) <= longestName && !strings.ContainsAny(name, `/\`)
	if onlyDots || !clean || !fits {
		return usage.Errorf("%.80q cannot name a contest: a name is part of its address, "+
			"so it has 1 to %d characters and no slash, as in spring-2027", name, longestName)
	}
	return nil
}

// completeSettings fills in the defaults, and refuses what no tournament could play.
func completeSettings(s *Settings) error {
	rules, err := hand.ParseRules(cmp.Or(s.Rules, hand.Rules{}.String()))
	if err != nil {
		return usage.Errorf("%v", err)
	}
	s.Rules = rules.String()
	if err := mark.Scale(s.Scale).Check(); err != nil {
		return err
	}
	s.Tabulate = s.Tabulate || s.Exact
	s.PerBot = s.Or(limit.Defaults())
	s.Gauntlets = slices.Sorted(slices.Values(s.Gauntlets))
	s.Gauntlets = slices.Compact(s.Gauntlets)
	if s.Tables > 0 && len(s.Gauntlets) > 1 {
		return usage.Errorf("--tables takes one --gauntlet at most")
	}
	s.AllowRead = slices.Clone(s.AllowRead)
	for i, path := range s.AllowRead {
		s.AllowRead[i], err = filepath.Abs(path)
		if err != nil {
			return err
		}
	}
	return tournament.CheckSize(emptyPlan(*s, rules), 0, pairing.Sample{Size: max(s.Tables, 1)})
}
