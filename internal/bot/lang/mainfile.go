package lang

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/dicearena/dicearena/internal/bot/snapshot"
)

// A sourceFile is a file in one of the languages with C's comments and strings.
type sourceFile struct {
	name string
	text string
	code string // the text without comments and literals
}

var commentOrLiteral = regexp.MustCompile(`(?s)//[^\n]*|/\*.*?\*/|""".*?"""|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])'`)

// sources reads the bot's files in these languages, except those that skip matches.
func (b *Bot) sources(skip *regexp.Regexp, kinds ...Kind) (sources []sourceFile) {
	for _, f := range b.Files {
		if slices.Contains(kinds, ByExtension(&f)) && (b.Lone || !skip.MatchString(f.Name)) {
			text := string(asUTF8(f.Head(snapshot.MaxSource)))
			sources = append(sources, sourceFile{f.Name, text, commentOrLiteral.ReplaceAllString(text, " ")})
		}
	}
	return sources
}

func stem(name string) string { return strings.TrimSuffix(path.Base(name), path.Ext(name)) }

// mainFile returns the file in which the program starts. Of several with a main
// function, that is the one named bot or main, or else the one that no other uses.
func mainFile(sources []sourceFile, main *regexp.Regexp) (sourceFile, error) {
	mains := slices.DeleteFunc(slices.Clone(sources), func(s sourceFile) bool { return !main.MatchString(s.code) })
	if len(mains) == 0 && len(sources) == 1 && strings.Contains(sources[0].code, "main") {
		return sources[0], nil // written in a way that only the compiler follows
	}
	if len(mains) == 0 {
		return sourceFile{}, &Failure{"build", "its source has no main function; a bot is a program that answers lines on standard input"}
	}
	for _, fits := range []func(sourceFile) bool{
		func(sourceFile) bool { return true },
		func(s sourceFile) bool { return strings.EqualFold(stem(s.name), "bot") },
		func(s sourceFile) bool { return strings.EqualFold(stem(s.name), "main") },
		func(s sourceFile) bool {
			use := regexp.MustCompile(`\b` + regexp.QuoteMeta(strings.ToValidUTF8(stem(s.name), "")) + `\b`)
			return !slices.ContainsFunc(sources, func(other sourceFile) bool { return other.name != s.name && use.MatchString(other.code) })
		},
	} {
		if fitting := slices.DeleteFunc(slices.Clone(mains), func(s sourceFile) bool { return !fits(s) }); len(fitting) == 1 {
			return fitting[0], nil
		}
	}
	return sourceFile{}, &Failure{"build", fmt.Sprintf("several files have a main function (%s, %s); name the one to run main%s, or remove the others",
		mains[0].name, mains[1].name, path.Ext(mains[0].name))}
}
