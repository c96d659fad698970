package tournament

import (
	"math"
	"time"
)

// A pace is what the schedule has learnt of one bot from its jobs.
type pace struct {
	// The bot takes seconds/sets for a set. Each job halves the weight of those before it.
	seconds, sets float64
	// own is its seconds for a set without the messages: as timed, or as in a job that it could not finish.
	own float64
	// most is how many sets one job may give it.
	most int64
	// struck is set once it has had a strike, and strikes counts those stored.
	struck  bool
	strikes int64
	missing int64 // sets that are not handed out
}

func newPace(setsASecond int64) pace {
	own := 1 / float64(max(setsASecond, 1))
	return pace{own: own, seconds: own, sets: 1, most: math.MaxInt32}
}

// cost is the seconds that the bot takes for a set.
func (p *pace) cost() float64 { return p.seconds / p.sets }

func (p *pace) played(sets int64, took time.Duration) {
	p.seconds = p.seconds/2 + took.Seconds()
	p.sets = p.sets/2 + float64(sets)
	p.most = max(p.most, 2*sets)
}

// gaveUp makes the bot's jobs far smaller than one that it could not finish.
// They double again with each that it does.
func (p *pace) gaveUp(sets int64, took time.Duration) {
	p.most = max(1, sets/8)
	p.seconds = max(took.Seconds(), p.cost()*float64(p.most))
	p.sets = float64(p.most)
	p.own = p.cost()
}
