package report

import (
	"github.com/dicearena/dicearena/internal/ui/text"
)

// Clean is [text.Clean].
func Clean(s string) string { return text.Clean(s) }

// CleanLines is [text.CleanLines].
func CleanLines(s string) string { return text.CleanLines(s) }

// Series is [text.Series].
func Series(words []string, conjunction string) string { return text.Series(words, conjunction) }

// Count is [text.Count].
func Count[N int | int64](n N) string { return text.Count(n) }
