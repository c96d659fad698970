package report

import (
	"fmt"
	"io"
	"strings"

	"github.com/dicearena/dicearena/internal/text"
	"github.com/dicearena/dicearena/results"
)

// Copied says what a copy between two databases did.
func Copied(w io.Writer, format Format, copied []results.Copied, contests []string, from, to string) error {
	return Print(w, format, copied, copied, func(p *Page) {
		var added, updated int
		var notes []string
		for _, c := range copied {
			if c.Updated {
				updated++
				notes = append(notes, fmt.Sprintf("Tournament %d was unfinished there, and is brought up to date.", c.To))
			}
			if !c.Added {
				continue
			}
			added++
			if c.From != c.To {
				notes = append(notes, fmt.Sprintf("Tournament %d is number %d there.", c.From, c.To))
			}
		}
		if had := len(copied) - added - updated; had > 0 {
			notes = append(notes, fmt.Sprintf("Skipped %s that it already had.", text.Plural(had, "tournament")))
		}
		if len(contests) > 0 {
			notes = append(notes, fmt.Sprintf("It now has %s: %s.", text.Plural(len(contests), "contest"), strings.Join(contests, ", ")))
		}
		p.Textf("Copied %s", text.Plural(added, "tournament"))
		p.Block("from " + from + "\nto   " + to)
		if len(notes) > 0 {
			p.Text(notes...)
		}
	})
}
