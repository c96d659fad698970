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
	"github.com/dicearena/dicearena/internal/usage"
)

// An Invitation is an entrant's secret link. It is known only when it is made.
type Invitation struct {
	Bot  string `json:"bot"`
	Path string `json:"path"`
	// URL is for the caller to fill in, if it knows the server's address.
	URL      string `json:"url,omitempty"`
	Replaces bool   `json:"-"` // an earlier link, which no longer works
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
		invitations = nil
		invited := names
		if len(invited) == 0 {
			invited = withoutLinks(r)
		}
		if len(invited) == 0 {
			return usage.Errorf("no entrant of %s lacks a link; name those to invite, or give --roster FILE", r.Name)
		}
		done := map[string]bool{}
		for _, typed := range invited {
			if err := ctx.Err(); err != nil {
				return err
			}
			name, err := checkName(typed)
			if err != nil {
				return err
			}
			if done[name] {
				continue
			}
			done[name] = true
			invitation, err := c.inviteOne(r, name)
			if err != nil {
				return err
			}
			invitations = append(invitations, invitation)
		}
		return nil
	})
	return invitations, err
}

func (c *Contest) inviteOne(r *record.Contest, name string) (Invitation, error) {
	if r.Closed && named(r, name) == nobody {
		return Invitation{}, errClosed(r)
	}
	id, err := enrol(r, name)
	if err != nil {
		return Invitation{}, err
	}
	entrant := r.Entrant(id)
	token := strings.ToLower(rand.Text() + rand.Text())
	invitation := Invitation{Bot: name, Path: Path(r.Name, token), Replaces: entrant.Link != ""}
	entrant.Link = hashToken(token)
	c.logPrivately(r, "%s gets a new link", name)
	return invitation, nil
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
