package source

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/dicearena/dicearena/internal/bot/cache"
)

const manifestName = "manifest.json"

// A snapshot is a copy of a bot's files in the cache. Unlike the version, its
// id covers everything that a build reads.
type snapshot struct {
	id    string
	dir   string // holds the bot's files and nothing else
	files []file

	cache *cache.Cache
	mu    sync.Mutex
	held  []string // the cache entries to release
}

// find is the cache's Find, remembered so that release can undo it.
func (s *snapshot) find(name string) (dir string, found bool, err error) {
	if dir, found, err = s.cache.Find(name); err == nil {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.held = append(s.held, name)
	}
	return dir, found, err
}

func (s *snapshot) release() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, name := range s.held {
		s.cache.Release(name)
	}
	s.held = nil
}

func digest(text []byte) string {
	sum := sha256.Sum256(text)
	return hex.EncodeToString(sum[:16])
}

// store makes a snapshot of hashed files, unless the cache has it. Given a virtual
// environment it links to that, since a run script may name .venv/bin/python.
func store(c *cache.Cache, files []file, venv string) (*snapshot, error) {
	manifest, err := json.Marshal(files)
	if err != nil {
		return nil, err
	}
	s := &snapshot{id: "bot-" + digest(slices.Concat(manifest, []byte(venv))), cache: c}
	entry, found, err := s.find(s.id)
	if err != nil {
		return nil, err
	}
	s.locate(entry, files)
	if found && s.looksWhole() {
		return s, nil
	}
	if found {
		if err := c.Discard(s.id); err != nil {
			return nil, err
		}
	}
	return s, c.Add(s.id, func(dir string) error {
		for _, f := range files {
			if err := writeFile(f, filepath.Join(dir, "bot", filepath.FromSlash(f.Name)), 0o444); err != nil {
				return err
			}
		}
		if venv != "" {
			_ = os.Symlink(venv, filepath.Join(dir, "bot", ".venv")) // Windows may refuse, and has no run scripts
		}
		return os.WriteFile(filepath.Join(dir, manifestName), manifest, 0o444)
	})
}

// reload opens a snapshot by its id, and hashes it afresh.
func reload(c *cache.Cache, id string) (*snapshot, error) {
	s := &snapshot{id: id, cache: c}
	entry, _, err := s.find(id)
	if err != nil {
		return nil, err
	}
	var files []file
	manifest, err := os.ReadFile(filepath.Join(entry, manifestName))
	if err == nil {
		err = json.Unmarshal(manifest, &files)
	}
	if err == nil {
		s.locate(entry, files)
		err = hashFiles(s.files)
	}
	if err != nil {
		s.release()
		return nil, err
	}
	return s, nil
}

func (s *snapshot) locate(entry string, files []file) {
	s.dir = filepath.Join(entry, "bot")
	for _, f := range files {
		f.path, f.data = filepath.Join(s.dir, filepath.FromSlash(f.Name)), nil
		s.files = append(s.files, f)
	}
}

// looksWhole notices a snapshot that a cleaner of temporary files, or a bot that
// ran unconfined, has been at.
func (s *snapshot) looksWhole() bool {
	manifest, err := os.Stat(filepath.Join(filepath.Dir(s.dir), manifestName))
	if err != nil {
		return false
	}
	for _, f := range s.files {
		info, err := os.Lstat(f.path)
		if err != nil || info.Size() != f.Size || info.ModTime().After(manifest.ModTime()) {
			return false
		}
	}
	return true
}

func writeFile(f file, target string, mode fs.FileMode) error {
	if err := os.MkdirAll(filepath.Dir(target), 0o755); err != nil {
		return err
	}
	if f.Exec {
		mode |= 0o111
		defer holdForks()()
	}
	w, err := os.OpenFile(target, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	sum, err := f.copyTo(w)
	if err == nil && sum != f.Sum {
		err = fmt.Errorf("%s changed while it was being read; try again", f.Name)
	}
	return errors.Join(err, w.Close())
}
