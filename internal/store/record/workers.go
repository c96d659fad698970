package record

import (
	"strconv"
)

// QueuePrefix begins the name of each of the arena's River queues.
const QueuePrefix = "dicearena_"

// QueueName names the River queue of a tournament.
func QueueName(id TournamentID) string { return QueuePrefix + strconv.FormatInt(int64(id), 10) }

// A Worker is a live process that plays remote tournaments.
type Worker struct {
	Name    string
	Slots   int // how many jobs it plays at once
	Refusal Refusal
}

// A Refusal says why a worker cannot play a tournament.
type Refusal struct {
	Bot    string // "" if no one bot is the cause
	Reason string
}

// A Backlog is what a remote tournament still needs.
type Backlog struct {
	Matches          int64
	Waiting, Running int // jobs
}
