package contest

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"
)

func TestRosters(t *testing.T) {
	const both = "Ana Ruiz|Zoë Müller"
	wide := must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("ID\tName\r\n1\tAna Ruiz\r\n2\tZoë Müller\r\n"))
	for content, want := range map[string]string{
		"Ana Ruiz\nZoë Müller":                             both,
		"Name\rAna Ruiz\rZoë Müller\r":                     both,
		"\ufeffid,NAME \r\n1,Ana Ruiz\r\n2,Zoë Müller\r\n": both,
		"Nr;Name\n1;Ana  Ruiz\n;\n2; Zo\xeb M\xfcller\n":   both,
		wide: both,
		"sep=;\nName;Mark\nAna Ruiz;1,5\nZoë Müller;2,0\n":                                   both,
		"Period 3,,\n\nID,Name,Email\n1,Ana Ruiz,a@x\n2,Zoë Müller,z@x\n":                    both,
		"Ana Ruiz,a@x\nZoë Müller,z@x\n":                                                     both,
		"Élève;Courriel\nAna Ruiz;a@x\nZoë Müller;z@x\n":                                     both,
		"First name,Last name,Email address\nAna,Ruiz,a@x\nZoë,Müller,z@x\n":                 both,
		strings.Repeat("\n", 2000) + "Ana Ruiz\nZoë Müller":                                  both,
		"Student,ID\n    Points Possible,\n\"Ruiz, Ana\",1041\n\"Müller, Zoë\",1042\n":       "Ruiz, Ana|Müller, Zoë",
		"Name\nRuiz, Ana\nMüller, Zoë\n":                                                     "Ruiz, Ana|Müller, Zoë",
		"Ruiz, Ana\nMüller, Zoë\n":                                                           "Ruiz, Ana|Müller, Zoë",
		"Name\nWei Zhang\nWei Zhang\nreference\n=1+1\n\"Bo \"\"Dice\"\" Chen\"\nO'Neil\n007": `Wei Zhang|Wei Zhang-2|reference-2|-1+1|Bo "Dice" Chen|O'Neil|007`,
	} {
		names, err := ReadRoster(t.Context(), []byte(content), func(string) {})
		if got := strings.Join(names, "|"); got != want || err != nil {
			t.Errorf("%q: got %q, %v; want %q", content, got, err, want)
		}
	}
	for content, want := range map[string]string{"": "no names", "Name,Email\n": "no names", "PK\x03\x04": "workbook", "\x00\x01": "not text"} {
		_, err := ReadRoster(t.Context(), []byte(content), nil)
		wantError(t, err, want)
	}
}

func TestALongRosterEndsPromptly(t *testing.T) {
	groups := []byte(strings.Repeat("Group A,Ana Ruiz\n", 900))
	_, err := ReadRoster(t.Context(), groups, func(string) {})
	wantError(t, err, `have the name "Group A"`)

	ended, end := context.WithCancel(t.Context())
	end()
	_, err = ReadRoster(ended, groups, nil)
	equal(t, "after a signal", errors.Is(err, context.Canceled), true)
}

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
