//go:build linux

package faults

import (
	"path/filepath"
	"testing"
)

func TestABuildIsNotBlamedForTheDisk(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ disk, step, want string }{
		"it fails":                 {"size=8m", "head -c 9M /dev/zero >large || exit 1", "is full"},
		"it goes on":               {"size=8m", "head -c 9M /dev/zero >large", "is full"},
		"it clears up, then fails": {"size=8m", "head -c 9M /dev/zero >large || { rm large; exit 1; }", "is full"},
		"it runs another script":   {"noexec", "./configure || exit 1", "noexec"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			u := newUser(t)
			u.Write(suspect+"/configure", "#!/bin/sh\n")
			u.Write(suspect+"/build", "#!/bin/sh\n"+c.step+"\n")
			args := runArgs(fileBot("run", standingBot)(t, u), "--matches", "2")
			usualCache := u.Cache
			u.Cache = filepath.Join(onSmallDisk(t, u, c.disk, 0), "cache")
			u.Run(args...).Expect(1, c.want)
			u.Prefix = nil
			u.Cache = usualCache
			faultless(t, decode(u.Run(args...).Expect(0)))
		})
	}
}
