package intake

import (
	"fmt"
	"path/filepath"

	"github.com/dicearena/dicearena/internal/bot/disk"
)

// This file judges the arguments that are links. With class/* a student made them, not the user.

// commonFolder gives the innermost folder that holds every path that was named, or "".
func commonFolder(entrants []draft) string {
	top := ""
	for _, d := range entrants {
		if d.path == "" {
			continue
		}
		dir := filepath.Dir(d.path)
		if top == "" {
			top = dir
		}
		for !disk.Within(top, dir) && top != filepath.Dir(top) {
			top = filepath.Dir(top)
		}
	}
	return top
}

// linksAmong gives, for each entrant that is reached through a link, where that
// leads, and "" for the others. Links above the folder that holds them all are the user's own.
func linksAmong(entrants []draft) []string {
	top := commonFolder(entrants)
	realTop := disk.RealPath(top)
	targets := make([]string, len(entrants))
	for i, d := range entrants {
		below, err := filepath.Rel(top, d.path)
		if err != nil || d.path == "" {
			continue
		}
		if target, err := filepath.EvalSymlinks(d.path); err == nil && target != filepath.Join(realTop, below) {
			targets[i] = target
		}
	}
	return targets
}

// judgeLinks breaks each entrant whose link leads into a rival's files, or out of the folder
// that it shares with rivals. Of any other link it tells. Targets is what [linksAmong] gave.
func judgeLinks(entrants []draft, targets []string) {
	common := commonFolder(entrants)
	top := disk.RealPath(common)
	paths := map[string]bool{}
	owners := map[string]string{}
	for i, d := range entrants {
		if d.path != "" {
			paths[d.path] = true
		}
		if path := d.territory(); path != "" && targets[i] == "" {
			owners[path] = d.Name
		}
	}
	for i, target := range targets {
		d := &entrants[i]
		if target == "" || d.Problem() != "" {
			continue
		}
		const fix = "if that is meant, name the path that it leads to"
		place, _ := filepath.Rel(common, d.path)
		switch rival, _ := ownerOf(target, filepath.Join(top, place), owners); {
		case rival != "":
			*d = d.broken(fmt.Errorf("it is a link to %s, which belongs to another entrant, %s; %s", target, rival, fix))
		case len(paths) > 1 && !disk.Within(top, target):
			*d = d.broken(fmt.Errorf("it is a link to %s, outside the folder that holds the bots; %s", target, fix))
		default:
			d.warn("%s is a link, and what plays under this name is %s", d.Shown, target)
		}
	}
}
