package source

import (
	"archive/tar"
	"bytes"
	"cmp"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"

	"github.com/dicearena/dicearena/internal/bot/builtin"
	"github.com/dicearena/dicearena/internal/bot/cache"
	"github.com/dicearena/dicearena/internal/bot/disk"
	"github.com/dicearena/dicearena/internal/bot/lang"
	"github.com/dicearena/dicearena/internal/bot/snapshot"
)

// Reopen restores the entrant of a stored tournament: from the cache, or else
// from its path, if what is there now is the same version.
func Reopen(name, version, originText string) (Entrant, error) {
	e, c, err := restore(name, version, originText)
	if c == nil {
		return e, err
	}
	if snap, err := snapshot.Open(c, e.origin.Snapshot); err == nil {
		if versionOf(snap.Files, e.origin) == version {
			e.snap = snap
			return e, nil
		}
		snap.Release()
	}
	from := cmp.Or(e.origin.Class, e.origin.Source)
	if !disk.Exists(from) && e.origin.Commit == "" {
		return Entrant{}, fmt.Errorf("the bot %q is no longer in the cache, and %s is gone", name, cmp.Or(from, e.shown))
	}
	switch {
	case e.origin.Class != "":
		e, err = e.reloadFromClass()
	case e.origin.Commit != "":
		e, err = e.loadCommit(e.origin.Commit)
	default:
		e, err = e.load()
	}
	if err != nil {
		return Entrant{}, fmt.Errorf("the bot %q is no longer in the cache: %w", name, err)
	}
	if e.Version != version {
		e.Release()
		return Entrant{}, fmt.Errorf("the bot %q has changed (%s), and the version that was entered is no longer in the cache", name, from)
	}
	return e, nil
}

// restore reads an entrant's record. It returns the cache only if the entrant
// has files, which the caller must then find.
func restore(name, version, originText string) (Entrant, *cache.Cache, error) {
	o, err := parseOrigin(name, originText)
	if err != nil {
		return Entrant{}, nil, err
	}
	e := Entrant{Name: name, Version: version, origin: o, shown: o.Source}
	if e.FromEntries() {
		e.shown = shownItems(o.Items)
	}
	switch o.Kind {
	case kindBuiltin:
		if current, _ := builtin.Version(o.Entry); current != version {
			return Entrant{}, nil, lang.Unavailablef("the bot %q was entered by a release of dicearena whose built-in %q plays differently", name, o.Entry)
		}
		return newBuiltin(name, o.Entry, version), nil, nil
	case kindBroken:
		return e, nil, nil
	}
	c, err := cache.Open()
	return e, c, err
}

// Pack returns the entrant's files as an archive for [Unpack]. It serves for any
// entrant of the same version.
func (e Entrant) Pack() ([]byte, error) {
	var packed bytes.Buffer
	zipper, _ := gzip.NewWriterLevel(&packed, gzip.BestSpeed) // the level is valid
	archive := tar.NewWriter(zipper)
	if e.snap != nil {
		for _, f := range e.snap.Files {
			header := &tar.Header{Name: f.Name, Size: f.Size, Mode: 0o644}
			if f.Exec {
				header.Mode = 0o755
			}
			if err := archive.WriteHeader(header); err != nil {
				return nil, err
			}
			if _, err := f.CopyTo(archive); err != nil {
				return nil, fmt.Errorf("cannot pack the bot %q: %w", e.Name, err)
			}
		}
	}
	if err := errors.Join(archive.Close(), zipper.Close()); err != nil {
		return nil, err
	}
	return packed.Bytes(), nil
}

// Unpack restores an entrant on another machine. It trusts nothing in the
// archive, and refuses one whose content is not the version asked for.
func Unpack(name, version, originText string, archive []byte) (Entrant, error) {
	e, c, err := restore(name, version, originText)
	if c == nil {
		return e, err
	}
	files, err := unarchive(archive)
	if err == nil && e.origin.Lone && len(files) == 1 {
		files[0].Name = e.origin.Entry // a lone file's name is no part of its version
	}
	if err == nil {
		err = snapshot.Hash(files)
	}
	if err == nil && versionOf(files, e.origin) != version {
		err = errors.New("its hash is not its version")
	}
	if err != nil {
		return Entrant{}, fmt.Errorf("the stored copy of the bot %q is damaged: %w", name, err)
	}
	return e.stored(c, files)
}

func unarchive(packed []byte) ([]snapshot.File, error) {
	zipped, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		return nil, err
	}
	var files []snapshot.File
	archive := tar.NewReader(zipped)
	room := int64(snapshot.MaxBytes)
	for {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return files, nil
		}
		if err != nil {
			return nil, err
		}
		if header.Typeflag != tar.TypeReg || !fs.ValidPath(header.Name) || !filepath.IsLocal(header.Name) {
			return nil, fmt.Errorf("%q is not a plain file within the bot's folder", header.Name)
		}
		if header.Size > room || len(files) == snapshot.MaxFiles {
			return nil, snapshot.ErrTooLarge
		}
		room -= header.Size
		f := snapshot.File{Name: header.Name, Size: header.Size, Exec: header.Mode&0o111 != 0, Data: make([]byte, header.Size)}
		if _, err := io.ReadFull(archive, f.Data); err != nil {
			return nil, err
		}
		files = append(files, f)
	}
}

// Export writes the entrant's files into a new folder. It returns the argument that
// names the same version there.
func (e Entrant) Export(dir string) (arg string, err error) {
	if e.snap == nil {
		return "", fmt.Errorf("the bot %q has no files", e.Name)
	}
	arg = filepath.Join(dir, filepath.FromSlash(e.origin.Package))
	for _, f := range e.snap.Files {
		target := filepath.Join(dir, filepath.FromSlash(e.origin.PathInModule(f.Name)))
		if err := f.Write(target, 0o644); err != nil && !errors.Is(err, fs.ErrExist) {
			return "", err
		}
	}
	if e.origin.Lone {
		arg = filepath.Join(arg, e.origin.Entry)
	}
	if len(e.origin.Options) > 0 {
		arg += ":" + e.origin.Options.String()
	}
	return arg, nil
}
