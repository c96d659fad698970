package console

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/gofrs/flock"
)

// A tally is one person's record under one set of rules.
type tally struct {
	Player     string `json:"player"`
	Rules      string `json:"rules"`
	Matches    int    `json:"matches"`
	Wins       int    `json:"wins"`
	BestPoints *int   `json:"best_points,omitzero"` // in Pointy
}

// records is the file's content.
type records struct {
	Records []tally `json:"records"`
}

// RecordsPath is the file in the user's config folder that holds the records.
func RecordsPath() (string, error) {
	dir, err := os.UserConfigDir()
	if err != nil {
		return "", err
	}
	return filepath.Join(dir, "dicearena", "records.json"), nil
}

func readRecords(path string) (records, error) {
	var all records
	text, err := os.ReadFile(path)
	text = bytes.TrimSpace(bytes.TrimPrefix(text, []byte("\ufeff")))
	if errors.Is(err, fs.ErrNotExist) || err == nil && len(text) == 0 {
		return all, nil
	}
	if err != nil {
		return all, err
	}
	if err := json.Unmarshal(text, &all); err != nil {
		return records{}, fmt.Errorf("%s is damaged (%w); mend or delete it", path, err)
	}
	return all, nil
}

// updateRecords changes the file under a lock, since two games may end at once,
// and replaces it whole. It leaves a file that it cannot read as it is.
func updateRecords(path string, change func(*records)) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	lock := flock.New(path + ".lock")
	if err := lock.Lock(); err != nil {
		return err
	}
	defer lock.Close()
	all, err := readRecords(path)
	if err != nil {
		return err
	}
	change(&all)
	text, err := json.MarshalIndent(all, "", "  ")
	if err != nil {
		return err
	}
	if err := os.WriteFile(path+".new", append(text, '\n'), 0o600); err != nil {
		return err
	}
	return os.Rename(path+".new", path)
}

// of gives a person's tally, which it adds if it is new.
func (b *records) of(player, rules string) *tally {
	i := slices.IndexFunc(b.Records, func(t tally) bool { return t.Player == player && t.Rules == rules })
	if i < 0 {
		i = len(b.Records)
		b.Records = append(b.Records, tally{Player: player, Rules: rules})
	}
	return &b.Records[i]
}
