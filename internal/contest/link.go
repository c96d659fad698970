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
	err = c.store.ChangeContest(ctx, c.id, func(r *record.Contest) error {
		invitations = nil
		invited := names
		if len(invited) == 0 {
			invited = withoutLinks(r)
			if len(invited) == 0 {
				return usage.Errorf("no entrant of %s lacks a link; name those to invite, or give --roster FILE", r.Name)
			}
		}
		for _, typed := range invited {
			name, err := checkName(typed)
			if err != nil {
				return err
			} else if r.Closed && named(r, name) == 0 {
				return errClosed(r)
			} else if slices.ContainsFunc(invitations, func(i Invitation) bool { return i.Bot == name }) {
				continue
			}
			number, err := enrol(r, name)
			if err != nil {
				return err
			}
			e := &r.Entrants[number-1]
			token := strings.ToLower(rand.Text() + rand.Text())
			invitations = append(invitations, Invitation{Bot: name, Path: Path(r.Name, token), Replaces: e.Link != ""})
			e.Link = hashToken(token)
			c.logPrivately(r, "%s gets a new link", name)
		}
		return nil
	})
	return invitations, err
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
func linked(r *record.Contest, token string) (int, error) {
	hash := hashToken(token)
	if entrant := findEntrant(r, func(e record.ContestEntrant) bool { return e.Link == hash }); entrant != 0 {
		return entrant, nil
	}
	return 0, refusal{ErrNoLink, "there is no such link; it may have been replaced, so ask the organiser for yours"}
}
