package results

import "time"

// A Ladder rates the bots of all finished tournaments under one set of rules.
type Ladder struct {
	Rules     string     `json:"rules"`           // canonical
	Standings []Standing `json:"standings"`       // best first; never nil
	Tables    []Table    `json:"tables,omitzero"` // summed over tournaments; nil without [LadderOptions.Cross]
}

// LadderOptions say how much of a ladder to read.
type LadderOptions struct {
	AllVersions bool // every version of a bot, and not only the latest rated one
	Cross       bool // the tables among the bots listed
}

// A LadderSummary says that a set of rules has a ladder.
type LadderSummary struct {
	Rules       string `json:"rules"`
	Bots        int    `json:"bots"`        // different names
	Tournaments int    `json:"tournaments"` // finished
}

// A History is what is stored about the bots of one name.
type History struct {
	Bot string `json:"bot"`
	// Versions has each version once for each ladder that rates it: by rules,
	// standard first, and then from the earliest entered to the latest.
	Versions    []Version    `json:"versions"`
	Tournaments []Appearance `json:"tournaments"` // latest first
}

// A Version is one version's current place on the ladder of all versions.
type Version struct {
	Rules   string    `json:"rules"`
	Entered time.Time `json:"entered"` // when it first played under these rules
	Latest  bool      `json:"latest"`  // the one that the ladder shows by default
	Standing
}

// An Appearance is a bot's part in one tournament.
type Appearance struct {
	Summary
	Version string `json:"version"`
	// Standing is nil until the tournament is finished, and for a bot with no
	// table that counts.
	Standing     *Standing         `json:"standing"`
	Disqualified *Disqualification `json:"disqualified"`
}
