package lang

import (
	"fmt"
	"os"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/dicearena/dicearena/internal/bot/snapshot"
)

// sameMoment is how far apart the times of files may be that were copied or checked out together.
const sameMoment = 2 * time.Second

// CheckFresh fails if a bot's script starts a program that was compiled by hand, and whose source
// has been edited since. The arena cannot know how to build it again, and the edit would not play.
//
// It goes by the times of the files, so it is only for those that lie where their author works.
func CheckFresh(l Layout, files []snapshot.File) error {
	if l.Kind != kindScript || buildScriptOf(l, files) != "" {
		return nil
	}
	words := wordsOf(snapshot.Named(files, l.Entry).Head(scriptHead))
	started := slices.DeleteFunc(slices.Clone(files), func(f snapshot.File) bool { return !isStartedBy(words, &f) })
	if len(started) == 0 || slices.ContainsFunc(words, mayCompile) {
		return nil
	}
	// Any older one may be a library or a tool.
	program := slices.MaxFunc(started, func(a, b snapshot.File) int { return changedAt(&a).Compare(changedAt(&b)) })
	for _, source := range files {
		if isSourceOf(&program, &source) && changedAt(&source).Sub(changedAt(&program)) > sameMoment {
			return fmt.Errorf("%s starts %s, which is older than %s; compile it again, or add a script named build that does",
				l.Entry, program.Name, source.Name)
		}
	}
	return nil
}

// mayCompile matches a word of a script that names a compiler, or source to give to one.
func mayCompile(word string) bool {
	return buildPrograms[path.Base(word)] != "" || isCompiledSource(&snapshot.File{Name: word})
}

// isStartedBy reports whether a file is machine code or compiled Java that a script's words name.
func isStartedBy(words []string, f *snapshot.File) bool {
	if f.Ext() == ".class" {
		return slices.Contains(words, stem(f.Name))
	}
	isNamed := slices.ContainsFunc(words, func(word string) bool { return path.Base(word) == path.Base(f.Name) })
	return isNamed && (f.Ext() == ".jar" || isProgram(f, f.Head(headerSize)))
}

// isSourceOf goes by the names alone: bot is made from bot.c, or from main.c.
func isSourceOf(program, source *snapshot.File) bool {
	name := strings.ToLower(stem(source.Name))
	return isCompiledSource(source) && (name == "main" || strings.EqualFold(name, stem(program.Name)))
}

func changedAt(f *snapshot.File) time.Time {
	info, err := os.Stat(f.Path)
	if err != nil {
		return time.Time{} // hashing reports it
	}
	return info.ModTime()
}
