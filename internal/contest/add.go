package contest

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/dicearena/dicearena/internal/bot/manifest"
	"github.com/dicearena/dicearena/internal/bot/process"
	"github.com/dicearena/dicearena/internal/store/record"
	"github.com/dicearena/dicearena/internal/text"
	"github.com/dicearena/dicearena/internal/tournament"
)

// usesSolver is the reason for which --no-solver refuses an entry.
const usesSolver = "solver"

// Add enters the bots that arguments name and those of some classes' folders or
// archives, all or none. The deadline does not bind the organiser. A bot that
// cannot play is entered as disqualified. Earlier versions are looked for in db.
func (c *Contest) Add(ctx context.Context, args, classes []string, db string, notice func(string)) error {
	before, err := c.read(ctx)
	if err != nil {
		return err
	} else if before.Closed {
		return errClosed(before.Contest)
	}
	finder := tournament.NewFinder(db, notice)
	finder.NoLinks = true
	bots, err := finder.ResolveAll(args, classes)
	if err != nil {
		return err
	}
	bots = slices.DeleteFunc(bots, func(bot manifest.Manifest) bool { return isAnchor(before.Settings, bot.Name) })
	entries := make([]record.Entry, len(bots))
	for i, bot := range bots {
		defer bot.Release()
		entries[i], err = newEntry(bot, before.Settings.NoSolver)
		if err != nil {
			return err
		}
	}
	var notes []string
	err = c.change(ctx, func(r *record.Contest) error {
		notes = nil
		unchanged := 0
		for i, name := range entrantNames(r, bots) {
			entrant, err := enrol(r, name)
			if err != nil {
				return err
			}
			if name != bots[i].Name {
				notes = append(notes, fmt.Sprintf("%s is entered as %s", bots[i].Name, name))
			}
			if before.repeats(r, entrant, entries[i]) != none {
				unchanged++
				continue
			}
			c.append(r, entrant, entries[i])
			if entries[i].Refused != "" {
				notes = append(notes, fmt.Sprintf("%s is refused (%s): %s", name, entries[i].Refused, entries[i].Detail))
			}
		}
		summary := "entered " + text.Plural(len(bots)-unchanged, "bot")
		if unchanged > 0 {
			summary += fmt.Sprintf(", and %d unchanged", unchanged)
		}
		notes = append(notes, summary)
		return nil
	})
	if err == nil {
		for _, note := range notes {
			notice(note)
		}
	}
	return err
}

// newEntry packs a bot, and refuses one that is not to play. The organiser may enter any built-in under its own name.
func newEntry(bot manifest.Manifest, noSolver bool) (record.Entry, error) {
	packed, err := bot.Pack()
	e := withFiles(record.Entry{Version: bot.Version, Origin: bot.Origin()}, packed)
	if problem := bot.Problem(); problem != "" {
		e.Refused = process.Start
		e.Detail = problem
	} else if noSolver && bot.Policy() != bot.Name {
		if how := bot.UsesSolver(); how != "" {
			e.Refused = usesSolver
			e.Detail = how + ", and this contest (--no-solver) takes no bot that uses the built-ins or the solver"
		}
	}
	return e, err
}

func withFiles(e record.Entry, files []byte) record.Entry {
	e.Files = files
	e.Size = int64(len(files))
	e.Hash = fmt.Sprintf("%x", sha256.Sum256(files))
	return e
}

// repeats gives the entrant's latest entry in a later record, if a new one would add nothing to it, and
// otherwise none. One that was disqualified in play gets another try, since the machine may have changed.
func (r *reading) repeats(now *record.Contest, entrant int, e record.Entry) int {
	for i, old := range slices.Backward(now.Entries) {
		if old.Entrant != entrant {
			continue
		}
		if old.Version == e.Version && old.Hash == e.Hash && old.Detail == e.Detail && r.verdicts[i+1].tournament == 0 {
			return i + 1
		}
		break
	}
	return none
}

// append adds an entry, and logs it.
func (c *Contest) append(r *record.Contest, entrant int, e record.Entry) {
	e.Entrant = entrant
	if e.Entered.IsZero() {
		e.Entered = c.now()
	}
	r.Entries = append(r.Entries, e)
	who := r.Entrants[entrant-1]
	switch {
	case e.File != "":
		c.log(r, "%s hands in version %s", who.Name, short(e.Version))
	case passed(r.Deadline, e.Entered):
		c.log(r, "the organiser enters version %s for %s, after the deadline", short(e.Version), who.Name)
	default:
		c.log(r, "the organiser enters version %s for %s", short(e.Version), who.Name)
	}
}

// entrantNames says whose each bot is. A platform spells a student's name in its own way, so a
// bot from a class goes to the one invited entrant whose name has the same letters.
func entrantNames(r *record.Contest, bots []manifest.Manifest) []string {
	names := make([]string, len(bots))
	invited := map[string][]string{}
	for i, bot := range bots {
		names[i] = bot.Name
	}
	for _, e := range r.Entrants {
		if e.Link != "" {
			for _, spelling := range spellings(e.Name) {
				invited[spelling] = append(invited[spelling], e.Name)
			}
		}
	}
	for i, bot := range bots {
		if !bot.HandedIn() || named(r, bot.Name) != 0 {
			continue
		}
		if same := invited[letters(bot.Name)]; len(same) == 1 && !slices.Contains(names, same[0]) {
			names[i] = same[0]
			continue
		}
		// One student's name must not stop the class.
		for n := 2; named(r, names[i]) == 0 && refuseAlike(r, names[i], "") != nil || slices.Index(names, names[i]) != i; n++ {
			names[i] = numbered(bot.Name, n)
		}
	}
	return names
}

// numbered makes a name distinct, and no longer than a name may be.
func numbered(name string, n int) string { return fmt.Sprintf("%.58s-%d", name, n) }

// spellings gives the letters of a name with its words in each rotation: Ana Ruiz is ruizana to Canvas.
func spellings(name string) (all []string) {
	words := strings.FieldsFunc(name, func(c rune) bool { return c == ',' || unicode.IsSpace(c) })
	for i := range words {
		if spelling := letters(strings.Join(slices.Concat(words[i:], words[:i]), "")); spelling != "" && !slices.Contains(all, spelling) {
			all = append(all, spelling)
		}
	}
	return all
}

// letters gives a name's letters and digits, in lower case and without accents.
func letters(name string) string {
	return strings.Map(func(c rune) rune {
		if unicode.IsLetter(c) || unicode.IsDigit(c) {
			return unicode.ToLower(c)
		}
		return -1
	}, norm.NFD.String(name))
}
