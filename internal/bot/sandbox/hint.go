package sandbox

import "regexp"

var (
	refusal       = regexp.MustCompile(`(?i)permission denied|operation not permitted|EACCES|AccessDeniedException`)
	missingModule = regexp.MustCompile(`ModuleNotFoundError|Cannot find (module|package)|error while loading shared libraries`)
)

// Hint says how confinement may be the cause of what a failed program printed, or
// returns "".
func (m Mode) Hint(output string) string {
	switch {
	case m == Off:
	case refusal.MatchString(output):
		return "a bot is confined: it has no network, and reads only its own files, its interpreter and what --allow-read names"
	case missingModule.MatchString(output):
		return "a confined bot loads only what is in its own folder, is installed for its interpreter, or is granted with --allow-read"
	}
	return ""
}
