package source

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dicearena/dicearena/internal/bot/disk"
	"github.com/dicearena/dicearena/internal/bot/lang"
	"github.com/dicearena/dicearena/internal/bot/snapshot"
)

// This file keeps the entrants of one tournament out of each other's files.

// realPath resolves links, where they lead anywhere.
func realPath(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return path
}

// borrowedFiles lists the files that a bot takes from a Go module around it.
func borrowedFiles(files []snapshot.File, source string) (paths []string) {
	root := realPath(source)
	for _, f := range files {
		if base := filepath.Base(f.Path); !disk.Within(root, f.Path) && base != "go.mod" && base != "go.sum" {
			paths = append(paths, f.Path)
		}
	}
	return paths
}

// territory gives the real path of what is an entrant's own: its file or folder,
// and for a file such as main.go the folder around it. It is "" for a built-in,
// and for a package that bots share and that class/* entered with them.
func (e Entrant) territory() string {
	if e.path == "" || e.isLibrary() {
		return ""
	}
	path := realPath(e.path)
	if e.origin.Lone && !e.FromEntries() && isNamedAfterFolder(filepath.Base(path)) {
		return filepath.Dir(path)
	}
	return path
}

func (e Entrant) isLibrary() bool {
	return e.Language() == "go" && lang.Claim(snapshot.Top(e.snap.Files)) == ""
}

// territories gives the entrants' names by their territories.
func territories(entrants []Entrant) map[string]string {
	owners := map[string]string{}
	for _, e := range entrants {
		if path := e.territory(); path != "" {
			owners[path] = e.Name
		}
	}
	return owners
}

// disqualifyBorrowers breaks each entrant whose snapshot holds a rival's file. A
// rival whose folder holds the entrant itself is the same author's project.
func disqualifyBorrowers(entrants []Entrant) {
	if !slices.ContainsFunc(entrants, func(e Entrant) bool { return len(e.borrowed) > 0 }) {
		return
	}
	owners := territories(entrants)
	for i, e := range entrants {
		if file, rival := e.takenFrom(owners); rival != "" {
			entrants[i] = e.broken(fmt.Errorf("it imports %s, which belongs to another entrant, %s; code that bots share goes in a package outside their folders", file, rival))
		}
	}
}

func (e Entrant) takenFrom(owners map[string]string) (file, rival string) {
	own := realPath(e.origin.Source)
	for _, file := range e.borrowed {
		for path := file; !disk.Within(path, own) && path != filepath.Dir(path); path = filepath.Dir(path) {
			if rival := owners[path]; rival != "" {
				return filepath.ToSlash(strings.TrimPrefix(file, filepath.Dir(path)+string(filepath.Separator))), rival
			}
		}
	}
	return "", ""
}

// linksAmong gives, for each entrant that is reached through a link, where that
// leads, and "" for the others. Links above the folder that holds them all are the user's own.
func linksAmong(entrants []Entrant) []string {
	top := ""
	for _, e := range entrants {
		if dir := filepath.Dir(e.path); e.path != "" {
			for top = cmp.Or(top, dir); !disk.Within(top, dir) && top != filepath.Dir(top); {
				top = filepath.Dir(top)
			}
		}
	}
	realTop := realPath(top)
	targets := make([]string, len(entrants))
	for i, e := range entrants {
		below, err := filepath.Rel(top, e.path)
		if err != nil || e.path == "" {
			continue
		}
		if target, err := filepath.EvalSymlinks(e.path); err == nil && target != filepath.Join(realTop, below) {
			targets[i] = target
		}
	}
	return targets
}
