package contest

import (
	"bytes"
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/dicearena/dicearena/internal/intake"
	"github.com/dicearena/dicearena/internal/text"
)

// mostNamesakes is how often a name may come in a roster. A column with more is one of groups or sections.
const mostNamesakes = 10

// ReadRoster gives the names in a class list as a spreadsheet saves it: the column headed Name,
// or those of the first and the last name, or else the first. Notice is told of each name that had to be changed.
func ReadRoster(ctx context.Context, content []byte, notice func(string)) ([]string, error) {
	if bytes.HasPrefix(content, []byte("PK\x03\x04")) || bytes.HasPrefix(content, []byte("\xd0\xcf\x11\xe0")) {
		return nil, errors.New("it is a workbook; save the sheet as CSV, and give that")
	}
	decoded := string(text.Decode(content))
	decoded = strings.NewReplacer("\ufeff", "", "\r\n", "\n", "\r", "\n").Replace(decoded)
	if strings.ContainsRune(decoded, 0) {
		return nil, errors.New("it is not text; save the sheet as CSV, and give that")
	}
	var names, notes []string
	for _, typed := range namesIn(separatorLine.ReplaceAllString(decoded, "")) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if len(names) == maxEntrants {
			return nil, fmt.Errorf("it has more than the %d names that a contest takes", maxEntrants)
		}
		fitted := intake.FitName(typed)
		name := fitted
		for n := 2; slices.ContainsFunc(names, func(other string) bool { return intake.Alike(name, other) }); n++ {
			if n > mostNamesakes {
				return nil, fmt.Errorf("more than %d of its rows have the name %q; head the column of names with Name", mostNamesakes, typed)
			}
			name = numbered(fitted, n)
		}
		if name != fitted {
			notes = append(notes, fmt.Sprintf("warning: the roster has %q more than once; this one is invited as %q", typed, name))
		} else if name != typed {
			notes = append(notes, fmt.Sprintf("%q is invited as %q", typed, name))
		}
		names = append(names, name)
	}
	if len(names) == 0 {
		return nil, errors.New("it has no names; they go in a column headed Name, or in the first")
	}
	for _, note := range notes {
		notice(note)
	}
	return names, nil
}

var (
	separatorLine = regexp.MustCompile(`(?i)^"?sep=."?[,;\t]*\n`) // Excel's
	firstName     = regexp.MustCompile(`^(first|given|fore)names?$`)
	lastName      = regexp.MustCompile(`^(last|family|sur)name$`)
	wholeName     = regexp.MustCompile(`^(student|full|display|entrant|team)?names?$`)
	otherHeading  = regexp.MustCompile(`^(students?|entrants?|bots?|team|pupil|username|user|login|nombre|nom|nome|naam|` +
		`(student|user)?(id|no|number)|idnumber|e?mail(address)?|section|group|class)$`)
)

// A sheet is a list's rows that are not empty, under one guess at its separator.
type sheet struct {
	rows    [][]string // those below the header
	columns []int      // that make up a name
	// score is higher the better the guess fits.
	score int
}

func namesIn(content string) (names []string) {
	best := sheet{score: -1}
	for _, separator := range "\t;," {
		if s := readSheet(content, separator); s.score > best.score {
			best = s
		}
	}
	for _, row := range best.rows {
		var cells []string
		for _, column := range best.columns {
			if column < len(row) {
				cells = append(cells, row[column])
			}
		}
		// Canvas puts the second in a gradebook's column of names.
		if name := strings.Join(strings.Fields(strings.Join(cells, " ")), " "); name != "" && name != "Points Possible" {
			names = append(names, name)
		}
	}
	return names
}

func readSheet(content string, separator rune) sheet {
	reader := csv.NewReader(strings.NewReader(content))
	reader.Comma = separator
	reader.FieldsPerRecord = -1
	reader.LazyQuotes = true
	reader.TrimLeadingSpace = separator != '\t'
	rows, _ := reader.ReadAll() // with lazy quotes, all text reads
	rows = slices.DeleteFunc(rows, func(row []string) bool { return strings.TrimSpace(strings.Join(row, "")) == "" })
	if len(rows) == 0 {
		return sheet{}
	}
	const headed = 1 << 20 // counts for more than any number of rows
	for i, row := range rows {
		if columns := nameColumns(row, i == 0); columns != nil {
			// A second header is that of another page.
			below := slices.DeleteFunc(rows[i+1:], func(other []string) bool { return slices.Equal(other, row) })
			return sheet{below, columns, headed + len(row)}
		}
	}
	s := sheet{rows: rows, columns: []int{0}}
	// In a bare list of "Ruiz, Ana", the comma is part of the name.
	if separator == ',' && !strings.ContainsAny(content, `"@0123456789`) && strings.Count(content, ", ") == strings.Count(content, ",") {
		return s
	}
	for _, row := range rows {
		if len(row) > 1 {
			s.score++
		}
	}
	if s.score*2 <= len(rows) {
		s.score = 0
	}
	if lacksWhatOthersHave(rows) {
		s.rows = rows[1:]
	}
	return s
}

// nameColumns gives the columns of a name if a row is a header, and otherwise nil.
func nameColumns(row []string, first bool) []int {
	headings := make([]string, len(row))
	for i, cell := range row {
		headings[i] = letters(cell)
	}
	find := func(heading *regexp.Regexp) int { return slices.IndexFunc(headings, heading.MatchString) }
	others := 0
	for _, heading := range headings {
		if otherHeading.MatchString(heading) {
			others++
		}
	}
	switch {
	case slices.Contains(headings, "name"):
		return []int{slices.Index(headings, "name")}
	case find(wholeName) >= 0:
		return []int{find(wholeName)}
	case find(firstName) >= 0 && find(lastName) >= 0:
		return []int{find(firstName), find(lastName)}
	}
	hasData := strings.ContainsAny(strings.Join(row, ""), "@0123456789")
	likelyHeader := len(row) == 1 || otherHeading.MatchString(headings[0]) || !hasData
	if others > 1 || first && others > 0 && likelyHeader {
		return []int{0}
	}
	return nil
}

// lacksWhatOthersHave tells a header in any language: beside the first column, it has words above addresses or numbers.
func lacksWhatOthersHave(rows [][]string) bool {
	for column := 1; column < len(rows[0]) && len(rows) > 1; column++ {
		lacksData := func(row []string) bool { return column >= len(row) || !strings.ContainsAny(row[column], "@0123456789") }
		hasWords := letters(rows[0][column]) != "" && lacksData(rows[0])
		if hasWords && !slices.ContainsFunc(rows[1:], lacksData) {
			return true
		}
	}
	return false
}
