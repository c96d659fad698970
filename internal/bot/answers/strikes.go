package answers

import (
	"context"
	"errors"

	"github.com/dicearena/dicearena/internal/bot/process"
	"github.com/dicearena/dicearena/internal/game/hand"
	"github.com/dicearena/dicearena/internal/game/position"
	"github.com/dicearena/dicearena/internal/game/view"
)

// errTooManyStrikes is the error of a bot that loses its process in too many positions. Each costs a start or a wait.
var errTooManyStrikes = errors.New("it crashes, hangs or writes stray lines in too many positions to ask it them all")

// A survey takes so many positions that strike. It takes any number in a few hands, since
// that is how most slips show, and only a few that wait for the clock or fill the memory.
const (
	fewHands           = 2
	mostStruck         = 32
	mostMachineStrikes = 4
)

// A strikeLog is what an inquiry has seen of strikes.
type strikeLog struct {
	struck [hand.Count]bool
	hands  int
	// positions counts those that strike, and byMachine those among them that are timeouts or lack of memory.
	positions, byMachine int
	// presumed has the further positions that are taken to strike, without having been asked.
	presumed map[position.Number]bool
}

func (s *strikeLog) has(h uint8) bool { return s.struck[h] }

func (s *strikeLog) addHand(h uint8) {
	s.struck[h] = true
	s.hands++
}

func (s *strikeLog) addPosition(f failure) {
	s.positions++
	if f.byMachine() {
		s.byMachine++
	}
}

func (s *strikeLog) addPresumed(n position.Number) {
	if s.presumed == nil {
		s.presumed = map[position.Number]bool{}
	}
	s.presumed[n] = true
}

// tooMany reports whether to give up. Unless the table is to be whole, the views of a hand that
// has struck are left out, and those must stay few.
func (s *strikeLog) tooMany(whole bool) bool {
	if !whole {
		return s.hands > fewHands
	}
	if s.byMachine > mostMachineStrikes {
		return true
	}
	return s.hands > fewHands && s.positions+len(s.presumed) > mostStruck
}

// examine learns what a strike in the batch was due to, and leaves in the batch the views of other hands.
func (q *inquiry) examine(ctx context.Context, strike process.ViewFault) error {
	views := make([]view.View, q.sent.Len())
	for i := range views {
		views[i] = q.sent.View(i)
	}
	struck := views[strike.View]
	n := q.sent.positions[strike.View]
	q.strikes.addHand(n.Hand())

	// Another view tells whether the position is to blame.
	other := q.simplest(n)
	if struck.Round == other.Round {
		other = q.table.holds.Vary(other, q.random)
	}
	if err := q.checkAlone(ctx, &other); err != nil {
		return err
	}
	again, err := q.askAlone(ctx, &struck)
	if err != nil {
		return err
	}
	if again.hold != process.Failed {
		strike.View = 0
		return q.table.refuse(unrepeated(&q.sent.Batch, strike))
	}
	if err := q.learnAlone(ctx, again); err != nil {
		return err
	}
	if q.whole && again.byMachine() {
		if err := q.askNeighbours(ctx, &struck); err != nil {
			return err
		}
	}

	q.sent.reset(q.table.holds.Rules)
	q.added -= len(views) // each is counted again
	for i := range views {
		q.add(q.table.holds.Of(&views[i]), &views[i])
	}
	return nil
}

// askNeighbours follows a timeout or a lack of memory with the same dice against other hands. If those
// fail too, the survey ends after one wait for each, where another hand's strike would cost three.
func (q *inquiry) askNeighbours(ctx context.Context, v *view.View) error {
	holds := q.table.holds
	own := v.Own()
	left := mostMachineStrikes
	for situation := 0; situation < holds.Situations() && left > 0; situation++ {
		n := position.In(situation, own.Rolls, own.Hand)
		if _, known := q.table.lookUp(n); known || !holds.Exists(n) {
			continue
		}
		if err := q.checkAlone(ctx, new(q.simplest(n))); err != nil {
			return err
		}
		left--
	}
	return nil
}

// askAllAlone asks the views that were kept out of the batches.
func (q *inquiry) askAllAlone(ctx context.Context) error {
	views := q.alone
	q.alone = nil
	for i := range views {
		v := &views[i]
		var err error
		switch {
		case q.strikes.presumed[q.table.holds.Of(v)]:
			err = q.confirm(ctx, v)
		case q.worthAsking(v):
			err = q.checkAlone(ctx, v)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// worthAsking is false where the bot is known to run out of time or memory, which is slow to show again.
func (q *inquiry) worthAsking(v *view.View) bool {
	known, _ := q.table.lookUp(q.table.holds.Of(v))
	return !known.Struck || !known.byMachine()
}

// checkAlone holds the answer to one view against the table.
func (q *inquiry) checkAlone(ctx context.Context, v *view.View) error {
	a, err := q.askAlone(ctx, v)
	if err != nil {
		return err
	}
	return q.learnAlone(ctx, a)
}

func (q *inquiry) askAlone(ctx context.Context, v *view.View) (answer, error) {
	q.pack([]view.View{*v})
	q.sent.Suspect = true
	if err := q.exchange(ctx, nil); err != nil {
		return answer{}, err
	}
	return q.sent.answer(0), nil
}

// learnAlone follows askAlone.
func (q *inquiry) learnAlone(ctx context.Context, a answer) error {
	if err := q.refuseUnrepeated(); err != nil {
		return err
	}
	if _, known := q.table.lookUp(q.sent.positions[0]); a.Struck && !known {
		q.strikes.addPosition(a.failure)
	}
	if err := q.learn(ctx); err != nil {
		return err
	}
	if q.strikes.tooMany(q.whole) {
		return errTooManyStrikes
	}
	return nil
}
