package clitest

import (
	"slices"
	"strings"
)

// Override adds flags to a test's usual arguments, and takes out of those any
// setting that the flags give anew: the program refuses one that is given twice.
func Override(usual []string, flags ...string) []string {
	var args []string
	for i := 0; i < len(usual); i++ {
		if strings.HasPrefix(usual[i], "--") && slices.Contains(flags, usual[i]) {
			i++ // its value goes too
			continue
		}
		args = append(args, usual[i])
	}
	return append(args, flags...)
}
