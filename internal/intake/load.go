package intake

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"syscall"

	"github.com/dicearena/dicearena/internal/bot/cache"
	"github.com/dicearena/dicearena/internal/bot/disk"
	"github.com/dicearena/dicearena/internal/bot/snapshot"
	"github.com/dicearena/dicearena/internal/intake/entrypoint"
	"github.com/dicearena/dicearena/internal/usage"
)

// load finds the files of an entrant that is only parsed.
func (f Finder) load(d draft) (draft, error) {
	if f.AsEntries {
		d.Manifest = d.AsEntry()
	}
	switch {
	case d.Builtin:
		return d, nil
	case d.earlier != nil:
		return f.loadEarlier(d)
	}
	return d.load()
}

// load reads the bot at the entrant's source path into the cache.
func (d draft) load() (draft, error) {
	r, err := d.newReader()
	if err != nil {
		return draft{}, err
	}
	defer r.close()
	return d.loadFrom(r, d.Record.Source)
}

func (d draft) newReader() (*reader, error) {
	c, err := cache.Open()
	return &reader{cache: c, handedIn: d.HandedIn(), isEntry: d.IsEntry(), former: d.former}, err
}

// newCopyReader gives a reader whose copyDir is an empty folder, for the caller to fill.
func (d draft) newCopyReader() (*reader, error) {
	r, err := d.newReader()
	if err == nil {
		err = r.startCopy()
	}
	return r, err
}

// loadFrom reads the bot at a path, which may be in the reader's copy, into the cache.
func (d draft) loadFrom(r *reader, path string) (draft, error) {
	layout, files, err := r.read(path)
	if err != nil {
		return d.failed(err)
	}
	if r.copyDir == "" {
		d.borrowed = borrowedFiles(files, layout.Source)
	} else {
		// A copy has no environment of its own, but that of a git commit is given one.
		layout.Source = d.Record.Source
		layout.Python = cmp.Or(d.Record.Python, layout.Python)
		layout.Venv = d.Record.Venv && !layout.Lone && !layout.Kind.Compiled()
	}
	d.Record.Layout = layout
	d.Record.Warnings = r.warnings
	d.Version = d.Record.Version(files)
	stored, err := d.WithFiles(r.cache, files)
	if d.HandedIn() && isBadName(err) {
		return d.failed(fmt.Errorf("its files cannot be copied under their names: %w", disk.Cause(err)))
	}
	d.Manifest = stored
	return d, err
}

// isBadName matches the errors of a file's name that is too long here, or that clashes with another.
func isBadName(err error) bool {
	return errors.Is(err, syscall.ENAMETOOLONG) || errors.Is(err, fs.ErrExist) || errors.Is(err, syscall.ENOTDIR)
}

// failed gives a broken entrant, or an error if the cause should stop the command.
func (d draft) failed(cause error) (draft, error) {
	switch {
	case disk.IsMachineFault(cause):
		return draft{}, fmt.Errorf("cannot read the bot %q: %w", d.Shown, cause)
	case errors.Is(cause, snapshot.ErrTooLarge) && !d.HandedIn():
		return draft{}, usage.Errorf("the bot %q is too large: %v", d.Shown, cause)
	case errors.Is(cause, snapshot.ErrTooLarge):
		cause = fmt.Errorf("it is too large: %w", cause)
	case errors.Is(cause, entrypoint.ErrSeveral) && !d.HandedIn():
		cause = fmt.Errorf("%w; if it holds a class, give it with --entries", cause)
	}
	d.Version = ""
	d.isDownload = errors.Is(cause, errDownload)
	return d.broken(cause), nil
}
