package arena

import (
	"context"
	"errors"

	"github.com/dicearena/dicearena/internal/game/hand"
	"github.com/dicearena/dicearena/internal/store"
	"github.com/dicearena/dicearena/internal/tournament"
	"github.com/dicearena/dicearena/internal/tournament/remote"
	"github.com/dicearena/dicearena/results"
)

// ErrNoContest is wrapped by the error that comes with the results of a
// tournament in which none of the bots named remains, or too few for a table.
var ErrNoContest = tournament.ErrNoContest

// A Tournament is a checked setup whose bots have been read.
type Tournament struct{ lineup *tournament.Lineup }

// New checks a setup and takes snapshots of its bots, so that later edits
// change nothing. It builds, plays and stores nothing.
func New(setup Setup, options Options) (*Tournament, error) {
	h, err := options.host()
	if err != nil {
		return nil, err
	}
	plan, entrants, named, err := setup.plan(h.Limits)
	if err != nil {
		return nil, err
	}
	return &Tournament{tournament.New(h, plan, hand.Rules(setup.Rules), entrants, named)}, nil
}

// Run plays the tournament, once, and stores it. A bot's faults are results,
// not errors. If Run fails after it has begun to play, the result has only its
// ID, with which [Resume] can finish it.
func (t *Tournament) Run(ctx context.Context, db *results.DB) (results.Tournament, error) {
	if db == nil {
		return results.Tournament{}, store.ErrNilDB
	}
	if t.lineup.Plan.ID != 0 {
		return results.Tournament{}, errors.New("the tournament has been run already")
	}
	defer t.lineup.Host.Close()
	if t.lineup.Plan.Remote {
		return remote.Run(ctx, db, t.lineup)
	}
	if err := t.lineup.Create(ctx, store.Of(db), t.lineup.Host.Limits.Workers); err != nil {
		return t.lineup.Unfinished(), err
	}
	return finish(ctx, db, t.lineup)
}

// Resume finishes an interrupted tournament, with the result that it would have
// had, or with ID 0 the latest one. It first withdraws the bots named in drop.
// The times and the memory limit default to the tournament's own. For one that
// workers play, Resume waits. The errors are those of [Tournament.Run].
func Resume(ctx context.Context, db *results.DB, id int64, drop []string, options Options) (results.Tournament, error) {
	if db == nil {
		return results.Tournament{}, store.ErrNilDB
	}
	awaited, err := remote.Awaited(ctx, db, id)
	if err != nil {
		return results.Tournament{}, err
	}
	if awaited != 0 {
		id, options.Sandbox = awaited, "off" // no bot runs here, so there is nothing to warn of
	}
	h, err := options.host()
	if err != nil {
		return results.Tournament{}, err
	}
	defer h.Close()
	lineup, err := tournament.Resume(ctx, h, store.Of(db), id, drop)
	if err != nil {
		return results.Tournament{}, err
	}
	if awaited != 0 {
		return remote.Resume(ctx, db, lineup)
	}
	if lineup.Plan.Finished {
		return lineup.Result(ctx, db)
	}
	if err := lineup.Reopen(ctx, store.Of(db)); err != nil {
		return results.Tournament{}, err
	}
	return finish(ctx, db, lineup)
}

func finish(ctx context.Context, db *results.DB, lineup *tournament.Lineup) (results.Tournament, error) {
	if err := lineup.Play(ctx, store.Of(db)); err != nil {
		return lineup.Unfinished(), err
	}
	return lineup.Result(ctx, db)
}
