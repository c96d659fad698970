// Package snapshot keeps a copy of a bot's files in the cache, so that an edit in
// mid-tournament changes nothing.
package snapshot

import (
	"encoding/json"
	"os"
	"path/filepath"
	"sync"

	"github.com/dicearena/dicearena/internal/bot/cache"
)

// listName is the file that lists a snapshot's files, beside their folder.
const listName = "manifest.json"

// A Snapshot is a copy of a bot's files in the cache. Unlike the bot's version,
// its ID covers everything that a build reads.
type Snapshot struct {
	ID    string
	Dir   string // holds the bot's files and nothing else
	Files []File

	Cache *cache.Cache
	mu    sync.Mutex
	held  []string // the cache entries to release
}

// Find returns a cache entry's folder and whether it exists, and keeps the entry
// from eviction until Release.
func (s *Snapshot) Find(name string) (dir string, found bool, err error) {
	dir, found, err = s.Cache.Find(name)
	if err == nil {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.held = append(s.held, name)
	}
	return dir, found, err
}

// Release lets the cache evict the snapshot, and the entries of Find.
func (s *Snapshot) Release() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, name := range s.held {
		s.Cache.Release(name)
	}
	s.held = nil
}

// Store makes a snapshot of hashed files, unless the cache has it. Given a virtual
// environment it links to that, since a run script may name .venv/bin/python.
func Store(c *cache.Cache, files []File, venv string) (*Snapshot, error) {
	list, err := json.Marshal(files)
	if err != nil {
		return nil, err
	}
	s := &Snapshot{ID: "bot-" + cache.Key(string(list)+venv), Cache: c}
	entry, found, err := s.Find(s.ID)
	if err != nil {
		return nil, err
	}
	s.locate(entry, files)
	if found && s.looksWhole() {
		return s, nil
	}
	if found {
		err = c.Discard(s.ID)
	}
	if err == nil {
		err = c.Add(s.ID, func(dir string) error { return write(dir, files, venv, list) })
	}
	if err != nil {
		s.Release()
		return nil, err
	}
	return s, nil
}

// write fills a snapshot's entry. The list comes last, so that a file newer than it has been changed.
func write(entry string, files []File, venv string, list []byte) error {
	for _, f := range files {
		if err := f.Write(filepath.Join(entry, "bot", filepath.FromSlash(f.Name)), 0o444); err != nil {
			return err
		}
	}
	if venv != "" {
		_ = os.Symlink(venv, filepath.Join(entry, "bot", ".venv")) // Windows may refuse, and has no run scripts
	}
	return os.WriteFile(filepath.Join(entry, listName), list, 0o444)
}

// Open opens a snapshot by its id, and hashes it afresh.
func Open(c *cache.Cache, id string) (*Snapshot, error) {
	s := &Snapshot{ID: id, Cache: c}
	entry, _, err := s.Find(id)
	if err != nil {
		return nil, err
	}
	var files []File
	list, err := os.ReadFile(filepath.Join(entry, listName))
	if err == nil {
		err = json.Unmarshal(list, &files)
	}
	if err == nil {
		s.locate(entry, files)
		err = Hash(s.Files)
	}
	if err != nil {
		s.Release()
		return nil, err
	}
	return s, nil
}

func (s *Snapshot) locate(entry string, files []File) {
	s.Dir = filepath.Join(entry, "bot")
	for _, f := range files {
		f.Path = filepath.Join(s.Dir, filepath.FromSlash(f.Name))
		f.Data = nil
		s.Files = append(s.Files, f)
	}
}

// looksWhole notices a snapshot that a cleaner of temporary files, or a bot that
// ran unconfined, has been at.
func (s *Snapshot) looksWhole() bool {
	list, err := os.Stat(filepath.Join(filepath.Dir(s.Dir), listName))
	if err != nil {
		return false
	}
	for _, f := range s.Files {
		info, err := os.Lstat(f.Path)
		if err != nil || info.Size() != f.Size || info.ModTime().After(list.ModTime()) {
			return false
		}
	}
	return true
}
