package contest

import (
	"testing"
	"time"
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
		"None":                           "0001-01-01T00:00:00Z ",
	} {
		d := must(ParseDeadline(typed, now))
		equal(t, typed, d.Time.Format(time.RFC3339)+" "+d.Text, want)
	}
	for typed, want := range map[string]string{
		"": "is like", "05/06/2027": "is like", "2027-02-30": "no such date", "2027-05-14 25:00": "no such date", "2027-05-14 17:00 EST": "no time zone",
	} {
		_, err := ParseDeadline(typed, now)
		wantError(t, err, want)
	}
}
