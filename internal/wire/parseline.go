package wire

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/dicearena/dicearena/internal/game/hand"
	"github.com/dicearena/dicearena/internal/game/view"
)

// lineFields leaves out "hand" and "ahead", which follow from the rest.
type lineFields struct {
	Rules     string
	Dice      []int
	RollsUsed uint8 `json:"rolls_used"`
	RollsLeft uint8 `json:"rolls_left"`
	Round     uint16
	Seat      *uint8
	Score     uint16
	ToBeat    []int `json:"to_beat"`
	Rivals    []rivalFields
	Seed      uint64
}

type rivalFields struct {
	Seat      uint8
	Score     uint16
	RollsUsed uint8 `json:"rolls_used"`
	Dice      []int
}

// ParseLine reads a line of the line protocol. One written by hand needs only
// "dice", and may give "to_beat" in place of "rivals".
func ParseLine(line string) (hand.Rules, view.View, error) {
	line = strings.TrimSpace(strings.TrimPrefix(line, "\uFEFF"))
	// A line may be copied with the quotes that it has in a command, or in JSON.
	line = strings.Trim(line, "'")
	if unquoted := ""; json.Unmarshal([]byte(line), &unquoted) == nil {
		line = unquoted
	}
	var fields lineFields
	err := json.Unmarshal([]byte(line), &fields)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && wrong.Field != "" {
		return hand.Rules{}, view.View{}, fmt.Errorf("the view's %q cannot be this %s", strings.ToLower(wrong.Field), wrong.Value)
	} else if err != nil {
		return hand.Rules{}, view.View{}, fmt.Errorf(`%.60q is not a whole view; that is one line of JSON, such as {"dice":[2,3,4,5,5],"rolls_left":1}`, line)
	}
	rules, err := hand.ParseRules(cmp.Or(fields.Rules, hand.Rules{}.String()))
	if err != nil {
		return hand.Rules{}, view.View{}, err
	}
	v := view.View{Seed: fields.Seed, Round: max(fields.Round, 1)}
	if err := fields.readOwn(rules, &v); err != nil {
		return hand.Rules{}, view.View{}, err
	}
	return rules, v, fields.readRivals(rules, &v)
}

func (f *lineFields) readOwn(rules hand.Rules, v *view.View) (err error) {
	if f.Seat != nil {
		v.Seat = *f.Seat
	} else if f.ToBeat != nil {
		v.Seat = 1
	}
	if int(v.Seat) >= rules.Players() {
		return fmt.Errorf("there is no seat %d under the rules %v; seats count from 0", v.Seat, rules)
	}
	own := v.Own()
	v.RollsLeft = cmp.Or(f.RollsLeft, hand.MaxRolls-cmp.Or(f.RollsUsed, 1))
	own.Score = f.Score
	own.Rolls = cmp.Or(f.RollsUsed, hand.MaxRolls-v.RollsLeft)
	if v.RollsLeft < 1 || own.Rolls < 1 || int(v.RollsLeft)+int(own.Rolls) > hand.MaxRolls {
		return errors.New(`"rolls_used" and "rolls_left" must each be 1 or 2, and at most 3 together`)
	}
	own.Hand, err = handOf(`"dice"`, f.Dice)
	return err
}

func (f *lineFields) readRivals(rules hand.Rules, v *view.View) (err error) {
	if f.Rivals == nil && f.ToBeat != nil {
		f.Rivals = []rivalFields{{Dice: f.ToBeat}}
	}
	for _, rival := range f.Rivals {
		switch {
		case rival.Dice != nil && rival.Seat >= v.Seat:
			return fmt.Errorf("a rival in seat %d has no dice yet while seat %d plays", rival.Seat, v.Seat)
		case int(rival.Seat) >= rules.Players() || rival.Seat == v.Seat:
			return fmt.Errorf("seat %d has no rival in seat %d under the rules %v", v.Seat, rival.Seat, rules)
		case rival.RollsUsed > hand.MaxRolls:
			return fmt.Errorf("a rival cannot have used %d rolls", rival.RollsUsed)
		}
		seat := &v.Seats[rival.Seat]
		seat.Score = rival.Score
		if rival.Dice != nil {
			seat.Rolls = cmp.Or(rival.RollsUsed, hand.MaxRolls)
			seat.Hand, err = handOf("a rival's dice", rival.Dice)
			if err != nil {
				return err
			}
		}
	}
	if f.ToBeat == nil {
		return nil
	}
	given, err := handOf(`"to_beat"`, f.ToBeat)
	if best, ok := v.ToBeat(rules.Ranking()); err == nil && (!ok || best.Hand != given) {
		return errors.New(`"to_beat" is not the best dice in "rivals"; change both, or leave one out`)
	}
	return err
}

func handOf(what string, faces []int) (uint8, error) {
	if len(faces) == 5 {
		if h, ok := hand.Of((*[5]int)(faces)); ok {
			return h, nil
		}
	}
	return 0, fmt.Errorf("%s must be five faces from 1 to 6, not %v", what, faces)
}
