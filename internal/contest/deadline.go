package contest

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"
	"unicode"

	"github.com/dicearena/dicearena/internal/store/record"
)

// ParseDeadline reads a date with an optional time and zone, a time from now such as +48h,
// or "none". A date alone means the end of that day. The zone is that of now unless one is given.
func ParseDeadline(typed string, now time.Time) (Deadline, error) {
	typed = strings.TrimSpace(typed)
	switch strings.ToLower(typed) {
	case "none":
		return Deadline{}, nil
	case "now":
		return deadlineAt(now), nil
	}
	if ahead, err := time.ParseDuration(typed); err == nil && ahead != 0 {
		return deadlineAt(now.Add(ahead)), nil
	}
	words := strings.Fields(typed)
	zone := now.Location()
	if last := len(words) - 1; last > 0 && isZone(words[last]) {
		var err error
		zone, err = parseZone(words[last])
		if err != nil {
			return Deadline{}, err
		}
		words = words[:last]
	}
	at, err := parseTime(strings.Join(words, " "), zone)
	if err != nil {
		return Deadline{}, err
	}
	d := deadlineAt(at)
	if at.Location() != now.Location() {
		d.Zone = nameToStore(at)
	}
	return d, nil
}

// Now gives the time in the contest's zone, from which to read a deadline.
func (c *Contest) Now(ctx context.Context) (time.Time, error) {
	r, err := c.read(ctx)
	if err != nil {
		return time.Time{}, err
	}
	return c.now().In(r.zone), nil
}

const dateLayout = "2006-1-2"

var (
	clockLayouts  = []string{"15:04", "15:04:05", "3:04PM", "3:04 PM", "3:04:05PM", "3:04:05 PM"}
	offsetLayouts = []string{"Z07:00", "Z0700", "Z07"}

	errDeadlineForm = errors.New(`a deadline is like "2027-05-14 17:00", "2027-05-14 17:00 Europe/Berlin", 2027-05-14T17:00+02:00, +48h or none`)
	errNoSuchTime   = errors.New("there is no such date or time; write the year, the month and the day, as in 2027-05-14 17:00")
)

// timeLayouts gives the ways to write a date, with or without a time and its offset.
func timeLayouts() []string {
	layouts := []string{dateLayout}
	for _, clock := range clockLayouts {
		for _, between := range []string{" ", "T", ", "} {
			layout := dateLayout + between + clock
			layouts = append(layouts, layout)
			for _, offset := range offsetLayouts {
				layouts = append(layouts, layout+offset)
			}
		}
	}
	return layouts
}

func parseTime(typed string, zone *time.Location) (time.Time, error) {
	problem := errDeadlineForm
	for _, layout := range timeLayouts() {
		at, err := time.ParseInLocation(layout, strings.ToUpper(typed), zone)
		switch {
		case err == nil && at.Year() < 1970:
			return time.Time{}, errNoSuchTime
		case err == nil && layout == dateLayout:
			return parseTime(typed+" 23:59:59", zone)
		case err == nil && strings.Contains(layout, "Z07"):
			return at, nil
		case err == nil:
			clock, _ := time.Parse(layout, strings.ToUpper(typed)) // it has just been read
			return atClock(clock, zone)
		}
		if failure, ok := errors.AsType[*time.ParseError](err); ok && strings.HasSuffix(failure.Message, "out of range") {
			problem = errNoSuchTime
		}
	}
	return time.Time{}, problem
}

// isZone tells the last word of a deadline from a part of its time.
func isZone(word string) bool {
	halfOfDay := strings.EqualFold(word, "am") || strings.EqualFold(word, "pm")
	return !halfOfDay && !unicode.IsDigit(rune(word[0]))
}

func deadlineAt(t time.Time) Deadline {
	t = t.Truncate(time.Second)
	words := t.Format("Mon 2006-01-02 15:04")
	if t.Second() != 0 {
		words += t.Format(":05")
	}
	name, _ := t.Zone()
	switch {
	case name == "UTC":
		words += " UTC"
	case name == "" || strings.ContainsAny(name, "+-"):
		words += t.Format(" UTC-07:00")
	default:
		words += t.Format(" MST (UTC-07:00)")
	}
	return Deadline{Time: t.UTC(), Text: words}
}

func timeOf(d Deadline) *time.Time {
	if d.Time.IsZero() {
		return nil
	}
	return &d.Time
}

func passed(d Deadline, now time.Time) bool { return !d.Time.IsZero() && now.After(d.Time) }

// deadlineOf gives an entrant's own: an extension counts where it is later than the contest's.
func deadlineOf(r *record.Contest, entrant entrantID) Deadline {
	extension := r.Entrant(entrant).Extension
	if !r.Deadline.Time.IsZero() && extension.Time.After(r.Deadline.Time) {
		return deadlineAt(extension.Time.In(zoneOf(r)))
	}
	return r.Deadline
}

// SetDeadline moves the contest's deadline, or with names gives those entrants an extension.
// The zero deadline takes either away.
func (c *Contest) SetDeadline(ctx context.Context, d Deadline, names []string) error {
	return c.change(ctx, func(r *record.Contest) error {
		if len(names) == 0 {
			c.moveDeadline(r, d)
		}
		for _, name := range names {
			e, err := entrantNamed(r, name)
			if err != nil {
				return err
			}
			if d.Time.IsZero() {
				e.Extension = Deadline{}
				c.log(r, "%s has no extension", e.Name)
			} else {
				e.Extension = deadlineAt(d.Time.In(zoneOf(r)))
				c.log(r, "%s has an extension until %s", e.Name, e.Extension.Text)
			}
		}
		return nil
	})
}

// moveDeadline takes the zone of a first deadline for the contest's, and that of a later one if it names a place.
func (c *Contest) moveDeadline(r *record.Contest, d Deadline) {
	zone := zoneOf(r)
	r.Settings.Zone = cmp.Or(r.Settings.Zone, nameToStore(c.now().In(zone)))
	if d.Time.IsZero() {
		r.Deadline = Deadline{}
		c.announce(r, "there is no deadline")
		return
	}
	if d.Zone != "" && r.Deadline.Time.IsZero() || strings.Contains(d.Zone, "/") {
		r.Settings.Zone = d.Zone
	}
	r.Deadline = deadlineAt(d.Time.In(zoneOf(r)))
	c.announce(r, "the deadline is %s", r.Deadline.Text)
}
