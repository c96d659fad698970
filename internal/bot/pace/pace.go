// Package pace estimates how long a bot takes for a unit of work, such as a view or a set.
package pace

import "time"

// window is the fewest units whose time tells how fast a bot is, since some cost far more than others.
const window = 8

// A Meter is what has been seen of one bot. The zero value has seen nothing.
type Meter struct {
	// Count and Spent are the units and their time, in all.
	Count int64
	Spent time.Duration

	// Each piece of work halves the weight of those before it.
	recentSeconds, recentCount float64

	// Windows counts those that are complete. The one that is open has the work since.
	Windows   int
	least     time.Duration
	openCount int64
	openSpent time.Duration
}

// Guess gives a meter whose [Meter.Recent] is as if so many units had each taken some time.
func Guess(count int64, each time.Duration) Meter {
	return Meter{recentSeconds: float64(count) * each.Seconds(), recentCount: float64(count)}
}

// Add takes in a piece of work.
func (m *Meter) Add(count int64, took time.Duration) {
	m.Count += count
	m.Spent += took
	m.recentSeconds = m.recentSeconds/2 + took.Seconds()
	m.recentCount = m.recentCount/2 + float64(count)
	m.openCount += count
	m.openSpent += took
	if m.openCount < window {
		return
	}
	each := max(m.openSpent/time.Duration(m.openCount), 1)
	if m.Windows == 0 || each < m.least {
		m.least = each
	}
	m.Windows++
	m.openCount = 0
	m.openSpent = 0
}

// Recent is the time for a unit of late, by which the next piece of work is sized. It is 0 if that is unknown.
func (m Meter) Recent() time.Duration {
	if m.recentCount == 0 {
		return 0
	}
	return max(time.Duration(m.recentSeconds/m.recentCount*float64(time.Second)), 1)
}

// Least is the time for a unit at its quickest, which owes little to a stall of the
// machine. Until a window is complete it is [Meter.Recent].
func (m Meter) Least() time.Duration {
	if m.Windows == 0 {
		return m.Recent()
	}
	return m.least
}

// TimeFor is that of so many units, at the mean of all so far.
func (m Meter) TimeFor(count int) time.Duration {
	mean := float64(m.Spent) / float64(max(m.Count, 1))
	return time.Duration(min(mean*float64(count), 1<<61))
}
