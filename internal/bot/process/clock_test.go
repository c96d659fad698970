package process

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/dicearena/dicearena/internal/limit"
)

// shares is a process that runs, and waits for a core, for fixed shares of the time.
type shares struct {
	began        time.Time
	cpu, waiting float64
	unknown      bool
}

func (s shares) Usage() (cpu, waiting time.Duration, ok bool) {
	age := float64(time.Since(s.began))
	return time.Duration(age * s.cpu), time.Duration(age * s.waiting), !s.unknown
}

func TestClock(t *testing.T) {
	const ms = time.Millisecond
	for name, c := range map[string]struct {
		process     shares
		suspended   time.Duration
		least, most time.Duration
	}{
		"computing":                {shares{cpu: 1}, 0, 1000 * ms, 1000 * ms},
		"asleep or stopped":        {shares{}, 0, 1000 * ms, 1000 * ms},
		"on a quarter of a core":   {shares{cpu: 0.25, waiting: 0.75}, 0, 3990 * ms, 4010 * ms},
		"waiting on many threads":  {shares{cpu: 1, waiting: 20}, 0, 1000 * ms, 1000 * ms},
		"computing on two cores":   {shares{cpu: 2}, 0, 1000 * ms, 1000 * ms},
		"with the arena suspended": {shares{}, time.Hour, time.Hour + 850*ms, time.Hour + 1100*ms},
		"with no usage to go by":   {shares{unknown: true}, 0, 1000 * ms, 1000 * ms},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				c.process.began = time.Now()
				clock := newClock(c.process, Limits{PerBot: limit.PerBot{MoveTime: time.Second}, Workers: 1})
				clock.reset(time.Second)
				for time.Sleep(c.suspended); !clock.expired(time.Now()) && time.Since(c.process.began) <= c.most; {
					time.Sleep(time.Until(clock.due))
				}
				if took := time.Since(c.process.began); took < c.least || took > c.most {
					t.Errorf("expired after %v, want %v to %v", took, c.least, c.most)
				}
			})
		})
	}
}
