package sandbox

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/dicearena/dicearena/internal/bot/sandbox/launcher"
)

// unmappedUser is the id that a process sees for itself in a user namespace that maps none.
const unmappedUser = 65534

// account writes lists of users and of groups that hold only the program's own, for the launcher
// to put in place of the system's. The system's lists lack the program's id, and name real people.
//
// A list that cannot be written is left out: a full disk is no reason to refuse every program.
func (caps capabilities) account(plan *launcher.Plan, scratch string) (covers []launcher.Cover) {
	if caps.counting == withUser {
		return nil // it could not mount them
	}
	id := plan.User
	if caps.counting == byNamespace {
		id = unmappedUser
	}
	lists := map[string]string{
		"passwd": fmt.Sprintf("%s:x:%d:%d::%s:/bin/sh\n", userName, id, id, scratch),
		"group":  fmt.Sprintf("%s:x:%d:\n", userName, id),
	}
	for name, line := range lists {
		path := filepath.Join(scratch, "."+name)
		if os.WriteFile(path, []byte(line), 0o644) == nil {
			covers = append(covers, launcher.Cover{Path: "/etc/" + name, With: path})
		}
	}
	return covers
}
