package archive

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"path"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"

	"github.com/dicearena/dicearena/internal/bot/disk"
	"github.com/dicearena/dicearena/internal/live"
)

// An opener gives a member's content, during the call that it is passed to.
type opener func() (io.ReadCloser, error)

// each calls visit for every member in order. The format is told by the content,
// since people rename archives.
func (a *Archive) each(visit func(Member, opener) error) error {
	f, err := live.Open(a.path)
	if err != nil {
		return fmt.Errorf("it cannot be read: %w", disk.Cause(err))
	}
	defer f.Close()
	head := make([]byte, 262)
	_, _ = f.ReadAt(head, 0)
	switch {
	case bytes.HasPrefix(head, []byte("\x1f\x8b")):
		unzipped, err := gzip.NewReader(f)
		if err != nil {
			return damaged(err)
		}
		return damaged(eachInTar(unzipped, a.limit, visit))
	case bytes.HasPrefix(head, []byte("Rar!")), bytes.HasPrefix(head, []byte("7z\xbc\xaf")):
		return errors.New("it is a RAR or 7z archive under another name; pack it again as a .zip")
	case !bytes.HasPrefix(head, []byte("PK\x03\x04")) && bytes.HasSuffix(head, []byte("ustar")):
		return damaged(eachInTar(f, a.limit, visit))
	}
	info, err := f.Stat()
	if err != nil {
		return err
	}
	return damaged(eachInZip(f, info.Size(), visit))
}

// maxZipIndex bounds what the zip package reads into memory before any member is seen.
const maxZipIndex = 64 << 20

// A meteredFile fails once more than left bytes have been read.
type meteredFile struct {
	io.ReaderAt
	left int64
}

func (m *meteredFile) ReadAt(p []byte, offset int64) (int, error) {
	m.left -= int64(len(p))
	if m.left < 0 {
		return 0, errTooMany
	}
	return m.ReaderAt.ReadAt(p, offset)
}

func eachInZip(file io.ReaderAt, size int64, visit func(Member, opener) error) error {
	metered := &meteredFile{file, maxZipIndex}
	r, err := zip.NewReader(metered, size)
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return err
	}
	metered.left = math.MaxInt64
	for i, f := range r.File {
		m := Member{Name: f.Name, Mode: f.Mode(), index: i, size: int64(min(f.UncompressedSize64, math.MaxInt64))}
		m.DOS = !utf8.ValidString(m.Name)
		if m.DOS {
			m.Name, _ = charmap.CodePage437.NewDecoder().String(m.Name) // the format's default; every byte has a meaning
		}
		if strings.HasSuffix(m.Name, `\`) {
			m.Mode |= fs.ModeDir
		}
		const encrypted = 1
		switch {
		case f.Flags&encrypted != 0:
			m.problem = errors.New("the archive is encrypted; pack it again with no password")
		case f.Method != zip.Store && f.Method != zip.Deflate:
			m.problem = fmt.Errorf("the archive is compressed by method %d; pack it again with Deflate, the usual one", f.Method)
		}
		if err := visit(m, f.Open); err != nil {
			return err
		}
	}
	return nil
}

func eachInTar(stream io.Reader, limit int64, visit func(Member, opener) error) error {
	limited := &io.LimitedReader{R: stream, N: limit + 1}
	r := tar.NewReader(limited)
	for i := 0; ; i++ {
		h, err := r.Next()
		if errors.Is(err, io.EOF) {
			_, err = io.Copy(io.Discard, limited) // gzip's checksum comes last
		}
		switch {
		case limited.N == 0 || h != nil && h.Size > limited.N:
			return tooLarge(limit)
		case h == nil:
			return err
		case h.Typeflag == tar.TypeXGlobalHeader:
			continue
		}
		m := Member{Name: h.Name, Mode: h.FileInfo().Mode(), index: i, size: h.Size, link: h.Linkname}
		if h.Typeflag == tar.TypeLink {
			// A hard link names its file from the archive's top.
			m.Mode = fs.ModeSymlink
			if rel, err := filepath.Rel(path.Dir(h.Name), h.Linkname); err == nil {
				m.link = filepath.ToSlash(rel)
			}
		}
		if err := visit(m, func() (io.ReadCloser, error) { return io.NopCloser(r), nil }); err != nil {
			return err
		}
	}
}
