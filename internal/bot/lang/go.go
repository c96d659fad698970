package lang

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/dicearena/dicearena/internal/bot/sdkcopy"
)

// goPlugin is the module that the SDK's handshake needs.
const goPlugin = "github.com/hashicorp/go-plugin"

// buildGo builds against the copy of the SDK that the arena carries.
func buildGo(ctx context.Context, r *Request) (built, error) {
	command, err := findGo(r.Cache)
	if err != nil {
		return built{}, err
	}
	if err := tryGoRuntime(ctx, r.Shown, r.Limits); err != nil {
		return built{}, err
	}
	key := []string{r.Package, goFolderName(r.Layout), sdkcopy.SDK().Hash, command.id}
	dir, err := cachedBuild(ctx, r, executable(), key, func(f buildFolder) error {
		b := goBuild{buildFolder: f, command: command}
		return b.build(ctx)
	})
	return built{dir: r.Dir, product: filepath.Join(dir, executable())}, err
}

// findGoForScripts finds the Go that a build script may call. A script is the bot's
// own code, so it gets an empty build cache of its own.
func findGoForScripts(ctx context.Context, r *Request) (tool, error) {
	if !r.hasSource(".go") {
		return tool{}, errors.New("the bot has no Go source")
	}
	command, err := findGo(r.Cache)
	if err != nil {
		return tool{}, err
	}
	if err := command.readSettings(ctx, r.Cache.Dir); err != nil {
		return tool{}, err
	}
	return command.confined(r.IsEntry), nil
}

// goMemoryLimit is the variable that makes Go's collector run before the heap doubles
// past a limit. The rest is for what the runtime has mapped and does not count.
func goMemoryLimit(memory int64) string {
	if memory == 0 {
		return "GOMEMLIMIT=off"
	}
	return fmt.Sprint("GOMEMLIMIT=", memory*3/4)
}
