package check

import (
	"cmp"
	"strings"

	"github.com/dicearena/dicearena/internal/bot/process"
)

const fixUnrepeated = "A new process then answered the same view, so the cause is something that builds up, or chance. " +
	"In a tournament each such failure is a strike. "

func (t *trial) fixUnprepared(reason string) string {
	if reason == process.Start && t.entrant.HandedIn() {
		return "Ask its author for another copy, or correct this one as the message says."
	}
	if reason == process.Start {
		return "Name the bot's own file or folder. To start from a working bot, run: dicearena new mybot"
	}
	return "Mend what the compiler reports."
}

// in picks the words for the bot's language.
func (t *trial) in(words map[string]string) string {
	return cmp.Or(words[t.entrant.Language()], words[""])
}

// fix says what to change. The detail only refines the advice for a reason.
func (t *trial) fix(reason, detail string) string {
	says := func(texts ...string) bool {
		for _, text := range texts {
			if strings.Contains(detail, text) {
				return true
			}
		}
		return false
	}
	lines := t.bot.Spec.Lines()
	ended := reason == process.Start || reason == process.Crash
	switch {
	case reason == process.Illegal && says("left to keep"):
		return `Answer with faces that are in "dice", one for each die kept: [5,5] keeps two fives. Positions and true/false are not faces.`
	case reason == process.Illegal && says(`wrote "None"`, `wrote "null"`, `wrote "undefined"`):
		return "Return a list of faces in every case. To roll all five dice, return []."
	case reason == process.Illegal && says(": it returned "): // said by the Python package
		return "Make the function return that in every case."
	case reason == process.Illegal && lines:
		return "Write exactly one line for each view, such as [5,5]. Send anything else to standard error" +
			t.in(map[string]string{"python": ": print(..., file=sys.stderr).", "javascript": ": console.error(...).", "": "."})
	case reason == process.Memory:
		return "Keep less in memory, or raise --memory."
	case reason == process.Timeout:
		return "Look for a loop that does not end in this position. If the bot only needs longer, raise --move-time."
	case says("ModuleNotFoundError", "Cannot find module"):
		return "A lone file cannot see its neighbours, so name the bot's folder. Libraries go in a .venv or node_modules inside it."
	case says("ermission denied", "EACCES", "not permitted", "EPERM"):
		return "A bot is confined: it may read and write only a private copy of its own folder, and $TMPDIR. Move its data into its folder, or grant a path with --allow-read."
	case says("FileNotFoundError", "ENOENT", "no such file"):
		return "A bot runs in a copy of its folder, without hidden files and tests. A lone file has no neighbours, so name the folder."
	case reason == process.Panic:
		return "Mend the bot so that it returns a hold in this position too."
	case reason == process.Start && says("no first answer"):
		return "Answer each line as it arrives, and flush" + t.in(map[string]string{
			"python": `: print(..., flush=True), inside "for line in sys.stdin".`, "": " standard output each time.",
		}) + " If the bot only needs longer to start, raise --start-time."
	case reason == process.Start && len(t.entrant.Options()) > 0 && !says("exit status 0"):
		return "If it starts without its options, it does not take them as given. It gets each as one argument, such as --risk=0.3."
	case reason == process.Start && (says("sdk.Serve") || t.entrant.Language() == "go" && says("exit status 0")):
		return "Make main call sdk.Serve with the bot's function, as in: func main() { sdk.Serve(decide) }"
	case ended && lines && says("exit status 0"):
		return "A bot answers line after line until its input ends. Check that this is the right file, and that it runs its loop" +
			t.in(map[string]string{"python": " or calls dicearena.serve.", "": "."})
	}
	return "Mend what the message and the bot's output show. A bot must keep running until the arena ends it."
}

func (t *trial) fixUnrepeatable() string {
	source := t.in(map[string]string{"python": `random.Random(view["seed"])`, "": `the view's "seed"`})
	if !t.bot.Spec.Lines() {
		source = "View.NewRand"
	}
	return "That is allowed, but a seed no longer gives the same tournament twice. " +
		"Draw randomness from " + source + ", and remember nothing about a match between decisions."
}
