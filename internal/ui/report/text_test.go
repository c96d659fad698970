package report

import (
	"errors"
	"io"
	"math"
	"strings"
	"testing"
)

func TestBar(t *testing.T) {
	for share, want := range map[float64]string{0: "", math.NaN(): "", 1e-9: "▏", 0.625: "██▌", 7: "████"} {
		if got := shareBar(share, 4); got != want {
			t.Errorf("shareBar(%v) = %q, want %q", share, got, want)
		}
	}
}

func TestFormats(t *testing.T) {
	var f Format
	if err := f.Set(" JSON"); err != nil || f != JSON {
		t.Errorf("got %v, %v", f, err)
	}
	if err := f.Set("html"); err == nil || !strings.Contains(err.Error(), "table, json, csv or markdown") || f != JSON {
		t.Errorf("got %v, %v", f, err)
	}
	var page FormatOrHTML
	if err := page.Set("html"); err != nil || page.Format != HTML {
		t.Errorf("got %v, %v", page, err)
	}
}

func TestSpreadsheetsRunNothing(t *testing.T) {
	type item struct {
		Name  string `json:"name"`
		Chips int    `json:"chips"`
	}
	var list []item
	for _, name := range []string{"=1+1", "+1", "-1", "@a", "\t=1", "\r=1", " =1", "a=1"} {
		list = append(list, item{name, -1})
	}
	want := "name,chips\n'=1+1,-1\n'+1,-1\n'-1,-1\n'@a,-1\n'    =1,-1\n\\r=1,-1\n' =1,-1\na=1,-1\n"
	if got := printed(t, func(w io.Writer) error { return WriteCSV(w, list) }); got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

type fullDisk struct{}

var errFull = errors.New("no space left")

func (fullDisk) Write([]byte) (int, error) { return 0, errFull }

func TestAFailedWriteIsAnError(t *testing.T) {
	for _, format := range []Format{Table, JSON, CSV, Markdown} {
		if err := Tournament(fullDisk{}, format, sample(2, "a", "b"), TournamentOptions{}); !errors.Is(err, errFull) {
			t.Errorf("%s: got %v", format, err)
		}
	}
}
