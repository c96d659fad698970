package contest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"time"
	_ "time/tzdata" // Windows and small containers have no zones of their own

	"github.com/thlib/go-timezone-local/tzlocal"

	"github.com/dicearena/dicearena/internal/store/record"
)

// A Zone is the time zone in which a contest's times are read and shown. In JSON it is its name.
type Zone struct{ location *time.Location }

// Show writes a time with its zone, as in Fri 2027-05-14 17:00 CEST (UTC+02:00).
func (z Zone) Show(t time.Time) string { return deadlineAt(z.In(t)).Text }

// In gives a time as the zone's clocks have it.
func (z Zone) In(t time.Time) time.Time {
	if z.location == nil {
		return t.UTC()
	}
	return t.In(z.location)
}

// MarshalJSON gives the zone's name, or else its offset.
func (z Zone) MarshalJSON() ([]byte, error) { return json.Marshal(zoneName(z.In(time.Now()))) }

// UnmarshalJSON is the reverse of [Zone.MarshalJSON].
func (z *Zone) UnmarshalJSON(data []byte) (err error) {
	var name string
	if err := json.Unmarshal(data, &name); err != nil {
		return err
	}
	z.location, err = loadZone(name)
	return err
}

// zoneName gives the name of the zone of a time, or else its offset.
func zoneName(t time.Time) string { return cmp.Or(nameToStore(t), t.Format("-07:00")) }

// nameToStore gives a name for the zone of a time that means the same on another
// machine. It is "" for this machine's zone, where the system does not tell its name.
func nameToStore(t time.Time) string {
	if t.Location() == time.Local {
		name, _ := tzlocal.RuntimeTZ()
		return name
	}
	name := t.Location().String()
	if name == "" {
		return t.Format("-07:00")
	}
	return name
}

func loadZone(name string) (*time.Location, error) {
	if zone, err := time.LoadLocation(name); err == nil {
		return zone, nil
	}
	return parseZone(name)
}

var shownOffset = regexp.MustCompile(`UTC([+-]\d\d:\d\d)?`)

// zoneOf gives a contest's zone. One that has none stored goes by the words of its deadline: it is
// this machine's if those agree with it, and otherwise their offset.
func zoneOf(r *record.Contest) *time.Location {
	name := r.Settings.Zone
	if name == "" && r.Deadline.Text != deadlineAt(r.Deadline.Time.Local()).Text {
		name = shownOffset.FindString(r.Deadline.Text)
	}
	zone, err := loadZone(name)
	if name == "" || err != nil {
		return time.Local
	}
	return zone
}

func parseZone(name string) (*time.Location, error) {
	switch strings.ToUpper(name) {
	case "Z", "UTC", "GMT":
		return time.UTC, nil
	}
	for _, layout := range offsetLayouts {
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

// atClock gives the moment at which a zone's clocks show a time, which is given as if in UTC.
// Where they are put forward or back, there may be no such moment, or two.
func atClock(clock time.Time, zone *time.Location) (time.Time, error) {
	const day = 24 * time.Hour
	var moments []time.Time
	for _, near := range []time.Time{clock.Add(-day), clock.Add(day)} {
		_, offset := near.In(zone).Zone()
		moment := clock.Add(-time.Duration(offset) * time.Second).In(zone)
		if _, then := moment.Zone(); then == offset {
			moments = append(moments, moment)
		}
	}
	switch {
	case len(moments) == 0:
		return time.Time{}, fmt.Errorf("there is no %s in %s on that day, since the clocks go forward; give a time before or after it",
			clock.Format("15:04"), zoneName(clock.In(zone)))
	case len(moments) == 2 && !moments[0].Equal(moments[1]):
		const withOffset = "2006-01-02T15:04:05-07:00"
		return time.Time{}, fmt.Errorf("%s comes twice in %s on that day, since the clocks go back; give %s for the first, or %s for the second",
			clock.Format("15:04"), zoneName(moments[0]), moments[0].Format(withOffset), moments[1].Format(withOffset))
	}
	return moments[0], nil
}
