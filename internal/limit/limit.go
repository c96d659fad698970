// Package limit declares the time and memory that a bot may use, for those who store them and
// those who enforce them.
package limit

import (
	"cmp"
	"time"
)

// The limits of a bot that is given none.
const (
	DefaultMoveTime  = time.Second
	DefaultStartTime = 10 * time.Second
	DefaultMemory    = 1 << 30
)

// PerBot are the limits that belong to a tournament or a contest, on whatever machine it is played.
// A contest stores them as JSON, whose names never change.
type PerBot struct {
	MoveTime  time.Duration `json:"move_time_ns"`
	StartTime time.Duration `json:"start_time_ns"`
	Memory    int64         `json:"memory_bytes"` // for each process
}

// Defaults gives the limits of a bot that is given none.
func Defaults() PerBot {
	return PerBot{MoveTime: DefaultMoveTime, StartTime: DefaultStartTime, Memory: DefaultMemory}
}

// Or fills in the limits that are zero from some others.
func (l PerBot) Or(others PerBot) PerBot {
	return PerBot{
		MoveTime:  cmp.Or(l.MoveTime, others.MoveTime),
		StartTime: cmp.Or(l.StartTime, others.StartTime),
		Memory:    cmp.Or(l.Memory, others.Memory),
	}
}
