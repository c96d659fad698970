package lang

import "fmt"

// A Failure is a bot that cannot play, through its own fault.
type Failure struct {
	Reason string // "build" or "start"
	Detail string
}

func (f *Failure) Error() string { return "does not " + f.Reason + ": " + f.Detail }

// Unavailable is a bot that this machine cannot run, though another might.
type Unavailable struct{ Detail string }

func (u *Unavailable) Error() string { return u.Detail }

// Unavailablef returns an [*Unavailable] with a formatted detail.
func Unavailablef(format string, args ...any) error {
	return &Unavailable{fmt.Sprintf(format, args...)}
}
