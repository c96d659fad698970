package replay_test

import (
	"context"
	"errors"
	"io"
	"reflect"
	"strings"
	"testing"

	"github.com/dicearena/dicearena/internal/game/match"
	"github.com/dicearena/dicearena/internal/play"
	"github.com/dicearena/dicearena/internal/play/replay"
	"github.com/dicearena/dicearena/internal/store/record"
	"github.com/dicearena/dicearena/internal/ui/report"
	"github.com/dicearena/dicearena/referee"
	"github.com/dicearena/dicearena/sdk"
)

// A fakeSource is a store with one chunk.
type fakeSource struct {
	plan     record.Plan
	replays  []byte
	forfeits []record.MatchFault
}

func (s *fakeSource) Plan(context.Context, record.TournamentID) (*record.Plan, error) {
	return &s.plan, nil
}

func (s *fakeSource) Kept(context.Context, *record.Plan, int64) ([]byte, []record.MatchFault, error) {
	return s.replays, s.forfeits, nil
}

// Four tables of 30 matches. Match 65 is rotation 1 of set 1 at the table a, c, d.
const (
	rules  = "pointy,players=3,rounds=2,ante=1"
	number = 65
)

func newFakeSource() *fakeSource {
	return &fakeSource{plan: record.Plan{
		ID: 3, Rules: rules, Players: 3, Seed: "7", Sets: 10, Replays: 6, Seating: []uint16{0, 1, 2, 0, 1, 3, 0, 2, 3, 1, 2, 3},
		Entrants: []record.Entrant{{Name: "a"}, {Name: "b"}, {Name: "c"}, {Name: "d"}},
	}}
}

// playOne plays that match, with a forfeit at the first move of each of these seats.
func playOne(t testing.TB, forfeiting ...int) *referee.Match {
	parsed, _ := sdk.ParseRules(rules)
	m, err := referee.New(referee.Deal{Rules: parsed, Seed: "7", Names: []string{"a", "c", "d"}, Set: 1, Rotation: 1})
	for err == nil && !m.Over() {
		if v := m.View(); len(forfeiting) > 0 && v.Seat == forfeiting[0] {
			err = m.Forfeit()
			forfeiting = forfeiting[1:]
		} else {
			err = m.Hold(v.Dice.Matching())
		}
	}
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func TestAKeptMatchComesBack(t *testing.T) {
	s := newFakeSource()
	want := playOne(t)
	s.replays = match.AppendReplay(match.AppendReplay(nil, number-1, []byte{32, 32}), number, want.Moves())
	got, err := replay.Load(t.Context(), s, 3, number)
	if err != nil || !reflect.DeepEqual(got.Rounds(), want.Rounds()) || !reflect.DeepEqual(got.Seats(), want.Seats()) || len(got.Forfeits) != 0 {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestAForfeitIsKeptWithoutItsChunk(t *testing.T) {
	s := newFakeSource()
	s.forfeits = []record.MatchFault{{Seat: 2, Reason: "panic", Detail: "oops", Moves: playOne(t, 0, 2).Moves()}}
	got, err := replay.Load(t.Context(), s, 3, number)
	if err != nil {
		t.Fatal(err)
	}
	if f := got.Forfeits; got.Winner() != 1 || len(f) != 2 || !strings.Contains(f[0].Detail, "first 100 forfeits") || f[1] != (replay.Forfeit{Seat: 2, GameFault: play.GameFault{Reason: "panic", Detail: "oops"}}) {
		t.Errorf("winner %d, forfeits %+v", got.Winner(), f)
	}
}

func TestAMissingMatchSaysWhy(t *testing.T) {
	for _, c := range []struct {
		number, kept int64
		want         string
	}{
		{121, 6, "its matches are 1 to 120"},
		{67, 6, "matches 61 to 66"},
		{67, 6, "--replays all"},
		{61, 0, "only forfeited matches"},
		{66, 6, "has not been played yet"},
		{90, 1 << 62, "has not been played yet"},
		{1, 6, "disqualified"},
	} {
		s := newFakeSource()
		s.plan.Replays = c.kept
		s.plan.Entrants[1].Disqualified = &record.Disqualification{}
		if _, err := replay.Load(t.Context(), s, 3, c.number); !errors.Is(err, replay.ErrMissing) || !strings.Contains(err.Error(), c.want) {
			t.Errorf("match %d: got %v, want %s", c.number, err, c.want)
		}
	}
}

func TestDamagedMovesAreRefused(t *testing.T) {
	moves := playOne(t).Moves()
	for _, damaged := range [][]byte{moves[:len(moves)-1], append(playOne(t).Moves(), 0), {200}} {
		s := newFakeSource()
		s.replays = match.AppendReplay(nil, number, damaged)
		if _, err := replay.Load(t.Context(), s, 3, number); err == nil || errors.Is(err, replay.ErrMissing) || !strings.Contains(err.Error(), "damaged") {
			t.Errorf("%v: got %v", damaged, err)
		}
	}
}

// Whatever is stored, the answer is an error or a finished match that prints.
func FuzzStoredReplays(f *testing.F) {
	f.Add(match.AppendReplay(nil, number, playOne(f).Moves()), []byte{}, 0)
	f.Add([]byte{1, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 1}, []byte{}, 0)
	f.Add([]byte{}, playOne(f, 1).Moves(), 1)
	f.Add([]byte{}, playOne(f, 0, 1).Moves(), 99)
	f.Fuzz(func(t *testing.T, replays, forfeited []byte, seat int) {
		s := newFakeSource()
		s.replays = replays
		if len(forfeited) > 0 {
			s.forfeits = []record.MatchFault{{Seat: seat, Reason: "crash", Moves: forfeited}}
		}
		m, err := replay.Load(t.Context(), s, 3, number)
		if err != nil {
			return
		}
		for _, format := range []report.Format{report.Table, report.JSON, report.CSV} {
			if err := report.Replay(io.Discard, format, m, play.Cards, func(bot, view string) string { return bot + view }); err != nil || !m.Over() {
				t.Fatalf("over %v, %s: %v", m.Over(), format, err)
			}
		}
	})
}
