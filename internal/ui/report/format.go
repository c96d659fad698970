// Package report prints results as tables, JSON, CSV or Markdown, and shows
// progress.
//
// Names, titles and bots' output are other people's text. Everything that goes
// through a [Page], [Print] or [Progress] is escaped for where it is going.
package report

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/dicearena/dicearena/internal/text"
)

// A Format is a way to print results, and the value of the flag --format. The
// zero value prints a table.
type Format string

// The formats. Only a [FormatOrHTML] can be set to HTML, which package web prints.
const (
	Table    Format = "table"
	JSON     Format = "json"
	CSV      Format = "csv"
	Markdown Format = "markdown"
	HTML     Format = "html"
)

func (f Format) String() string {
	if f == "" {
		return string(Table)
	}
	return string(f)
}

// Type names the flag's value in help texts.
func (Format) Type() string { return "FORMAT" }

// Set reads a format's name in any letter case.
func (f *Format) Set(name string) error { return f.choose(name, Table, JSON, CSV, Markdown) }

func (f *Format) choose(name string, known ...Format) error {
	chosen := Format(strings.ToLower(strings.TrimSpace(name)))
	if chosen == "md" {
		chosen = Markdown
	}
	if slices.Contains(known, chosen) {
		*f = chosen
		return nil
	}
	names := make([]string, len(known))
	for i, k := range known {
		names[i] = string(k)
	}
	return fmt.Errorf("unknown format %q; use %s", name, text.Series(names, "or"))
}

// A FormatOrHTML is the flag of a command that can also print a web page.
type FormatOrHTML struct{ Format }

// Set reads a format's name in any letter case.
func (f *FormatOrHTML) Set(name string) error {
	return f.choose(name, Table, JSON, CSV, Markdown, HTML)
}

// Print writes a command's result. JSON is all of whole, CSV is its main list,
// and the formats that people read are whatever draw puts on the page.
func Print[T any](w io.Writer, format Format, whole any, list []T, draw func(*Page)) error {
	switch format {
	case JSON:
		return writeJSON(w, whole)
	case CSV:
		return WriteCSV(w, list)
	}
	page := newPage(w, format)
	draw(page)
	return page.flush()
}
