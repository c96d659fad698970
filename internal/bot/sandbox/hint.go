package sandbox

import (
	"slices"
	"strings"
)

// What runtimes say, in lower case. A bot may fail in every view, and a regular expression
// would then take far longer than the view.
var (
	refusals       = []string{"permission denied", "operation not permitted", "eacces", "accessdeniedexception"}
	missingModules = []string{"modulenotfounderror", "cannot find module", "cannot find package", "error while loading shared libraries"}
)

// Hint says how confinement may be the cause of what a failed program printed, or
// returns "".
func (m Mode) Hint(output string) string {
	output = strings.ToLower(output)
	says := func(words string) bool { return strings.Contains(output, words) }
	switch {
	case m == Off:
	case slices.ContainsFunc(refusals, says):
		return "a bot is confined: it has no network, and reads only its own files, its interpreter and what --allow-read names"
	case slices.ContainsFunc(missingModules, says):
		return "a confined bot loads only what is in its own folder, is installed for its interpreter, or is granted with --allow-read"
	}
	return ""
}
