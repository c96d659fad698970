package report

import (
	"cmp"
	"io"

	"github.com/dicearena/dicearena/internal/contest"
	"github.com/dicearena/dicearena/internal/text"
)

// A mailing is one student's row in a mail merge. Those of a team have the same link.
type mailing struct {
	Bot   string  `json:"bot"`
	Path  string  `json:"path"`
	URL   string  `json:"url,omitempty"`
	ID    *string `json:"id"`
	Email *string `json:"email"`
}

// Invitations prints entrants' new links. As CSV they have a row for each student.
func Invitations(w io.Writer, format Format, name, dbFlag string, list []contest.Invitation) error {
	whole := struct {
		Invitations []contest.Invitation `json:"invitations"`
	}{list}
	var mailings []mailing
	for _, invitation := range list {
		for _, s := range invitation.Students {
			mailings = append(mailings, mailing{invitation.Bot, invitation.Path, invitation.URL, s.ID, s.Email})
		}
	}
	return Print(w, format, whole, mailings, func(p *Page) {
		if len(list) == 0 {
			p.Text("Everybody on the roster has a link already.")
			return
		}
		rows := make([][]string, len(list))
		for i, invitation := range list {
			rows[i] = []string{invitation.Bot, cmp.Or(invitation.URL, invitation.Path)}
		}
		p.Grid([]Column{{Title: "Entrant"}, {Title: "Secret link"}}, rows)
		p.Text("Send each entrant their own link. They are not stored, so they are shown only now. They work while this runs:")
		p.Block("dicearena serve --contest " + text.ShellWord(name) + dbFlag)
	})
}
