package snapshot

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/dicearena/dicearena/internal/bot/disk"
	"github.com/dicearena/dicearena/internal/live"
)

// A File is one file of a bot. Its JSON is kept with the snapshot.
type File struct {
	Name string `json:"name"` // slash-separated, within the snapshot
	Size int64  `json:"size"`
	Exec bool   `json:"exec,omitempty"`
	Sum  string `json:"sum"`

	Path string `json:"-"` // where the content is, unless Data is set
	Data []byte `json:"-"`
}

// Open returns the content, for the caller to close.
func (f *File) Open() (io.ReadCloser, error) {
	if f.Data != nil {
		return io.NopCloser(bytes.NewReader(f.Data)), nil
	}
	return live.Open(f.Path)
}

// Head returns up to n bytes from the start, and none if it cannot be read.
func (f *File) Head(n int64) []byte {
	r, err := f.Open()
	if err != nil {
		return nil
	}
	defer r.Close()
	data, _ := io.ReadAll(io.LimitReader(r, n))
	return data
}

// CopyTo writes the content to w and returns its SHA-256.
func (f *File) CopyTo(w io.Writer) (string, error) {
	r, err := f.Open()
	if err != nil {
		return "", err
	}
	defer r.Close()
	h := sha256.New()
	if _, err := io.CopyN(io.MultiWriter(w, h), r, f.Size); err != nil {
		return "", err
	}
	return hex.EncodeToString(h.Sum(nil)), nil
}

// Ext is the name's extension, in lower case.
func (f *File) Ext() string { return strings.ToLower(path.Ext(f.Name)) }

// Hash sorts files by name and sets their sums.
func Hash(files []File) (err error) {
	slices.SortFunc(files, ByName)
	for i := range files {
		files[i].Sum, err = files[i].CopyTo(io.Discard)
		if err != nil {
			return fmt.Errorf("cannot read %s: %w", files[i].Name, disk.Cause(err))
		}
	}
	return nil
}

// ByName orders files.
func ByName(a, b File) int { return strings.Compare(a.Name, b.Name) }

// Named returns the file of this name, or nil.
func Named(files []File, name string) *File {
	if i := slices.IndexFunc(files, func(f File) bool { return f.Name == name }); i >= 0 {
		return &files[i]
	}
	return nil
}

// Top gives the files that are in no subfolder.
func Top(files []File) (top []*File) {
	for i := range files {
		if !strings.Contains(files[i].Name, "/") {
			top = append(top, &files[i])
		}
	}
	return top
}

// Write copies a hashed file to a new path, and fails if it has changed since.
func (f *File) Write(target string, mode fs.FileMode) error {
	if err := os.MkdirAll(filepath.Dir(target), 0o755); err != nil {
		return err
	}
	if f.Exec {
		mode |= 0o111
		// A child that inherited a program open for writing would keep it from being executed.
		syscall.ForkLock.RLock()
		defer syscall.ForkLock.RUnlock()
	}
	w, err := os.OpenFile(target, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	sum, err := f.CopyTo(w)
	if err == nil && sum != f.Sum {
		err = fmt.Errorf("%s changed while it was being read; try again", f.Name)
	}
	return errors.Join(err, w.Close())
}
