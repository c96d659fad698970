// Package play seats people and bots at one match. It holds all that the
// terminal game and the browser's share, and does no I/O of its own.
//
// Until the game is over, call [Game.Advance] to let the bots play, show
// [Game.View] to the person in its seat, and pass the answer to [Game.Hold].
package play

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/dicearena/dicearena/internal/game/hand"
	"github.com/dicearena/dicearena/referee"
	"github.com/dicearena/dicearena/sdk"
)

// A Chooser answers a view. A *[GameFault] forfeits its match; any other error leaves
// the game as it was.
type Chooser func(context.Context, sdk.View) (sdk.Hold, error)

// A GameFault is a bot's own failure to answer.
type GameFault struct {
	Reason string `json:"reason"` // such as "panic" or "timeout"
	Detail string `json:"detail"` // may hold the bot's own output
}

func (f *GameFault) Error() string { return f.Reason + ": " + f.Detail }

// A Player is a person or a bot.
type Player struct {
	Name string
	Bot  Chooser // nil for a person
	// Policy names the built-in that the bot is, if any, so that the log can
	// give its reasons.
	Policy string
}

// ErrBotsTurn is the answer to a person's hold while a bot is to move.
var ErrBotsTurn = errors.New("it is a bot's turn")

// A Game is one match. It is not safe for concurrent use.
type Game struct {
	seed    string
	match   *referee.Match
	players []Player // by seat
	order   []Entry  // the rolls for the turn order
	faults  map[int]*GameFault
}

// Seat gives the rules for a table of this many players.
func Seat(rules sdk.Rules, players int) (sdk.Rules, error) {
	switch {
	case players > hand.MaxPlayers:
		return rules, fmt.Errorf("a table seats %d players at most, not %d", hand.MaxPlayers, players)
	case players == 1 && hand.Rules(rules).HasHandToBeat():
		return rules, errors.New("one player alone needs the rules pointy: Dice Poker is for two or more")
	}
	sized, err := hand.Rules(rules).WithPlayers(players)
	return sdk.Rules(sized), err
}

// New seats the players in order, and rolls the first one's dice. Their number
// sets the table's size. In Pointy, two people or more roll for their seats. An
// empty seed is a random one.
func New(rules sdk.Rules, seed string, players []Player) (*Game, error) {
	rules, err := Seat(rules, len(players))
	if err != nil {
		return nil, err
	}
	if seed == "" {
		seed = rand.Text()
	}
	g := &Game{seed: seed, players: slices.Clone(players), faults: map[int]*GameFault{}}
	if !hand.Rules(rules).HasHandToBeat() {
		g.rollForOrder(seed)
	}
	g.match, err = referee.New(referee.Deal{Rules: rules, Seed: seed})
	if err != nil {
		return nil, err
	}
	return g, nil
}

// Saved is what brings a game back, given its rules and its players. Whoever
// reads it can work out the dice to come.
type Saved struct {
	Seed   string             `json:"seed"`
	Moves  []byte             `json:"moves"`
	Faults map[int]*GameFault `json:"faults"` // by seat
}

// Save gives the game as it stands.
func (g *Game) Save() Saved { return Saved{g.seed, g.match.Moves(), g.faults} }

// Restore brings back a game, from the rules and the players that [New] was given.
func Restore(rules sdk.Rules, players []Player, saved Saved) (*Game, error) {
	g, err := New(rules, saved.Seed, players)
	if err != nil {
		return nil, err
	}
	maps.Copy(g.faults, saved.Faults)
	g.match, err = referee.Replay(referee.Deal{Rules: g.match.Rules(), Seed: saved.Seed}, saved.Moves)
	return g, err
}

// After gives the game as it stood after its first moves, of which it must have had so many.
func (g *Game) After(moves int) (*Game, error) {
	earlier := *g
	var err error
	earlier.match, err = referee.Replay(referee.Deal{Rules: g.match.Rules(), Seed: g.seed}, g.match.Moves()[:moves])
	return &earlier, err
}

// Match gives the rules, the scores, the chips and the record. The caller must
// make no move in it.
func (g *Game) Match() *referee.Match { return g.match }

// Players lists the players by seat. The caller must not change the list.
func (g *Game) Players() []Player { return g.players }

// People lists the seats that people play.
func (g *Game) People() (seats []int) {
	for seat, p := range g.players {
		if p.Bot == nil {
			seats = append(seats, seat)
		}
	}
	return seats
}

// Over reports whether the match has ended.
func (g *Game) Over() bool { return g.match.Over() }

// View is the position of the player to move.
func (g *Game) View() sdk.View { return g.match.View() }

// Waiting reports whether a person is to move.
func (g *Game) Waiting() bool { return !g.Over() && g.players[g.View().Seat].Bot == nil }

// Hold makes the move of the person in the view.
func (g *Game) Hold(h sdk.Hold) error {
	if !g.Over() && !g.Waiting() {
		return ErrBotsTurn
	}
	return g.match.Hold(h)
}

// Advance lets the bots play until a person is to move or the match ends.
func (g *Game) Advance(ctx context.Context) error {
	for !g.Over() && !g.Waiting() {
		if err := g.Step(ctx); err != nil {
			return err
		}
	}
	return nil
}

// Step makes one move, if a bot is to move.
func (g *Game) Step(ctx context.Context) error {
	if g.Over() || g.Waiting() {
		return nil
	}
	v := g.View()
	player := g.players[v.Seat]
	hold, err := player.Bot(ctx, v)
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if fault, ok := errors.AsType[*GameFault](err); ok {
		g.faults[v.Seat] = fault
		return g.match.Forfeit()
	}
	if err != nil {
		return fmt.Errorf("asking %s: %w", player.Name, err)
	}
	return g.match.Hold(hold)
}
