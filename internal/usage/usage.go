// Package usage declares the error of a command that was typed wrongly. Any
// part of the program may import it.
package usage

import "fmt"

// An Error ends the program with the exit status for wrong usage.
type Error struct{ Message string }

func (e *Error) Error() string { return e.Message }

// Errorf formats an Error.
func Errorf(format string, args ...any) error { return &Error{fmt.Sprintf(format, args...)} }
