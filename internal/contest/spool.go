package contest

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"io"
	"os"

	"github.com/dicearena/dicearena/internal/bot/manifest"
	"github.com/dicearena/dicearena/internal/store/record"
)

// A spool keeps entries' files on disk until they are stored, so that a class is never in memory at once.
type spool struct {
	file *os.File
	size int64
	// packed has the files of each snapshot that has been packed, by its ID.
	packed map[string]record.Files
}

// newSpool gives one that must be discarded.
func newSpool() (*spool, error) {
	file, err := os.CreateTemp("", "dicearena-entries")
	if err != nil {
		return nil, err
	}
	_ = os.Remove(file.Name()) // where an open file can be removed, a killed process then leaves none behind
	return &spool{file: file, packed: map[string]record.Files{}}, nil
}

func (s *spool) discard() {
	_ = s.file.Close()
	_ = os.Remove(s.file.Name())
}

// add keeps all that a reader gives.
func (s *spool) add(content io.Reader) (record.Files, error) {
	start := s.size
	sum := sha256.New()
	size, err := io.Copy(io.MultiWriter(s.file, sum), content)
	s.size += size
	return record.Files{Hash: fmt.Sprintf("%x", sum.Sum(nil)), Size: size, Content: io.NewSectionReader(s.file, start, size)}, err
}

// pack keeps a bot's files, once however many entrants have them.
func (s *spool) pack(bot manifest.Manifest) (record.Files, error) {
	id := bot.Record.SnapshotID
	if files, ok := s.packed[id]; ok {
		return files, nil
	}
	archive, err := bot.Pack()
	if err != nil {
		return record.Files{}, err
	}
	files, err := s.add(bytes.NewReader(archive))
	if err == nil && id != "" {
		s.packed[id] = files
	}
	return files, err
}
