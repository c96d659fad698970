// Package dirtest gives tests empty folders whose paths recur from one run to the next.
//
// Go's build cache knows a package by its folder as well as its content. So a copy of the SDK
// in a folder with a random name is compiled afresh, which takes seconds, and fills that cache.
package dirtest

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/gofrs/flock"
)

var unsafeInPath = regexp.MustCompile(`\W`)

// Dir is like t.TempDir. A test that calls it twice gets two folders.
func Dir(t testing.TB) string {
	dir, release := Lease(t.Name())
	t.Cleanup(release)
	return dir
}

// Lease returns an empty folder, which is the caller's alone until release removes it.
// Callers that give the same name, in any process, take turns at the same few paths.
func Lease(name string) (dir string, release func()) {
	parent := filepath.Join(os.TempDir(), fmt.Sprint("dicearena-tests-", os.Getuid()))
	must(os.MkdirAll(parent, 0o700))
	for number := 1; ; number++ {
		dir := filepath.Join(parent, fmt.Sprint(unsafeInPath.ReplaceAllString(name, "_"), "-", number))
		lock := flock.New(dir + ".lock")
		isFree, err := lock.TryLock()
		must(err)
		if !isFree {
			continue
		}
		// A run that was killed leaves its files, and perhaps a program that still writes there.
		if os.RemoveAll(dir) != nil {
			must(lock.Close())
			continue
		}
		must(os.Mkdir(dir, 0o700))
		return dir, func() {
			_ = os.RemoveAll(dir) // or else the next to lease it does
			must(lock.Close())
		}
	}
}

func must(err error) {
	if err != nil {
		panic(err)
	}
}
