package lang

import (
	"bytes"
	"context"
	"path"
	"slices"
	"strings"

	"github.com/dicearena/dicearena/internal/bot/disk"
	"github.com/dicearena/dicearena/internal/bot/process"
	"github.com/dicearena/dicearena/internal/bot/snapshot"
)

// A script is a file that starts with #!, or that a shell would run as its own.
func script() language {
	return language{kind: "script", recognise: isScript, complete: markEntryExecutable, prepare: prepareScript}
}

func isScript(f *snapshot.File, head []byte) bool {
	return bytes.HasPrefix(head, []byte("#!")) || f.Exec && (f.Name == "run" || f.Ext() == ".sh") && len(head) > 0
}

// prepareScript also grants the interpreters that the script seems to start. If
// one is missing, the script reports that itself.
func prepareScript(ctx context.Context, b *Bot) (process.Program, error) {
	text := disk.Head(b.entryPath(), 64<<10)
	command := shebang(text)
	p, err := b.interpreted(ctx, command[0], command[1:]...)
	if err != nil {
		return p, err
	}
	for _, l := range languages() {
		hasSource := func(f snapshot.File) bool { return slices.Contains(l.extensions, f.Ext()) }
		if l.command == "" || !bytes.Contains(text, []byte(l.command)) && !slices.ContainsFunc(b.Files, hasSource) {
			continue
		}
		if in, err := l.interpreter(ctx, b, l.command); err == nil {
			in.grant(&p)
		}
	}
	return p, nil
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
