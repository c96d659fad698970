package batch

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/dicearena/dicearena/internal/bot/process"
	"github.com/dicearena/dicearena/internal/dev/gametest"
	"github.com/dicearena/dicearena/internal/game/hand"
	"github.com/dicearena/dicearena/internal/game/match"
	"github.com/dicearena/dicearena/internal/game/position"
	"github.com/dicearena/dicearena/internal/game/view"
	"github.com/dicearena/dicearena/internal/store/record"
)

// A function is a bot whose move is a function of the view.
type function struct {
	move  func(*view.View) uint8
	asked int
}

func (f *function) Ask(_ context.Context, batch *process.Batch) error {
	batch.Holds = batch.Holds[:0]
	for i := range batch.Len() {
		v := batch.View(i)
		batch.Holds = append(batch.Holds, f.move(&v))
		if batch.Holds[i] == process.Failed {
			batch.Faults = append(batch.Faults, process.ViewFault{View: i, Reason: process.Panic, What: "no idea"})
		}
	}
	f.asked += batch.Len()
	return nil
}

// withHolds is a function that offers a table of its moves.
type withHolds struct {
	function
	holds *position.Holds
}

func (w *withHolds) Holds() *position.Holds { return w.holds }

// arbitrary gives the same move for the same number: often Stand, and seldom a failure.
func arbitrary(number uint64) uint8 {
	switch mixed := (number + 1) * 0x9e3779b97f4a7c15 >> 52; {
	case mixed < 40:
		return process.Failed
	case mixed < 1000:
		return hand.Stand
	default:
		return uint8(mixed % 32)
	}
}

// twoTables seats all but the last bot at one table, and all but the first at another.
func twoTables(rules hand.Rules, seed string, sets int64, bots []Answerer) (chunks []Chunk) {
	for table := range 2 {
		chunk := Chunk{
			Key: record.Key{Table: table, First: int64(3 * table), Sets: sets}, Bots: bots[table:][:rules.Players()],
			Dice: match.NewDice(seed, rules, []string{fmt.Sprint(table)}), Replays: 1 << 20,
		}
		for i := range chunk.Bots {
			chunk.Entrants = append(chunk.Entrants, table+i)
		}
		chunks = append(chunks, chunk)
	}
	return chunks
}

func bySeed(rules hand.Rules) (bots []Answerer) {
	for i := range uint64(rules.Players() + 1) {
		bots = append(bots, &function{move: func(v *view.View) uint8 { return arbitrary(v.Seed + i) }})
	}
	return bots
}

// alone plays one match with the referee's single steps, and adds it to the tallies of the bots in its seats.
func alone(referee *match.Referee, chunk Chunk, set int64, seats []uint8, tallies []record.Tally) (moves []byte) {
	var purse match.Purse
	s := referee.Start()
	for !s.Over() {
		round := s.Round
		bot := seats[s.Seat]
		for referee.Begin(&s, chunk.Dice.Draw(set, s.Round, s.Seat)); s.Asking(); {
			move := chunk.Bots[bot].(*function).move(&s.View)
			moves = append(moves, move)
			if move == match.ForfeitMove {
				tallies[bot].Forfeits++
			}
			referee.Move(&s, move)
		}
		if s.Round != round || s.Over() {
			purse.Settle(referee, &s, round)
		}
	}
	for seat, bot := range seats {
		tallies[bot].Chips += int64(purse.Chips(referee, seat))
		if referee.Rules.HasPoints() {
			tallies[bot].Points += int64(s.Seats[seat].Score)
		}
		if seat == int(s.Winner) {
			tallies[bot].SeatWins[seat]++
		}
	}
	return moves
}

func TestMatchesAreThoseOfTheRefereeAlone(t *testing.T) {
	gametest.Check(t, 50, func(t *rapid.T) {
		rules := gametest.Rules(t)
		referee := match.NewReferee(rules)
		chunks := twoTables(rules, rapid.String().Draw(t, "seed"), rapid.Int64Range(1, 40).Draw(t, "sets"), bySeed(rules))
		want := []record.Chunk{newResult(chunks[0]), newResult(chunks[1])}
		matches := [2]int64{}
		for j, chunk := range chunks {
			chunks[j].Watch = func(p Played) {
				moves := alone(referee, chunk, p.Set, p.Seats[:rules.Players()], want[j].Tallies)
				want[j].Decisions += int64(len(moves))
				matches[j]++
				if !bytes.Equal(p.Moves, moves) {
					t.Fatalf("the moves are %v, want %v", p.Moves, moves)
				}
			}
		}
		results, err := New(rules).Play(context.Background(), chunks)
		if err != nil || len(results) != 2 {
			t.Fatal(len(results), err)
		}
		for j, result := range results {
			if result.Decisions != want[j].Decisions || matches[j] != result.Sets*int64(rules.Players()) {
				t.Fatalf("%d decisions are recorded, and %d matches had %d", result.Decisions, matches[j], want[j].Decisions)
			}
			for bot, got := range result.Tallies {
				if w := want[j].Tallies[bot]; !slices.Equal(got.SeatWins, w.SeatWins) || got.Points != w.Points || got.Chips != w.Chips || got.Forfeits != w.Forfeits {
					t.Fatalf("bot %d has %+v, want %+v", bot, got, w)
				}
			}
		}
	})
}

func TestSteppingKeepsTurnsTogetherAndEqualsPlaying(t *testing.T) {
	gametest.Check(t, 50, func(t *rapid.T) {
		rules := gametest.Rules(t)
		e := New(rules)
		chunks := twoTables(rules, "steps", rapid.Int64Range(1, 20).Draw(t, "sets"), bySeed(rules))
		// An engine that was left in mid-play starts afresh.
		e.Deal(chunks[1:])
		e.Next()
		e.Deal(chunks)
		turn := 0
		for bot, batch := e.Next(); batch != nil; bot, batch = e.Next() {
			for i := range batch.Len() {
				v := batch.View(i)
				now := int(v.Round)*hand.MaxPlayers + int(v.Seat)
				if now < turn || now > turn && i > 0 {
					t.Fatalf("round %d, seat %d is asked out of turn", v.Round, v.Seat)
				}
				turn = now
			}
			_ = bot.Ask(context.Background(), batch)
		}
		if _, batch := e.Next(); batch != nil {
			t.Fatal("there is a batch after the last")
		}
		for j, stepped := range e.Results() {
			if alone, _ := New(rules).Play(context.Background(), chunks[j:j+1]); !reflect.DeepEqual(stepped, alone[0]) {
				t.Fatalf("stepped with another, the chunk gives\n%+v, and played alone\n%+v", stepped, alone[0])
			}
		}
	})
}

func TestHoldsPlayAsTheirBotDoes(t *testing.T) {
	gametest.Check(t, 50, func(t *rapid.T) {
		rules := gametest.Rules(t)
		kind := rapid.SampledFrom([]position.Kind{position.WithLead, position.WithRivalRolls, position.Usual}).Filter(
			func(k position.Kind) bool { return k.Suits(rules) }).Draw(t, "kind")
		x := position.NewIndex(rules, kind)
		var live, mixed []Answerer
		var tables []*withHolds
		for i := range uint64(rules.Players() + 1) {
			f := function{move: func(v *view.View) uint8 { return arbitrary(uint64(x.Of(v))<<4 + i) }}
			live = append(live, &f)
			mixed = append(mixed, &f)
			if i > 0 && rapid.Bool().Draw(t, "live") {
				continue
			}
			// The table gets the positions that come up, but for some that stay unknown.
			w := &withHolds{f, position.NewHolds(x)}
			w.holds.SetSample(20)
			mixed[i] = w
			tables = append(tables, w)
			live[i] = &function{move: func(v *view.View) uint8 {
				if n := x.Of(v); f.move(v) != process.Failed && n%23 != 0 {
					w.holds.Set(n, f.move(v))
				}
				return f.move(v)
			}}
		}
		want, _ := New(rules).Play(context.Background(), twoTables(rules, "holds", 60, live))
		got, _ := New(rules).Play(context.Background(), twoTables(rules, "holds", 60, mixed))
		if !reflect.DeepEqual(got, want) {
			t.Fatalf("with tables:\n%+v\nlive:\n%+v", got, want)
		}
		asked := tables[0].asked
		all := live[0].(*function).asked
		if asked == 0 || asked > all*2/3 {
			t.Fatalf("a tabulated bot was asked %d of its %d views", asked, all)
		}
	})
}

type broken struct{ err error }

func (b broken) Ask(context.Context, *process.Batch) error { return b.err }

func TestABotsErrorEndsPlay(t *testing.T) {
	bots := bySeed(hand.Rules{})
	gone := errors.New("gone")
	bots[2] = broken{gone}
	if results, err := New(hand.Rules{}).Play(t.Context(), twoTables(hand.Rules{}, "", 4, bots)); results != nil || !errors.Is(err, gone) {
		t.Errorf("got %v and %v", results, err)
	}
}
