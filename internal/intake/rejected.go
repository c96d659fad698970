package intake

import (
	"os"
	"path"

	"github.com/dicearena/dicearena/internal/bot/cache"
	"github.com/dicearena/dicearena/internal/bot/disk"
	"github.com/dicearena/dicearena/internal/bot/snapshot"
	"github.com/dicearena/dicearena/internal/intake/download"
)

// keepRejected gives an entrant that is no bot the files that it came as, so far as they
// can be read and are within the limits of one bot. The error is this machine's.
func (f Finder) keepRejected(d *draft, items ...download.Item) error {
	if !f.KeepRejected || d.Problem() == "" {
		return nil
	}
	c, err := cache.Open()
	if err != nil {
		return err
	}
	files := listRejected(c, items)
	err = snapshot.Hash(files)
	if err == nil {
		d.Rejected, err = snapshot.Store(c, files, "")
	}
	if err != nil && !disk.IsMachineFault(err) {
		d.warn("its files cannot be kept: %v", disk.Cause(err))
		return nil
	}
	return err
}

func listRejected(c *cache.Cache, items []download.Item) []snapshot.File {
	w := &walker{cacheDir: c.Dir, withTests: true}
	for _, item := range items {
		name := download.FileName(path.Base(item.Name))
		info, err := os.Lstat(item.Path)
		switch {
		case err != nil:
		case info.IsDir():
			w.root = disk.RealPath(item.Path)
			_ = w.walk(w.root, name) // what was listed before an error is still worth keeping
		case info.Mode().IsRegular():
			_ = w.add(name, item.Path, info)
		}
	}
	room := int64(snapshot.MaxBytes)
	var files []snapshot.File
	for _, f := range w.files {
		if f.Size <= room {
			room -= f.Size
			f.Name = storableName(f.Name)
			files = append(files, f)
		}
	}
	return files
}
