// Package arena holds tournaments between bots, and compares two of them.
//
// Bots are named as on the command line, and run as confined subprocesses. The
// built-ins and the sandbox's launcher are the calling program itself, started
// again and diverted before its main function; it needs no code for that.
package arena

import "time"

// Options say how bots are run. The zero value of each field gives its default.
type Options struct {
	// Workers is how many bots think at once; by default, one for each CPU.
	Workers int
	// MoveTime is the time for a decision, 1s by default. It does not count
	// time in which the bot could not run.
	MoveTime time.Duration
	// StartTime is the time from a bot's launch to its first answer, 10s by default.
	StartTime time.Duration
	// Memory is the limit of each bot process in bytes, 1 GiB by default.
	Memory int64
	// Sandbox is "auto", "require" or "off". By default it is "require" for a
	// tournament with [Setup.Entries], and otherwise "auto".
	Sandbox string
	// AllowRead lists files and folders that confined bots may read.
	AllowRead []string
	// DB is the database in which a bot such as "mybot@fa28e00" is looked for if the
	// cache lacks it: by default $DICEARENA_DB, else dicearena.db. It is only read.
	DB string
	// Log, if set, is a folder in which the first 10 MiB that each bot prints on this
	// machine are saved, as NAME.log.
	Log string
	// MaxTime, if set, ends a tournament within 2 s of that long, with the
	// matches that there was time for. It includes the time that [New] took.
	MaxTime time.Duration

	// Notice, if set, is told of warnings and slow steps, one at a time. The
	// text may hold a bot's own output.
	Notice func(text string)
	// Progress, if set, is told how many matches have been played.
	Progress func(played, planned int64)
	// Surveyed, if set, is told before that how many bots have been asked for
	// all their answers, with [Setup.Exact]. It may be called by several goroutines at once.
	Surveyed func(done, bots int)
}

// deadline gives the end of MaxTime, of which some is spent already, or the zero time.
func (o Options) deadline(spent time.Duration) time.Time {
	if o.MaxTime == 0 {
		return time.Time{}
	}
	return time.Now().Add(o.MaxTime - spent)
}
