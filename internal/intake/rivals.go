package intake

import (
	"fmt"
	"path/filepath"
	"slices"

	"github.com/dicearena/dicearena/internal/bot/disk"
	"github.com/dicearena/dicearena/internal/bot/lang"
	"github.com/dicearena/dicearena/internal/bot/snapshot"
)

// This file keeps the entrants of one tournament out of each other's files.

// borrowedFiles lists the files that a bot takes from a Go module around it.
func borrowedFiles(files []snapshot.File, source string) (paths []string) {
	root := disk.RealPath(source)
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
func (d draft) territory() string {
	if d.path == "" || d.isLibrary() {
		return ""
	}
	path := disk.RealPath(d.path)
	if d.Record.Lone && !d.HandedIn() && isNamedAfterFolder(filepath.Base(path)) {
		return filepath.Dir(path)
	}
	return path
}

func (d draft) isLibrary() bool {
	return d.Language() == "go" && lang.Claim(snapshot.Top(d.Snapshot.Files)) == ""
}

// territories gives the entrants' names by their territories.
func territories(entrants []draft) map[string]string {
	owners := map[string]string{}
	for _, d := range entrants {
		if path := d.territory(); path != "" {
			owners[path] = d.Name
		}
	}
	return owners
}

// disqualifyBorrowers breaks each entrant whose snapshot holds a rival's file. A
// rival whose folder holds the entrant itself is the same author's project.
func disqualifyBorrowers(entrants []draft) {
	if !slices.ContainsFunc(entrants, func(d draft) bool { return len(d.borrowed) > 0 }) {
		return
	}
	owners := territories(entrants)
	for i, d := range entrants {
		if file, rival := d.takenFrom(owners); rival != "" {
			entrants[i] = d.broken(fmt.Errorf("it imports %s, which belongs to another entrant, %s; code that bots share goes in a package outside their folders", file, rival))
		}
	}
}

func (d draft) takenFrom(owners map[string]string) (file, rival string) {
	own := disk.RealPath(d.Record.Source)
	for _, borrowed := range d.borrowed {
		if rival, territory := ownerOf(borrowed, own, owners); rival != "" {
			shown, _ := filepath.Rel(filepath.Dir(territory), borrowed)
			return filepath.ToSlash(shown), rival
		}
	}
	return "", ""
}

// ownerOf gives the entrant in whose territory a file lies, or "". A territory
// that also holds the path own does not count.
func ownerOf(file, own string, owners map[string]string) (name, territory string) {
	for path := file; !disk.Within(path, own) && path != filepath.Dir(path); path = filepath.Dir(path) {
		if owners[path] != "" {
			return owners[path], path
		}
	}
	return "", ""
}
