package main

import (
	"path/filepath"
	"slices"
	"strings"
)

// expandWildcards does for arguments such as class/*.py what shells do everywhere but on Windows.
// As there, one that matches nothing stays as it is, and a * matches no hidden file.
func expandWildcards(args []string) []string {
	expanded := []string{}
	for _, arg := range args {
		var matches []string
		if strings.Contains(arg, "*") {
			matches, _ = filepath.Glob(arg) // a malformed pattern matches nothing
		}
		if !isHidden(arg) {
			matches = slices.DeleteFunc(matches, isHidden)
		}
		if len(matches) == 0 {
			matches = []string{arg}
		}
		expanded = append(expanded, matches...)
	}
	return expanded
}

func isHidden(path string) bool { return strings.HasPrefix(filepath.Base(path), ".") }
