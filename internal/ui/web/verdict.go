package web

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/dicearena/dicearena/internal/contest"
	"github.com/dicearena/dicearena/internal/ui/standing"
)

// An entryVersion is one that an entrant has handed in, with what became of it.
type entryVersion struct {
	contest.Version
	ID, Short string
	When      string // it came, in the contest's zone
	Mark      string // or "" if it has none
	// Summary and Faults say why it is disqualified, if its judgement did that. Any other reason is in Cause.
	Summary string
	Faults  []entryFault
	Cause   *cause
	Replay  string
}

func (v *feedbackView) listVersions() {
	v.Entries = make([]entryVersion, len(v.Versions))
	for i, version := range v.Versions {
		v.Entries[i] = v.newEntryVersion(version)
		v.Entries[i].ID = "entry-" + strconv.Itoa(len(v.Versions)-i)
		isDescribed := v.Entrant.Version != nil && *v.Entrant.Version == version.Version
		if isDescribed && (v.Described == nil || version.Counts) {
			v.Described = &v.Entries[i]
		}
	}
}

func (v *feedbackView) newEntryVersion(version contest.Version) entryVersion {
	e := entryVersion{Version: version, Short: standing.ShortVersion(version.Version), When: v.Zone.Show(version.Entered)}
	result := version.Result
	if result != nil && result.Mark != nil && version.Status != contest.Waiting {
		e.Mark = standing.Mark(*result.Mark, *result.MarkLow, *result.MarkHigh)
	}
	switch {
	case version.Status == contest.Disqualified && result != nil && result.Summary != "":
		e.Summary = result.Summary
		e.Faults = v.judgedFaults(result, version.File)
	case version.Reason != "":
		e.Cause = &cause{Detail: version.Reason, View: version.View, Command: v.command(version.View, version.File)}
		e.Replay = v.allowReplay(storedMatch{version.Tournament, version.Match}, *e.Cause)
	}
	return e
}

// Broken gives the latest version if that is disqualified, or else nil.
func (v *feedbackView) Broken() *entryVersion {
	if len(v.Entries) == 0 || v.Entries[0].Status != contest.Disqualified {
		return nil
	}
	return &v.Entries[0]
}

// WentBack reports whether the version that counts was chosen in place of a later one that works.
func (v *feedbackView) WentBack() bool {
	i := slices.IndexFunc(v.Versions, func(version contest.Version) bool { return version.Status != contest.Disqualified })
	return i >= 0 && !v.Versions[i].Counts
}

// NamesNoFile reports whether the command that repeats the mark has a placeholder for the entry.
func (v *feedbackView) NamesNoFile() bool { return strings.Contains(v.Command, " YOUR-BOT ") }

// Verdict says in a sentence or two where the entrant stands.
func (v *feedbackView) Verdict() string {
	switch v.Entrant.Status {
	case contest.Missing:
		if v.Open && v.Link != nil {
			return "Nothing is handed in yet."
		}
		return "Nothing was handed in."
	case contest.Disqualified:
		return "Your entry cannot play, so it has no mark. What to change is below."
	case contest.Waiting:
		return v.whyWaiting()
	}
	switch {
	case v.Broken() != nil:
		return fmt.Sprintf("Your latest entry cannot play, so version %s goes on counting. What to change is below.", v.Described.Short)
	case v.Entrant.Mark == nil:
		return "Your entry has played, but has no mark."
	case v.Described.Unranked:
		return "Your entry keeps its mark, but forfeits too often against the others to be ranked itself. What to change is with it below."
	case v.Final && v.Standing == nil:
		return "Your entry plays, and this is its mark. It has no rank in the final."
	case v.Final:
		return "Your entry plays. This is its mark, and its rank in the final."
	case v.Result.Exact:
		return "Your entry plays. Its mark depends on no other entry, but its rank may change until the final."
	}
	return "Your entry plays. Its mark is an estimate, which is measured again on fresh dice at the close."
}

func (v *feedbackView) whyWaiting() string {
	switch {
	case v.Described.Reason != "":
		return "Your entry is in, but is held up. The reason is with it below; if it stays, tell the organiser."
	case v.Described.Progress != nil:
		return "Your entry is in, and is being judged."
	}
	return "Your entry is in, and waits for its mark and its rank."
}
