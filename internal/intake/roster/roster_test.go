package roster

import (
	"fmt"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

// read gives each entrant as its name, with its students' IDs and addresses.
func read(content, typed string) (string, error) {
	var columns Columns
	var err error
	if typed != "" {
		columns, err = ParseColumns(typed)
	}
	if err != nil {
		return "", err
	}
	r, err := Parse([]byte(content), columns)
	if err != nil {
		return "", err
	}
	entrants, _, err := Entrants(r.Students)
	var all []string
	for _, e := range entrants {
		words := []string{e.Name}
		for _, s := range e.Students {
			for _, id := range s.IDs {
				words = append(words, fmt.Sprint(id.Kind, ":", id.Value))
			}
			words = append(words, s.Email)
		}
		all = append(all, strings.Join(strings.Fields(strings.Join(words, " ")), " "))
	}
	return strings.Join(all, "|"), err
}

const (
	canvasHeader = "Student,ID,SIS User ID,SIS Login ID,Section,Dice (501)\n,,,,,Manual Posting\n    Points Possible,,,,,10.00\n"
	german       = "Vorname;Nachname;E-Mail-Adresse;Gruppen\nAna;Weber;w@x;Team 1\nBo;Chen;b@x;\nAna;Ruiz;r@x;Team 1\n"
)

func TestRosters(t *testing.T) {
	const both = "Ana Ruiz|Zoë Müller"
	const withIDs = "Ana Ruiz id:1|Zoë Müller id:2"
	const withEmails = "Ana Ruiz a@x|Zoë Müller z@x"
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("ID\tName\r\n1\tAna Ruiz\r\n2\tZoë Müller\r\n")
	for _, c := range []struct{ content, columns, want string }{
		{"Ana Ruiz\nZoe\u0308 Müller", "", both},
		{"Name\n----\nAna Ruiz\nZoë Müller\n```\n", "", both},
		{"Name\rAna Ruiz\rZoë Müller\r", "", both},
		{"Nr;Name\n1;Ana  Ruiz\n;\n2; Zo\xeb M\xfcller\n", "", both},
		{"sep=;\nName;Mark\nAna Ruiz;1,5\nName;Mark\nZoë Müller;2,0\nAverage;1,75\n", "", both},
		{strings.Repeat("\n", 2000) + "Ana Ruiz,,\nZoë Müller,,", "", both},
		{"\ufeffid,NAME \r\n1,Ana Ruiz\r\n2,Zoë Müller\r\n", "", withIDs},
		{wide, "", withIDs},
		{"Students,\n\nID,Student\n1,Ana Ruiz\n2,Zoë Müller\n1,Ana Ruiz\n", "", withIDs},
		{"Ana Ruiz,a@x\nZoë Müller,z@x\n", "", withEmails},
		{"First name,Last name,Email address\nAna,Ruiz,a@x\nZoë,Müller,z@x\n", "", withEmails},
		{"Ana,Ruiz,a@x\nZoë,Müller,z@x\n", "name=1+2,email=3", withEmails},
		{"Name\nRuiz, Ana\nMüller, Zoë\n", "", "Ruiz, Ana|Müller, Zoë"},
		{"Ruiz, Ana\nMüller, Zoë\n", "", "Ruiz, Ana|Müller, Zoë"},
		{"Wei Zhang\nWei Zhang\n\"Bo \"\"B\"\" Chen\"\nCy \"C\" Ng\n007", "", `Wei Zhang|Wei Zhang|Bo "B" Chen|Cy "C" Ng|007`},
		{"Username,Name\naruiz,Ana Ruiz\nbchen,\n", "", "Ana Ruiz username:aruiz|bchen username:bchen"},
		{"Ana Ruiz <a@x>\nZoë Müller <z@x>\n", "", withEmails},
		{"Name,Surname\nAna,Ruiz\nZoë,Müller\n", "name=Name+Surname", both},
		{"Name\nAna\nBo\nbot\n", "", "Ana|Bo|bot"},
		{"Name,ID\nAna Ruiz,1.04E+11\nZoë Müller,1.04E+11\n", "", both},
		{"Name,ID,Team\nAna,N/A,Red\nBo,N/A,Red\n", "", "Ana|Bo"},
		{german, "name=Vorname+Nachname,email=E-Mail-Adresse,team=gruppen", "Team 1 r@x w@x|Bo Chen b@x"},

		{canvasHeader + "\"Ruiz, Ana\",1041,S41,aruiz,A,\n\"Student, Test\",1999,,9f1c,A,\n", "", "Ruiz, Ana canvas:1041 id:S41 username:aruiz"},
		{canvasHeader + "\"Teilnehmer, Test\",1999,,9f1c,A,\n\"Testa, Ed\",7,,ed12,A,\n", "", "Testa, Ed canvas:7 username:ed12"},
		{"LastName,FirstName,ID,SIS Login ID,Section\nRuiz,Ana,1041,aruiz,A\n", "", "Ana Ruiz canvas:1041 username:aruiz"},
		{"Identifier,Full name,Email address,Status,Grade\nParticipant 7,Ana Ruiz,a@x,,\n", "", "Ana Ruiz moodle:7 a@x"},
		{"Identifier,Status,Grade\nParticipant 7,,\n", "", "7 moodle:7"},
		{"Last Name,First Name,Username,Student ID\nRuiz,Ana,aruiz,007\nLi_PreviewUser,Bo,li_previewuser,\n", "", "Ana Ruiz username:aruiz id:007"},
		{"OrgDefinedId,Username,Dice Points Grade,End-of-Line Indicator\n#007,#aruiz,,#\n", "", "007 id:007 username:aruiz"},
		{"First Name,Last Name,SID,Email,section_name\nAna,Ruiz,,a@x,A\n", "", "Ana Ruiz a@x"},
		{"github_username,roster_identifier,student_repository_name\nar,Ana Ruiz,dice-ar\n", "", "Ana Ruiz id:ar folder:dice-ar"},
	} {
		if got, err := read(c.content, c.columns); got != c.want || err != nil {
			t.Errorf("%q: got %q, %v; want %q", c.content, got, err, c.want)
		}
	}
}

func TestRefusals(t *testing.T) {
	for _, c := range []struct{ content, columns, want string }{
		{"", "", "no names"},
		{"Name,Email\n", "", "no names"},
		{"PK\x03\x04", "", "workbook"},
		{"\x00\x01", "", "not text"},
		{german, "", `"Vorname", "Nachname", "E-Mail-Adresse" and "Gruppen"` + "\nname the columns by their headings, as in --columns"},
		{"Name;Vorname\nRuiz;Ana\n", "", "--columns"},
		{"Name,Surname\nAna,Ruiz\n", "", "--columns"},
		{"First name,Name\nAna,Ruiz\n", "", "--columns"},
		{"Ana\nBo\nbot\nCy\n", "", `line 3 ("bot") may be a heading or a name`},
		{german, "name=Vorname+Zuname", `no column "Zuname"`},
		{german, "mark=Note", "any of name, id, email and team"},
		{"Ana Ruiz\n\"Bo\" Chen\nDee\n", "", "line 2 has a stray quote"},
		{"Name,ID\n\"Bo,1\nDee,2\n", "", "line 2 has a stray quote"},
		{"Ana\n\"Bo\nDee\"\n", "", "line 2 has a cell that runs over"},
		{"Name,ID\nRuiz, Ana,1\n", "", "line 2 has more cells"},
		{"Name,Mark\nAna,1\n,2\n", "", "line 3 has no name"},
		{"Name,ID\nAna,1\nBo,1\n", "", "lines 2 and 3 both have"},
		{"Ana,Student\nBo,Student\n", "", "line 1 is no header"},
		{strings.Repeat("Group A,Ana Ruiz\n", 900), "", "--columns"},
		{"Name\n" + strings.Repeat("Group A\n", 900), "", `have the name "Group A"`},
		{strings.Repeat("Group A, Ana Ruiz\nGroup A, Bo Chen\n", 6), "", "begin with a group"},
		{strings.Repeat("a\n", maxRows+1), "", "10,000 rows"},
	} {
		if got, err := read(c.content, c.columns); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%.80q: got %.80q, %v; want an error with %q", c.content, got, err, c.want)
		}
	}
}

func TestTeamsOfNearlyOneNameAreNotJoinedInSilence(t *testing.T) {
	r, err := Parse([]byte("Name,T\nAna,Red\nBo,ＲＥＤ\nCy,Red.\n"), Columns{"team": {"T"}})
	if err != nil {
		t.Fatal(err)
	}
	entrants, notes, _ := Entrants(r.Students)
	if len(entrants) != 2 || len(notes) != 1 || !strings.Contains(notes[0], `"Red." (line 4)`) {
		t.Errorf("got %v, with the notes %q", entrants, notes)
	}
}

// Whatever the text, each row that is read is a student's, or is named as none.
func FuzzRosters(f *testing.F) {
	f.Add(german, "name=Vorname,team=4")
	f.Add(canvasHeader+"a,1\n", "")
	f.Add("a\"b\n\"\"\n,\nName", "id=1")
	f.Fuzz(func(t *testing.T, content, typed string) {
		columns, _ := ParseColumns(typed)
		r, err := Parse([]byte(content), columns)
		if err != nil {
			return
		}
		entrants, _, err := Entrants(r.Students)
		rows := len(r.Notes()) - 1
		for _, e := range entrants {
			rows += len(e.Rows)
		}
		if err == nil && rows != len(r.Sheet.Above)+len(r.Sheet.Rows) {
			t.Errorf("%d rows are accounted for in %+v", rows, r.Sheet)
		}
	})
}
