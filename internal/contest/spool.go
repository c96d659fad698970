package contest

import (
	"crypto/sha256"
	"fmt"
	"io"
	"os"

	"github.com/dicearena/dicearena/internal/store/record"
)

// A spool keeps entries' files on disk until they are stored, so that a class is never in memory at once.
type spool struct {
	file *os.File
	size int64
}

// newSpool gives one that must be discarded.
func newSpool() (*spool, error) {
	file, err := os.CreateTemp("", "dicearena-entries")
	if err != nil {
		return nil, err
	}
	_ = os.Remove(file.Name()) // where an open file can be removed, a killed process then leaves none behind
	return &spool{file: file}, nil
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
