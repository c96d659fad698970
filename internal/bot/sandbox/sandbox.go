// Package sandbox starts other people's programs so that they can do no harm and cannot
// outlive the arena.
//
// A process and all that it starts are one process group, limited, timed and killed
// together. The launcher and the cleaner are the calling program itself: see package role.
// docs/operations/confinement.md says what is and is not protected.
package sandbox

import (
	"fmt"
	"os"
)

// Spec describes a program to start.
type Spec struct {
	// Path is the program, which may always read itself. A bare name is looked up in PATH.
	Path string
	// Args includes the program's name; empty means Path alone.
	Args []string
	// Dir is the program's own folder. Its working directory is a private copy of that, named
	// "bot" in the scratch folder; if Dir is empty, it is the scratch folder. Large files are
	// only linked from the copy, so Read should include Dir.
	Dir string
	// Write, unless empty, makes the program a build: it works in Dir itself, may also write in
	// these folders, and has larger limits on files. Only the first folder's size is limited.
	// Calls that set a file's permissions or times, or the user, do nothing, and report success.
	Write []string
	// Env is added to, and overrides, a minimal environment. Nothing else is inherited.
	Env []string
	// Read lists the files and folders that the program may read and execute, beyond the
	// system's libraries and programs. Those that do not exist are ignored, and so is any
	// dicearena that is installed among them.
	Read []string
	// Builtin means that the program is the arena's own. It needs no account, and nothing is hidden from it.
	Builtin bool
	// Memory is the limit in bytes; 0 means none.
	Memory int64
	Mode   Mode
	// Stdin, Stdout and Stderr are the null device where nil. The caller keeps its copies of
	// these and of Files, and closes them after Start.
	Stdin, Stdout, Stderr *os.File
	// Files are inherited from descriptor 3 on. Windows has no such thing.
	Files []*os.File
	// ScratchEnv names variables to set to the scratch folder, as TMPDIR and HOME are.
	ScratchEnv []string
}

func (s Spec) isBuild() bool { return len(s.Write) > 0 }

// ExecError says that the program itself could not be executed: it is missing, is not a
// program, or names an interpreter that is missing or out of reach. Any other error from
// Start is the host's failure and says nothing about the program.
type ExecError struct {
	Path string
	Err  error
}

func (e *ExecError) Error() string { return fmt.Sprintf("cannot execute %s: %v", e.Path, e.Err) }

func (e *ExecError) Unwrap() error { return e.Err }
