package contest

import (
	"context"
	"slices"
	"strings"

	"github.com/dicearena/dicearena/internal/bot/manifest"
)

// versionsOf lists what an entrant has handed in. One to which it has gone back is described as it is now.
func (c *Contest) versionsOf(d describer, entrant entrantID, open bool) (versions []Version) {
	latest := map[entryID]entryID{} // by the original
	for _, entry := range slices.Backward(d.entries.of(entrant)) {
		latest[d.entries.original(entry)] = entry
	}
	counting := d.lineup.newest(entrant)
	for _, original := range d.entries.handedIn(entrant) {
		v := d.version(latest[original])
		isCounting := counting != noEntry && d.entries.versionOf(counting) == v.Version
		v.CanGoBack = open && !isCounting && v.Status != Disqualified
		v.Progress = c.judging.of(v.Version)
		versions = append(versions, v)
	}
	return versions
}

// An EntrantVersion is a version with its entrant's name.
type EntrantVersion struct {
	Bot string `json:"bot"`
	Version
}

// Versions lists all that the entrants have handed in, by name and then the latest first.
func (c *Contest) Versions(ctx context.Context) ([]EntrantVersion, error) {
	r, err := c.read(ctx)
	if err != nil {
		return nil, err
	}
	d, err := r.describer()
	if err != nil {
		return nil, err
	}
	all := []EntrantVersion{}
	for _, entrant := range entrantsOf(r.Contest) {
		for _, v := range c.versionsOf(d, entrant, false) {
			all = append(all, EntrantVersion{r.Entrant(entrant).Name, v})
		}
	}
	slices.SortStableFunc(all, func(a, b EntrantVersion) int { return strings.Compare(a.Bot, b.Bot) })
	return all, nil
}

// A File is one of a version's.
type File struct {
	Name    string // with slashes
	Content []byte
}

// Files gives those of one of a link's versions, as they were handed in. Its refusals are [ErrNoLink] and [ErrCannot].
func (c *Contest) Files(ctx context.Context, token, version string) ([]File, error) {
	r, err := c.read(ctx)
	if err != nil {
		return nil, err
	}
	entrant, err := linked(r.Contest, token)
	if err != nil {
		return nil, err
	}
	entry, err := r.entries.find(entrant, version)
	if err != nil {
		return nil, err
	}
	done, err := c.takeUnpacking(ctx, entrant)
	if err != nil {
		return nil, err
	}
	defer done()
	return c.filesOf(ctx, r, entry)
}

func (c *Contest) filesOf(ctx context.Context, r *reading, entry entryID) ([]File, error) {
	e := r.Entry(entry)
	stored, err := c.store.Bots.Get(ctx, e.Hash)
	if err != nil {
		return nil, err
	}
	if e.Raw {
		return []File{{fileName(e.File), stored}}, nil
	}
	unpacked, err := manifest.PackedFiles(stored)
	files := make([]File, len(unpacked))
	for i, f := range unpacked {
		files[i] = File{f.Name, f.Data}
	}
	return files, err
}
