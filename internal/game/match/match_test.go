package match

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/dicearena/dicearena/internal/game/hand"
)

// A table plays a match on chosen dice.
type table struct {
	t *testing.T
	*Referee
	State
	Purse
}

func newTable(t *testing.T, rules string) *table {
	g := NewReferee(mustRules(t, rules))
	return &table{t: t, Referee: g, State: g.Start()}
}

// loaded gives the draw whose rolls show these faces, five to a roll.
func loaded(faces string) Draw {
	fraction := 0.0
	unit := 1.0
	for _, face := range faces {
		unit /= 6
		fraction += unit * float64(face-'1')
	}
	return Draw{Dice: uint64(math.Ldexp(fraction+unit/2, 64))}
}

// play takes turns. Each is the faces of its rolls, of which all five dice are
// rolled, and ends with a stand if it can, or with "!" for a forfeit.
func (m *table) play(turns string) {
	m.t.Helper()
	for turn := range strings.FieldsSeq(turns) {
		if m.Over() {
			m.t.Fatalf("the match is over before the turn %s", turn)
		}
		round := m.Round
		faces, forfeits := strings.CutSuffix(strings.ReplaceAll(turn, "-", ""), "!")
		m.Begin(&m.State, loaded(faces))
		for range (len(faces) - 1) / 5 {
			if !m.Asking() {
				m.t.Fatalf("the turn %s has too many rolls", turn)
			}
			m.Move(&m.State, 0)
		}
		if forfeits {
			m.Move(&m.State, ForfeitMove)
		} else if m.Asking() {
			m.Move(&m.State, hand.Stand)
		}
		if m.Round != round || m.Over() {
			m.Settle(m.Referee, &m.State, round)
		}
	}
}

func TestMatches(t *testing.T) {
	const high, low, bust = "66666 ", "11234 ", "12346 "
	for _, c := range []struct {
		name, rules, turns string
		winner             int8
		scores, chips      []int
	}{
		{"first to five", "", strings.Repeat(high+low+low+high, 4) + low + high, 1, []int{4, 5}, nil},
		{"a draw is played again", "wins=1", low + low + high + low, 0, []int{1, 0}, nil},
		{"the third roll is final", "wins=1", "66666-66666-12346 " + low, 1, []int{0, 1}, nil},
		{"a tie for the best is a draw for all", "wins=1,players=3", high + low + high + bust + low + bust, 1, []int{0, 1, 0}, nil},
		{"dead busts draw", "wins=1,dead-busts", "13456 " + bust + bust + low, 1, []int{0, 1}, nil},
		{"fewer rolls win a tie", "wins=1,fewer-rolls", "12346-66666 " + high, 1, []int{0, 1}, nil},
		{"a stand is not a roll", "wins=1,fewer-rolls", "12346-66666 12346-12346-66666", 0, []int{1, 0}, nil},

		{"the last one left wins at once", "", high + low + "66666!", 1, []int{1, 0}, nil},
		{"a forfeit after a roll", "", low + "12346-66666!", 0, []int{0, 0}, nil},
		{"the others play on", "wins=2,players=3", high + low + bust + "66666! " + low + bust + low + bust, 1, []int{1, 2, 0}, nil},
		{"a forfeit in the last seat ends the round", "wins=1,players=3", bust + low + "66666!", 1, []int{0, 1, 0}, nil},

		{"points add up", "pointy,rounds=2", high + "11112 " + bust + "11122", 1, []int{10, 11}, nil},
		{"leaders roll off", "pointy,rounds=1,players=3", low + bust + "66543 4 4 2 5", 2, []int{1, 0, 1}, nil},
		{"only those still tied roll again", "pointy,rounds=1,players=3", low + low + low + "6 5 6 2 1", 0, []int{1, 1, 1}, nil},
		{"a forfeiter has no points", "pointy,rounds=2,players=3", high + bust + low + "66666! " + bust + bust, 2, []int{0, 0, 1}, nil},
		{"a forfeiter is in no roll-off", "pointy,rounds=1,players=3", "66666! " + bust + bust + "3 1", 1, []int{0, 0, 0}, nil},
		{"solitaire", "pointy,rounds=2,players=1", high + low, 0, []int{11}, nil},
		{"a forfeited solitaire", "pointy,players=1", high + "66666!", Nobody, []int{0}, nil},

		{"each round has a pot", "wins=2,ante=10", high + low + low + high + high + low, 0, []int{2, 1}, []int{10, -10}},
		{"the pot stays after a draw", "wins=2,ante=1", low + low + low + low + low + high + high + low + high + low, 0, []int{2, 1}, []int{-1, 1}},
		{"the winner takes what is left", "pointy,rounds=2,ante=5", high + low + low + "66543", 0, []int{11, 2}, []int{10, -10}},
		{"a roll-off has no ante", "pointy,rounds=1,ante=5", low + low + "3 3 1 2", 1, []int{1, 1}, []int{-5, 5}},
		{"a forfeiter keeps paying", "wins=2,players=3,ante=1", "66666! " + high + low + high + low, 1, []int{0, 2, 0}, []int{-2, 4, -2}},
		{"a forfeit gives up the pot", "ante=3", low + low + "66666!", 1, []int{0, 0}, []int{-6, 6}},
	} {
		t.Run(c.name, func(t *testing.T) {
			m := newTable(t, c.rules)
			m.play(c.turns)
			var scores, chips []int
			for seat := range m.Rules.Players() {
				scores = append(scores, int(m.Seats[seat].Score))
				chips = append(chips, m.Chips(m.Referee, seat))
			}
			if !m.Over() || m.Winner != c.winner || !slices.Equal(scores, c.scores) {
				t.Errorf("over %v, winner %d, scores %v; want winner %d, scores %v", m.Over(), m.Winner, scores, c.winner, c.scores)
			}
			if c.chips != nil && !slices.Equal(chips, c.chips) {
				t.Errorf("chips %v, want %v", chips, c.chips)
			}
		})
	}
}

func TestRollLimit(t *testing.T) {
	for turns, want := range map[string]uint8{
		"":                        2,
		"11234":                   0,
		"11234-11234":             1,
		"11234-11234-11234":       2,
		"11234-11234 11234":       1, // the first to play sets the limit, and no later seat
		"11234!":                  2,
		"11234-11234! 11234":      0,
		"11234 11234 11234":       2, // a new round
		"11234-11234-11234 11234": 2,
	} {
		m := newTable(t, "roll-limit,players=3")
		m.play(turns)
		m.Begin(&m.State, loaded("12346"))
		if m.RollsLeft != want {
			t.Errorf("after %q the next turn has %d rolls left, want %d", turns, m.RollsLeft, want)
		}
	}
}

func TestAHeldDieMayBeReleased(t *testing.T) {
	m := newTable(t, "")
	m.Begin(&m.State, loaded("12366"+"44411"+"55111"))
	m.Hold(&m.State, 0b11000)
	if got := hand.Faces[m.Seats[0].Hand]; got != [5]int{4, 4, 4, 6, 6} {
		t.Fatalf("after holding the sixes the dice are %v", got)
	}
	m.Hold(&m.State, 0b00111)
	if got := hand.Faces[m.Seats[0].Hand]; got != [5]int{4, 4, 4, 5, 5} || m.Seat != 1 {
		t.Errorf("after holding the fours the dice are %v, and seat %d is to play", got, m.Seat)
	}
}

func TestFindReplay(t *testing.T) {
	replays := AppendReplay(AppendReplay(nil, 5, []byte{1, 2}), 1e12, []byte{31})
	for number, want := range map[int64][]byte{5: {1, 2}, 1e12: {31}, 6: nil} {
		if got, found, err := FindReplay(replays, number); err != nil || found != (want != nil) || !slices.Equal(got, want) {
			t.Errorf("match %d: %v, %v, %v; want %v", number, got, found, err, want)
		}
	}
	for _, damaged := range [][]byte{replays[:len(replays)-1], replays[:7], {2, 5, 0}} {
		if _, _, err := FindReplay(damaged, 1e12); err == nil {
			t.Errorf("%v is read with no error", damaged)
		}
	}
}
