package contest

import (
	"context"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/dicearena/dicearena/internal/analysis/mark"
	"github.com/dicearena/dicearena/internal/store/record"
	"github.com/dicearena/dicearena/internal/usage"
)

// This file has the ways to undo a mistake. None deletes a result: each notes the change before which it no longer counts.

// amend edits a contest that is not closed, and says how to go on with one that is.
func (c *Contest) amend(ctx context.Context, edit func(*record.Contest) error) error {
	defer c.wake()
	return c.store.Contests.Change(ctx, c.id, func(r *record.Contest) error {
		if r.Closed {
			return errReopenFirst(c, r)
		}
		return edit(r)
	})
}

func errReopenFirst(c *Contest, r *record.Contest) error {
	return refuse(ErrClosed, "the contest %s is closed; to change it, first undo that with:\n%s", r.Name, c.command(r, "reopen"))
}

// Set changes a contest's title, limits, points, handout, public names or defaults for the
// commands. After the close only public names may change, since no result depends on them.
// Edit may be called more than once, and must leave the other settings alone.
func (c *Contest) Set(ctx context.Context, edit func(*Settings)) error {
	defer c.wake()
	return c.store.Contests.Change(ctx, c.id, func(r *record.Contest) error {
		before := r.Settings
		edit(&r.Settings)
		if r.Closed {
			return c.setWhenClosed(r, before)
		}
		if err := completeSettings(&r.Settings); err != nil {
			return err
		}
		c.noteLimits(r, before)
		c.noteScale(r, before)
		c.notePages(r, before)
		if now := machineDefaults(r.Settings); now != machineDefaults(before) {
			c.log(r, "the defaults for the commands are %s", now)
		}
		return nil
	})
}

// setWhenClosed refuses an edit that changed more than the public names.
func (c *Contest) setWhenClosed(r *record.Contest, before Settings) error {
	others := r.Settings
	others.PublicNames = before.PublicNames
	if !reflect.DeepEqual(others, before) {
		return errReopenFirst(c, r)
	}
	c.notePages(r, before)
	return nil
}

func (c *Contest) noteLimits(r *record.Contest, before Settings) {
	s := r.Settings
	if s.PerBot != before.PerBot {
		const limits = "the limits are %v for a decision, %v to start and %s of memory, so every entry is judged again"
		c.announce(r, limits, s.MoveTime, s.StartTime, humanize.IBytes(uint64(s.Memory)))
		r.Amendments.Limits = r.LastChange()
	}
	if !slices.Equal(s.AllowRead, before.AllowRead) {
		c.log(r, "entries may read %q, so every entry is judged again", s.AllowRead)
		r.Amendments.Limits = r.LastChange()
	}
}

func (c *Contest) noteScale(r *record.Contest, before Settings) {
	scale := mark.Scale(r.Settings.Scale).WithDefaults()
	if reflect.DeepEqual(scale, mark.Scale(before.Scale).WithDefaults()) {
		if !reflect.DeepEqual(r.Settings.Scale, before.Scale) {
			c.log(r, "the points are given outright, and stay as they were")
		}
		return
	}
	c.announce(r, "perfect play has %g points and reference %g, and an estimate is within %g", scale.Points, *scale.PassPoints, scale.Precision)
	r.Amendments.Scale = r.LastChange()
}

func (c *Contest) notePages(r *record.Contest, before Settings) {
	s := r.Settings
	if s.Title != before.Title {
		c.announce(r, "the title is %q", s.Title)
	}
	if s.Handout != before.Handout {
		c.announce(r, "the handout changes")
	}
	if s.PublicNames && !before.PublicNames {
		c.announce(r, "public pages show names")
	}
	if before.PublicNames && !s.PublicNames {
		c.announce(r, "public pages show aliases")
	}
}

func machineDefaults(s Settings) string {
	return fmt.Sprintf("--max-time %v --workers %d --sandbox %q", s.MaxTime, s.Workers, s.Sandbox)
}

// Rejudge forgets the verdicts, answers and tables of some entrants' versions, or with no names of everyone's.
func (c *Contest) Rejudge(ctx context.Context, names []string) error {
	return c.amend(ctx, func(r *record.Contest) error {
		var chosen []entrantID
		for _, name := range names {
			if _, err := entrantNamed(r, name); err != nil {
				return err
			}
			chosen = append(chosen, named(r, name))
		}
		if len(names) == 0 {
			c.announce(r, "every entry is judged again")
		} else {
			c.log(r, "the entries of %s are judged again", strings.Join(namesOf(r, chosen), "; "))
		}
		for _, e := range r.Entries {
			if len(names) == 0 || slices.Contains(chosen, e.Entrant) {
				outdate(r, e.Version)
			}
		}
		return nil
	})
}

// outdate makes the last change one before which no verdict or table of a version counts.
func outdate(r *record.Contest, version string) {
	if r.Amendments.Rejudged == nil {
		r.Amendments.Rejudged = map[string]record.ChangeID{}
	}
	r.Amendments.Rejudged[version] = r.LastChange()
}

// Reopen undoes the close. The old secret shows its dice, so all that is played from now on follows
// from a new one. The final stays on record, and every mark that was measured at the close stays.
func (c *Contest) Reopen(ctx context.Context) error {
	defer c.wake()
	return c.store.Contests.Change(ctx, c.id, func(r *record.Contest) error {
		if !r.Closed {
			return usage.Errorf("the contest %s is not closed", r.Name)
		}
		ended := r.Secret
		r.Secret = newSecret()
		r.Closed = false
		r.Revealed = false
		c.announce(r, "reopened, with the commitment %s; the secret until now was %s", commitment(r.Secret), ended)
		r.Reopened = r.LastChange()
		r.Amendments.Secrets = append(r.Amendments.Secrets, record.EarlierSecret{Secret: ended, Until: r.Reopened})
		return nil
	})
}
