// Package role says what the arena's own program can be started as, besides
// itself. One environment variable tells, and the package that implements a role
// takes it in its init function, so any program that holds tournaments, a test
// included, has the roles with no set-up.
//
// The package imports only syscall, so that Go initialises it, and then the
// launcher, before the packages that make the arena slow to start.
package role

import "syscall"

// A Role is a job for a process of the arena's own program.
type Role string

const (
	// Builtin plays the built-in bot that its argument names. See package builtin.
	Builtin Role = "builtin"
	// Launcher confines itself and becomes a bot. Its argument is the descriptor
	// of a socket to the arena. See package launcher.
	Launcher Role = "launcher"
	// Cleaner kills bots and removes their folders once the arena has ended. See
	// package sandbox.
	Cleaner Role = "cleaner"
)

// variable holds the role, a space and the argument.
const variable = "DICEARENA_ROLE"

// Command returns the environment that starts the program in this role, and the
// arguments under which ps lists it.
func (r Role) Command(argument string) (args, env []string) {
	return []string{"dicearena-" + string(r), argument}, []string{variable + "=" + string(r) + " " + argument}
}

// Take calls run and exits, if the process was started in this role.
func (r Role) Take(run func(argument string)) {
	value, _ := syscall.Getenv(variable)
	prefix := string(r) + " "
	if len(value) >= len(prefix) && value[:len(prefix)] == prefix {
		run(value[len(prefix):])
		syscall.Exit(0)
	}
}
