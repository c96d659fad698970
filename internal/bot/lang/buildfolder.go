package lang

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/dicearena/dicearena/internal/bot/disk"
	"github.com/dicearena/dicearena/internal/bot/snapshot"
)

// builtByHand matches what an earlier build may have left, besides machine code.
var builtByHand = regexp.MustCompile(`^(run$|target/|build/)|\.(a|class|jar)$`)

// copyForBuild copies the snapshot to a folder. What an earlier build left is made
// older than all source, so that make and Cargo build it again.
func (b *Bot) copyForBuild(dir string) error {
	for _, f := range b.Files {
		target := filepath.Join(dir, filepath.FromSlash(f.Name))
		head := f.Head(headerSize)
		f.Exec = f.Exec || bytes.HasPrefix(head, []byte("#!/"))
		if (isBuildScript(f.Name) || isCompiledSource(&f)) && f.Size <= snapshot.MaxSource {
			text := asUTF8(f.Head(f.Size))
			if isBuildScript(f.Name) {
				text = bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))
			}
			f.Data = text
			f.Size = int64(len(text))
			f.Sum = fmt.Sprintf("%x", sha256.Sum256(text))
		}
		if err := f.Write(target, 0o644); err != nil {
			return err
		}
		if builtByHand.MatchString(f.Name) || systemOf(head) != "" {
			if err := os.Chtimes(target, time.Time{}, time.Now().Add(-time.Hour)); err != nil {
				return err
			}
		}
	}
	return nil
}

// asUTF8 decodes text by its byte-order mark, or else as UTF-8. Bytes of other
// encodings are replaced, which does no harm in a comment.
func asUTF8(text []byte) []byte {
	decoded, _, _ := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), text) // it replaces, and never fails
	return decoded
}

// tidy gives a build's files the permissions that it could not set itself, and
// removes whatever is no file, folder or link.
func tidy(dir string) error {
	return filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || entry.Type() == fs.ModeSymlink:
			return err
		case entry.IsDir():
			return os.Chmod(path, 0o755)
		case !entry.Type().IsRegular():
			return os.Remove(path)
		}
		if err := os.Chmod(path, 0o644); err != nil {
			return err
		}
		if head := disk.Head(path, headerSize); systemOf(head) != "" || bytes.HasPrefix(head, []byte("#!")) || filepath.Ext(path) == ".sh" {
			return os.Chmod(path, 0o755)
		}
		return nil
	})
}
