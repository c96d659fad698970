package intake

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/dicearena/dicearena/internal/bot/disk"
	"github.com/dicearena/dicearena/internal/bot/manifest"
	"github.com/dicearena/dicearena/internal/bot/snapshot"
	"github.com/dicearena/dicearena/internal/intake/download"
)

// Upload makes an entrant of one file or archive that a stranger sent. The error is
// that of reading content, or this machine's. What is no bot has a [manifest.Manifest.Problem].
func Upload(name, filename string, content io.Reader) (manifest.Manifest, error) {
	d, err := readUpload(name, filename, content)
	return d.finish(), err
}

func readUpload(name, filename string, content io.Reader) (draft, error) {
	filename = download.FileName(filename)
	d := handedIn([]string{filename})
	d.Name = name
	r, err := d.newCopyReader()
	if err != nil {
		return draft{}, err
	}
	defer r.close()
	path := filepath.Join(r.copyDir, filename)
	f, err := os.Create(path)
	if err != nil {
		return d.failed(fmt.Errorf("no file can have that name: %w", disk.Cause(err)))
	}
	size, err := io.Copy(f, io.LimitReader(content, snapshot.MaxBytes+1))
	err = errors.Join(err, f.Close())
	if err != nil {
		return draft{}, err
	}
	if size > snapshot.MaxBytes {
		return d.failed(snapshot.ErrTooLarge)
	}
	return d.loadFrom(r, path)
}
