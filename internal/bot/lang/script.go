package lang

import (
	"bytes"
	"cmp"
	"context"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/dicearena/dicearena/internal/bot/disk"
	"github.com/dicearena/dicearena/internal/bot/process"
	"github.com/dicearena/dicearena/internal/bot/snapshot"
)

const kindScript Kind = "script"

// A script is a file that starts with #!, or that a shell would run as its own.
func script() language {
	return language{kind: kindScript, recognise: isScript, complete: markEntryExecutable, prepare: prepareScript}
}

// isScript passes over the scripts that Gradle and Maven put in every project.
func isScript(f *snapshot.File, head []byte) bool {
	if f.Name == "gradlew" || f.Name == "mvnw" {
		return false
	}
	return bytes.HasPrefix(head, []byte("#!")) || f.Exec && (f.Name == "run" || f.Ext() == ".sh") && len(head) > 0
}

func prepareScript(ctx context.Context, b *Bot) (process.Program, error) {
	if err := b.runBuildScript(ctx); err != nil {
		return process.Program{}, err
	}
	if systemOf(disk.Head(b.entryPath(), headerSize)) != "" { // made by the build
		return b.compiledProgram(b.entryPath()), nil
	}
	p, err := b.scriptCommand(ctx)
	p.Env = append(p.Env, b.memoryEnv(languages()...)...)
	return p, err
}

// scriptCommand runs the entry file, and also grants the interpreters that it
// seems to start. Its PATH has those of the user's folders that it may read.
func (b *Bot) scriptCommand(ctx context.Context) (process.Program, error) {
	text := disk.Head(b.entryPath(), 64<<10)
	command := shebang(text)
	p, err := b.interpreted(ctx, command[0], command[1:]...)
	if err != nil {
		return p, err
	}
	for _, l := range append(languages(), scriptLanguages()...) {
		if l.command == nil || l.command.MatchString(path.Base(command[0])) {
			continue
		}
		name := l.calledIn(text)
		if name == "" && !b.hasSourceIn(l) {
			continue
		}
		in, err := b.interpreter(ctx, cmp.Or(name, l.usualCommand))
		if err == nil {
			in.grant(&p)
		} else if name != "" && b.hasSourceIn(l) {
			return p, Unavailablef("%s needs %s: %v", b.Shown, name, err)
		}
	}
	for _, dir := range filepath.SplitList(os.Getenv("PATH")) {
		if slices.ContainsFunc(b.Limits.AllowRead, func(granted string) bool { return disk.Within(granted, dir) }) {
			addToPath(&p, dir)
		}
	}
	return p, nil
}

// scriptLanguages are known only so that a script may start their interpreters, and
// is not blamed where one is missing.
func scriptLanguages() (known []language) {
	for _, l := range [][2]string{{"ruby", ".rb"}, {"perl", ".pl"}, {"php", ".php"}, {"lua", ".lua"}, {"Rscript", ".r"}, {"julia", ".jl"}} {
		known = append(known, language{command: regexp.MustCompile("^" + l[0] + "$"), usualCommand: l[0], extensions: l[1:]})
	}
	return known
}

var shellComment = regexp.MustCompile(`(?m)(^|\s)#.*`)

// calledIn returns the name by which a shell script seems to start the language's
// interpreter, or "".
func (l language) calledIn(script []byte) string {
	words := strings.FieldsFunc(string(shellComment.ReplaceAll(script, nil)), func(r rune) bool {
		return unicode.IsSpace(r) || strings.ContainsRune("/\"'`;&|(){}=", r)
	})
	for _, word := range words {
		if l.command.MatchString(word) {
			return word
		}
	}
	return ""
}

func (b *Bot) hasSourceIn(l language) bool {
	return slices.ContainsFunc(b.Files, func(f snapshot.File) bool { return slices.Contains(l.extensions, f.Ext()) })
}
