package lang

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/dicearena/dicearena/internal/bot/cache"
	"github.com/dicearena/dicearena/internal/bot/process"
	"github.com/dicearena/dicearena/internal/bot/snapshot"
	"github.com/dicearena/dicearena/internal/text"
)

// addAlias makes the name by which a script calls an interpreter, such as python or
// python3.12, lead to the one that was chosen for the bot.
func addAlias(r *Request, script *process.Program, called string, chosen tool) error {
	sibling, _ := os.Stat(filepath.Join(filepath.Dir(chosen.path), called))
	own, _ := os.Stat(chosen.path)
	if called == "" || os.SameFile(sibling, own) {
		return nil
	}
	alias := aliasOf(chosen)
	name := "alias-" + cache.Key(called, chosen.path)
	dir, found, err := r.Find(name)
	if err == nil && !found {
		err = r.Cache.Add(name, func(dir string) error { return alias.Write(filepath.Join(dir, called), 0o555) })
	}
	if err != nil {
		return err
	}
	script.Read = append(script.Read, dir)
	addToPath(script, dir)
	return checkRunnable(r, filepath.Join(dir, called))
}

// aliasOf gives a script that starts a tool. It is no link, since Python finds its
// environment by the path that started it.
func aliasOf(t tool) snapshot.File {
	alias := snapshot.File{Exec: true}
	setContent(&alias, fmt.Appendf(nil, "#!/bin/sh\nexec %s \"$@\"\n", text.PosixWord(t.path)))
	return alias
}
