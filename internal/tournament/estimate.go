package tournament

import (
	"fmt"
	"slices"
	"time"

	"github.com/dicearena/dicearena/internal/game/hand"
	"github.com/dicearena/dicearena/internal/game/position"
	"github.com/dicearena/dicearena/internal/text"
	"github.com/dicearena/dicearena/internal/tournament/batch"
)

// longRun is the estimate from which a tournament announces itself.
const longRun = 10 * time.Second

// wellKnown is the number of cached answers from which a bot is not timed: it will seldom be asked.
const wellKnown = 50_000

// decisionsPerSet estimates how often one bot is asked in a set.
func decisionsPerSet(rules hand.Rules) float64 {
	return batch.DecisionsPerSet(rules) / float64(rules.Players())
}

// longBatches is the seconds of a job whose batches each take batchTime.
func longBatches(rules hand.Rules) float64 { return batchTime * batch.DecisionsPerSet(rules) }

func setsASecond(rules hand.Rules, decision time.Duration) int64 {
	return max(1, int64(1/(max(decision, 1).Seconds()*decisionsPerSet(rules))))
}

// estimate announces a long run, and what would shorten it.
func (t *Tournament) estimate(decisions []time.Duration, workers int) {
	positions := float64(position.NewIndex(t.Rules, position.Usual).Count())
	var seconds, tabulated float64
	for bot, matches := range t.Plan.ScheduledMatches() {
		if t.Plan.Entrants[bot].Disqualified != nil {
			decisions[bot] = 0
			continue
		}
		count := float64(matches) / float64(t.Plan.Players) * decisionsPerSet(t.Rules)
		live := count * decisions[bot].Seconds()
		once := min(live, min(count, positions)*decisions[bot].Seconds()+count*fromAnswers.Seconds())
		tabulated += once
		if t.answers[bot].Load() != nil {
			live = once
		}
		seconds += live
	}
	length := func(seconds float64) time.Duration {
		return time.Duration(max(1, min(seconds/float64(workers), 1e9))) * time.Second
	}
	if length(seconds) < longRun {
		return
	}
	slowest := slices.Index(decisions, slices.Max(decisions))
	verb := "will take"
	if !t.Deadline.IsZero() && time.Until(t.Deadline) < length(seconds) {
		verb = "is cut short by --max-time; in full it would take"
	}
	message := fmt.Sprintf("tournament %d %s about %v on %d worker(s); the slowest bot is %s, at %v a decision",
		t.Plan.ID, verb, length(seconds), workers, t.Plan.Entrants[slowest].Name, text.Rounded(decisions[slowest], 2))
	if !t.Plan.Tabulate && tabulated < seconds/2 {
		message += fmt.Sprintf("\nwith --tabulate it would take about %v, if the bots read only the position", length(tabulated))
	}
	t.Host.Notice(message)
}
