package lang

import (
	"bytes"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/dicearena/dicearena/internal/bot/sdkcopy"
	"github.com/dicearena/dicearena/internal/bot/snapshot"
)

// solverPackages hold the built-in bots and the solver.
var solverPackages = []string{sdkcopy.Module + "/bots", sdkcopy.Module + "/internal/game/solver"}

// UsesSolver says how a bot's files import or link the built-in bots or the solver,
// or returns "". It does not notice a copy of their code or of their answers.
func UsesSolver(files []snapshot.File) string {
	for _, f := range files {
		how := solverUse(f)
		if how != "" {
			return how
		}
	}
	return ""
}

func solverUse(f snapshot.File) string {
	vendored := strings.TrimPrefix(path.Dir(f.Name), "vendor/")
	switch {
	case slices.Contains(solverPackages, vendored): // a test may be all that imports it
	case f.Ext() == ".go":
		// A build tag hides nothing, since a lone file or a build script may pass over it.
		for _, imported := range importsOf([]snapshot.File{f}) {
			if slices.Contains(solverPackages, imported) {
				return fmt.Sprintf("%s imports %s", strings.TrimPrefix(f.Name, moduleDir+"/"), imported)
			}
		}
	case isMachineCode(f.Head(headerSize)):
		// Go keeps the names of functions even in a stripped program, for tracebacks.
		program := f.Head(f.Size)
		for _, linked := range solverPackages {
			if bytes.Contains(program, []byte(linked+".")) {
				return fmt.Sprintf("%s links %s", f.Name, linked)
			}
		}
	}
	return ""
}
