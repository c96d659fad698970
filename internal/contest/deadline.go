package contest

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"
	_ "time/tzdata" // Windows and small containers have no zones of their own

	"github.com/dicearena/dicearena/internal/store/record"
)

var deadlineForm = regexp.MustCompile(`(?i)^(\d{4}-\d\d?-\d\d?)(?:(?:T|,? +)(\d\d?:\d\d(?::\d\d(?:\.\d+)?)?))? *([ap]m\b)? *(\S*)$`)

// ParseDeadline reads a date with an optional time and zone, a time from now such as +48h,
// or "none". A date alone means the end of that day. The zone is that of now unless one is given.
func ParseDeadline(typed string, now time.Time) (Deadline, error) {
	typed = strings.TrimSpace(typed)
	if strings.EqualFold(typed, "none") {
		return Deadline{}, nil
	} else if strings.EqualFold(typed, "now") {
		return deadlineAt(now), nil
	} else if d, err := time.ParseDuration(typed); err == nil && d != 0 {
		return deadlineAt(now.Add(d)), nil
	}
	parts := deadlineForm.FindStringSubmatch(typed)
	if parts == nil {
		return Deadline{}, errors.New(`a deadline is like "2027-05-14 17:00", "2027-05-14 17:00 Europe/Berlin", 2027-05-14T17:00+02:00, +48h or none`)
	}
	zone, err := parseZone(parts[4], now.Location())
	if err != nil {
		return Deadline{}, err
	}
	clock := parts[2]
	layout := "2006-1-2 15:04:05"
	if clock == "" {
		clock = "23:59:59"
	} else if strings.Count(clock, ":") == 1 {
		clock += ":00"
	}
	if parts[3] != "" {
		clock = clock + strings.ToUpper(parts[3])
		layout = "2006-1-2 3:04:05PM"
	}
	at, err := time.ParseInLocation(layout, parts[1]+" "+clock, zone)
	if err != nil || at.Year() < 1970 {
		return Deadline{}, errors.New("there is no such date or time; write the year, the month and the day, as in 2027-05-14 17:00")
	}
	return deadlineAt(at), nil
}

func parseZone(name string, local *time.Location) (*time.Location, error) {
	name = strings.TrimSpace(name)
	switch strings.ToUpper(name) {
	case "":
		return local, nil
	case "Z", "UTC", "GMT":
		return time.UTC, nil
	}
	for _, layout := range [...]string{"-07:00", "-0700", "-07"} {
		if t, err := time.Parse(layout, strings.TrimPrefix(name, "UTC")); err == nil {
			_, offset := t.Zone()
			return time.FixedZone("", offset), nil
		}
	}
	// An abbreviation may mean several zones, or the wrong half of the year.
	if zone, err := time.LoadLocation(name); err == nil && strings.Contains(name, "/") {
		return zone, nil
	}
	return nil, fmt.Errorf("%q is no time zone; name one like America/New_York, or give its offset, like -04:00", name)
}

func deadlineAt(t time.Time) Deadline {
	t = t.Truncate(time.Second)
	words := t.Format("Mon 2006-01-02 15:04")
	if t.Second() != 0 {
		words += t.Format(":05")
	}
	switch name, _ := t.Zone(); {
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
func deadlineOf(r *record.Contest, entrant int) Deadline {
	if extension := r.Entrants[entrant-1].Extension; !r.Deadline.Time.IsZero() && extension.Time.After(r.Deadline.Time) {
		return extension
	}
	return r.Deadline
}

// SetDeadline moves the contest's deadline, or with names gives those entrants an extension.
// The zero deadline takes either away.
func (c *Contest) SetDeadline(ctx context.Context, d Deadline, names []string) error {
	return c.change(ctx, func(r *record.Contest) error {
		for _, name := range names {
			e, err := entrantNamed(r, name)
			if err != nil {
				return err
			}
			e.Extension = d
			if d.Time.IsZero() {
				c.logPrivately(r, "%s has no extension", e.Name)
			} else {
				c.logPrivately(r, "%s has an extension until %s", e.Name, d.Text)
			}
		}
		if len(names) > 0 {
			return nil
		}
		r.Deadline = d
		if d.Time.IsZero() {
			c.log(r, "there is no deadline")
		} else {
			c.log(r, "the deadline is %s", d.Text)
		}
		return nil
	})
}
