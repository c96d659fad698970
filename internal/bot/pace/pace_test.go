package pace

import (
	"testing"
	"time"
)

const ms = time.Millisecond

func wantNear(t *testing.T, what string, got, want time.Duration) {
	t.Helper()
	if (got - want).Abs() > time.Microsecond {
		t.Errorf("%s is %v, want %v", what, got, want)
	}
}

func TestAStallSlowsTheRecentPaceButNotTheLeast(t *testing.T) {
	var m Meter
	m.Add(window, window*ms)
	m.Add(window, window*10*ms)
	wantNear(t, "the recent pace", m.Recent(), 7*ms)
	wantNear(t, "the least", m.Least(), ms)
	wantNear(t, "the time for 100", m.TimeFor(100), 550*ms)
}

func TestOneQuickUnitDoesNotSetTheLeast(t *testing.T) {
	var m Meter
	m.Add(1, 0)
	m.Add(window-1, window*ms)
	wantNear(t, "the least", m.Least(), ms)
}

func TestAMeterThatHasSeenNothing(t *testing.T) {
	var m Meter
	if m.Recent() != 0 || m.Least() != 0 || m.TimeFor(100) != 0 {
		t.Errorf("got %v, %v and %v, want no time", m.Recent(), m.Least(), m.TimeFor(100))
	}
	wantNear(t, "a guess", Guess(4, 3*ms).Least(), 3*ms)
}
