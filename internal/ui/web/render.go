package web

import (
	"bytes"
	"embed"
	"fmt"
	"html/template"
	"io"
	"io/fs"
	"net/http"
	"path"
	"strings"
	"sync"

	"github.com/dicearena/dicearena/internal/text"
	"github.com/dicearena/dicearena/results"
)

//go:embed templates assets
var files embed.FS

// A page is one template in the common frame.
type page struct {
	template string
	status   int // 0 for OK
	cookie   *http.Cookie

	Title    string
	Section  string // the tab of the navigation bar
	Contests bool   // the bar has a tab for them
	Results  bool   // the bar has tabs for the general ladder and the tournaments
	Script   string // in assets, or ""
	// Live makes the page update itself, until it comes without Live.
	Live bool
	Body any
	// Styles is set on a page that stands alone, which has no links or scripts.
	Styles template.CSS
}

// Parsing waits for the first page, so that other commands do not pay for it.
var templates = sync.OnceValue(func() map[string]*template.Template {
	parts := template.Must(template.New("").Funcs(functions()).ParseFS(files, "templates/parts/*.html"))
	names, _ := fs.Glob(files, "templates/*.html")
	pages := map[string]*template.Template{}
	for _, name := range names {
		pages[strings.TrimSuffix(path.Base(name), ".html")] = template.Must(template.Must(parts.Clone()).ParseFS(files, name))
	}
	return pages
})

// render gives the whole page or nothing. Wherever they come from, control
// characters and those that reorder text are spelled out.
func (p page) render() ([]byte, error) {
	var markup bytes.Buffer
	if err := templates()[p.template].ExecuteTemplate(&markup, "frame", p); err != nil {
		return nil, fmt.Errorf("rendering the %s page: %w", p.template, err)
	}
	return []byte(text.CleanLines(markup.String())), nil
}

// WriteLadder writes a ladder as one self-contained page. It has a cross table if
// the ladder was read with its tables.
func WriteLadder(w io.Writer, ladder results.Ladder) error {
	p, err := ladderPage(ladder, nil, display{alone: true})
	if err != nil {
		return err
	}
	return writeAlone(w, p)
}

// WriteTournament writes a tournament as one self-contained page. It leaves out
// the details of faults, which may hold what a bot printed.
func WriteTournament(w io.Writer, t results.Tournament) error {
	faults := faultViews(t)
	for i := range faults {
		faults[i].Detail = ""
	}
	p, err := tournamentPage(t, faults, display{alone: true})
	if err != nil {
		return err
	}
	return writeAlone(w, p)
}

// writeAlone puts into the page the styles of results, and any others that are named.
func writeAlone(w io.Writer, p page, moreStyles ...string) error {
	for _, name := range append([]string{"base.css", "results.css"}, moreStyles...) {
		styles, err := files.ReadFile("assets/" + name)
		if err != nil {
			return err
		}
		p.Styles += template.CSS(styles)
	}
	markup, err := p.render()
	if err != nil {
		return err
	}
	_, err = w.Write(markup)
	return err
}
