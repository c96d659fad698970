package contest

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/dicearena/dicearena/internal/store/record"
)

func commitment(secret string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(secret))) }

// Close ends entry, measures the estimates on fresh dice, plays the final and the exhibition, and reveals
// the secret. It gives the number of matches of the final. Called again, it does what is left, and tops
// up a final that was cut short. Without [Options.Now] it refuses while anybody's time to hand in lies ahead.
func (c *Contest) Close(ctx context.Context, o Options) (played int64, err error) {
	s, err := c.newScheduler(ctx, o, closed)
	if err != nil {
		return 0, err
	}
	defer s.close()
	if err := c.store.Contests.Change(ctx, c.id, func(r *record.Contest) error { return c.endEntry(r, o.Now) }); err != nil {
		return 0, err
	}
	return s.runToEnd(ctx)
}

var errReopened = errors.New("the contest has been reopened meanwhile")

func (c *Contest) endEntry(r *record.Contest, now bool) error {
	if r.Closed {
		return nil
	}
	ahead := timeAhead(r, c.now())
	if ahead != "" && !now {
		return fmt.Errorf("the contest %s is not closed, since %s. To close it all the same:\n%s --now", r.Name, ahead, c.command(r, "close"))
	}
	if ahead != "" {
		c.log(r, "the organiser closes with --now, although %s", ahead)
	}
	r.Closed = true
	c.announce(r, "entry is closed")
	return nil
}

// timeAhead names the deadline and the last extension that have not passed, or gives "".
func timeAhead(r *record.Contest, now time.Time) string {
	isAhead := func(d Deadline) bool { return !d.Time.IsZero() && !passed(d, now) }
	extended := slices.DeleteFunc(entrantsOf(r), func(id entrantID) bool {
		extension := r.Entrant(id).Extension
		return !isAhead(extension) || extension.Time.Before(r.Deadline.Time)
	})
	var ahead string
	if isAhead(r.Deadline) {
		ahead = "the deadline lies ahead: " + r.Deadline.Text
	}
	if len(extended) == 0 {
		return ahead
	}
	if ahead != "" {
		ahead += "; and "
	}
	byEnd := func(a, b entrantID) int { return r.Entrant(a).Extension.Time.Compare(r.Entrant(b).Extension.Time) }
	last := r.Entrant(slices.MaxFunc(extended, byEnd))
	ahead += fmt.Sprintf("%s has an extension until %s", last.Name, Zone{zoneOf(r)}.Show(last.Extension.Time))
	if len(extended) > 1 {
		ahead += fmt.Sprintf(", the last of %d", len(extended))
	}
	return ahead
}
