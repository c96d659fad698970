package lang

import (
	"context"
	"fmt"
	"path/filepath"
	"regexp"

	"github.com/dicearena/dicearena/internal/bot/disk"
	"github.com/dicearena/dicearena/internal/bot/process"
)

var nodeCommand = regexp.MustCompile(`^node(js)?$`)

func javascript() language {
	return language{
		kind: "node", name: "javascript", extensions: []string{".js", ".mjs", ".cjs"}, normalized: true,
		complete: addPnpmDependencies, versionText: pnpmVersionText, prepare: prepareJavaScript,
		command: nodeCommand, usualCommand: "node", interpreter: findNode, memoryEnv: nodeOptions,
	}
}

func prepareJavaScript(ctx context.Context, b *Bot) (process.Program, error) {
	if err := b.placePnpmDependencies(ctx); err != nil {
		return process.Program{}, err
	}
	p, err := b.interpreted(ctx, b.preferred("node"))
	p.Env = append(p.Env, nodeOptions(b.Limits.Memory))
	return p, err
}

// nodeOptions also keep Node from following the links in a bot's working directory
// to the cache, above which it would look for a package.json.
func nodeOptions(memory int64) string {
	options := "NODE_OPTIONS=--preserve-symlinks --preserve-symlinks-main"
	if memory > 0 {
		// Young objects, buffers and Node itself need the rest.
		mib := memory >> 20
		options += fmt.Sprintf(" --max-old-space-size=%d --max-semi-space-size=%d", max(16, mib*7/8-96), min(max(1, mib/64), 16))
	}
	return options
}

// findNode finds the Node.js at a path, or else the one behind the node on PATH.
func findNode(ctx context.Context, b *Bot, name string) (tool, error) {
	if !b.mayName(name) || !isOnPath(name) && !disk.IsDir(filepath.Join(prefixOf(name), "include", "node")) {
		found, err := lookPath("node", "nodejs")
		if err != nil {
			return tool{}, fmt.Errorf("%w; %s", err, installHint("nodejs", "https://nodejs.org"))
		}
		name, _ = filepath.EvalSymlinks(found)
		if filepath.Base(name) != "node" || systemOf(disk.Head(name, headerSize)) == "" { // a shim
			output, err := b.probe(ctx, found, "-p", "process.execPath")
			if err != nil {
				return tool{}, err
			}
			name = firstLine(output)
		}
	}
	node := tool{path: name, read: append(realPaths(name), libraries(prefixOf(name))...)}
	trial := node.command("-e", "")
	trial.Env = append(trial.Env, nodeOptions(b.Limits.Memory))
	return node, b.tryConfined(ctx, trial)
}
