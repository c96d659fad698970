package web

import (
	"html/template"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/text"
)

// renderMarkdown renders an organiser's text for a page. The library leaves out raw HTML, and addresses that run a script.
func renderMarkdown(markdown string) (template.HTML, error) {
	// The pages' policy allows no style attribute, by which a table's cells are aligned otherwise.
	tables := extension.NewTable(extension.WithTableCellAlignMethod(extension.TableCellAlignAttribute))
	library := goldmark.New(goldmark.WithExtensions(tables, extension.Strikethrough, extension.Linkify))
	source := []byte(markdown)
	document := library.Parser().Parse(text.NewReader(source))
	fitToPage(document)
	var markup strings.Builder
	err := library.Renderer().Render(&markup, source, document)
	return template.HTML(markup.String()), err
}

// fitToPage puts headings below the page's own, and makes links of images, which its policy would not load.
func fitToPage(node ast.Node) {
	const lowestHeading = 6
	for child := node.FirstChild(); child != nil; {
		next := child.NextSibling()
		fitToPage(child)
		child = next
	}
	switch node := node.(type) {
	case *ast.Heading:
		node.Level = min(node.Level+1, lowestHeading)
	case *ast.Image:
		node.Parent().ReplaceChild(node.Parent(), node, linkTo(node))
	}
}

func linkTo(image *ast.Image) *ast.Link {
	link := ast.NewLink()
	link.Destination = image.Destination
	if !image.HasChildren() {
		link.AppendChild(link, ast.NewString([]byte("picture")))
	}
	for image.HasChildren() {
		link.AppendChild(link, image.FirstChild())
	}
	return link
}
