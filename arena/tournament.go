package arena

import (
	"context"
	"errors"
	"math"

	"github.com/dicearena/dicearena/internal/store"
	"github.com/dicearena/dicearena/internal/store/record"
	"github.com/dicearena/dicearena/internal/tournament"
	"github.com/dicearena/dicearena/results"
	"github.com/dicearena/dicearena/sdk"
)

// The special values of Setup.Replays.
const (
	NoReplays  = -1
	AllReplays = math.MaxInt64
)

// ErrNoContest is wrapped by the error that comes with the results of a
// tournament in which none of the bots named remains, or too few for a table.
var ErrNoContest = tournament.ErrNoContest

// Setup describes a round-robin. The zero value plays the built-ins.
type Setup struct {
	// Bots are built-ins' names, paths, or NAME=PATH. With fewer than two, all
	// the built-ins join them.
	Bots []string
	// NoReference leaves out the anchor, which otherwise always plays.
	NoReference bool
	// Gauntlet, if set, names the bot whose tables alone are played.
	Gauntlet string
	Title    string
	Rules    sdk.Rules
	// Seed fixes the dice. The default is random, and secret until the end.
	Seed string
	// Matches is the number at each table, rounded up to whole sets; 10,000 by default.
	Matches int64
	// Replays is how many of each table's first matches are kept; 100 by default.
	Replays int64
}

// A Tournament is a checked setup whose bots have been read.
type Tournament struct {
	host   *tournament.Host
	lineup *tournament.Lineup
}

// New checks a setup and takes snapshots of its bots, so that later edits
// change nothing. It builds, plays and stores nothing.
func New(setup Setup, options Options) (*Tournament, error) {
	host, err := tournament.NewHost(tournament.Options(options))
	if err != nil {
		return nil, err
	}
	lineup, err := host.Enter(tournament.Setup(setup))
	if err != nil {
		return nil, err
	}
	return &Tournament{host, lineup}, nil
}

// Run plays the tournament, once, and stores it. A bot's faults are results,
// not errors. If Run fails after it has begun to play, the result has only its
// ID, with which [Resume] can finish it.
func (t *Tournament) Run(ctx context.Context, db *results.DB) (results.Tournament, error) {
	if t.lineup.Plan.ID != 0 {
		return results.Tournament{}, errors.New("the tournament has been run already")
	}
	if err := t.lineup.Create(ctx, ledgerOf(db), t.host.Limits.Workers); err != nil {
		return t.lineup.Unfinished(), err
	}
	return finish(ctx, db, t.lineup)
}

// Resume finishes an interrupted tournament, with the result that it would have
// had, or with ID 0 the latest one. It first withdraws the bots named in drop.
// The times and the memory limit default to the tournament's own. The errors
// are those of [Tournament.Run].
func Resume(ctx context.Context, db *results.DB, id int64, drop []string, options Options) (results.Tournament, error) {
	host, err := tournament.NewHost(tournament.Options(options))
	if err != nil {
		return results.Tournament{}, err
	}
	lineup, err := host.Resume(ctx, ledgerOf(db), id, drop)
	if err != nil {
		return results.Tournament{}, err
	}
	if lineup.Plan.Finished {
		return lineup.Result(ctx, db)
	}
	if err := lineup.Reopen(ctx); err != nil {
		return results.Tournament{}, err
	}
	return finish(ctx, db, lineup)
}

func finish(ctx context.Context, db *results.DB, lineup *tournament.Lineup) (results.Tournament, error) {
	if err := lineup.Play(ctx, ledgerOf(db)); err != nil {
		return lineup.Unfinished(), err
	}
	return lineup.Result(ctx, db)
}

func ledgerOf(db *results.DB) record.Ledger { return store.Of(db) }
