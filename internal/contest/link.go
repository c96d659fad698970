package contest

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/dicearena/dicearena/internal/bot/builtin"
	"github.com/dicearena/dicearena/internal/store/record"
	"github.com/dicearena/dicearena/internal/student"
	"github.com/dicearena/dicearena/internal/text"
	"github.com/dicearena/dicearena/internal/usage"
)

// An Invitation is an entrant's secret link. It is known only when it is made.
type Invitation struct {
	Bot  string `json:"bot"`
	Path string `json:"path"`
	// URL is for the caller to fill in, if it knows the server's address.
	URL      string            `json:"url,omitempty"`
	Students []student.Printed `json:"students"`
	Replaces bool              `json:"-"` // an earlier link, which no longer works
}

// Path is that of an entrant's page, below the server's address.
func Path(contest, token string) string {
	return "/contests/" + url.PathEscape(contest) + "/entry/" + token
}

func hashToken(token string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(token))) }

// Invite makes a link for each name, and adds the entrants that are new. With no
// names it makes one for each entrant who has none. A closed contest takes no new entrant.
func (c *Contest) Invite(ctx context.Context, names []string) (invitations []Invitation, err error) {
	err = c.store.Contests.Change(ctx, c.id, func(r *record.Contest) error {
		invited := names
		if len(invited) == 0 {
			invited = withoutLinks(r)
		}
		if len(invited) == 0 {
			return usage.Errorf("no entrant of %s lacks a link; name those to invite, or give --roster FILE", r.Name)
		}
		invitations, err = c.inviteNamed(ctx, r, invited)
		return err
	})
	return invitations, err
}

// InviteRoster makes a link for each on a roster who has none, and for each name as [Contest.Invite] does.
// Every other link and every entry stays.
func (c *Contest) InviteRoster(ctx context.Context, listed []student.Entrant, names []string, notice func(string)) (invitations []Invitation, err error) {
	var notes []string
	err = c.store.Contests.Change(ctx, c.id, func(r *record.Contest) error {
		var ids []entrantID
		ids, notes, err = c.enrolRoster(r, listed)
		if err != nil {
			return err
		}
		invitations, err = c.inviteNamed(ctx, r, names)
		if err != nil {
			return err
		}
		for _, id := range ids {
			if r.Entrant(id).Link == "" {
				invitations = append(invitations, c.newLink(r, id))
			}
		}
		notes = append(notes, summaryOf(r, ids, invitations))
		return nil
	})
	if err != nil {
		return nil, err
	}
	for _, note := range notes {
		notice(note)
	}
	return invitations, nil
}

func summaryOf(r *record.Contest, listed []entrantID, invitations []Invitation) string {
	kept := map[string]bool{}
	for _, name := range namesOf(r, listed) {
		kept[name] = true
	}
	for _, invitation := range invitations {
		delete(kept, invitation.Bot)
	}
	summary := "made " + text.Plural(len(invitations), "link")
	if len(kept) > 0 {
		summary += ", and kept " + text.Count(len(kept))
	}
	return summary
}

func (c *Contest) inviteNamed(ctx context.Context, r *record.Contest, names []string) ([]Invitation, error) {
	invitations := []Invitation{}
	done := map[entrantID]bool{}
	for _, typed := range names {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		name, err := checkName(typed)
		if err != nil {
			return nil, err
		}
		if r.Closed && named(r, name) == nobody {
			return nil, errClosed(r)
		}
		id, err := enrol(r, name)
		if err != nil {
			return nil, err
		}
		if !done[id] {
			invitations = append(invitations, c.newLink(r, id))
		}
		done[id] = true
	}
	return invitations, nil
}

func (c *Contest) newLink(r *record.Contest, id entrantID) Invitation {
	entrant := r.Entrant(id)
	token := strings.ToLower(rand.Text() + rand.Text())
	invitation := Invitation{Bot: entrant.Name, Path: Path(r.Name, token), Replaces: entrant.Link != ""}
	invitation.Students = student.ToPrint(studentsOf(*entrant))
	entrant.Link = hashToken(token)
	c.log(r, "%s gets a new link", entrant.Name)
	return invitation
}

func withoutLinks(r *record.Contest) (names []string) {
	for _, e := range r.Entrants {
		if !e.Removed && e.Link == "" && !slices.Contains(builtin.Names(), e.Name) {
			names = append(names, e.Name)
		}
	}
	return names
}

// linked gives the entrant whose link has a token.
func linked(r *record.Contest, token string) (entrantID, error) {
	hash := hashToken(token)
	entrant := findEntrant(r, func(e record.ContestEntrant) bool { return e.Link == hash })
	if entrant == nobody {
		return nobody, refuse(ErrNoLink, "there is no such link; it may have been replaced, so ask the organiser for yours")
	}
	return entrant, nil
}
