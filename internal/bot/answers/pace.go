package answers

import (
	"cmp"
	"time"
)

// A pace is how long a bot takes, by the exchanges in which it was running and had no strike.
type pace struct {
	spent time.Duration
	timed int64 // views
	// fastest is the least for a view in any exchange that was long enough to tell,
	// or 0. Unlike the mean, it owes little to a busy machine.
	fastest time.Duration
}

func (p *pace) add(views int, took time.Duration) {
	const enough = 64
	p.spent = p.spent + took
	p.timed = p.timed + int64(views)
	if each := max(took/time.Duration(max(views, 1)), 1); views >= enough && (p.fastest == 0 || each < p.fastest) {
		p.fastest = each
	}
}

// timeFor estimates how long the bot takes over so many views.
func (p *pace) timeFor(views int) time.Duration {
	return time.Duration(min(float64(p.spent)*float64(views)/float64(max(p.timed, 1)), 1<<62))
}

// viewsAtOnce is few enough that a slow bot loses little when its batch is given
// up, and that another worker seldom asks it the same.
func (t *Table) viewsAtOnce() int {
	const untimed, exchangeTime = 16, 200 * time.Millisecond
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.builtin != nil {
		return largestBatch
	} else if t.timed == 0 {
		return untimed
	}
	return int(min(1+exchangeTime/max(t.timeFor(1), 1), largestBatch))
}

// Decision estimates the bot's time for one, or gives 0 if it has not been timed.
func (t *Table) Decision() time.Duration {
	t.mu.Lock()
	defer t.mu.Unlock()
	return cmp.Or(t.fastest, t.timeFor(1))
}
