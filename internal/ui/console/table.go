package console

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/dicearena/dicearena/internal/bot/builtin"
	"github.com/dicearena/dicearena/internal/bot/process"
	"github.com/dicearena/dicearena/internal/game/hand"
	"github.com/dicearena/dicearena/internal/play"
	"github.com/dicearena/dicearena/internal/tournament"
	"github.com/dicearena/dicearena/internal/ui/report"
	"github.com/dicearena/dicearena/internal/ui/usage"
	"github.com/dicearena/dicearena/sdk"
)

const (
	me          = "me"
	longestName = 64
)

// A Table is the players that a command line names, with their bots running.
type Table struct {
	Players   []play.Player
	processes []*process.Bot
}

// Seat starts the bots among the arguments, in which "me" or "me=NAME" is a
// person. The table must be closed.
func Seat(ctx context.Context, o tournament.Options, rules sdk.Rules, args []string) (*Table, error) {
	args = complete(args, rules)
	asked := rules.Players()
	rules, err := play.Seat(rules, len(args))
	if err != nil {
		return nil, &usage.Error{Message: err.Error()}
	}
	if asked != len(args) && asked != (sdk.Rules{}).Players() && o.Notice != nil {
		o.Notice(fmt.Sprintf("the rules say players=%d, but the players named make a table of %d", asked, len(args)))
	}
	t := &Table{Players: make([]play.Player, len(args))}
	if err := t.namePeople(args); err != nil {
		return nil, err
	}
	if err := t.startBots(ctx, o, hand.Rules(rules), args); err != nil {
		t.Close()
		return nil, err
	}
	return t, nil
}

// Close ends the bots' processes.
func (t *Table) Close() {
	for _, p := range t.processes {
		p.Close()
	}
}

func isPerson(arg string) bool { return arg == me || strings.HasPrefix(arg, me+"=") }

// complete seats a person first if there is none. The anchor takes the other
// seats if nobody is named, or if a person would be alone at Dice Poker.
func complete(args []string, rules sdk.Rules) []string {
	fill := len(args) == 0
	if !slices.ContainsFunc(args, isPerson) {
		args = append([]string{me}, args...)
	}
	if fill || len(args) == 1 && !rules.Pointy() {
		return slices.Concat(args, slices.Repeat([]string{builtin.Anchor}, rules.Players()-1))
	}
	return args
}

func (t *Table) namePeople(args []string) error {
	people := len(slices.DeleteFunc(slices.Clone(args), func(arg string) bool { return !isPerson(arg) }))
	for seat, arg := range args {
		name, named := strings.CutPrefix(arg, me+"=")
		switch name = strings.TrimSpace(name); {
		case !isPerson(arg):
			continue
		case !named && people == 1:
			name = "You"
		case !named:
			name = fmt.Sprintf("Player %d", seat+1)
		case name == "" || utf8.RuneCountInString(name) > longestName || report.Clean(name) != name:
			return usage.Errorf("%q: a name has 1 to %d characters, and no control characters", arg, longestName)
		}
		if t.has(name) {
			return usage.Errorf("two people are named %q; give each their own me=NAME", name)
		}
		t.Players[seat].Name = name
	}
	return nil
}

func (t *Table) has(name string) bool {
	return slices.ContainsFunc(t.Players, func(p play.Player) bool { return p.Name == name })
}

func (t *Table) startBots(ctx context.Context, o tournament.Options, rules hand.Rules, args []string) error {
	var host *tournament.Host // none among people, who need no warning about confinement
	for seat, arg := range args {
		if isPerson(arg) {
			continue
		}
		if host == nil {
			var err error
			if host, err = tournament.NewHost(o); err != nil {
				return err
			}
		}
		e, spec, err := host.Open(ctx, arg, rules)
		if err != nil {
			return err
		}
		process := spec.New()
		t.processes = append(t.processes, process)
		if err := tournament.TryStart(ctx, process); err != nil {
			return err
		}
		name := e.Name
		for n := 2; t.has(name); n++ {
			name = fmt.Sprintf("%s (%d)", e.Name, n)
		}
		t.Players[seat] = play.Player{Name: name, Bot: play.Process(process), Policy: e.Policy()}
	}
	return nil
}
