package roster

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/dicearena/dicearena/internal/intake/sheet"
	"github.com/dicearena/dicearena/internal/student"
	"github.com/dicearena/dicearena/internal/text"
)

// none stands for a column that a sheet lacks.
const none = -1

// A Layout says which columns of a sheet tell who is who. They are counted from 0, and -1 is none.
type Layout struct {
	Name        []int // the parts of a name, in order
	IDs         []IDColumn
	Email, Team int
}

// An IDColumn holds IDs of one kind.
type IDColumn struct {
	Column int
	Kind   student.Kind
}

// Columns lists all that the layout uses, from the left.
func (l Layout) Columns() []int {
	columns := append([]int{l.Email, l.Team}, l.Name...)
	for _, id := range l.IDs {
		columns = append(columns, id.Column)
	}
	slices.Sort(columns)
	return slices.DeleteFunc(slices.Compact(columns), func(column int) bool { return column == none })
}

// Columns is the value of --columns: the headings, or else the numbers, of the columns for each of
// name, id, email and team. What it does not name is found by the headings that are known.
type Columns map[string][]string

const columnsExample = "name=Vorname+Nachname,id=Matrikel,email=Mail,team=Gruppe"

// ParseColumns reads what is typed after --columns.
func ParseColumns(typed string) (Columns, error) {
	columns := Columns{}
	for part := range strings.SplitSeq(typed, ",") {
		field, heading, _ := strings.Cut(part, "=")
		field = strings.ToLower(strings.TrimSpace(field))
		wanted := strings.Split(heading, "+")
		switch {
		case !slices.Contains([]string{"name", "id", "email", "team"}, field), slices.Contains(wanted, ""):
			return nil, errors.New("it names the columns for any of name, id, email and team, as in " + columnsExample)
		case columns[field] != nil:
			return nil, fmt.Errorf("it names the column for %s twice", field)
		case len(wanted) > 1 && field != "name":
			return nil, fmt.Errorf("%s takes one column; only a name can be joined from several", field)
		}
		columns[field] = wanted
	}
	return columns, nil
}

// column finds what was typed: as a heading, else by a heading's letters, else as a number from 1.
func column(header sheet.Row, typed string) int {
	typed = student.Tidy(typed)
	if i := slices.IndexFunc(header.Cells, func(cell string) bool { return student.Tidy(cell) == typed }); i >= 0 {
		return i
	}
	if number, err := strconv.Atoi(typed); err == nil && number > 0 {
		return number - 1
	}
	if student.Letters(typed) == "" {
		return none
	}
	return headingsOf(header).find(student.Letters(typed))
}

// areNumbers reports whether columns are named, and all by number, as in a sheet with no header.
func (c Columns) areNumbers() bool {
	for _, wanted := range c {
		if strings.Trim(strings.Join(wanted, ""), "0123456789 ") != "" {
			return false
		}
	}
	return len(c) > 0
}

// layout gives the columns under a header, or says what the row lacks to be one.
func (c Columns) layout(header sheet.Row) (Layout, error) {
	l, ok := headingsOf(header).layout()
	places := map[string][]int{}
	for _, field := range []string{"name", "id", "email", "team"} {
		for _, typed := range c[field] {
			place := column(header, typed)
			if place == none {
				return l, fmt.Errorf("it has no column %q", typed)
			}
			places[field] = append(places[field], place)
		}
	}
	if places["name"] != nil {
		l.Name = places["name"]
	}
	if places["id"] != nil {
		l.IDs = withFirst(l.IDs, places["id"][0])
	}
	if places["email"] != nil {
		l.Email = places["email"][0]
	}
	if places["team"] != nil {
		l.Team = places["team"][0]
	}
	if !ok && places["name"] == nil && places["id"] == nil {
		return l, errors.New("it is not clear which column holds the names")
	}
	return l, nil
}

// withFirst puts a column before the other IDs. One that is among them keeps its kind.
func withFirst(ids []IDColumn, column int) []IDColumn {
	first := IDColumn{column, student.Plain}
	if i := slices.IndexFunc(ids, func(id IDColumn) bool { return id.Column == column }); i >= 0 {
		first = ids[i]
		ids = slices.Delete(ids, i, i+1)
	}
	return slices.Insert(ids, 0, first)
}

// isHeader matches the row that has the columns which are named, or else known ones.
func (c Columns) isHeader(row sheet.Row) bool {
	if c.areNumbers() {
		_, known := headingsOf(row).layout()
		return known
	}
	_, err := c.layout(row)
	return err == nil
}

// layoutWithNoHeader reads a plain list of names, which may each have an address beside them.
func (c Columns) layoutWithNoHeader(rows []sheet.Row) (Layout, error) {
	if c.areNumbers() {
		return c.layout(sheet.Row{})
	}
	widest := slices.MaxFunc(rows, func(a, b sheet.Row) int { return a.Width() - b.Width() })
	lacksAddress := func(row sheet.Row) bool { return !strings.Contains(row.Cell(1), "@") }
	switch {
	case len(c) > 0:
	case widest.Width() == 1 && beginWithGroups(rows):
		return Layout{}, fmt.Errorf("its lines seem to begin with a group, as %q does; give it a header, such as Group,Name", widest.Cell(0))
	case widest.Width() == 1:
		return Layout{Name: []int{0}, Email: none, Team: none}, nil
	case widest.Width() == 2 && !slices.ContainsFunc(rows, lacksAddress):
		return Layout{Name: []int{0}, Email: 1, Team: none}, nil
	}
	_, problem := c.layout(widest)
	if problem == nil {
		problem = errors.New("its header is not among its first rows")
	}
	const fix = "%w; line %d has %s\nname the columns by their headings, as in --columns %s\nor, if it has no header, by their numbers, as in --columns name=1+2,email=3"
	return Layout{}, fmt.Errorf(fix, problem, widest.Line, quoted(widest), columnsExample)
}

// beginWithGroups tells lines such as "Group A, Ana Ruiz" from "Ruiz, Ana", by how few their beginnings are.
func beginWithGroups(rows []sheet.Row) bool {
	beginnings := map[string]bool{}
	for _, row := range rows {
		before, _, hasComma := strings.Cut(row.Cell(0), ",")
		if !hasComma {
			return false
		}
		beginnings[before] = true
	}
	return len(rows) > mostNamesakes*len(beginnings)
}

func quoted(row sheet.Row) string {
	const most = 30
	var cells []string
	for i := range min(row.Width(), most) {
		cells = append(cells, fmt.Sprintf("%.40q", row.Cell(i)))
	}
	return text.Series(cells, "and")
}

// describe says which columns are used, in the form of --columns.
func (l Layout) describe(header sheet.Row) string {
	var parts []string
	add := func(field, separator string, columns ...int) {
		var titles []string
		for _, column := range columns {
			if header.Cell(column) != "" {
				titles = append(titles, header.Cell(column))
			} else if column != none {
				titles = append(titles, "column "+strconv.Itoa(column+1))
			}
		}
		if titles != nil {
			parts = append(parts, field+"="+strings.Join(titles, separator))
		}
	}
	var ids []int
	for _, id := range l.IDs {
		ids = append(ids, id.Column)
	}
	add("name", "+", l.Name...)
	add("id", " or ", ids...)
	add("email", "", l.Email)
	add("team", "", l.Team)
	return strings.Join(parts, ", ")
}
