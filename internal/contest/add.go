package contest

import (
	"bytes"
	"context"
	"fmt"
	"slices"

	"github.com/dicearena/dicearena/internal/bot/manifest"
	"github.com/dicearena/dicearena/internal/bot/process"
	"github.com/dicearena/dicearena/internal/store/record"
	"github.com/dicearena/dicearena/internal/text"
	"github.com/dicearena/dicearena/internal/tournament"
)

// usesSolver is the reason for which --no-solver refuses an entry.
const usesSolver = "solver"

// Add enters the bots that arguments name and those of some classes' downloads or
// lists, all or none. The deadline does not bind the organiser. A bot that
// cannot play is entered as disqualified. Earlier versions are looked for in db.
func (c *Contest) Add(ctx context.Context, args, classes []string, db string, notice func(string)) error {
	before, err := c.read(ctx)
	if err != nil {
		return err
	}
	if before.Closed {
		return errClosed(before.Contest)
	}
	finder := tournament.NewFinder(db, notice)
	finder.NoLinks = true
	finder.AsEntries = true
	finder.KeepRejected = true
	bots, err := finder.ResolveAll(args, classes)
	if err != nil {
		return err
	}
	bots = slices.DeleteFunc(bots, func(bot manifest.Manifest) bool { return isAnchor(before.Settings, bot.Name) })
	for _, bot := range bots {
		defer bot.Release()
	}
	kept, err := newSpool()
	if err != nil {
		return err
	}
	defer kept.discard()
	entries, err := newEntries(ctx, kept, bots, before.Settings.NoSolver)
	if err != nil {
		return err
	}
	var notes []string
	err = c.change(ctx, func(r *record.Contest) error {
		notes, err = c.enterAll(r, bots, entries)
		return err
	})
	if err != nil {
		return err
	}
	for _, note := range notes {
		notice(note)
	}
	return nil
}

// An addition is one run of the change that enters some bots.
type addition struct {
	contest  *Contest
	record   *record.Contest
	arrivals arrivals // before this one

	entered, unchanged int
	handedIn           []entrantID // those with a submission in a class
	notes              []string
}

// enterAll gives each bot's entry to its entrant, and says what the organiser should know.
// The bots that were named come last, so that they count in place of a download's.
func (c *Contest) enterAll(r *record.Contest, bots []manifest.Manifest, entries []record.Entry) ([]string, error) {
	a := &addition{contest: c, record: r, arrivals: arrivalsIn(r)}
	var submissions []submission
	var typedNames []string
	for i, bot := range bots {
		if bot.HandedIn() {
			submissions = append(submissions, submission{bot, entries[i]})
		} else {
			typedNames = append(typedNames, bot.Name)
		}
	}
	for _, round := range inRounds(submissions) {
		if err := a.enterClass(round, typedNames); err != nil {
			return nil, err
		}
	}
	a.noteTheUninvited()
	for i, bot := range bots {
		if bot.HandedIn() {
			continue
		}
		if err := a.enterNamed(bot.Name, entries[i]); err != nil {
			return nil, err
		}
	}
	summary := "entered " + text.Plural(a.entered, "bot")
	if a.unchanged > 0 {
		summary += fmt.Sprintf(", and %d unchanged", a.unchanged)
	}
	return append(a.notes, summary), nil
}

func (a *addition) enterNamed(name string, entry record.Entry) (err error) {
	entry.Entrant, err = enrol(a.record, name)
	if err != nil {
		return err
	}
	if repeated(a.record, entry) == noEntry {
		a.enter(entry, entry.Entrant)
	} else {
		a.unchanged++
	}
	return nil
}

func (a *addition) enter(entry record.Entry, id entrantID) {
	entry.Entrant = id
	a.contest.enter(a.record, entry)
	a.entered++
	name := a.record.Entrant(id).Name
	for _, warning := range manifestOf(entry).Warnings {
		a.notef("warning: %s: %s", name, warning)
	}
	if entry.Refused != "" {
		a.notef("%s is refused (%s): %s", name, entry.Refused, entry.Detail)
	}
}

// newEntries makes an entry of each bot. It reads files once, however many bots have them.
func newEntries(ctx context.Context, kept *spool, bots []manifest.Manifest, noSolver bool) ([]record.Entry, error) {
	entries := make([]record.Entry, len(bots))
	bySnapshot := map[string]record.Entry{}
	for i, bot := range bots {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		shareable := bot.Record.HasFiles() && bot.Record.SnapshotID != ""
		if same, ok := bySnapshot[bot.Record.SnapshotID]; ok && shareable {
			same.Version = bot.Version // options are part of it
			same.Origin = bot.Origin()
			entries[i] = same
			continue
		}
		entry, err := newEntry(kept, bot, noSolver)
		if err != nil {
			return nil, err
		}
		entries[i] = entry
		if shareable {
			bySnapshot[bot.Record.SnapshotID] = entry
		}
	}
	return entries, nil
}

// newEntry packs a bot, and refuses one that is not to play. The organiser may enter any built-in under its own name.
func newEntry(kept *spool, bot manifest.Manifest, noSolver bool) (record.Entry, error) {
	archive, err := bot.Pack()
	if err != nil {
		return record.Entry{}, err
	}
	files, err := kept.add(bytes.NewReader(archive))
	if err != nil {
		return record.Entry{}, err
	}
	e := record.Entry{Version: bot.Version, Origin: bot.Origin(), Files: files}
	if problem := bot.Problem(); problem != "" {
		e.Refused = process.Start
		e.Detail = problem
	} else if noSolver && bot.Policy() != bot.Name {
		if how := bot.UsesSolver(); how != "" {
			e.Refused = usesSolver
			e.Detail = how + ", and this contest (--no-solver) takes no bot that uses the built-ins or the solver"
		}
	}
	return e, nil
}

// repeated gives the entrant's latest entry if a new one would add nothing to it, and otherwise noEntry.
func repeated(r *record.Contest, e record.Entry) entryID {
	for i, old := range slices.Backward(r.Entries) {
		if old.Entrant != e.Entrant {
			continue
		}
		if old.Version == e.Version && old.Hash == e.Hash && old.Detail == e.Detail {
			return entryID(i + 1)
		}
		break
	}
	return noEntry
}

// enter adds an entry, and logs it.
func (c *Contest) enter(r *record.Contest, e record.Entry) entryID {
	if e.Entered.IsZero() {
		e.Entered = c.now()
	}
	r.Entries = append(r.Entries, e)
	name := r.Entrant(e.Entrant).Name
	switch {
	case e.File != "":
		c.log(r, "%s hands in version %s", name, short(e.Version))
	case passed(r.Deadline, e.Entered):
		c.log(r, "the organiser enters version %s for %s, after the deadline", short(e.Version), name)
	default:
		c.log(r, "the organiser enters version %s for %s", short(e.Version), name)
	}
	return entryID(len(r.Entries))
}
