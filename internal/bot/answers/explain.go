package answers

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/dicearena/dicearena/internal/bot/process"
	"github.com/dicearena/dicearena/internal/game/hand"
	"github.com/dicearena/dicearena/internal/game/view"
	"github.com/dicearena/dicearena/internal/text"
)

const byMemory = "its memory, or by chance"

// A factor is a part of a view that is no part of its position.
type factor struct {
	name string
	// take copies the part from another view.
	take func(v, from *view.View)
	say  func(rules hand.Rules, v *view.View) string
}

func factors() []factor {
	return []factor{
		{"the seed", func(v, from *view.View) { v.Seed = from.Seed },
			func(_ hand.Rules, v *view.View) string { return fmt.Sprint("with seed ", v.Seed) }},
		{"its rivals' rolls or dice", func(v, from *view.View) {
			for i := range v.Seats {
				v.Seats[i].Hand = from.Seats[i].Hand
				v.Seats[i].Rolls = from.Seats[i].Rolls
			}
		}, sayRivals},
		// The round is raised before the scores change, so that it always fits them.
		{"the round", func(v, from *view.View) { v.Round = max(v.Round, from.Round) }, sayRound},
		{"the score", func(v, from *view.View) { v.Seats = from.Seats }, sayScore},
		{"the round", func(v, from *view.View) { v.Round = from.Round }, sayRound},
	}
}

// explain finds what made a position's answer differ. If it fails, it gives
// an explanation all the same.
func (a *Asker) explain(ctx context.Context, d *difference) (*Dependent, error) {
	rules := a.table.holds.Rules
	unexplained := &Dependent{Why: fmt.Sprintf("its answers vary with %s: %s, it %s at one time and %s at another",
		byMemory, sayPosition(rules, &d.view), d.before.say(&d.view), d.now.say(&d.view))}
	if d.before.byMachine() || d.now.byMachine() {
		unexplained.Why = fmt.Sprintf("its answers vary from view to view: %s, it %s at one time and %s at another",
			sayPosition(rules, &d.view), d.before.say(&d.view), d.now.say(&d.view))
		return unexplained, nil // asking again would be slow, and prove little
	}
	h := d.view.Own().Hand
	differs := func(from answer) func(answer) bool { return func(b answer) bool { return !from.same(b, h) } }

	// The table has forgotten the view behind its answer, so another like it must be found.
	views := []view.View{a.simplest(a.table.holds.Of(&d.view))}
	for range 23 {
		views = append(views, a.table.holds.Vary(views[0], a.random))
	}
	got, err := a.try(ctx, views)
	other := slices.IndexFunc(got, differs(d.now))
	if other < 0 {
		// A whole table has its answers from the simplest views, and that one no longer gives it.
		unexplained.noKindFits = got != nil && a.table.missing() == 0
		return unexplained, err
	}

	// One factor after another turns that view into the one that differed. Each
	// step is asked several times, to tell its factor from chance.
	const times = 4
	steps := []view.View{views[other]}
	factors := factors()
	for i, f := range factors {
		steps = append(steps, steps[i])
		f.take(&steps[i+1], &d.view)
	}
	views = slices.Repeat(steps, times)
	got, err = a.try(ctx, views)
	if got == nil {
		return unexplained, err
	}
	for i := range got {
		first := slices.Index(views, views[i])
		if differs(got[first])(got[i]) {
			unexplained.proven = true
			return unexplained, nil
		}
	}
	changed := slices.IndexFunc(got, differs(got[0]))
	if changed < 0 {
		return unexplained, nil
	}
	f := factors[changed-1]
	before := &steps[changed-1]
	after := &steps[changed]
	return &Dependent{proven: true, Why: fmt.Sprintf("its answers vary with %s: %s, it %s %s, but %s %s", f.name,
		sayPosition(rules, after), got[0].say(before), f.say(rules, before), got[changed].say(after), f.say(rules, after))}, nil
}

// try gives the answers to views that the table is not to learn, or nil if they
// cost the bot its process too often.
func (a *Asker) try(ctx context.Context, views []view.View) (got []answer, err error) {
	a.pack(views)
	gaveUp := false
	err = a.exchange(ctx, func(_ *process.Batch, f process.ViewFault) error {
		gaveUp = (failure{ViewFault: f}).byMachine()
		if gaveUp {
			return errStruck
		}
		return nil
	})
	if gaveUp {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	for i := range views {
		got = append(got, a.sent.answer(i))
	}
	return got, nil
}

// unrepeated explains a strike on a view that the bot then answered.
func unrepeated(batch *process.Batch, strike process.ViewFault) *Dependent {
	strike.Output = ""
	const why = "its answers vary with %s: it failed (%s), but not when asked again, %s"
	return &Dependent{Why: fmt.Sprintf(why, byMemory, strike.Reason, batch.Detail(strike))}
}

func sayFaces(keep hand.Keep) string { return strings.Trim(fmt.Sprint(keep.Faces()), "[]") }

func (a answer) say(v *view.View) string {
	if a.hold == process.Failed {
		return fmt.Sprintf("fails (%s)", a.Reason)
	}
	switch a.hold {
	case 0:
		return "rolls all five"
	case hand.Stand:
		return "stands"
	}
	return "keeps " + sayFaces(hand.Kept[v.Own().Hand][a.hold])
}

func sayPosition(rules hand.Rules, v *view.View) string {
	position := fmt.Sprintf("holding %s with %s left", sayFaces(hand.Keep(v.Own().Hand)), text.Plural(int64(v.RollsLeft), "roll"))
	if best, ok := v.ToBeat(rules.Ranking()); ok {
		position += " against " + sayFaces(hand.Keep(best.Hand))
	}
	return position
}

func sayRound(_ hand.Rules, v *view.View) string { return fmt.Sprint("in round ", v.Round) }

// sayScore gives the mover's score first.
func sayScore(rules hand.Rules, v *view.View) string {
	score := fmt.Sprint("at ", v.Own().Score)
	for i, seat := range v.Seats[:rules.Players()] {
		if i != int(v.Seat) {
			score += fmt.Sprint("–", seat.Score)
		}
	}
	return score
}

func sayRivals(_ hand.Rules, v *view.View) string {
	var turns []string
	for _, seat := range v.Seats[:v.Seat] {
		if seat.Rolls == 0 {
			turns = append(turns, "a forfeit")
		} else {
			turns = append(turns, fmt.Sprintf("%s in %s", sayFaces(hand.Keep(seat.Hand)), text.Plural(int64(seat.Rolls), "roll")))
		}
	}
	return "after " + text.Series(turns, "and")
}
