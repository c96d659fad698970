package standing

import "github.com/dicearena/dicearena/results"

// ShortVersion is the start of a version's hash, by which people name it.
func ShortVersion(version string) string { return version[:min(len(version), 7)] }

// Labels names the standings, with the start of the version where a name repeats.
func Labels(standings []results.Standing) []string {
	count := map[string]int{}
	for _, s := range standings {
		count[s.Bot]++
	}
	labels := make([]string, len(standings))
	for i, s := range standings {
		labels[i] = s.Bot
		if count[s.Bot] > 1 {
			labels[i] += "@" + ShortVersion(s.Version)
		}
	}
	return labels
}
