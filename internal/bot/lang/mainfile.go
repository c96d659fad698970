package lang

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/dicearena/dicearena/internal/bot/snapshot"
	"github.com/dicearena/dicearena/internal/text"
)

// A sourceFile is a file in one of the languages with C's comments and strings.
type sourceFile struct {
	name string
	code string // its text without comments and literals
}

var commentOrLiteral = regexp.MustCompile(`(?s)//[^\n]*|/\*.*?\*/|""".*?"""|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])'`)

// readSources reads a bot's files in these languages. In a folder it passes over those that skip matches.
func readSources(r *Request, skip *regexp.Regexp, kinds ...Kind) (sources []sourceFile) {
	for _, f := range r.Files {
		skipped := !r.Lone && skip.MatchString(f.Name)
		if !skipped && slices.Contains(kinds, ByExtension(&f)) {
			sources = append(sources, sourceFile{f.Name, commentOrLiteral.ReplaceAllString(textOf(&f), " ")})
		}
	}
	return sources
}

func textOf(f *snapshot.File) string { return string(text.Decode(f.Head(snapshot.MaxSource))) }

func stem(name string) string { return strings.TrimSuffix(path.Base(name), path.Ext(name)) }

// mainFile returns the file in which the program starts. Of several with a main
// function, that is the one named bot or main, or else the one that no other uses.
func mainFile(sources []sourceFile, mainFunction *regexp.Regexp) (sourceFile, error) {
	mains := filter(sources, func(s sourceFile) bool { return mainFunction.MatchString(s.code) })
	switch {
	case len(mains) == 1:
		return mains[0], nil
	case len(sources) == 1 && strings.Contains(sources[0].code, "main"):
		return sources[0], nil // written in a way that only the compiler follows
	case len(mains) == 0:
		return sourceFile{}, buildFailuref("its source has no main function; a bot is a program that answers lines on standard input")
	}
	for _, name := range []string{"bot", "main"} {
		named := filter(mains, func(s sourceFile) bool { return strings.EqualFold(stem(s.name), name) })
		if len(named) == 1 {
			return named[0], nil
		}
	}
	unused := filter(mains, func(s sourceFile) bool { return !s.isUsedBy(sources) })
	if len(unused) == 1 {
		return unused[0], nil
	}
	return sourceFile{}, buildFailuref("several files have a main function (%s, %s); name the one to run main%s, or remove the others",
		mains[0].name, mains[1].name, path.Ext(mains[0].name))
}

// isUsedBy reports whether another of the files has this one's name as a word.
func (s sourceFile) isUsedBy(sources []sourceFile) bool {
	name := strings.ToValidUTF8(stem(s.name), "")
	word := regexp.MustCompile(`\b` + regexp.QuoteMeta(name) + `\b`)
	for _, other := range sources {
		if other.name != s.name && word.MatchString(other.code) {
			return true
		}
	}
	return false
}

func filter(sources []sourceFile, fits func(sourceFile) bool) (fitting []sourceFile) {
	for _, s := range sources {
		if fits(s) {
			fitting = append(fitting, s)
		}
	}
	return fitting
}
