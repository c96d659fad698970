package host

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/dicearena/dicearena/internal/bot/pace"
)

func TestAStallIsNotTakenForSlowness(t *testing.T) {
	for _, decision := range []time.Duration{100 * time.Nanosecond, 10 * time.Microsecond, 20 * time.Millisecond} {
		for stalled := range 8 {
			synctest.Test(t, func(t *testing.T) {
				calls := 0
				var meter pace.Meter
				err := askUntilTimed(func() pace.Meter { return meter }, func(count int) error {
					began := time.Now()
					calls++
					if calls == stalled {
						time.Sleep(200 * time.Millisecond)
					}
					time.Sleep(time.Duration(count) * decision)
					meter.Add(int64(count), time.Since(began))
					return nil
				})
				got := meter.Least()
				if err != nil || got != decision {
					t.Errorf("with a stall in batch %d, %v a decision is timed as %v (%v)", stalled, decision, got, err)
				}
			})
		}
	}
}

func TestAWaitAtEveryBatchIsNotTakenForSlowness(t *testing.T) {
	const decision = 10 * time.Microsecond
	for _, wait := range []time.Duration{3 * time.Millisecond, 20 * time.Millisecond, 80 * time.Millisecond} {
		var meter pace.Meter
		err := askUntilTimed(func() pace.Meter { return meter }, func(count int) error {
			meter.Add(int64(count), wait+time.Duration(count)*decision)
			return nil
		})
		if got := meter.Least(); err != nil || got > decision+wait/100 {
			t.Errorf("with a wait of %v, %v a decision is timed as %v (%v)", wait, decision, got, err)
		}
	}
}
