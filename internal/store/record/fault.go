package record

// ForfeitsKept is how many of a bot's forfeited matches a tournament keeps for
// replay: those with the lowest numbers.
const ForfeitsKept = 100

// A MatchFault is a bot's failure at one view of a match: a forfeit, a strike, or both.
type MatchFault struct {
	Match  int64
	Bot    int // index of the entrant
	Seat   int
	Reason string
	Detail string
	View   string // as the line protocol has it
	Moves  []byte // of the whole match
}

// A FaultCount counts one bot's faults for one reason, and holds the one with the lowest match.
type FaultCount struct {
	MatchFault
	Count   int64 // forfeits
	Strikes int64
}

// Add takes in more faults of the same bot and reason.
func (c *FaultCount) Add(more FaultCount) {
	if c.Count+c.Strikes == 0 || more.Match < c.Match {
		c.MatchFault = more.MatchFault
	}
	c.Count += more.Count
	c.Strikes += more.Strikes
}

// A Strike says how many a bot had in one match.
type Strike struct {
	Bot          int
	Match, Count int64
}

// A Disqualification says why a bot's tables do not count.
type Disqualification struct {
	Reason string
	Detail string
	View   string // that failed, or ""
	Match  int64  // in which it did, or 0
	// Strikes is the bot's count with that failure.
	Strikes int64
}

// Waiting is the reason of an entrant that is left out through no fault of its own.
const Waiting = "waiting"
