package host

import (
	"testing"
	"testing/synctest"
	"time"
)

func TestAStallIsNotTakenForSlowness(t *testing.T) {
	for _, decision := range []time.Duration{100 * time.Nanosecond, 10 * time.Microsecond, 20 * time.Millisecond} {
		for stalled := range 8 {
			synctest.Test(t, func(t *testing.T) {
				calls := 0
				got, err := timeDecision(time.Hour, func(count int) error {
					calls++
					if calls == stalled {
						time.Sleep(200 * time.Millisecond)
					}
					time.Sleep(time.Duration(count) * decision)
					return nil
				})
				if err != nil || got != decision {
					t.Errorf("with a stall in batch %d, %v a decision is timed as %v (%v)", stalled, decision, got, err)
				}
			})
		}
	}
}
