package tournament

import (
	"math"
	"time"

	"github.com/dicearena/dicearena/internal/bot/pace"
)

// A workload is what the schedule knows of one bot.
type workload struct {
	// pace is its time for a set, by its jobs.
	pace pace.Meter
	// own is its seconds for a set without the messages: as timed, or as in a job that it could not finish.
	own float64
	// most is how many sets one job may give it.
	most int64
	// struck is set once it has had a strike, and strikes counts those stored.
	struck  bool
	strikes int64
	missing int64 // sets that are not handed out
}

func newWorkload(setsASecond int64) workload {
	each := time.Second / time.Duration(max(setsASecond, 1))
	return workload{pace: pace.Guess(1, each), own: each.Seconds(), most: math.MaxInt32}
}

// cost is the seconds that the bot takes for a set.
func (w *workload) cost() float64 { return w.pace.Recent().Seconds() }

func (w *workload) played(sets int64, took time.Duration) {
	w.pace.Add(sets, took)
	w.most = max(w.most, 2*sets)
}

// gaveUp makes the bot's jobs far smaller than one that it could not finish.
// They double again with each that it does.
func (w *workload) gaveUp(sets int64, took time.Duration) {
	w.most = max(1, sets/8)
	w.pace = pace.Guess(w.most, max(took/time.Duration(w.most), w.pace.Recent()))
	w.own = w.cost()
}
