package lang

import (
	"cmp"
	"context"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/dicearena/dicearena/internal/bot/disk"
	"github.com/dicearena/dicearena/internal/bot/process"
	"github.com/dicearena/dicearena/internal/bot/snapshot"
)

// scriptHead is how much of a script is searched for the programs that it starts.
const scriptHead = 64 << 10

// isScript passes over the scripts that Gradle and Maven put in every project.
func isScript(f *snapshot.File, head []byte) bool {
	if f.Name == "gradlew" || f.Name == "mvnw" {
		return false
	}
	forShell := f.Name == "run" || f.Ext() == ".sh"
	return hasShebang(head) || forShell && f.Exec && len(head) > 0
}

// startScript tells every runtime the memory limit, since the script may start any.
func startScript(ctx context.Context, r *Request, b built) (process.Program, error) {
	if isMachineCode(disk.Head(b.entryPath(), headerSize)) { // made by its build script
		return startMachineCode(ctx, r, b)
	}
	p, err := scriptCommand(ctx, r, b)
	for _, l := range languages() {
		if l.memoryEnv != nil {
			p.Env = append(p.Env, l.memoryEnv(r.Limits.Memory))
		}
	}
	return p, err
}

// scriptCommand runs the entry file, and also grants the interpreters that it
// seems to start. Its PATH has those of the user's folders that it may read.
func scriptCommand(ctx context.Context, r *Request, b built) (process.Program, error) {
	text := disk.Head(b.entryPath(), scriptHead)
	command := shebang(text)
	shell, err := findInterpreter(ctx, r, command[0])
	if err != nil {
		return process.Program{}, lacking(r, command[0], err)
	}
	p := b.command(shell, append(command[1:], "./"+b.entry)...)

	for _, l := range append(languages(), scriptLanguages()...) {
		if l.interpreter.names == nil || l.interpreter.isCalled(command[0]) {
			continue
		}
		called := l.interpreter.calledIn(text)
		hasSource := r.hasSource(l.extensions...)
		if called == "" && !hasSource {
			continue
		}
		found, err := findInterpreter(ctx, r, cmp.Or(called, l.interpreter.usual))
		if err != nil && called != "" && hasSource {
			return process.Program{}, lacking(r, called, err)
		}
		if err != nil {
			continue // the script may not need it
		}
		if err := addAlias(r, &p, called, found); err != nil {
			return process.Program{}, err
		}
		found.grant(&p)
	}
	for _, dir := range filepath.SplitList(os.Getenv("PATH")) {
		if isGranted(r.Limits, dir) {
			addToPath(&p, dir)
		}
	}
	return p, nil
}

// isGranted reports whether --allow-read covers a path.
func isGranted(limits process.Limits, path string) bool {
	return slices.ContainsFunc(limits.AllowRead, func(granted string) bool { return disk.Within(granted, path) })
}

// scriptLanguages are known only so that a script may start their interpreters, and
// is not blamed where one is missing.
func scriptLanguages() []language {
	row := func(command, extension string) language {
		names := regexp.MustCompile("^" + command + "$")
		return language{extensions: []string{extension}, interpreter: interpreter{usual: command, names: names}}
	}
	return []language{
		row("ruby", ".rb"),
		row("perl", ".pl"),
		row("php", ".php"),
		row("lua", ".lua"),
		row("Rscript", ".r"),
		row("julia", ".jl"),
	}
}

var (
	shellComment = regexp.MustCompile(`(?m)(^|\s)#.*`)
	shellWord    = regexp.MustCompile("[^\\s\"'`;&|(){}=]+")
)

// wordsOf gives the words of a shell script, outside its comments.
func wordsOf(script []byte) []string {
	code := string(shellComment.ReplaceAll(script, nil))
	return shellWord.FindAllString(code, -1)
}

// calledIn returns the name by which a shell script seems to start the interpreter, or "".
func (in interpreter) calledIn(script []byte) string {
	for _, word := range wordsOf(script) {
		if in.isCalled(word) {
			return path.Base(word)
		}
	}
	return ""
}
