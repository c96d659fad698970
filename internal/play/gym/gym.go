// Package gym plays the matches of the Python package's Gymnasium environment:
// a learner takes one seat of each, and a bot every other.
//
// Unlike a tournament's matches they do not advance together. Each step moves
// every match to the learner's next decision, wherever that is.
package gym

import (
	"context"
	"errors"
	"math/bits"
	"unsafe"

	"github.com/dicearena/dicearena/internal/bot/process"
	"github.com/dicearena/dicearena/internal/game/hand"
	"github.com/dicearena/dicearena/internal/game/match"
	"github.com/dicearena/dicearena/internal/game/position"
	"github.com/dicearena/dicearena/internal/game/view"
	"github.com/dicearena/dicearena/internal/tournament/batch"
)

// A gym is some matches against one rival.
type gym struct {
	referee *match.Referee
	rival   batch.Answerer // nil in solitaire
	// known, if set, has holds for which the rival need not be asked.
	known    *position.Holds
	perRound bool
	maxSteps uint32 // of an episode

	seed     string
	dice     *match.Dice
	episodes []episode
	faults   []rivalFault // of the latest step

	waiting []int32 // the episodes in which the rival is to move
	batch   process.Batch
}

// An episode is a match with the learner in one of its seats.
type episode struct {
	state match.State
	// shown is the view of the learner's latest decision. When it has none to
	// make, there are no rolls left in it, and the scores are final.
	shown  view.View
	set    int64 // of the dice
	seat   uint8
	reward int16  // not yet paid
	points int16  // of solitaire, already counted in rewards
	steps  uint32 // the learner's actions so far
}

// ended reports whether the learner is to be told that the match is over. One that
// is over before its first decision takes a step too, so that every result is paid.
func (e *episode) ended() bool { return e.steps > 0 && e.state.Over() }

// truncated reports whether an episode has had all its steps.
func (g *gym) truncated(e *episode) bool { return e.steps >= g.maxSteps }

// A rivalFault is a rival's forfeit in one of the matches.
type rivalFault struct {
	Match  int32  `json:"match"`
	Seat   uint8  `json:"seat"`
	Reason string `json:"reason"`
	Detail string `json:"detail"`
	View   string `json:"view"` // a line of the line protocol
}

// reset starts every match afresh, on the dice of a seed.
func (g *gym) reset(ctx context.Context, seed string) error {
	g.useSeed(seed)
	g.waiting = g.waiting[:0]
	for i := range g.episodes {
		// Each place has its own run of sets, so its dice do not depend on the others.
		g.deal(&g.episodes[i], int64(i)<<40)
		g.advance(int32(i))
	}
	return g.askRival(ctx)
}

// resume takes up the matches of another gym with the same settings, from its seed and its [gym.saved].
func (g *gym) resume(seed string, saved []byte) error {
	if len(saved) != len(g.saved()) {
		return errors.New("those are the matches of another environment")
	}
	g.useSeed(seed)
	copy(g.saved(), saved)
	return nil
}

const episodeSize = int(unsafe.Sizeof(episode{}))

// saved is the memory of the episodes, which hold no pointer. Only this same program can read it.
func (g *gym) saved() []byte {
	first := (*byte)(unsafe.Pointer(&g.episodes[0]))
	return unsafe.Slice(first, len(g.episodes)*episodeSize)
}

func (g *gym) useSeed(seed string) {
	g.seed = seed
	g.dice = match.NewDice(seed, g.referee.Rules, nil)
	g.faults = g.faults[:0]
}

// step makes the learner's holds, and starts another match in place of each that has ended.
func (g *gym) step(ctx context.Context, holds []byte) error {
	g.faults = g.faults[:0]
	g.waiting = g.waiting[:0]
	for i := range g.episodes {
		e := &g.episodes[i]
		switch {
		case e.ended() || g.truncated(e):
			g.deal(e, e.set+1)
		case e.state.Over():
			e.steps++
		default:
			e.steps++
			g.move(e, holds[i]&hand.Stand)
		}
		g.advance(int32(i))
	}
	return g.askRival(ctx)
}

func (g *gym) deal(e *episode, set int64) {
	seat, _ := bits.Mul64(g.dice.Draw(set, 0, 0).Dice, uint64(g.referee.Rules.Players())) // no turn has round 0
	*e = episode{state: g.referee.Start(), set: set, seat: uint8(seat), shown: view.View{Round: 1, Seat: uint8(seat)}}
}

// advance plays a match up to its end, or to a decision for which somebody must be asked.
func (g *gym) advance(i int32) {
	e := &g.episodes[i]
	s := &e.state
	for !s.Over() {
		if !s.Asking() {
			round := s.Round
			g.referee.Begin(s, g.dice.Draw(e.set, round, s.Seat))
			g.pay(e, round)
			continue
		}
		if s.Seat == e.seat || g.known == nil {
			break
		}
		hold := g.known.Hold(g.known.Of(&s.View))
		if hold == position.Unknown {
			break
		}
		g.move(e, hold)
	}
	switch {
	case s.Over():
		e.shown.RollsLeft = 0
		for seat := range s.Seats {
			e.shown.Seats[seat].Score = s.Seats[seat].Score
		}
	case s.Seat == e.seat:
		e.shown = s.View
	default:
		g.waiting = append(g.waiting, i)
	}
}

func (g *gym) move(e *episode, move uint8) {
	round := e.state.Round
	g.referee.Move(&e.state, move)
	g.pay(e, round)
}

// pay adds the reward for a round, if that has just ended.
func (g *gym) pay(e *episode, round uint16) {
	s := &e.state
	if !s.Over() && (s.Round == round || !g.perRound) {
		return
	}
	if g.rival == nil {
		points := int16(s.Seats[0].Score)
		e.reward = e.reward + points - e.points
		e.points = points
		return
	}
	winner := s.Winner
	// When the last rival forfeits, the round goes to the learner with the match.
	forfeited := s.Over() && s.Own().Rolls == 0
	if g.perRound && !forfeited {
		winner = s.Taker
	}
	if winner == int8(e.seat) {
		e.reward++
	} else if winner != match.Nobody {
		e.reward--
	}
}

// askRival plays until every match waits for the learner or is over.
func (g *gym) askRival(ctx context.Context) error {
	for len(g.waiting) > 0 {
		asked := g.waiting
		g.batch.Reset(g.referee.Rules)
		for _, i := range asked {
			g.batch.Add(&g.episodes[i].state.View)
		}
		if err := g.rival.Ask(ctx, &g.batch); err != nil {
			return err
		}
		for _, f := range g.batch.Faults {
			i := asked[f.View]
			g.faults = append(g.faults, rivalFault{i, g.episodes[i].state.Seat, f.Reason, g.batch.Detail(f), g.batch.Line(f.View)})
		}
		g.waiting = asked[:0] // it is never written ahead of where it is read
		for at, i := range asked {
			g.move(&g.episodes[i], g.batch.Holds[at])
			g.advance(i)
		}
	}
	return nil
}
