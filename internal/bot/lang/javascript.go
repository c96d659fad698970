package lang

import (
	"context"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/dicearena/dicearena/internal/bot/disk"
)

var nodeCommand = regexp.MustCompile(`^node(js)?$`)

// nodeOptions also keep Node from following the links in a bot's working directory
// to the cache, above which it would look for a package.json.
func nodeOptions(memory int64) string {
	options := "NODE_OPTIONS=--preserve-symlinks --preserve-symlinks-main"
	if memory > 0 {
		youngMiB := min(max(1, (memory>>20)/64), 16)
		options += fmt.Sprintf(" --max-old-space-size=%d --max-semi-space-size=%d", heapMiB(memory), youngMiB)
	}
	return options
}

// findNode finds the Node.js at a path, or else the one behind the node on PATH.
func findNode(ctx context.Context, r *Request, name string) (tool, error) {
	node := tool{path: name}
	looksLikeNode := isOnPath(name) || disk.IsDir(installationOf(name).path("include/node"))
	if !mayName(r, name) || !looksLikeNode {
		var err error
		node.path, err = usualNode(ctx, r)
		if err != nil {
			return tool{}, err
		}
	}
	node.read = append(disk.RealPaths(node.path), nodeLibraries(r, installationOf(node.path))...)
	trial := node.command("-e", "")
	trial.Env = append(trial.Env, nodeOptions(r.Limits.Memory))
	_, err := r.runner().try(ctx, trial)
	return node, err
}

// usualNode sees through the links and shims of version managers.
func usualNode(ctx context.Context, r *Request) (string, error) {
	found, err := lookPath("node", "nodejs")
	if err != nil {
		return "", withInstallHint(err, "nodejs", "https://nodejs.org")
	}
	target, _ := filepath.EvalSymlinks(found)
	if filepath.Base(target) == "node" && isMachineCode(disk.Head(target, headerSize)) {
		return target, nil
	}
	output, err := probe(ctx, r.Cache, found, "-p", "process.execPath")
	return firstLine(output), err
}

// nodeLibraries leaves out, for an entry, what the user has installed with npm -g.
func nodeLibraries(r *Request, home installation) []string {
	if !r.IsEntry || !disk.IsDir(home.path("lib/node_modules")) {
		return home.libraries()
	}
	isGlobal := func(path string) bool { return filepath.Base(path) == "node_modules" }
	libraries := slices.DeleteFunc(home.parts("lib/*", "lib64", "ssl/openssl.cnf"), isGlobal)
	return append(libraries, home.parts("lib/node_modules/npm")...)
}
