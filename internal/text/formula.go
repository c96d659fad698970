package text

import (
	"strings"
	"unicode"
)

// NoFormula puts an apostrophe before a cell that a spreadsheet would run as a formula.
func NoFormula(cell string) string {
	if strings.IndexAny(strings.TrimLeftFunc(cell, unicode.IsSpace), "=+-@＝＋－＠") == 0 {
		return "'" + cell
	}
	return cell
}
