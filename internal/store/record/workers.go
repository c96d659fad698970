package record

// A JobID is River's number for a job.
type JobID int64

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
