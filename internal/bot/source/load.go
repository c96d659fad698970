package source

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"syscall"

	"github.com/dicearena/dicearena/internal/bot/cache"
	"github.com/dicearena/dicearena/internal/bot/disk"
	"github.com/dicearena/dicearena/internal/bot/entrypoint"
	"github.com/dicearena/dicearena/internal/bot/snapshot"
	"github.com/dicearena/dicearena/internal/usage"
)

// load finds the files of an entrant that is only parsed.
func (f Finder) load(e Entrant) (Entrant, error) {
	switch {
	case e.Builtin:
		return e, nil
	case e.earlier != nil:
		return f.loadEarlier(e)
	}
	return e.load()
}

// load reads the bot at the entrant's source path into the cache.
func (e Entrant) load() (Entrant, error) {
	r, err := e.newReader()
	if err != nil {
		return Entrant{}, err
	}
	defer r.close()
	return e.loadFrom(r, e.origin.Source)
}

func (e Entrant) newReader() (*reader, error) {
	c, err := cache.Open()
	return &reader{cache: c, handedIn: e.FromEntries()}, err
}

// loadFrom reads the bot at a path, which may be in the reader's copy, into the cache.
func (e Entrant) loadFrom(r *reader, path string) (Entrant, error) {
	layout, files, err := r.read(path)
	if err != nil {
		return e.failed(err)
	}
	if r.copyDir == "" {
		e.borrowed = borrowedFiles(files, layout.Source)
	} else {
		// A copy has no environment of its own, but that of a git commit is given one.
		layout.Source = e.origin.Source
		layout.Python = cmp.Or(e.origin.Python, layout.Python)
		layout.Venv = e.origin.Venv && !layout.Lone && !layout.Kind.Compiled()
	}
	e.origin.Layout = layout
	e.origin.Warnings = r.warnings
	e.Version = versionOf(files, e.origin)
	stored, err := e.stored(r.cache, files)
	if e.FromEntries() && (errors.Is(err, syscall.ENAMETOOLONG) || errors.Is(err, fs.ErrExist) || errors.Is(err, syscall.ENOTDIR)) {
		return e.failed(fmt.Errorf("its files cannot be copied under their names: %w", disk.Cause(err)))
	}
	return stored, err
}

// failed gives a broken entrant, or an error if the cause should stop the command.
func (e Entrant) failed(cause error) (Entrant, error) {
	switch {
	case disk.IsMachineFault(cause):
		return Entrant{}, fmt.Errorf("cannot read the bot %q: %w", e.shown, cause)
	case errors.Is(cause, snapshot.ErrTooLarge) && !e.FromEntries():
		return Entrant{}, usage.Errorf("the bot %q is too large: %v", e.shown, cause)
	case errors.Is(cause, snapshot.ErrTooLarge):
		cause = fmt.Errorf("it is too large: %w", cause)
	case errors.Is(cause, entrypoint.ErrSeveral) && !e.FromEntries():
		cause = fmt.Errorf("%w; if it holds a class, give it with --entries", cause)
	}
	e.Version = ""
	return e.broken(cause), nil
}

func (e Entrant) stored(c *cache.Cache, files []snapshot.File) (Entrant, error) {
	snap, err := snapshot.Store(c, files, e.origin.VenvPath())
	if err != nil {
		return Entrant{}, fmt.Errorf("cannot copy the bot %q to the cache: %w", e.shown, err)
	}
	e.snap = snap
	e.origin.Snapshot = snap.ID
	return e, nil
}
