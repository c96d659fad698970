package manual

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/text"
)

const root = "../.."

// A page is what the tests need of a Markdown file.
type page struct {
	headings []string
	links    []string // pictures too
	blocks   []block
}

// A block is fenced code.
type block struct {
	heading        string
	language, file string
	code           string
	after          string // the rest of the page
}

func read(t *testing.T, path ...string) string {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(path...))
	must(t, err)
	return string(content)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// readPage takes a path from the repository's root.
func readPage(t *testing.T, path string) page {
	t.Helper()
	source := []byte(read(t, root, path))
	parser := goldmark.New(goldmark.WithExtensions(extension.Table)).Parser()
	var p page
	heading := ""
	visit := func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering {
			return ast.WalkContinue, nil
		}
		switch node := node.(type) {
		case *ast.Heading:
			heading = string(node.Lines().Value(source))
			p.headings = append(p.headings, heading)
		case *ast.Link:
			p.links = append(p.links, string(node.Destination))
		case *ast.Image:
			p.links = append(p.links, string(node.Destination))
		case *ast.FencedCodeBlock:
			b := block{heading: heading, code: string(node.Lines().Value(source))}
			if node.Info != nil {
				b.language, b.file, _ = strings.Cut(string(node.Info.Value(source)), " ")
			}
			lastLine := node.Lines().At(node.Lines().Len() - 1)
			b.after = string(source[lastLine.Stop:])
			p.blocks = append(p.blocks, b)
		}
		return ast.WalkContinue, nil
	}
	must(t, ast.Walk(parser.Parse(text.NewReader(source)), visit))
	return p
}
