package lang

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/dicearena/dicearena/internal/bot/process"
	"github.com/dicearena/dicearena/internal/bot/sdkcopy"
	"github.com/dicearena/dicearena/internal/bot/snapshot"
)

// Go is built against the copy of the SDK that the arena carries. The other files
// whose names begin with "go" hold the steps.
func golang() language {
	return language{
		kind: "go", name: "go", extensions: []string{".go"}, compiled: true, normalized: true,
		claims: isGoMain, complete: completeGo, versionText: goVersionText, prepare: prepareGo,
		compiler: goForScripts, memoryEnv: goMemoryLimit,
	}
}

func prepareGo(ctx context.Context, b *Bot) (process.Program, error) {
	command, err := findGo(b.Cache)
	if err != nil {
		return process.Program{}, err
	}
	if err := b.tryGoRuntime(ctx); err != nil {
		return process.Program{}, err
	}
	key := []string{b.Package, b.folderName(), sdkcopy.Hash(), command.id}
	dir, err := b.cachedBuild(ctx, executable(), key, func(dir string) error { return b.buildGo(ctx, command, dir) })
	if err != nil {
		return process.Program{}, err
	}
	return b.compiledProgram(filepath.Join(dir, executable())), nil
}

// goMemoryLimit is the variable that makes Go's collector run before the heap doubles
// past a limit. The rest is for what the runtime has mapped and does not count.
func goMemoryLimit(memory int64) string {
	if memory == 0 {
		return "GOMEMLIMIT=off"
	}
	return fmt.Sprint("GOMEMLIMIT=", memory*3/4)
}

// goVersionText keeps a new release of the SDK from making a new version of a bot.
func goVersionText(f *snapshot.File) (text string, ok bool) {
	switch strings.TrimPrefix(f.Name, moduleDir+"/") {
	case "go.sum":
		return "", true
	case "go.mod":
		for _, line := range ownRequirements(f.Head(snapshot.MaxSource)) {
			text += line + "\n"
		}
		return text, true
	}
	return "", false
}
