package report

import (
	"math"
	"strings"

	"github.com/dicearena/dicearena/internal/text"
)

// escapeMarkdown is [text.Clean] for a line or a table cell of Markdown.
func escapeMarkdown(line string) string {
	var escaped strings.Builder
	for _, c := range text.Clean(line) {
		switch {
		case c == '<':
			escaped.WriteString("&lt;")
		case strings.ContainsRune("\\`*_[]>|~&$#", c):
			escaped.WriteString(`\` + string(c))
		default:
			escaped.WriteRune(c)
		}
	}
	return escaped.String()
}

// shareBar draws a share from 0 to 1 of this many columns, to an eighth of one.
func shareBar(share float64, width int) string {
	if share <= 0 || math.IsNaN(share) {
		return ""
	}
	eighths := max(1, int(math.Round(min(share, 1)*float64(8*width))))
	return strings.Repeat("█", eighths/8) + [8]string{"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"}[eighths%8]
}
