package gradebook

import (
	"bytes"
	"cmp"
	"strings"
	"testing"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"github.com/dicearena/dicearena/internal/analysis/mark"
	"github.com/dicearena/dicearena/internal/intake/roster"
	"github.com/dicearena/dicearena/internal/student"
)

func person(name string, kind student.Kind, id string) student.Student {
	return student.Student{Name: name, IDs: []student.ID{{Kind: kind, Value: id}}}
}

func entry(name string, kind student.Kind, id string, mark float64) Entry {
	return Entry{Name: name, By: student.Alone(person(name, kind, id)), Mark: &mark}
}

func unrated(e Entry) Entry {
	e.Mark = nil
	return e
}

func opened(t *testing.T, export, column, columns string) (*Book, error) {
	t.Helper()
	o := Options{Column: column}
	if columns != "" {
		var err error
		o.Columns, err = roster.ParseColumns(columns)
		if err != nil {
			t.Fatal(err)
		}
	}
	return parse([]byte(export), o)
}

func must(saved string, err error) string {
	if err != nil {
		panic(err)
	}
	return saved
}

func utf16(text string) string {
	return must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text))
}

const (
	canvasExport = `Student,ID,SIS User ID,SIS Login ID,Integration ID,Section,Dice 2 (502),Dice (501),Dice Current Score
,,,,,,Manual Posting,,
    Points Possible,,,,,,20.00,10.00,(read only)
"Ruiz, Ana",1041,S41,aruiz,,A,3,,
"Ruiz, Ana",1077,S77,aruiz2,,B,,,
"Chen, Bo",1042,S42,bchen,,A,,6.50,
"Ng, Cy",1043,S43,cng,,A,,EX,
"=Fox, Di",1044,S44,dfox,,A,,1.00,
"Student, Test",1999,,9f1c,,A,,,
`
	worksheet = `Identifier,Full name,Email address,Status,Group,Grade,Maximum Grade,Grade can be changed,Last modified (submission),Last modified (grade),Feedback comments
Participant 12,Ana Ruiz,ana@example.org,Submitted,Blue,,10.00,Yes,-,-,"Good,
start"
Participant 31,Bo Chen,bo@example.org,Submitted,Red,,10.00,Yes,-,-,
Participant 32,Cy Ng,cy@example.org,Submitted,Red,,10.00,Yes,-,-,
`
	worksheetHeader = "Identifier,Full name,Email address,Grade,Last modified (submission),Last modified (grade)\n"
)

func TestEachPlatformGetsTheFileThatItImports(t *testing.T) {
	for _, c := range []struct {
		name, export, column, columns string
		entries                       []Entry
		want                          string
		maximum                       float64
		notes                         []string
	}{
		{
			name: "Canvas", export: canvasExport, column: "dice", maximum: 10,
			entries: []Entry{
				entry("ruizana", student.Canvas, "1077", 7.9216), unrated(entry("chenbo", student.Canvas, "1042", 0)),
				entry("ngcy", student.Canvas, "1043", 9), entry("foxdi", student.Canvas, "1044", 8), entry("gone", student.Canvas, "1050", 5),
			},
			want: `Student,ID,SIS User ID,SIS Login ID,Integration ID,Section,Dice (501)
"Ruiz, Ana",1041,S41,aruiz,,A,
"Ruiz, Ana",1077,S77,aruiz2,,B,7.92
"Chen, Bo",1042,S42,bchen,,A,6.50
"Ng, Cy",1043,S43,cng,,A,EX
"'=Fox, Di",1044,S44,dfox,,A,8
`,
			notes: []string{
				"Ruiz, Ana (1041, line 4) matches no entry\n", "gone (1050) matches nobody", "keeps the grade 6.50", "keeps the grade EX",
				"had the grade 1.00, which 8 replaces", "marks for 2 of 5 students",
			},
		},
		{
			name: "Canvas with semicolons, and a group by one member's ID", columns: "team=Team", maximum: 1000,
			export:  "\ufeffLastName;FirstName;ID;Team;SIS Login ID;Dice (501)\r\n    Mögliche Punkte;;;;;1.000,00\r\nRuiz;Ana;1041;Red;a;\r\nChen;Bo;1042;Red;b;\r\n",
			entries: []Entry{entry("team_1", student.Canvas, "1042", 7.5)},
			want:    "\ufeffLastName;FirstName;ID;SIS Login ID;Section;Dice (501)\r\nRuiz;Ana;1041;a;;7,5\r\nChen;Bo;1042;b;;7,5\r\n",
		},
		{
			name: "Moodle's worksheet", export: worksheet, column: "Dice", maximum: 10,
			entries: []Entry{entry("Bo Chen", student.Moodle, "31", 7.5)},
			want: worksheetHeader + `Participant 12,Ana Ruiz,ana@example.org,,-,-
Participant 31,Bo Chen,bo@example.org,7.5,-,-
Participant 32,Cy Ng,cy@example.org,,-,-
`,
		},
		{
			name: "a Moodle group whose number is a participant's", export: worksheet, columns: "team=Group", maximum: 10,
			entries: []Entry{entry("Red", student.Moodle, "12", 7.5)},
			want: worksheetHeader + `Participant 12,Ana Ruiz,ana@example.org,,-,-
Participant 31,Bo Chen,bo@example.org,7.5,-,-
Participant 32,Cy Ng,cy@example.org,7.5,-,-
`,
		},
		{
			name: "a translated worksheet that Excel has saved", column: "Bewertung", columns: "id=ID,name=Vollständiger Name", maximum: 10,
			export: must(charmap.Windows1252.NewEncoder().String(
				"ID;Vollständiger Name;Status;Bewertung;Bestwertung;Bewertung kann geändert werden;Zuletzt geändert (Abgabe);Zuletzt geändert (Bewertung);Feedback\n" +
					"Teilnehmer/in 31;Bo Müller;Abgegeben;;10,00;Ja;-;-;Gut\n")),
			entries: []Entry{entry("Bo Müller", student.Moodle, "31", 7.5)},
			want:    "ID,Vollständiger Name,Bewertung,Zuletzt geändert (Abgabe),Zuletzt geändert (Bewertung)\nTeilnehmer/in 31,Bo Müller,\"7,5\",-,-\n",
		},
		{
			name: "Moodle's gradebook", column: "Dice",
			export: `First name,Last name,ID number,Institution,Email address,Assignment: Dice (Real),Assignment: Dice (Letter),Course total (Real),Last downloaded from this course
Ana,Ruiz,31,,ana@example.org,-,-,-,1772357400
Bo,Chen,77,,bo@example.org,-,-,-,1772357400
`,
			entries: []Entry{entry("Bo Chen", student.Moodle, "31", 7.5)},
			want:    "First name,Last name,ID number,Email address,Assignment: Dice (Real)\nAna,Ruiz,31,ana@example.org,\nBo,Chen,77,bo@example.org,7.5\n",
		},
		{
			name: "Blackboard", column: "Dice", maximum: 10,
			export: utf16("Last Name\tFirst Name\tUsername\tStudent ID\tLast Access\tTotal [Total Pts: up to 10 Score] |1\tDice [Total Pts: 10 Score] |664617\n" +
				"Ruiz\tAna\taruiz\t0041\t\t\tNeeds Grading\nChen\tBo \"Dice\"\tbchen\t0042\t\t\tNeeds Grading\n"),
			entries: []Entry{{Name: "aruiz", By: student.Alone(person("", student.Username, "aruiz")), Mark: new(7.5)}},
			want: utf16("\"Last Name\"\t\"First Name\"\t\"Username\"\t\"Student ID\"\t\"Dice [Total Pts: 10 Score] |664617\"\n" +
				"\"Ruiz\"\t\"Ana\"\t\"aruiz\"\t\"0041\"\t\"7.5\"\n\"Chen\"\t\"Bo \"\"Dice\"\"\"\t\"bchen\"\t\"0042\"\t\"\"\n"),
		},
		{
			name: "Brightspace", maximum: 10,
			export: `OrgDefinedId,Username,Last Name,First Name,Email,Dice Points Grade <Numeric MaxPoints:10 Weight:5>,Calculated Final Grade Numerator,End-of-Line Indicator
#0041,#aruiz,Ruiz,Ana,ana@example.org,,,#
#0042,#bchen,Chen,Bo,bo@example.org,,,#
`,
			entries: []Entry{entry("Ana Ruiz", student.Brightspace, "9001", 7.5)},
			want:    "OrgDefinedId,Username,Dice Points Grade <Numeric MaxPoints:10 Weight:5>,End-of-Line Indicator\n#0041,#aruiz,7.5,#\n#0042,#bchen,,#\n",
		},
		{
			name: "a teacher's own sheet, with a team and a named bot", column: "Note", columns: "name=Vorname+Nachname,id=Matrikel",
			export: "Vorname;Nachname;Matrikel;Klausur;Note\nAna;Ruiz;41;;\nBo;Chen;42;;\nCy;Ng;43;;\n",
			entries: []Entry{{Name: "Cy Ng", Mark: new(6.0)}, {Name: "Red", Mark: new(7.5), By: student.Entrant{
				Name: "Red", IsTeam: true,
				Students: []student.Student{person("Ana Ruiz", student.Plain, "41"), person("Bo Chen", student.Plain, "42"), person("Di Fox", student.Plain, "44")},
			}}},
			want:  "Vorname;Nachname;Matrikel;Note\nAna;Ruiz;41;7,5\nBo;Chen;42;7,5\nCy;Ng;43;6\n",
			notes: []string{"of the entry Red, the gradebook has no row for Di Fox (44)"},
		},
		{
			name: "namesakes with nothing to tell them apart", column: "Mark",
			export:  "Name,Mark\nAna Ruiz,\nAna Ruiz,\n",
			entries: []Entry{{Name: "Ana Ruiz", Mark: new(6.0)}},
			want:    "Name,Mark\nAna Ruiz,\nAna Ruiz,\n",
			notes:   []string{"(line 3) matches no entry for certain; it might be Ana Ruiz", "the entry Ana Ruiz matches nobody"},
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			book, err := opened(t, c.export, c.column, c.columns)
			if err != nil {
				t.Fatal(err)
			}
			if points, _, _ := book.Points(mark.Scale{}); points != cmp.Or(c.maximum, 100) {
				t.Errorf("the points are %v, want %v", points, c.maximum)
			}
			filled := book.Fill(c.entries)
			var got bytes.Buffer
			if err := filled.Write(&got); err != nil || got.String() != c.want {
				t.Errorf("got %v and\n%s\nwant\n%s", err, &got, c.want)
			}
			notes := strings.Join(filled.Notes(), "\n")
			for _, want := range c.notes {
				if !strings.Contains(notes, want) {
					t.Errorf("no note says %q:\n%s", want, notes)
				}
			}
		})
	}
}

func TestAColumnInDoubtIsRefused(t *testing.T) {
	for _, c := range []struct{ export, column, want string }{
		{canvasExport, "", `--column; it has "Dice 2 (502)" and "Dice (501)"`},
		{canvasExport, "Di", `could be "Dice 2 (502)" and "Dice (501)"`},
		{canvasExport, "Dice Current", "no assignment begins"},
		{canvasExport, "SIS", "no assignment begins"},
		{"Student,ID,Section\nAna,1,A\n", "Dice", "no column that takes marks"},
		{"Ana Ruiz\nBo Chen\n", "Dice", "no header"},
		{strings.Replace(worksheet, "Maximum Grade", "Scale", 1), "", "scale of words"},
	} {
		if _, err := opened(t, c.export, c.column, ""); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("--column %q: got %v, want %q", c.column, err, c.want)
		}
	}
}

func TestAMaximumInDoubtIsNotGuessed(t *testing.T) {
	book, err := opened(t, strings.Replace(canvasExport, "10.00", `"1,000"`, 1), "Dice", "")
	if err != nil {
		t.Fatal(err)
	}
	if _, _, err := book.Points(mark.Scale{}); err == nil || !strings.Contains(err.Error(), "--points") {
		t.Errorf("got %v", err)
	}
	if _, _, err := book.Points(mark.Scale{Points: 1000}); err != nil {
		t.Error(err)
	}
}

func TestPointsThatWouldNotBeImportedAreRefused(t *testing.T) {
	for export, refused := range map[string]bool{worksheet: true, canvasExport: false} {
		book, err := opened(t, export, "Dice", "")
		if err != nil {
			t.Fatal(err)
		}
		points, note, err := book.Points(mark.Scale{Points: 20})
		warned := points == 20 && strings.HasPrefix(note, "warning")
		if (err != nil) != refused || warned == refused {
			t.Errorf("%s: got %v, %q and %v", book.platform.name, points, note, err)
		}
	}
}
