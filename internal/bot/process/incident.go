package process

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/dicearena/dicearena/internal/bot/sandbox"
	"github.com/dicearena/dicearena/internal/text"
)

// An incident is a failure that costs a bot its process.
type incident struct {
	reason, what string
	// unsure means that the bot may have done nothing wrong.
	unsure bool
	view   int // at which it was noticed
	output string
}

func (i *incident) Error() string { return i.what }

func (i *incident) fault() ViewFault { return ViewFault{i.view, i.reason, i.what, i.output} }

// late describes a process whose clock has expired.
func (c *child) late() *incident {
	c.printedTo = noEnd
	return &incident{reason: Timeout, what: fmt.Sprintf("no answer within %s (--move-time is %s)",
		text.Rounded(c.clock.limit, 4), text.Rounded(c.spec.Limits.MoveTime, 4))}
}

var (
	// Go's collector does not check that it got the memory for its queue, and so fails there without the words.
	outOfMemory = regexp.MustCompile(`(?i)out of memory|cannot allocate memory|MemoryError|bad_alloc|allocation (of \d+ bytes )?failed|` +
		`SIGSEGV.*\nPC=.*\n\ngoroutine 0 .*\nruntime\.\(\*span(Queue|SPMC)\)`)
	goFatal = regexp.MustCompile(`(?m)^(panic|fatal error): .*`)
)

// died describes a process that has stopped listening.
func (c *child) died() *incident {
	what := "it closed its connection to the arena"
	select {
	case <-c.group.Done():
		what = "it ended with " + c.group.Exit()
	case <-time.After(250 * time.Millisecond):
		c.group.Kill()
		// On a busy machine it takes longer to clear up after a process that has ended by itself.
		if c.group.Exit() != sandbox.KilledExit() {
			what = "it ended with " + c.group.Exit()
		}
	}
	c.output.close()
	c.printedTo = noEnd
	printed := c.printed()
	if c.group.OutOfMemory() || outOfMemory.MatchString(printed) {
		return &incident{reason: Memory, what: fmt.Sprintf("it needed more than %s of memory (--memory)", c.spec.memory())}
	}
	if fatal := goFatal.FindString(printed); fatal != "" {
		what += fmt.Sprintf(" after %.220s", fatal)
	} else if exception := pythonException(printed); exception != "" {
		what += " after " + exception
	}
	return &incident{reason: Crash, what: what + c.confinementHint(printed)}
}

// confinementHint is what to add to a failure whose words suggest that the sandbox is the cause.
func (c *child) confinementHint(said string) string {
	if hint := c.spec.Limits.Sandbox.Hint(said); hint != "" {
		return "; " + hint
	}
	return ""
}

var pythonFrame = regexp.MustCompile(`^  File "(.+)", line (\d+)`)

// place names a line of a file, or of a notebook's cell, which the Python package calls "bot.ipynb, cell 3".
func place(file, line string) string {
	if strings.Contains(file, ", cell ") {
		return file + ", line " + line
	}
	return file + ":" + line
}

// pythonException gives the exception that ends the last traceback in some output, with the
// innermost line that is the bot's own. The bot's files have lost their folder, so the
// others are those with a whole path.
func pythonException(printed string) (exception string) {
	inTraceback := false
	site := ""
	for line := range strings.Lines(printed) {
		if frame := pythonFrame.FindStringSubmatch(line); frame != nil {
			inTraceback = true
			if file := frame[1]; !filepath.IsAbs(file) && file[0] != '<' && !strings.Contains(file, "site-packages") {
				site = " (" + place(file, frame[2]) + ")"
			}
		} else if inTraceback && line[0] != ' ' {
			exception = fmt.Sprintf("%.220s%s", strings.TrimSpace(line), site)
			inTraceback = false
			site = ""
		}
	}
	return exception
}

func (s *Spec) memory() string { return humanize.IBytes(uint64(s.Limits.Memory)) }

// builtinFailed is the error of a built-in, which is never to blame.
func (s *Spec) builtinFailed(what string) error {
	return fmt.Errorf("the built-in bot %s cannot play with --memory %s and --start-time %s: %s",
		s.Name, s.memory(), text.Rounded(s.Limits.StartTime, 4), what)
}
