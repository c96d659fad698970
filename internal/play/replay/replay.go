// Package replay rebuilds a stored match from its moves and its tournament's seed.
package replay

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/dicearena/dicearena/internal/game/match"
	"github.com/dicearena/dicearena/internal/play"
	"github.com/dicearena/dicearena/internal/store/record"
	"github.com/dicearena/dicearena/internal/text"
	"github.com/dicearena/dicearena/referee"
	"github.com/dicearena/dicearena/sdk"
)

// A Match is one finished match of a tournament. It does not give away the seed.
type Match struct {
	*referee.Match
	Tournament int64
	Number     int64
	Forfeits   []Forfeit // in the order in which they happened; never nil
	// Faults has what was kept of each seat's forfeit, or else of its last strike.
	Faults []record.MatchFault
	// ShownAs, unless it is nil, has the names to show for the seats, in place of those that the dice followed from.
	ShownAs []string
}

// Seats gives the names to show, in order of play.
func (m *Match) Seats() []string {
	if m.ShownAs != nil {
		return m.ShownAs
	}
	return m.Match.Seats()
}

// A Forfeit says why a seat left a match.
type Forfeit struct {
	Seat           int `json:"seat"`
	play.GameFault     // its Reason is empty if it was not kept
	// View is the protocol line that failed, if it was kept.
	View string `json:"view,omitempty"`
}

// Log tells the match as a game's log would.
func (m *Match) Log(faces play.Faces) []play.Entry {
	faults := map[int]*play.GameFault{}
	for _, f := range m.Forfeits {
		faults[f.Seat] = &f.GameFault
	}
	return play.StoredLog(m.Match, m.Seats(), faults, faces)
}

// ErrMissing matches the error for a match that does not exist, has not been
// played or was not kept.
var ErrMissing = errors.New("no such replay")

type missing string

func (m missing) Error() string      { return string(m) }
func (missing) Is(target error) bool { return target == ErrMissing }

// A Source is the part of a [store.Tournaments] that holds replays.
type Source interface {
	Plan(ctx context.Context, id record.TournamentID) (*record.Plan, error)
	Kept(ctx context.Context, plan *record.Plan, match int64) ([]byte, []record.MatchFault, error)
}

// Load gives a match by its number in a tournament.
func Load(ctx context.Context, source Source, tournament, number int64) (*Match, error) {
	if tournament < 1 {
		return nil, missing(fmt.Sprintf("there is no tournament %d: they are numbered from 1", tournament))
	}
	plan, err := source.Plan(ctx, record.TournamentID(tournament))
	if err != nil {
		return nil, err
	}
	if _, _, _, ok := plan.Locate(number); !ok {
		return nil, missing(fmt.Sprintf("tournament %d has no match %d: its matches are 1 to %d",
			plan.ID, number, int64(plan.TableCount())*plan.MatchesPerTable()))
	}
	replays, faults, err := source.Kept(ctx, plan, number)
	if err != nil {
		return nil, err
	}
	m, err := rebuild(plan, number, replays, faults)
	if err != nil && !errors.Is(err, ErrMissing) {
		return nil, fmt.Errorf("cannot replay match %d of tournament %d: %w", number, plan.ID, err)
	}
	return m, err
}

func rebuild(plan *record.Plan, number int64, replays []byte, faults []record.MatchFault) (*Match, error) {
	moves, found, err := match.FindReplay(replays, number)
	switch {
	case len(faults) > 0:
		moves = faults[0].Moves
	case err != nil:
		return nil, err
	case !found:
		return nil, notKept(plan, number)
	}
	rules, err := sdk.ParseRules(plan.Rules)
	if err != nil {
		return nil, err
	}
	table, set, rotation, _ := plan.Locate(number)
	bots := plan.BotsAt(table)
	deal := referee.Deal{Rules: rules, Seed: plan.TableSeed(bots), Names: plan.Names(bots), Set: set, Rotation: rotation}
	played, err := referee.Replay(deal, moves)
	if err != nil {
		return nil, fmt.Errorf("the stored moves are damaged: %w", err)
	}
	if !played.Over() {
		return nil, errors.New("the stored moves are damaged: they stop before the match ends")
	}
	hasNoSeat := func(f record.MatchFault) bool { return f.Seat < 0 || f.Seat >= rules.Players() }
	faults = slices.DeleteFunc(slices.Clone(faults), hasNoSeat)
	return &Match{
		Match:      played,
		Tournament: int64(plan.ID),
		Number:     number,
		Forfeits:   explain(played, faults),
		Faults:     faults,
	}, nil
}

// explain finds the match's forfeits, of which only some may have a stored reason.
func explain(played *referee.Match, stored []record.MatchFault) []Forfeit {
	forfeits := []Forfeit{}
	for _, round := range played.Rounds() {
		for _, turn := range round.Turns {
			if !turn.Forfeited {
				continue
			}
			f := Forfeit{Seat: turn.Seat}
			f.Detail = fmt.Sprintf("the reason is kept only for a bot's first %d forfeits", record.ForfeitsKept)
			for _, s := range stored {
				if s.Seat == turn.Seat {
					f.Reason = s.Reason
					f.Detail = s.Detail
					f.View = s.View
				}
			}
			forfeits = append(forfeits, f)
		}
	}
	return forfeits
}

func notKept(plan *record.Plan, number int64) error {
	table, _, _, _ := plan.Locate(number)
	first := plan.FirstMatch(table)
	kept := min(plan.Replays, plan.MatchesPerTable())
	which := fmt.Sprintf("match %d of tournament %d", number, plan.ID)
	switch {
	case plan.IsExact(plan.BotsAt(table)):
		return missing(which + " was not played: its table is exact, and has chances in place of matches")
	case number >= first+kept:
	case !plan.Counts(plan.BotsAt(table)):
		return missing(which + " was not played: a bot of its table was disqualified")
	default:
		return missing(which + " has not been played yet")
	}
	were := "only forfeited matches were"
	if kept > 0 {
		were = fmt.Sprintf("each table keeps its first %s (here, matches %d to %d) and forfeited ones", text.Count(kept), first, first+kept-1)
	}
	return missing(fmt.Sprintf("%s was not kept: %s\nto keep more, run with --replays N or --replays all; the same --seed deals the same dice", which, were))
}
