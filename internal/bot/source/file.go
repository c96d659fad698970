package source

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"os"
	"path"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
)

// maxSource is the most that is read into memory of one file of source.
const maxSource = 16 << 20

// A file is one file of a bot. The exported fields are a snapshot's manifest.
type file struct {
	Name string `json:"name"` // slash-separated, within the snapshot
	Size int64  `json:"size"`
	Exec bool   `json:"exec,omitempty"`
	Sum  string `json:"sum"`

	path string // where the content is, unless data is set
	data []byte
}

func (f *file) open() (io.ReadCloser, error) {
	if f.data != nil {
		return io.NopCloser(bytes.NewReader(f.data)), nil
	}
	return os.Open(f.path)
}

// head returns up to n bytes from the start, and none if it cannot be read.
func (f *file) head(n int64) []byte {
	r, err := f.open()
	if err != nil {
		return nil
	}
	defer r.Close()
	data, _ := io.ReadAll(io.LimitReader(r, n))
	return data
}

// copyTo writes the content to w and returns its SHA-256.
func (f *file) copyTo(w io.Writer) (string, error) {
	r, err := f.open()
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

func (f *file) ext() string { return strings.ToLower(path.Ext(f.Name)) }

// mend undoes what Windows editors do to source and interpreters reject: UTF-16,
// a byte-order mark and, in a shell script, carriage returns.
func (f *file) mend() {
	head := f.head(256)
	marked := bytes.HasPrefix(head, []byte("\ufeff"))
	wide := bytes.HasPrefix(head, []byte{0xff, 0xfe}) || bytes.HasPrefix(head, []byte{0xfe, 0xff})
	if f.Size > maxSource || !marked && !wide && !hasCRLFShebang(head) {
		return
	}
	text := bytes.TrimPrefix(f.head(maxSource), []byte("\ufeff"))
	if wide {
		text, _ = unicode.UTF16(unicode.LittleEndian, unicode.ExpectBOM).NewDecoder().Bytes(text)
	}
	if hasCRLFShebang(text) {
		text = bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))
	}
	f.data, f.Size = append([]byte{}, text...), int64(len(text))
}

func hasCRLFShebang(text []byte) bool {
	line, _, _ := bytes.Cut(text, []byte("\n"))
	return bytes.HasPrefix(line, []byte("#!")) && bytes.HasSuffix(line, []byte("\r"))
}

// hashFiles sorts files by name and sets their sums.
func hashFiles(files []file) (err error) {
	slices.SortFunc(files, byName)
	for i := range files {
		if files[i].Sum, err = files[i].copyTo(io.Discard); err != nil {
			return fmt.Errorf("cannot read %s: %w", files[i].Name, cause(err))
		}
	}
	return nil
}

func byName(a, b file) int { return strings.Compare(a.Name, b.Name) }

func findFile(files []file, name string) *file {
	if i := slices.IndexFunc(files, func(f file) bool { return f.Name == name }); i >= 0 {
		return &files[i]
	}
	return nil
}

// versionOf hashes a bot's source and data. Ratings are kept under it, so it
// must never change: a test pins it.
func versionOf(files []file, o origin) string {
	if o.Lone && len(files) == 1 {
		return files[0].Sum
	}
	h := sha256.New()
	for _, f := range files {
		switch name := strings.TrimPrefix(f.Name, moduleDir+"/"); {
		case o.Kind == kindGo && name == "go.sum":
		case o.Kind == kindGo && name == "go.mod":
			for _, line := range ownRequirements(f.head(maxSource)) {
				fmt.Fprintln(h, line)
			}
		default:
			fmt.Fprintf(h, "%s %d %s\n", f.Sum, len(f.Name), f.Name)
		}
	}
	return hex.EncodeToString(h.Sum(nil))
}
