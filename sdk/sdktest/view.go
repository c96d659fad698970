package sdktest

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/dicearena/dicearena/internal/game/hand"
	"github.com/dicearena/dicearena/internal/sdkview"
	"github.com/dicearena/dicearena/internal/wire"
	"github.com/dicearena/dicearena/sdk"
)

// ParseView reads a position: five dice, then any of these settings, with
// spaces between them.
//
//	rolls-left=1    1 or 2; by default the dice are the turn's first roll
//	to-beat=66621   the final dice of an earlier seat; repeat it for each, in order
//	to-beat=66621/2 the same, after two rolls and not three
//	rules=pointy    as for [sdk.ParseRules]
//	seat=2          from 0; by default the one after the last to-beat
//	scores=3,4      of every seat, in order
//	round=8         from 1; by default the first that the scores allow
//	seed=7          the view's Seed
//
// So "23455 rolls-left=1 to-beat=66621" is the second seat before its last roll.
//
// It also reads a line of the line protocol, such as the view that comes with a fault.
func ParseView(text string) (sdk.View, error) {
	if strings.Contains(text, "{") {
		rules, compact, err := wire.ParseLine(text)
		if err != nil {
			return sdk.View{}, err
		}
		return sdkview.Expand(rules, &compact), nil
	}
	d := draft{seat: -1}
	for _, s := range split(text) {
		if err := d.set(s.name, strings.TrimSpace(s.value)); err != nil {
			return sdk.View{}, fmt.Errorf("position %q: %w", text, err)
		}
	}
	if err := cmp.Or(d.seatRivals(), d.countRolls(), d.keepScore()); err != nil {
		return sdk.View{}, fmt.Errorf("position %q: %w", text, err)
	}
	return d.view, nil
}

type setting struct{ name, value string }

// split lets a value have spaces, as in "to-beat=6 6 6 2 1" and "rules=pointy, players=3".
func split(text string) []setting {
	settings := []setting{{name: "dice"}}
	for field := range strings.FieldsSeq(text) {
		last := &settings[len(settings)-1]
		name, value, named := strings.Cut(field, "=")
		if !named || last.name == "rules" && strings.HasSuffix(last.value, ",") {
			last.value += " " + field
		} else {
			settings = append(settings, setting{strings.ReplaceAll(strings.ToLower(name), "_", "-"), value})
		}
	}
	return settings
}

// A draft is a view, and the settings that can be placed only once all are read.
type draft struct {
	view   sdk.View
	seat   int
	played []sdk.Rival
	scores []int
}

func (d *draft) set(name, value string) (err error) {
	switch name {
	case "dice":
		d.view.Dice, err = sdk.ParseDice(value)
	case "rules":
		d.view.Rules, err = sdk.ParseRules(value)
	case "rolls-left":
		d.view.RollsLeft, err = number(name, value, 1, hand.MaxRolls-1)
	case "seat":
		d.seat, err = number(name, value, 0, hand.MaxPlayers-1)
	case "round":
		d.view.Round, err = number(name, value, 1, math.MaxUint16)
	case "seed":
		d.view.Seed, err = strconv.ParseUint(value, 10, 64)
		if err != nil {
			err = fmt.Errorf("seed must be a whole number, not %q", value)
		}
	case "to-beat":
		err = d.addRival(value)
	case "scores":
		for field := range strings.FieldsSeq(strings.ReplaceAll(value, ",", " ")) {
			score, bad := number("a score", field, 0, math.MaxUint16)
			d.scores = append(d.scores, score)
			err = cmp.Or(err, bad)
		}
	default:
		err = fmt.Errorf("unknown setting %q; use rolls-left, to-beat, rules, seat, scores, round or seed", name)
	}
	return err
}

func (d *draft) addRival(value string) (err error) {
	var rival sdk.Rival
	dice, rolls, counted := strings.Cut(value, "/")
	rival.Dice, err = sdk.ParseDice(dice)
	if err == nil && counted {
		rival.RollsUsed, err = number("a rival's rolls", rolls, 1, hand.MaxRolls)
	}
	d.played = append(d.played, rival)
	return err
}

func number(name, value string, least, most int) (int, error) {
	n, err := strconv.Atoi(value)
	if err != nil || n < least || n > most {
		return 0, fmt.Errorf("%s must be %d to %d, not %q", name, least, most, value)
	}
	return n, nil
}

// seatRivals fills the table. An earlier seat with no dice has forfeited.
func (d *draft) seatRivals() error {
	v := &d.view
	players := d.view.Rules.Players()
	v.Seat = d.seat
	if v.Seat < 0 {
		v.Seat = len(d.played)
	}
	switch {
	case v.Seat >= players:
		return fmt.Errorf("seat %d needs a larger table, as in rules=players=%d", v.Seat, v.Seat+1)
	case v.Seat < len(d.played):
		return fmt.Errorf("seat %d plays before some of the to-beat dice", v.Seat)
	case v.Seat > 0 && len(d.played) == 0 && v.Seat == players-1:
		return errors.New("the last seat sees a rival's dice: add to-beat=DICE")
	}
	v.Rivals = make([]sdk.Rival, players-1)
	copy(v.Rivals, d.played)
	for i := range v.Rivals {
		v.Rivals[i].Seat = i
		if i >= v.Seat {
			v.Rivals[i].Seat++
		}
	}
	return nil
}

func (d *draft) countRolls() error {
	v := &d.view
	allowed := hand.MaxRolls
	for i := range v.Rivals[:min(len(d.played), len(v.Rivals))] {
		rival := &v.Rivals[i]
		rival.RollsUsed = cmp.Or(rival.RollsUsed, allowed)
		if rival.RollsUsed > allowed {
			return fmt.Errorf("under roll-limit no rival gets more than the first's %d rolls", allowed)
		}
		if i == 0 && v.Rules.RollLimit() {
			allowed = rival.RollsUsed
		}
	}
	v.RollsLeft = cmp.Or(v.RollsLeft, allowed-1)
	v.RollsUsed = allowed - v.RollsLeft
	if v.RollsUsed < 1 || v.RollsLeft < 1 {
		return fmt.Errorf("under roll-limit this turn has only %d of its 3 rolls, so the bot is not asked", allowed)
	}
	return nil
}

func (d *draft) keepScore() error {
	v := &d.view
	if d.scores != nil && len(d.scores) != v.Rules.Players() {
		return fmt.Errorf("scores needs one number for each of the %d seats", v.Rules.Players())
	}
	const mostPoints = 10 // in one round
	earliest := 1
	for seat, score := range d.scores {
		switch {
		case v.Rules.Pointy():
			earliest = max(earliest, 1+(score+mostPoints-1)/mostPoints)
		case score >= v.Rules.Wins():
			return fmt.Errorf("a score of %d has already won the match", score)
		default:
			earliest += score
		}
		if seat == v.Seat {
			v.Score = score
		}
		for i := range v.Rivals {
			if v.Rivals[i].Seat == seat {
				v.Rivals[i].Score = score
			}
		}
	}
	v.Round = cmp.Or(v.Round, earliest)
	if v.Rules.Pointy() && v.Round > v.Rules.Rounds() {
		return fmt.Errorf("the match has only %d rounds, and this is round %d", v.Rules.Rounds(), v.Round)
	}
	return nil
}
