// Package sandbox starts other people's programs so that they can do no harm and cannot
// outlive the arena.
//
// A process and all that it starts are one process group, limited, timed and killed
// together. The launcher and the cleaner are the calling program itself: see package role.
// docs/confinement.md says what is and is not protected.
package sandbox

import (
	"fmt"
	"os"
	"strings"
)

// Mode says how much confinement to insist on.
type Mode int

const (
	// Auto confines as far as the system allows.
	Auto Mode = iota
	// Require refuses to start a program that cannot be fully confined.
	Require
	// Off keeps only the memory limit, the clean environment and the group's lifetime.
	Off
)

var modeNames = [...]string{Auto: "auto", Require: "require", Off: "off"}

// ParseMode reads "auto", "require" or "off".
func ParseMode(text string) (Mode, error) {
	for mode, name := range modeNames {
		if strings.EqualFold(strings.TrimSpace(text), name) {
			return Mode(mode), nil
		}
	}
	return Auto, fmt.Errorf("unknown sandbox mode %q; use auto, require or off", text)
}

func (m Mode) String() string {
	if m < 0 || int(m) >= len(modeNames) {
		return fmt.Sprintf("Mode(%d)", int(m))
	}
	return modeNames[m]
}

// Check reports what this system cannot prevent: as a warning in Auto mode and as an error in
// Require mode. Both are empty where confinement is complete, and in Off mode.
func Check(mode Mode) (warning string, err error) {
	if mode == Off {
		return "", nil
	}
	gaps, err := systemGaps()
	if err != nil {
		return "", err
	}
	return judge(mode, gaps)
}

func judge(mode Mode, gaps []string) (warning string, err error) {
	if len(gaps) == 0 {
		return "", nil
	}
	text := "bots cannot be fully confined here: " + strings.Join(gaps, "; ")
	if mode == Require {
		return "", fmt.Errorf("%s; to run bots that you trust, use --sandbox auto", text)
	}
	return text, nil
}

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
	// system's libraries and programs. Those that do not exist are ignored.
	Read []string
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
