// Package remedy says what to change in a bot that has failed, and where in its files.
//
// It is the one source of such advice: check, mark and a contest's pages all quote it.
package remedy

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/dicearena/dicearena/internal/bot/manifest"
	"github.com/dicearena/dicearena/internal/bot/process"
)

// A Failure is something that went wrong with a bot.
type Failure struct {
	Bot manifest.Manifest
	// Spec is nil if the bot could not be built.
	Spec *process.Spec
	// Reason is that of a fault or a disqualification. Detail only refines the advice for it.
	Reason, Detail string
}

// Advice says what to do about a failure.
type Advice struct {
	// Fix is for the bot's author, who may have no command line.
	Fix string
	// Hint is for whoever runs the arena. It is often "".
	Hint string
}

// String gives both parts, for an author who runs the arena.
func (a Advice) String() string { return strings.TrimSpace(a.Fix + " " + a.Hint) }

const mendWhatShows = "Mend what the message and the bot's output show."

// Advice names the slip, if it is a usual one.
func (f Failure) Advice() Advice {
	if f.Spec == nil {
		return f.unbuilt()
	}
	switch f.Reason {
	case process.Illegal:
		return Advice{Fix: f.illegal()}
	case process.Memory:
		return Advice{"Keep less in memory.", "If the bot only needs more, raise --memory."}
	case process.Timeout:
		return Advice{
			"Look for a loop that does not end in this position. If the bot works out a table or loads a model " +
				"when it first needs it, prepare that at the start instead, before its first answer, where it has more time.",
			"If the bot only needs longer, raise --move-time.",
		}
	}
	return f.broken()
}

func (f Failure) unbuilt() Advice {
	switch {
	case f.Reason != process.Start:
		return Advice{Fix: "Mend what the compiler reports."}
	case f.Bot.HandedIn():
		return Advice{Fix: "Correct the files as the message says, and hand them in again."}
	}
	return Advice{"Correct the files as the message says, or give the bot's own file or folder.", "To start from a working bot, run: dicearena new mybot"}
}

func (f Failure) illegal() string {
	switch {
	case f.says("left to keep", "not among its dice"):
		return `Answer with faces that are in "dice", one for each die kept: [5,5] keeps two fives. Positions and true/false are not faces.`
	case f.says(`wrote "None"`, `wrote "null"`, `wrote "undefined"`, "it returned None"):
		return "The function gave nothing back here. End every way through it with a return of the faces to keep; " +
			"printing them is not enough. To roll all five dice, return []."
	case f.says(": it returned "): // said by the Python package
		return "Make the function return that in every case."
	case f.Spec.Lines():
		return "Write exactly one line for each view, such as [5,5], and print nothing else. Send other prints to standard error" +
			f.in(map[string]string{
				"python":     ": print(..., file=sys.stderr). Or end the file with dicearena.serve(choose), which makes prints harmless.",
				"javascript": ": console.error(...).",
				"":           ".",
			})
	}
	return mendWhatShows
}

// broken is for a bot that raised an error, ended or never answered.
func (f Failure) broken() Advice {
	switch {
	case f.says("ModuleNotFoundError", "Cannot find module"):
		return Advice{
			"It imports something that is not there. Check the spelling, and keep the bot's own modules with it: a lone file cannot see its neighbours.",
			"For those, name the bot's folder. Libraries go in a .venv or node_modules inside it.",
		}
	case f.says("ermission denied", "EACCES", "not permitted", "EPERM"):
		return Advice{
			"A bot is confined: it may read and write only a private copy of its own folder, and $TMPDIR. Move its data into its folder.",
			"Or grant a path with --allow-read.",
		}
	case f.says("FileNotFoundError", "ENOENT", "no such file"):
		return Advice{Fix: "A bot runs in a copy of its folder, without hidden files and tests. A lone file has no neighbours, so give the whole folder."}
	case f.says("SyntaxError", "IndentationError", "TabError"):
		return Advice{Fix: "The file cannot be read as a program. Mend the line that the message names, or the one before it."}
	case f.says("UnboundLocalError"):
		return Advice{Fix: "The function reads a variable before it has set it. Give it a value on every way to that line, " +
			"as before an if. To change one from outside the function, declare it there with global."}
	case f.says("NameError"):
		return Advice{Fix: f.unknownName()}
	case f.Reason == process.Panic:
		return Advice{Fix: "Mend the error that the message names, so that the bot returns a hold in this position too."}
	case f.Reason == process.Start && f.says("no first answer"):
		return f.silent()
	}
	return Advice{Fix: f.ended()}
}

var undefinedName = regexp.MustCompile(`NameError: name '(\w+)' is not defined`)

// unknownName is for Python's NameError.
func (f Failure) unknownName() string {
	var name string
	if found := undefinedName.FindStringSubmatch(f.Detail); found != nil {
		name = found[1]
	}
	switch name {
	case "dice", "hand", "rolls_used", "rolls_left", "seat", "score", "to_beat", "ahead", "rivals":
		return fmt.Sprintf("The name %s is not set there. To read it from the view that your function is given, write view.%[1]s.", name)
	case "dicearena", "random", "math", "itertools", "collections", "functools", "json", "sys", "os", "time":
		return "An import is missing. Begin the file with: import " + name
	case "Counter":
		return "An import is missing. Begin the file with: from collections import Counter"
	case "serve", "rank", "holds", "outcomes":
		return fmt.Sprintf("If you mean the arena's %s, write dicearena.%[1]s, and begin the file with: import dicearena", name)
	case "true", "false", "null", "none":
		return "Python writes True, False and None, each with a capital."
	}
	const advice = "Python does not know that name. Check its spelling and its capitals, and that it is set or imported before that line runs."
	if f.Reason == process.Start {
		return advice + " Keep dicearena.serve(choose) at the end of the file, with your function's name for choose."
	}
	return advice + " What stands below dicearena.serve(choose) is never defined, so keep that line last."
}

func (f Failure) silent() Advice {
	flush := f.in(map[string]string{
		"python": `: print(..., flush=True), inside "for line in sys.stdin".`,
		"":       " standard output each time.",
	})
	return Advice{
		"Answer each line as it arrives, and flush" + flush + " If the bot prepares something first, make that quicker.",
		"If it only needs longer to start, raise --start-time.",
	}
}

func (f Failure) ended() string {
	atStart := f.Reason == process.Start
	quietly := f.says("exit status 0")
	goWithoutServe := f.says("sdk.Serve") || quietly && f.Bot.Language() == "go"
	switch {
	case atStart && !quietly && len(f.Bot.Options()) > 0:
		return "If it starts without its options, it does not take them as given. It gets each as one argument, such as --risk=0.3."
	case atStart && goWithoutServe:
		return "Make main call sdk.Serve with the bot's function, as in: func main() { sdk.Serve(decide) }"
	case atStart && quietly && f.Bot.Language() == "python":
		return "The line dicearena.serve(choose) is missing, or is never reached. End the file with it, not indented, " +
			"with your function's name for choose. If it is there, check that this is the right file."
	case quietly && f.Spec.Lines():
		return "A bot answers line after line until its input ends. Check that this is the right file, and that it runs its loop."
	}
	return mendWhatShows + " A bot must keep running until the arena ends it."
}

func (f Failure) says(texts ...string) bool {
	return slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(f.Detail, text) })
}

// in picks the words for the bot's language, or else those for "".
func (f Failure) in(words map[string]string) string {
	return cmp.Or(words[f.Bot.Language()], words[""])
}
