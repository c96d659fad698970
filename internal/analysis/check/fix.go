package check

import "github.com/dicearena/dicearena/internal/analysis/remedy"

const fixUnrepeated = "A new process then answered the same view, so the cause is something that builds up, or chance. " +
	"In a tournament each such failure is a strike. "

// fix says what to change.
func (t *trial) fix(reason, detail string) string {
	failure := remedy.Failure{Bot: t.entrant, Reason: reason, Detail: detail}
	if t.bot != nil {
		failure.Spec = t.bot.Spec
	}
	return failure.Advice().String()
}

func (t *trial) fixUnrepeatable() string {
	source := `the view's "seed"`
	if !t.bot.Spec.Lines() {
		source = "View.NewRand"
	} else if t.entrant.Language() == "python" {
		source = `random.Random(view["seed"])`
	}
	return "That is allowed, but a seed no longer gives the same tournament twice. " +
		"Draw randomness from " + source + ", and remember nothing about a match between decisions."
}
