package lang

import (
	"context"
	"path"
	"path/filepath"

	"github.com/dicearena/dicearena/internal/bot/disk"
	"github.com/dicearena/dicearena/internal/bot/process"
)

func javascript() language {
	return language{
		kind: "node", name: "javascript", extensions: []string{".js", ".mjs", ".cjs"}, command: "node", interpreter: findNode,
		prepare: func(ctx context.Context, b *Bot) (process.Program, error) { return b.interpreted(ctx, "node") },
	}
}

func findNode(ctx context.Context, b *Bot, name string) (interpreter, error) {
	if base := path.Base(name); isInstalledProgram(name) || base != "node" && base != "nodejs" {
		return namedInterpreter(name)
	}
	return userNode(ctx, b.Cache.Dir)
}

// userNode finds the Node.js behind the node on PATH.
func userNode(ctx context.Context, neutralDir string) (interpreter, error) {
	found, err := lookPath("node", "nodejs")
	if err != nil {
		return interpreter{}, err
	}
	target, _ := filepath.EvalSymlinks(found)
	if filepath.Base(target) != "node" || systemOf(disk.Head(target, headerSize)) == "" {
		lines, err := probe(ctx, neutralDir, found, "-p", "process.execPath")
		if err != nil {
			return interpreter{}, err
		}
		target = lines[0]
	}
	prefix := filepath.Dir(filepath.Dir(target))
	return interpreter{path: target, read: append(realPaths(target, "/etc/ssl/openssl.cnf"), libraries(prefix)...)}, nil
}
