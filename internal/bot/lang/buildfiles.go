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

	"github.com/dicearena/dicearena/internal/bot/disk"
	"github.com/dicearena/dicearena/internal/bot/snapshot"
	"github.com/dicearena/dicearena/internal/text"
)

// builtByHand matches what an earlier build may have left, besides machine code.
var builtByHand = regexp.MustCompile(`^(run$|target/|build/)|\.(a|class|jar)$`)

// copyFiles puts the bot's files in the folder. What an earlier build left is made
// older than all source, so that make and Cargo build it again.
func (f buildFolder) copyFiles() error {
	anHourAgo := time.Now().Add(-time.Hour)
	for _, file := range f.request.Files {
		target := filepath.Join(f.dir, filepath.FromSlash(file.Name))
		head := file.Head(headerSize)
		if bytes.HasPrefix(head, []byte("#!/")) {
			file.Exec = true
		}
		cleanText(&file)
		if err := file.Write(target, 0o644); err != nil {
			return err
		}
		if builtByHand.MatchString(file.Name) || isMachineCode(head) {
			if err := os.Chtimes(target, time.Time{}, anHourAgo); err != nil {
				return err
			}
		}
	}
	return nil
}

// cleanText gives source the encoding that compilers read, and a build script the
// line ends that a shell reads.
func cleanText(f *snapshot.File) {
	isText := isBuildScript(f.Name) || isCompiledSource(f)
	if !isText || f.Size > snapshot.MaxSource {
		return
	}
	content := text.Decode(f.Head(f.Size))
	if isBuildScript(f.Name) {
		content = bytes.ReplaceAll(content, []byte("\r\n"), []byte("\n"))
	}
	setContent(f, content)
}

func setContent(f *snapshot.File, content []byte) {
	f.Data = content
	f.Size = int64(len(content))
	f.Sum = fmt.Sprintf("%x", sha256.Sum256(content))
}

// tidy gives a build's files the permissions that it could not set itself, and
// removes whatever is no file, folder or link.
func (f buildFolder) tidy() error {
	return filepath.WalkDir(f.dir, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || entry.Type() == fs.ModeSymlink:
			return err
		case entry.IsDir():
			return os.Chmod(path, 0o755)
		case !entry.Type().IsRegular():
			return os.Remove(path)
		}
		if err := os.Chmod(path, 0o644); err != nil { // so that it can be read
			return err
		}
		head := disk.Head(path, headerSize)
		if isMachineCode(head) || hasShebang(head) || filepath.Ext(path) == ".sh" {
			return os.Chmod(path, 0o755)
		}
		return nil
	})
}
