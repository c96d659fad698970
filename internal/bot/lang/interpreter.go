package lang

import (
	"bytes"
	"context"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/dicearena/dicearena/internal/bot/disk"
	"github.com/dicearena/dicearena/internal/bot/process"
)

// An interpreter is the program that runs a language's source.
type interpreter struct {
	// usual is its name where a bot gives none.
	usual string
	// names matches every name that it has.
	names *regexp.Regexp
	// find returns the program for such a name, or for a path that ends in one.
	find func(ctx context.Context, r *Request, name string) (tool, error)
}

// isCalled reports whether a command, by its name or path, is this interpreter.
func (in interpreter) isCalled(command string) bool {
	return in.names != nil && in.names.MatchString(path.Base(command))
}

// startInterpreted runs a file of source with its language's interpreter, or with
// the one of that language which its #! line names.
func startInterpreted(ctx context.Context, r *Request, b built) (process.Program, error) {
	l := r.Kind.language()
	name := shebang(disk.Head(b.entryPath(), 512))[0]
	switch {
	case !l.interpreter.isCalled(name):
		name = l.interpreter.usual
	case isSystemProgram(name):
		name = path.Base(name) // a line such as #!/usr/bin/python3 is there by habit
	}
	found, err := l.interpreter.find(ctx, r, name)
	if err != nil {
		return process.Program{}, lacking(r, name, err)
	}
	p := b.command(found, "./"+b.entry)
	if l.memoryEnv != nil {
		p.Env = append(p.Env, l.memoryEnv(r.Limits.Memory))
	}
	return p, nil
}

// heapMiB is the share of a memory limit that Java and Node.js may give to their
// heap. Their code, stacks and buffers need the rest.
func heapMiB(memory int64) int64 {
	mib := memory >> 20
	return max(16, mib*7/8-96)
}

var refused = regexp.MustCompile(`(?i)permission denied|loading shared libraries`)

// findInterpreter finds any program that a script names, in the table or not.
func findInterpreter(ctx context.Context, r *Request, name string) (tool, error) {
	known := find(func(l language) bool { return l.interpreter.isCalled(name) })
	if known.kind != "" {
		return known.interpreter.find(ctx, r, name)
	}
	found := tool{path: name}
	if !mayName(r, name) {
		var err error
		found.path, err = lookPath(path.Base(name))
		if err != nil {
			return tool{}, err
		}
	}
	if isOnPath(found.path) {
		found.read = append(disk.RealPaths(found.path), installationOf(found.path).libraries()...)
	}
	if isSystemProgram(found.path) {
		return found, nil
	}
	// Nothing is known of its arguments, so only a refusal by the sandbox counts.
	_, err := r.runner().try(ctx, found.command("--version"))
	if err != nil && refused.MatchString(err.Error()) {
		return tool{}, err
	}
	return found, nil
}

// mayName reports whether a bot may have the program at this path as its
// interpreter. One that is itself a script is a shim, which cannot run confined.
func mayName(r *Request, program string) bool {
	if !filepath.IsAbs(program) || r.IsEntry && !isOnPath(program) {
		return false
	}
	return isExecutable(program) && isMachineCode(disk.Head(program, headerSize))
}

func hasShebang(head []byte) bool { return bytes.HasPrefix(head, []byte("#!")) }

// shebang returns the command on a script's first line, without any "env".
func shebang(head []byte) []string {
	var words []string
	if hasShebang(head) {
		words = strings.Fields(firstLine(string(head[2:])))
	}
	if len(words) > 0 && path.Base(words[0]) == "env" {
		words = words[1:]
		if len(words) > 0 && words[0] == "-S" {
			words = words[1:]
		}
	}
	if len(words) == 0 {
		return []string{"/bin/sh"}
	}
	return words
}
