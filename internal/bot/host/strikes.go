package host

import (
	"errors"
	"fmt"
	"sync/atomic"

	"github.com/dicearena/dicearena/internal/bot/lang"
	"github.com/dicearena/dicearena/internal/bot/process"
)

// Strikes counts those of the copies of one bot. It is safe for concurrent use.
type Strikes struct {
	Count, Limit atomic.Int64
	// Last describes the latest, for whoever adds up the strikes of several machines.
	Last atomic.Pointer[process.Disqualified]
}

// Allow gives a count in which one strike more than this disqualifies the bot.
func Allow(limit int64) *Strikes {
	s := new(Strikes)
	s.Limit.Store(limit)
	return s
}

// StrikeLimit is the number of strikes allowed in this many scheduled matches.
func StrikeLimit(matches int64) int64 { return 10 + matches/1000 }

// tooManyStrikes is the detail of a disqualification, given that of the last strike.
func tooManyStrikes(limit int64, last string) string {
	return fmt.Sprintf("more than the %d strikes allowed, the last %s", limit, last)
}

func (s *Strikes) add(c *Copy, batch *process.Batch, strike process.ViewFault) error {
	last := process.Disqualified{
		Spec:   c.Spec,
		Reason: strike.Reason,
		Detail: batch.Detail(strike),
		View:   batch.Line(strike.View),
	}
	s.Last.Store(&last)
	limit := s.Limit.Load()
	if s.Count.Add(1) <= limit {
		return nil
	}
	out := last
	out.Detail = tooManyStrikes(limit, last.Detail)
	return &out
}

// Blame gives the reason and the detail with which an error disqualifies a bot,
// or false if it is no failure of the bot's.
func Blame(err error) (reason, detail string, ok bool) {
	if failure, ok := errors.AsType[*lang.Failure](err); ok {
		return failure.Reason, failure.Detail, true
	}
	if missing, ok := errors.AsType[*lang.Unavailable](err); ok {
		return process.Start, missing.Detail, true
	}
	if out, ok := errors.AsType[*process.Disqualified](err); ok {
		return out.Reason, out.Detail, true
	}
	return "", "", false
}
