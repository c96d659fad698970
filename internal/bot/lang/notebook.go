package lang

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/dicearena/dicearena/internal/bot/process"
	"github.com/dicearena/dicearena/internal/bot/snapshot"
	"github.com/dicearena/dicearena/internal/text"
)

// A notebook is what is read of a Jupyter notebook.
type notebook struct {
	Cells []struct {
		Type   string     `json:"cell_type"`
		Source cellSource `json:"source"`
	} `json:"cells"`
	Metadata struct {
		Kernel struct{ Language string } `json:"kernelspec"`
		Info   struct{ Name string }     `json:"language_info"`
	} `json:"metadata"`
}

// A cellSource is saved as one string, or as a list of its lines.
type cellSource string

// UnmarshalJSON reads either form.
func (s *cellSource) UnmarshalJSON(data []byte) error {
	var lines []string
	if err := json.Unmarshal(data, &lines); err != nil {
		return json.Unmarshal(data, (*string)(s))
	}
	*s = cellSource(strings.Join(lines, ""))
	return nil
}

// namesServe matches serve and serve_batch outside a comment. Which cell really calls one shows when they run.
var namesServe = regexp.MustCompile(`(?m)^[^#\n]*\bserve(_batch)?\b`)

// readNotebook fails for a notebook that is no bot, in words that follow "it is".
func readNotebook(f *snapshot.File) (notebook, error) {
	var n notebook
	if err := json.Unmarshal(text.Decode(f.Head(f.Size)), &n); err != nil {
		return n, errors.New("a notebook that is damaged, or another file under a notebook's name; save it again from Jupyter, Colab or VS Code")
	}
	language := cmp.Or(n.Metadata.Kernel.Language, n.Metadata.Info.Name, "python")
	if !strings.Contains(strings.ToLower(language), "python") {
		return n, fmt.Errorf("a notebook in %.40q, and only one in Python can be a bot", language)
	}
	if !namesServe.MatchString(n.code()) {
		return n, errors.New("a notebook in which no cell calls serve; add one with dicearena.serve(choose), " +
			"with your function's name for choose, and save it")
	}
	return n, nil
}

// code joins the cells of code.
func (n notebook) code() string {
	var code strings.Builder
	for _, cell := range n.Cells {
		if cell.Type == "code" {
			code.WriteString(string(cell.Source) + "\n")
		}
	}
	return code.String()
}

// IsNotebook reports whether a file has a notebook's name.
func IsNotebook(f *snapshot.File) bool { return ByExtension(f) == kindNotebook }

// NotebookImports gives the top-level modules that a notebook seems to import. The error
// says why it is no bot, in words that follow "it is".
func NotebookImports(f *snapshot.File) (map[string]bool, error) {
	n, err := readNotebook(f)
	modules := map[string]bool{}
	addImports(modules, n.code())
	return modules, err
}

// stripNotebook keeps only the text of the cells, so that running a notebook again makes no
// new version, and no plot is stored. The version is that of the result, which can never change.
func stripNotebook(l *Layout, found Found) ([]snapshot.File, error) {
	f := snapshot.Named(found.Files, l.Entry)
	n, err := readNotebook(f)
	if err != nil {
		return nil, fmt.Errorf("it is %w", err)
	}
	none := struct{}{}
	var cells []map[string]any
	for _, cell := range n.Cells {
		source := strings.ReplaceAll(string(cell.Source), "\r\n", "\n")
		lines := slices.AppendSeq([]string{}, strings.Lines(source))
		stripped := map[string]any{"cell_type": cell.Type, "metadata": none, "source": lines}
		if cell.Type == "code" {
			stripped["execution_count"] = nil
			stripped["outputs"] = []any{}
		}
		cells = append(cells, stripped)
	}
	var content bytes.Buffer
	encoder := json.NewEncoder(&content)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", " ")
	err = encoder.Encode(map[string]any{"cells": cells, "metadata": none, "nbformat": 4, "nbformat_minor": 4})
	setContent(f, content.Bytes())
	f.Exec = false
	return found.Files, err
}

// startNotebook leaves the cells to the Python package, since only Python can tell a magic from a line in a string.
func startNotebook(ctx context.Context, r *Request, b built) (process.Program, error) {
	name := kindPython.language().interpreter.usual
	python, err := findPython(ctx, r, name)
	if err != nil {
		return process.Program{}, lacking(r, name, err)
	}
	p := b.command(python, "-m", "dicearena._notebook", "./"+b.entry)
	p.Env = append(p.Env, "MPLBACKEND=Agg") // or a cell that plots would wait for its window to be closed
	return p, nil
}
