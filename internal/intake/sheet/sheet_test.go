package sheet

import (
	"fmt"
	"testing"
)

func TestASheetKeepsWhatIsNeededToWriteItBack(t *testing.T) {
	isHeader := func(row Row) bool { return row.Cell(0) == "Name" }
	for saved, want := range map[string]string{
		"Name,ID\nZoë,007\n":                               `',' false false "Zoë" [] {1 [Name ID]} [{2 [Zoë 007]}]`,
		"Class 3\r\n\r\nName;Mark\r\nZo\xeb;1,5\r\n;\r\n":  `';' true false "Zo\xeb" [{1 [Class 3]}] {3 [Name Mark]} [{4 [Zoë 1,5]}]`,
		"\ufeff\"Name\"\t\"ID\"\n\"a\nb\"\t1\nBo \"B\"\t2": "'\\t' false true \"\\ufeffZoë\" [] {1 [Name ID]} [{2 [a\nb 1]} {4 [Bo \"B\" 2]}]",
	} {
		s, err := Parse([]byte(saved), isHeader)
		if err != nil {
			t.Fatal(err)
		}
		encoded, _ := s.Encoding.NewEncoder().String("Zoë")
		got := fmt.Sprintf("%q %v %v %q %v %v %v", s.Separator, s.CRLF, s.QuotesAll, encoded, s.Above, s.Header, s.Rows)
		if got != want {
			t.Errorf("%q:\n got %s\nwant %s", saved, got, want)
		}
	}
}
