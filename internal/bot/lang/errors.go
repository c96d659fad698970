package lang

import "fmt"

// A Failure is a bot that cannot play, through its own fault.
type Failure struct {
	Reason string // "build" or "start"
	Detail string
}

func (f *Failure) Error() string { return "does not " + f.Reason + ": " + f.Detail }

func buildFailuref(format string, args ...any) error {
	return &Failure{"build", fmt.Sprintf(format, args...)}
}

// Unavailable is a bot that this machine cannot run, though another might.
type Unavailable struct{ Detail string }

func (u *Unavailable) Error() string { return u.Detail }

// Unavailablef returns an [*Unavailable] with a formatted detail.
func Unavailablef(format string, args ...any) error {
	return &Unavailable{fmt.Sprintf(format, args...)}
}

// lacking is the error of a bot whose interpreter or compiler cannot be used here.
func lacking(r *Request, program string, cause error) error {
	return Unavailablef("%s needs %s: %v", r.Shown, program, cause)
}

// withInstallHint adds how to install a program, by its Debian package and its home page, if any.
func withInstallHint(err error, debian, site string) error {
	if site != "" {
		site = ", or see " + site
	}
	return fmt.Errorf("%w; install it, as with: sudo apt install %s%s", err, debian, site)
}
