package contest

import (
	"testing"
	"time"

	"github.com/dicearena/dicearena/internal/store/record"
)

func TestDeadlines(t *testing.T) {
	now := time.Date(2027, 1, 5, 18, 0, 0, 0, must(time.LoadLocation("America/New_York")))
	for typed, want := range map[string]string{
		"2027-05-14 17:00":               "2027-05-14T21:00:00Z Fri 2027-05-14 17:00 EDT (UTC-04:00)",
		"2027-5-14 5:00 pm":              "2027-05-14T21:00:00Z Fri 2027-05-14 17:00 EDT (UTC-04:00)",
		"2027-05-14":                     "2027-05-15T03:59:59Z Fri 2027-05-14 23:59:59 EDT (UTC-04:00)",
		"2027-05-14T17:00:00.5Z":         "2027-05-14T17:00:00Z Fri 2027-05-14 17:00 UTC",
		"2027-05-14T17:00+05:30":         "2027-05-14T11:30:00Z Fri 2027-05-14 17:00 UTC+05:30",
		"2027-05-14 17:00 Europe/Berlin": "2027-05-14T15:00:00Z Fri 2027-05-14 17:00 CEST (UTC+02:00)",
		"2027-05-14 America/Chicago":     "2027-05-15T04:59:59Z Fri 2027-05-14 23:59:59 CDT (UTC-05:00)",
		"2027-05-14, 5:00PM utc":         "2027-05-14T17:00:00Z Fri 2027-05-14 17:00 UTC",
		"2027-05-14 17:00 -0300":         "2027-05-14T20:00:00Z Fri 2027-05-14 17:00 UTC-03:00",
		"+48h":                           "2027-01-07T23:00:00Z Thu 2027-01-07 18:00 EST (UTC-05:00)",
		"2027-11-07T01:30:00-05:00":      "2027-11-07T06:30:00Z Sun 2027-11-07 01:30 EST (UTC-05:00)",
		"2027-03-14 03:00":               "2027-03-14T07:00:00Z Sun 2027-03-14 03:00 EDT (UTC-04:00)",
		"None":                           "0001-01-01T00:00:00Z ",
	} {
		d := must(ParseDeadline(typed, now))
		equal(t, typed, d.Time.Format(time.RFC3339)+" "+d.Text, want)
	}
	for typed, want := range map[string]string{
		"": "is like", "05/06/2027": "is like", "2027-02-30": "no such date", "2027-05-14 25:00": "no such date", "2027-05-14 17:00 EST": "no time zone",
		"2027-03-14 02:30":               "no 02:30 in America/New_York",
		"2027-11-07 01:30":               "2027-11-07T01:30:00-04:00 for the first, or 2027-11-07T01:30:00-05:00 for the second",
		"2027-10-31 02:00 Europe/Berlin": "comes twice in Europe/Berlin",
	} {
		_, err := ParseDeadline(typed, now)
		wantError(t, err, want)
	}
}

func TestAContestKeepsItsZone(t *testing.T) {
	t.Parallel()
	ctx := t.Context()
	c := start(t, opened(t, ""), "spring", Settings{})
	for _, step := range [][2]string{
		{"2027-01-14 17:00 America/Los_Angeles", "Thu 2027-01-14 17:00 PST (UTC-08:00)"},
		{"2027-05-14 17:00", "Fri 2027-05-14 17:00 PDT (UTC-07:00)"},
		{"2027-05-14T17:00Z", "Fri 2027-05-14 10:00 PDT (UTC-07:00)"},
		{"2027-05-14 17:00 Europe/Berlin", "Fri 2027-05-14 17:00 CEST (UTC+02:00)"},
		{"2027-12-14 17:00", "Tue 2027-12-14 17:00 CET (UTC+01:00)"},
	} {
		check(c.SetDeadline(ctx, must(ParseDeadline(step[0], must(c.Now(ctx)))), nil))
		equal(t, step[0], c.state().DeadlineText, step[1])
	}

	// A contest with no zone stored has the offset in the words of its deadline.
	stored := &record.Contest{Deadline: must(ParseDeadline("2027-05-14 17:00 Asia/Kathmandu", c.now()))}
	equal(t, "with none stored", Zone{zoneOf(stored)}.Show(time.Unix(1e9, 0)), "Sun 2001-09-09 07:31:40 UTC+05:45")
}
