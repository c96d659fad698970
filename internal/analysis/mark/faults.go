package mark

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/dicearena/dicearena/internal/analysis/remedy"
	"github.com/dicearena/dicearena/internal/analysis/reproduce"
	"github.com/dicearena/dicearena/internal/bot/host"
	"github.com/dicearena/dicearena/internal/bot/manifest"
	"github.com/dicearena/dicearena/internal/bot/process"
	"github.com/dicearena/dicearena/internal/bot/sandbox"
	"github.com/dicearena/dicearena/internal/wire"
)

// UsesSolver is the reason of the fault that [Options.NoSolver] finds.
const UsesSolver = "solver"

// A FaultChance is a bot's failures for one reason, with an example.
type FaultChance struct {
	// Reason is "build", "start", [UsesSolver], or that of a forfeit.
	Reason string `json:"reason"`
	// Chance is that of forfeiting a match so.
	Chance float64 `json:"chance"`
	// Detail has the position and what happened, and Output the end of what the bot printed there.
	Detail string `json:"detail"`
	Output string `json:"output,omitempty"`
	// View is the failing one as the line protocol has it, if the bot got one.
	View string `json:"view,omitempty"`
	// File and Line are those of the error, if it names one of the bot's own files.
	File string `json:"file,omitempty"`
	Line int    `json:"line,omitempty"`
	// Fix tells the author what to change. Hint and Command are for those with a command line.
	Fix     string `json:"fix"`
	Hint    string `json:"hint,omitempty"`
	Command string `json:"command,omitempty"`
}

// flagAside is such as " (--move-time is 1s)", which tells a student nothing.
var flagAside = regexp.MustCompile(` \(--[a-z-]+( is [^)]+)?\)`)

// newFault takes a nil bot for one that was not built.
func newFault(m manifest.Manifest, bot *host.Bot, reason, detail string) FaultChance {
	failure := remedy.Failure{Bot: m, Reason: reason, Detail: detail}
	if bot != nil {
		failure.Spec = bot.Spec
	}
	advice := failure.Advice()
	f := FaultChance{Reason: reason, Fix: advice.Fix, Hint: advice.Hint}
	f.File, f.Line = failure.Site()
	f.Detail, f.Output = process.CutOutput(detail)
	f.Detail = flagAside.ReplaceAllString(f.Detail, "")
	if hint := sandbox.Auto.Hint(detail); hint != "" { // the advice has it, with its flag apart
		f.Detail = strings.Replace(f.Detail, "; "+hint, "", 1)
	}
	return f
}

// faultAt describes a failure in the view of a protocol line.
func (j *judging) faultAt(ctx context.Context, reason, detail, line string) FaultChance {
	f := newFault(j.bot.Manifest, j.bot, reason, detail)
	f.View = line
	f.Command = reproduce.For(j.bot, line)
	keptProcess := reason == process.Panic || reason == process.Illegal
	if f.Output == "" && keptProcess {
		f.Output = j.outputAt(ctx, line)
	}
	return f
}

// outputAt asks one view alone, since a batch mixes the prints of many. It gives "" unless the bot fails again.
func (j *judging) outputAt(ctx context.Context, line string) string {
	rules, v, err := wire.ParseLine(line)
	if err != nil {
		return ""
	}
	var batch process.Batch
	batch.Reset(rules)
	batch.Add(&v)
	c := j.bot.Borrow(nil)
	defer c.Return()
	if c.Ask(ctx, &batch) != nil || len(batch.Faults) == 0 {
		return ""
	}
	return process.LastLines(c.Output())
}

func sortFaults(faults []FaultChance) {
	slices.SortStableFunc(faults, func(a, b FaultChance) int { return cmp.Compare(b.Chance, a.Chance) })
}

const overLimit = ", and a bot may forfeit one in ten at most"

// disqualified words the verdict by the first fault. Its traceback and output stay with the fault.
func disqualified(what string, forfeitChance float64, faults []FaultChance) Judgement {
	first := faults[0]
	detail, _, _ := strings.Cut(first.Detail, "\nTraceback")
	if first.View != "" {
		detail = "It failed " + detail
	} else {
		detail = "The cause: " + detail
	}
	reason := fmt.Sprintf("%s. %s\nWhat to change: %s", what, detail, first.Fix)
	return Judgement{Status: Disqualified, Reason: reason, Summary: what + ".", ForfeitChance: forfeitChance, Faults: faults}
}

func usesSolver(how string) Judgement {
	fault := FaultChance{
		Reason: UsesSolver, Detail: how,
		Fix:  "Choose the holds in the bot's own code.",
		Hint: "To allow it, add --no-solver=false.",
	}
	return disqualified("It uses the built-in bots or the solver", 0, []FaultChance{fault})
}
