package manifest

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

	"github.com/dicearena/dicearena/internal/bot/cache"
	"github.com/dicearena/dicearena/internal/bot/snapshot"
)

// Pack returns the bot's files as an archive for [Unpack]. It serves for any
// bot of the same version. Of what is no bot it holds the rejected files, for [ExportPacked].
func (m Manifest) Pack() ([]byte, error) {
	var packed bytes.Buffer
	zipper, _ := gzip.NewWriterLevel(&packed, gzip.BestSpeed) // the level is valid
	archive := tar.NewWriter(zipper)
	if kept := cmp.Or(m.Snapshot, m.Rejected); kept != nil {
		for _, f := range kept.Files {
			header := &tar.Header{Name: f.Name, Size: f.Size, Mode: 0o644}
			if f.Exec {
				header.Mode = 0o755
			}
			if err := archive.WriteHeader(header); err != nil {
				return nil, err
			}
			if _, err := f.CopyTo(archive); err != nil {
				return nil, fmt.Errorf("cannot pack the bot %q: %w", m.Name, err)
			}
		}
	}
	if err := errors.Join(archive.Close(), zipper.Close()); err != nil {
		return nil, err
	}
	return packed.Bytes(), nil
}

// Unpack restores a bot on another machine. It trusts nothing in the
// archive, and refuses one whose content is not the version asked for.
func Unpack(name, version, origin string, archive []byte) (Manifest, error) {
	m, err := Parse(name, version, origin)
	if err != nil || !m.Record.HasFiles() {
		return m, err
	}
	files, err := PackedFiles(archive)
	if err == nil && m.Record.Lone && len(files) == 1 {
		files[0].Name = m.Record.Entry // a lone file's name is no part of its version
	}
	if err == nil {
		err = snapshot.Hash(files)
	}
	if err == nil && m.Record.Version(files) != version {
		err = errors.New("its hash is not its version")
	}
	if err != nil {
		return Manifest{}, fmt.Errorf("the stored copy of the bot %q is damaged: %w", name, err)
	}
	c, err := cache.Open()
	if err != nil {
		return Manifest{}, err
	}
	return m.WithFiles(c, files)
}

// WithFiles copies hashed files to the cache, as the bot's snapshot.
func (m Manifest) WithFiles(c *cache.Cache, files []snapshot.File) (Manifest, error) {
	stored, err := snapshot.Store(c, files, m.Record.VenvPath())
	if err != nil {
		return Manifest{}, fmt.Errorf("cannot copy the bot %q to the cache: %w", m.Shown, err)
	}
	m.Snapshot = stored
	m.Record.SnapshotID = stored.ID
	return m, nil
}

// PackedFiles gives those of an archive that [Manifest.Pack] made, with their data.
func PackedFiles(packed []byte) ([]snapshot.File, error) {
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

// ExportPacked writes the files that [Manifest.Pack] gave into a folder.
func ExportPacked(packed []byte, dir string) error {
	files, err := PackedFiles(packed)
	if err == nil {
		err = snapshot.Hash(files)
	}
	if err != nil {
		return err
	}
	for _, f := range files {
		if err := f.Write(filepath.Join(dir, filepath.FromSlash(f.Name)), 0o644); err != nil {
			return err
		}
	}
	return nil
}

// Export writes the bot's files into a new folder. It returns the argument that
// names the same version there.
func (m Manifest) Export(dir string) (arg string, err error) {
	if m.Snapshot == nil {
		return "", fmt.Errorf("the bot %q has no files", m.Name)
	}
	arg = filepath.Join(dir, filepath.FromSlash(m.Record.Package))
	for _, f := range m.Snapshot.Files {
		target := filepath.Join(dir, filepath.FromSlash(m.Record.PathInModule(f.Name)))
		if err := f.Write(target, 0o644); err != nil && !errors.Is(err, fs.ErrExist) {
			return "", err
		}
	}
	if m.Record.Lone {
		arg = filepath.Join(arg, m.Record.Entry)
	}
	if len(m.Record.Options) > 0 {
		arg += ":" + m.Record.Options.String()
	}
	return arg, nil
}
