package lang

import (
	"bytes"
	"context"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/dicearena/dicearena/internal/bot/disk"
	"github.com/dicearena/dicearena/internal/bot/process"
)

// interpreted runs the bot's entry file with the interpreter of this name or path.
func (b *Bot) interpreted(ctx context.Context, name string, flags ...string) (process.Program, error) {
	in, err := b.interpreter(ctx, name)
	if err != nil {
		return process.Program{}, Unavailablef("%s needs %s: %v", b.Shown, name, err)
	}
	return b.start(in, append(slices.Clip(flags), "./"+b.Entry)...), nil
}

// start runs a tool in the bot's folder, on the line protocol.
func (b *Bot) start(t tool, args ...string) process.Program {
	p := t.command(args...)
	p.Dir = b.dir
	p.Read = append(p.Read, b.dir)
	p.Lines = true
	return p
}

// startBinary runs machine code in the bot's folder, on the line protocol.
func (b *Bot) startBinary(path string, read ...string) process.Program {
	return process.Program{Path: path, Args: []string{path}, Dir: b.dir, Read: append(read, path, b.dir), Lines: true}
}

func (b *Bot) interpreter(ctx context.Context, name string) (tool, error) {
	for _, l := range languages() {
		if l.command != nil && l.command.MatchString(path.Base(name)) {
			return l.interpreter(ctx, b, name)
		}
	}
	if !b.mayName(name) {
		var err error
		name, err = lookPath(path.Base(name))
		if err != nil {
			return tool{}, err
		}
	}
	in := tool{path: name}
	if isOnPath(name) {
		in.read = append(realPaths(name), libraries(prefixOf(name))...)
	}
	if slices.Contains(systemPath(), filepath.Dir(name)) {
		return in, nil
	}
	// Nothing is known of its arguments, so only a refusal by the sandbox counts.
	if err := b.tryConfined(ctx, in.command("--version")); err != nil && refused.MatchString(err.Error()) {
		return tool{}, err
	}
	return in, nil
}

var refused = regexp.MustCompile(`(?i)permission denied|loading shared libraries`)

// mayName reports whether a bot may have the program at this path as its
// interpreter. One that is itself a script is a shim, which cannot run confined.
func (b *Bot) mayName(name string) bool {
	return filepath.IsAbs(name) && isExecutable(name) && systemOf(disk.Head(name, headerSize)) != "" &&
		(!b.IsEntry || isOnPath(name))
}

// isOnPath reports whether a program lies in a folder of the user's PATH or the system's.
func isOnPath(program string) bool {
	dir, _ := filepath.Split(program) // as it is written: Dir would resolve ".."
	return slices.ContainsFunc(append(filepath.SplitList(os.Getenv("PATH")), systemPath()...), func(entry string) bool {
		return filepath.Clean(entry)+string(filepath.Separator) == dir
	})
}

// preferred returns the interpreter that a file of source asks for on its #! line,
// or else the usual one. A line such as #!/usr/bin/python3 is there by habit: it
// names no version and no environment, and so asks for nothing.
func (b *Bot) preferred(usual string) string {
	name := shebang(disk.Head(b.entryPath(), 512))[0]
	if !b.Kind.language().command.MatchString(path.Base(name)) {
		return usual
	}
	if slices.Contains(systemPath(), path.Dir(name)) {
		return path.Base(name)
	}
	return name
}

// shebang returns the command on a script's first line, without any "env".
func shebang(head []byte) []string {
	line, _, _ := bytes.Cut(head, []byte("\n"))
	line, ok := bytes.CutPrefix(line, []byte("#!"))
	words := strings.Fields(string(line))
	if len(words) > 0 && path.Base(words[0]) == "env" {
		words = words[1:]
		if len(words) > 0 && words[0] == "-S" {
			words = words[1:]
		}
	}
	if !ok || len(words) == 0 {
		return []string{"/bin/sh"}
	}
	return words
}
