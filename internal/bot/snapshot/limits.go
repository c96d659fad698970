package snapshot

import (
	"errors"
	"slices"
	"strings"
)

const (
	// MaxBytes is the limit of one bot's size.
	MaxBytes = 256 << 20
	// MaxFiles is the limit of one bot's files and folders together.
	MaxFiles = 50_000
	// MaxDepth is the most folders that may lie within each other. Every step on a
	// file takes longer the deeper it lies.
	MaxDepth = 100
	// MaxSource is the most that is read into memory of one file of source.
	MaxSource = 16 << 20
)

// ErrTooLarge says that a bot is past its limits.
var ErrTooLarge = errors.New("the limit is 256 MiB, in at most 50,000 files and folders, 100 folders deep")

// Count gives the number of files and folders that these names would make, and
// [ErrTooLarge] if they are too many or too deep. A folder's own name ends in a slash.
func Count(names []string) (int, error) {
	count := 0
	previous := ""
	// In order, a folder's names stand together, so a folder is new unless the name before has it.
	for _, name := range slices.Sorted(slices.Values(names)) {
		shared := 0
		for shared < min(len(name), len(previous)) && name[shared] == previous[shared] {
			shared++
		}
		count += strings.Count(name[shared:], "/")
		if !strings.HasSuffix(name, "/") {
			count++
		}
		if count > MaxFiles || strings.Count(name, "/") > MaxDepth {
			return count, ErrTooLarge
		}
		previous = name
	}
	return count, nil
}
