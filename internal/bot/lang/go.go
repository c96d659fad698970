package lang

import (
	"bytes"
	"context"
	"slices"
	"strings"

	"github.com/dicearena/dicearena/internal/bot/process"
	"github.com/dicearena/dicearena/internal/bot/snapshot"
)

// Go is built against the copy of the SDK that the arena carries. The other files
// whose names begin with "go" hold the steps.
func golang() language {
	return language{
		kind: "go", name: "go", extensions: []string{".go"}, compiled: true,
		claims: isGoMain, complete: completeGo, versionText: goVersionText, prepare: prepareGo,
	}
}

func prepareGo(ctx context.Context, b *Bot) (process.Program, error) {
	binary, err := b.cachedBuild(ctx)
	p := b.program(b.goSpeaksLines(), binary)
	p.Read = append(p.Read, binary)
	return p, err
}

// goSpeaksLines tells Go source that reads standard input for itself from an SDK
// bot, which includes one that forgot to call Serve.
func (b *Bot) goSpeaksLines() bool {
	mentions := func(text string) bool {
		return slices.ContainsFunc(b.Files, func(f snapshot.File) bool {
			return f.Ext() == ".go" && bytes.Contains(f.Head(1<<20), []byte(text))
		})
	}
	return mentions("os.Stdin") && !mentions("Serve")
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
