package answers

import (
	"bytes"
	"compress/gzip"
	"encoding/gob"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/dicearena/dicearena/internal/bot/cache"
	"github.com/dicearena/dicearena/internal/bot/host"
	"github.com/dicearena/dicearena/internal/bot/sandbox"
	"github.com/dicearena/dicearena/internal/game/hand"
	"github.com/dicearena/dicearena/internal/game/position"
)

// format changes with the numbering of positions, with saved, and with anything
// that a bot is shown in a view.
const format = "3"

const fileName = "answers.gz"

// saved is a table in the cache. The cache is the user's alone, and a confined
// bot can read only its own entries there.
type saved struct {
	// Why is set for a bot that depends on more than the position, and then nothing else is.
	Why      string
	Trust    trust
	Holds    []byte // by position
	Failures map[position.Number]*failure
}

// entryName stands for all that an answer may depend on, other than the view.
func entryName(bot *host.Bot, kind position.Kind) string {
	program := bot.Spec.Program
	limits := bot.Spec.Limits
	parts := []string{
		format, bot.Version, bot.Spec.Rules.String(), fmt.Sprint(kind),
		fmt.Sprintf("%q %q %q %q", program.Path, program.Args, program.Options, program.Env),
		fmt.Sprintf("%v %v %d %v %q", limits.MoveTime, limits.StartTime, limits.Memory, limits.Sandbox == sandbox.Off, limits.AllowRead),
	}
	stamp := func(path string) {
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
			parts = append(parts, fmt.Sprint(path, info.Size(), info.ModTime().UnixNano()))
		}
	}
	// An interpreter is upgraded in place, and so are the files that a bot is allowed to read.
	for _, path := range slices.Concat([]string{program.Path}, program.Read) {
		stamp(path)
	}
	const mostFiles = 2000
	for _, root := range limits.AllowRead {
		_ = filepath.WalkDir(root, func(path string, _ fs.DirEntry, _ error) error { // what cannot be read is no input
			stamp(path)
			if len(parts) > mostFiles {
				return fs.SkipAll
			}
			return nil
		})
	}
	return "answers-" + cache.Key(parts...)
}

// WasAsked reports whether the cache has anything of a bot's answers.
func WasAsked(bot *host.Bot) bool {
	c, err := cache.Open()
	return err == nil && c.Has(entryName(bot, position.Usual))
}

// load reads the table from the cache. An entry that is missing or damaged
// means only that the bot is asked again.
func (t *Table) load() {
	t.entry = entryName(t.bot, t.holds.Kind)
	s, err := readEntry(t.entry)
	switch {
	case err != nil:
	case s.Why != "":
		t.dependent.Store(&Dependent{Why: s.Why, proven: true})
		t.entry = "" // it has nothing to add
	case len(s.Holds) == int(t.holds.End()):
		for n, hold := range s.Holds {
			if hold > hand.Stand {
				s.Holds[n] = position.Unknown
			}
		}
		t.holds.SetAll(s.Holds)
		t.known = len(s.Holds) - bytes.Count(s.Holds, []byte{position.Unknown})
		t.trust = s.Trust
		if s.Failures != nil {
			t.failures = s.Failures
		}
	}
}

func readFile(name string) ([]byte, error) {
	c, err := cache.Open()
	if err != nil {
		return nil, err
	}
	return c.ReadFile(name, fileName)
}

func readEntry(name string) (s saved, err error) {
	zipped, err := readFile(name)
	if err != nil {
		return s, err
	}
	unzipped, err := gzip.NewReader(bytes.NewReader(zipped))
	if err != nil {
		return s, err
	}
	whole, err := io.ReadAll(unzipped) // to the end, where the checksum is
	if err != nil {
		return s, err
	}
	return s, gob.NewDecoder(bytes.NewReader(whole)).Decode(&s)
}

// Save writes to the cache what the table has learnt, but for timeouts and lack of memory.
func (t *Table) Save() error {
	t.mu.Lock()
	defer t.mu.Unlock()
	dependent := t.dependent.Load()
	if t.entry == "" || !t.changed && dependent == nil {
		return nil
	}
	var s *saved // nil leaves no entry, so that a doubtful bot is probed afresh
	if dependent == nil {
		s = t.toSave()
	} else if dependent.proven {
		s = &saved{Why: dependent.Why}
	}
	if err := writeEntry(t.entry, s); err != nil {
		return fmt.Errorf("cannot keep the answers of %s in the cache: %w", t.bot.Name, err)
	}
	t.changed = false
	return nil
}

func (t *Table) toSave() *saved {
	s := &saved{Trust: t.trust, Holds: make([]byte, t.holds.End()), Failures: map[position.Number]*failure{}}
	for first := position.Number(0); first < t.holds.End(); first += position.NextRoll {
		row := t.holds.Row(first)
		copy(s.Holds[first:], row[:])
	}
	for n, f := range t.failures {
		if !f.byMachine() {
			s.Failures[n] = f
		}
	}
	return s
}

// zippers are kept, since making one costs more than a table's compression.
var zippers = sync.Pool{New: func() any {
	zipper, _ := gzip.NewWriterLevel(nil, gzip.BestSpeed) // the level is valid
	return zipper
}}

// writeEntry removes the entry if there is nothing to save.
func writeEntry(name string, s *saved) error {
	if s == nil {
		return writeFile(name, nil)
	}
	var whole bytes.Buffer
	zipped := zippers.Get().(*gzip.Writer)
	defer zippers.Put(zipped)
	zipped.Reset(&whole)
	if err := gob.NewEncoder(zipped).Encode(s); err != nil {
		return err
	}
	if err := zipped.Close(); err != nil {
		return err
	}
	return writeFile(name, whole.Bytes())
}

func writeFile(name string, zipped []byte) error {
	c, err := cache.Open()
	if err != nil {
		return err
	}
	if _, _, err := c.Find(name); err != nil {
		return err
	}
	defer c.Release(name)
	if err := c.Discard(name); err != nil || zipped == nil {
		return err
	}
	return c.Add(name, func(dir string) error { return os.WriteFile(filepath.Join(dir, fileName), zipped, 0o600) })
}
