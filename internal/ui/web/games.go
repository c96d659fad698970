package web

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"time"

	"github.com/gofrs/flock"

	"github.com/dicearena/dicearena/internal/play"
)

const (
	// Once mostGames are kept, a new one replaces the one that has gone longest
	// without a move, if that is longer than idleTime.
	mostGames = 2000
	idleTime  = 10 * time.Minute
)

// A gameFile is all that is kept of a game.
type gameFile struct {
	Setup    string `json:"setup"`    // the form that began it, as a query
	Previous string `json:"previous"` // the game that it follows by "Play again"
	play.Saved
}

// A gameFolder has a file for each game. The server holds none in memory, so a
// restart loses nothing, and servers that share the folder agree on every move.
type gameFolder struct {
	dir  string
	most int
}

// gameID matches what [crypto/rand.Text] gives. Only its id leads to a game.
var gameID = regexp.MustCompile(`^[A-Z2-7]{26,64}$`)

var errNoGame = httpErrorf(http.StatusNotFound, "this match is not on the server; start a new one")

func (f gameFolder) path(id string) string { return filepath.Join(f.dir, id+".json") }

func (f gameFolder) read(id string) (file gameFile, err error) {
	if !gameID.MatchString(id) {
		return file, errNoGame
	}
	content, err := os.ReadFile(f.path(id))
	if errors.Is(err, fs.ErrNotExist) {
		return file, errNoGame
	} else if err != nil {
		return file, err
	}
	if err := json.Unmarshal(content, &file); err != nil {
		return file, fmt.Errorf("%s is damaged: %w", f.path(id), err)
	}
	return file, nil
}

// write replaces a game's file whole, so that reading needs no lock. The caller holds the game's.
func (f gameFolder) write(id string, file gameFile) error {
	content, err := json.Marshal(file)
	if err != nil {
		return err
	}
	if err := os.WriteFile(f.path(id)+".new", content, 0o600); err != nil {
		return err
	}
	return os.Rename(f.path(id)+".new", f.path(id))
}

// lock waits until no other request, of any server, is making moves in a game that exists.
func (f gameFolder) lock(ctx context.Context, id string) (unlock func(), err error) {
	if _, err := f.read(id); err != nil {
		return nil, err
	}
	lock := flock.New(f.path(id) + ".lock")
	if _, err := lock.TryLockContext(ctx, 10*time.Millisecond); err != nil {
		return nil, err
	}
	return func() { _ = lock.Close() }, nil
}

// add keeps a new game, if there is room or room can be made.
func (f gameFolder) add(id string, file gameFile, now time.Time) error {
	if err := os.MkdirAll(f.dir, 0o700); err != nil {
		return err
	}
	paths, err := fs.Glob(os.DirFS(f.dir), "*.json")
	if err != nil {
		return err
	}
	for range len(paths) + 1 - f.most {
		oldest := ""
		at := now.Add(-idleTime)
		for _, name := range paths {
			if info, err := os.Stat(filepath.Join(f.dir, name)); err == nil && info.ModTime().Before(at) {
				oldest = filepath.Join(f.dir, name)
				at = info.ModTime()
			}
		}
		if oldest == "" {
			return httpErrorf(http.StatusServiceUnavailable, "every table is taken; try again in a few minutes")
		}
		// Another request may be removing the same game.
		_ = os.Remove(oldest)
		_ = os.Remove(oldest + ".lock")
	}
	return f.write(id, file)
}
