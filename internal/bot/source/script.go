package source

import (
	"bytes"
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dicearena/dicearena/internal/bot/process"
)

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

// prepareScript runs the bot's entry file with an interpreter and its flags.
func (e Entrant) prepareScript(ctx context.Context, command []string) (process.Program, error) {
	first, err := e.interpreter(ctx, command[0])
	if ctx.Err() != nil {
		return process.Program{}, ctx.Err()
	}
	if err != nil {
		return process.Program{}, unavailablef("%s needs %s: %v", e.shown, command[0], err)
	}
	interpreters := []interpreter{first}
	if e.origin.Kind == kindScript {
		// A run script starts its own interpreter, and reports a missing one itself.
		text := readRegular(e.entryPath(), 64<<10)
		for _, word := range []string{"python", "node"} {
			if !bytes.Contains(text, []byte(word)) && !e.hasSourceFor(word) {
				continue
			}
			if in, err := e.interpreter(ctx, word); err == nil {
				interpreters = append(interpreters, in)
			}
		}
	}

	p := e.program(true, slices.Concat([]string{first.path}, command[1:], []string{"./" + e.origin.Entry})...)
	var searched []string
	for _, in := range interpreters {
		p.Read, p.Env = append(p.Read, in.read...), append(p.Env, in.env...)
		if dir := filepath.Dir(in.path); !slices.Contains(systemPath(), dir) {
			searched = append(searched, dir)
		}
	}
	p.Env = append(p.Env, "PATH="+strings.Join(append(searched, systemPath()...), string(os.PathListSeparator)))
	slices.Sort(p.Read)
	slices.Sort(p.Env)
	p.Read, p.Env = slices.Compact(p.Read), slices.Compact(p.Env)
	return p, ctx.Err()
}

func systemPath() []string {
	return []string{"/usr/local/bin", "/usr/bin", "/bin", "/opt/homebrew/bin"}
}

func (e Entrant) hasSourceFor(language string) bool {
	return slices.ContainsFunc(e.snap.files, func(f file) bool { return string(kindByExtension(&f)) == language })
}

// interpreter finds the program that a bot names. The name may come from the
// bot, so only the user's own python3 and node are ever run to learn more.
func (e Entrant) interpreter(ctx context.Context, name string) (interpreter, error) {
	base := path.Base(name)
	if strings.HasPrefix(base, "python") && e.origin.Venv {
		return venvPython(e.origin.venv())
	}
	// An interpreter that is itself a script is a shim, which cannot run confined.
	if filepath.IsAbs(name) && isExecutable(name) && systemOf(readRegular(name, headerSize)) != "" {
		return installedAt(name), nil
	}
	switch {
	case base == "node" || base == "nodejs":
		return userNode(ctx, e.snap.cache.Dir)
	case base == "python" || strings.HasPrefix(base, "python3"):
		return userPython(ctx, e.snap.cache.Dir)
	}
	found, err := lookPath(base)
	if err != nil {
		return interpreter{}, err
	}
	return installedAt(found), nil
}
