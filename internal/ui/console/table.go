package console

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/dicearena/dicearena/internal/bot/builtin"
	"github.com/dicearena/dicearena/internal/bot/host"
	"github.com/dicearena/dicearena/internal/game/hand"
	"github.com/dicearena/dicearena/internal/intake"
	"github.com/dicearena/dicearena/internal/play"
	"github.com/dicearena/dicearena/internal/text"
	"github.com/dicearena/dicearena/internal/usage"
	"github.com/dicearena/dicearena/sdk"
)

const (
	me          = "me"
	longestName = 64
)

// A table is the players that a command line names.
type table struct{ Players []play.Player }

// Seat starts the bots among the arguments, in which "me" or "me=NAME" is a person.
func Seat(ctx context.Context, h *host.Host, finder intake.Finder, rules sdk.Rules, args []string, watch bool) ([]play.Player, error) {
	if watch && (len(args) == 0 || slices.ContainsFunc(args, isPerson)) {
		return nil, usage.Errorf("--watch is for bots alone; name them, as in: dicearena play --watch mybot reference")
	}
	args = complete(args, rules, watch)
	asked := rules.Players()
	rules, err := play.Seat(rules, len(args))
	if err != nil {
		return nil, &usage.Error{Message: err.Error()}
	}
	if asked != len(args) && asked != (sdk.Rules{}).Players() {
		h.Notice(fmt.Sprintf("the rules say players=%d, but the players named make a table of %d", asked, len(args)))
	}
	t := &table{Players: make([]play.Player, len(args))}
	if err := t.namePeople(args); err != nil {
		return nil, err
	}
	if err := t.startBots(ctx, h, finder, hand.Rules(rules), args); err != nil {
		return nil, err
	}
	return t.Players, nil
}

func isPerson(arg string) bool { return arg == me || strings.HasPrefix(arg, me+"=") }

// complete seats a person first if there is none, unless the match is to be watched. The
// anchor takes the other seats if nobody is named, or if a player would be alone at Dice Poker.
func complete(args []string, rules sdk.Rules, watch bool) []string {
	fill := len(args) == 0
	if !watch && !slices.ContainsFunc(args, isPerson) {
		args = append([]string{me}, args...)
	}
	if fill || len(args) == 1 && hand.Rules(rules).HasHandToBeat() {
		return slices.Concat(args, slices.Repeat([]string{builtin.Anchor}, rules.Players()-1))
	}
	return args
}

func (t *table) namePeople(args []string) error {
	people := len(slices.DeleteFunc(slices.Clone(args), func(arg string) bool { return !isPerson(arg) }))
	for seat, arg := range args {
		name, named := strings.CutPrefix(arg, me+"=")
		name = strings.TrimSpace(name)
		switch {
		case !isPerson(arg):
			continue
		case !named && people == 1:
			name = "You"
		case !named:
			name = fmt.Sprintf("Player %d", seat+1)
		case name == "" || utf8.RuneCountInString(name) > longestName || text.Clean(name) != name:
			return usage.Errorf("%q: a name has 1 to %d characters, and no control characters", arg, longestName)
		}
		if t.has(name) {
			return usage.Errorf("two people are named %q; give each their own me=NAME", name)
		}
		t.Players[seat].Name = name
	}
	return nil
}

func (t *table) has(name string) bool {
	return slices.ContainsFunc(t.Players, func(p play.Player) bool { return p.Name == name })
}

func (t *table) startBots(ctx context.Context, h *host.Host, finder intake.Finder, rules hand.Rules, args []string) error {
	for seat, arg := range args {
		if isPerson(arg) {
			continue
		}
		named, err := finder.Resolve(arg)
		if err != nil {
			return err
		}
		e, err := h.Prepare(ctx, named, rules, h.Limits)
		if err != nil {
			return err
		}
		if err := e.Start(ctx); err != nil {
			return err
		}
		name := e.Name
		for n := 2; t.has(name); n++ {
			name = fmt.Sprintf("%s (%d)", e.Name, n)
		}
		t.Players[seat] = play.Player{Name: name, Bot: play.Hosted(e), Policy: e.Policy()}
	}
	return nil
}
