package report

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"io"
	"reflect"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/dicearena/dicearena/internal/text"
	"github.com/dicearena/dicearena/results"
)

// writeJSON writes a value as indented JSON. Characters that could act on a
// terminal are written as escapes, which a reader of JSON turns back.
func writeJSON(w io.Writer, value any) error {
	content, err := json.MarshalIndent(value, "", indent)
	if err != nil {
		return err
	}
	return writeEscaped(w, append(content, '\n'))
}

const indent = "  "

func writeEscaped(w io.Writer, content []byte) error {
	isHidden := func(c rune) bool { return c != '\n' && (c < ' ' || c > '~') && text.Hidden(c) }
	var safe []byte
	for {
		at := bytes.IndexFunc(content, isHidden)
		if at < 0 {
			break
		}
		c, size := utf8.DecodeRune(content[at:])
		safe = fmt.Appendf(append(safe, content[:at]...), `\u%04x`, c)
		content = content[at+size:]
	}
	if safe != nil {
		content = append(safe, content...)
	}
	_, err := w.Write(content)
	return err
}

// writeWithTables is [writeJSON] for a value whose field "tables" is empty, and is to have these.
// They are written a few at a time: half a million at once would take a gigabyte.
func writeWithTables(w io.Writer, value any, tables []results.Table) error {
	const (
		opening = "\n" + indent + `"tables": [`
		closing = "\n" + indent + "]"
	)
	content, err := json.MarshalIndent(value, "", indent)
	if err != nil {
		return err
	}
	before, after, _ := bytes.Cut(content, []byte(opening+"]"))
	pending := slices.Concat(before, []byte(opening))
	for some := range slices.Chunk(tables, 1024) {
		list, err := json.MarshalIndent(some, indent, indent)
		if err != nil {
			return err
		}
		items := list[len("[") : len(list)-len(closing)]
		if err := writeEscaped(w, append(pending, items...)); err != nil {
			return err
		}
		pending = append(pending[:0], ',')
	}
	return writeEscaped(w, slices.Concat([]byte(closing), after, []byte("\n")))
}

// WriteCSV writes a list of structs, with their JSON fields as the columns. A
// field that every item omits has no column. A list of numbers is one cell,
// with spaces between them.
func WriteCSV[T any](w io.Writer, list []T) error {
	content, err := json.Marshal(list)
	if err != nil {
		return err
	}
	var items []map[string]json.RawMessage
	if err := json.Unmarshal(content, &items); err != nil {
		return err
	}
	isOmitted := func(field string) bool {
		hasIt := func(item map[string]json.RawMessage) bool { return item[field] != nil }
		return len(items) > 0 && !slices.ContainsFunc(items, hasIt)
	}
	columns := slices.DeleteFunc(jsonFields(reflect.TypeFor[T]()), isOmitted)
	records := [][]string{columns}
	for _, item := range items {
		record := make([]string, len(columns))
		for i, field := range columns {
			record[i] = csvCell(item[field])
		}
		records = append(records, record)
	}
	return csv.NewWriter(w).WriteAll(records)
}

// jsonFields lists a struct's JSON names in order, with those of embedded structs.
func jsonFields(t reflect.Type) []string {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	var names []string
	for _, field := range reflect.VisibleFields(t) {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if name == "" && !field.Anonymous {
			name = field.Name
		}
		if field.IsExported() && name != "" && name != "-" && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

func csvCell(value json.RawMessage) string {
	var content string
	switch {
	case len(value) == 0 || json.Unmarshal(value, &content) == nil:
	case value[0] == '[' && !bytes.ContainsAny(value[1:], `"[{`):
		content = strings.ReplaceAll(string(value[1:len(value)-1]), ",", " ")
	default:
		return text.Clean(string(value))
	}
	return text.NoFormula(text.CleanLines(content))
}
