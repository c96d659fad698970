package limit

import (
	"encoding/json"
	"testing"
	"time"
)

func TestOnlyLimitsThatAreZeroAreFilledIn(t *testing.T) {
	own := PerBot{MoveTime: 1, StartTime: 2, Memory: 3}
	for _, c := range []struct{ given, want PerBot }{
		{PerBot{}, Defaults()},
		{own, own},
		{PerBot{StartTime: time.Minute}, PerBot{DefaultMoveTime, time.Minute, DefaultMemory}},
	} {
		if got := c.given.Or(Defaults()); got != c.want {
			t.Errorf("%+v gives %+v, want %+v", c.given, got, c.want)
		}
	}
}

func TestTheStoredNamesNeverChange(t *testing.T) {
	stored, err := json.Marshal(PerBot{MoveTime: 1, StartTime: 2, Memory: 3})
	if err != nil || string(stored) != `{"move_time_ns":1,"start_time_ns":2,"memory_bytes":3}` {
		t.Errorf("stored as %s, with the error %v", stored, err)
	}
}
