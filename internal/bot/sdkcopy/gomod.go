package sdkcopy

import (
	"bytes"
	"go/version"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/semver"

	"github.com/dicearena/dicearena"
)

// Needs reports whether the copy requires a module, or is that module.
func Needs(module string) bool {
	// A test holds this list to what the carried packages import.
	return slices.Contains([]string{
		Module,
		"github.com/agnivade/levenshtein",
		"github.com/fatih/color",
		"github.com/golang/protobuf",
		"github.com/hashicorp/go-hclog",
		"github.com/hashicorp/go-plugin",
		"github.com/hashicorp/yamux",
		"github.com/mattn/go-colorable",
		"github.com/mattn/go-isatty",
		"github.com/oklog/run",
		"golang.org/x/net",
		"golang.org/x/sys",
		"golang.org/x/text",
		"google.golang.org/genproto/googleapis/rpc",
		"google.golang.org/grpc",
		"google.golang.org/protobuf",
	}, module)
}

// GoVersion is the oldest Go that builds the copy, such as "1.26.0".
func GoVersion() string { return arenaGoMod().Go.Version }

var arenaGoMod = sync.OnceValue(func() *modfile.File {
	data, err := fs.ReadFile(dicearena.Source(), "go.mod")
	must(err)
	mod, err := modfile.Parse("go.mod", data, nil)
	must(err)
	return mod
})

// NewGoMod returns the go.mod of a new module that uses the copy in sdkDir.
func NewGoMod(module, sdkDir string) ([]byte, error) {
	mod := new(modfile.File)
	if err := mod.AddModuleStmt(module); err != nil {
		return nil, err
	}
	return Attach(mod, sdkDir)
}

// Attach changes a go.mod so that it uses the copy in sdkDir, whichever SDK it
// named before, and returns its text.
func Attach(mod *modfile.File, sdkDir string) ([]byte, error) {
	if err := requireDependencies(mod); err != nil {
		return nil, err
	}
	if err := mod.AddRequire(Module, "v0.0.0"); err != nil {
		return nil, err
	}
	if err := mod.AddReplace(Module, "", filepath.ToSlash(sdkDir), ""); err != nil {
		return nil, err
	}
	return format(mod), nil
}

// requireDependencies raises a go.mod to the Go and the modules that the copy needs.
func requireDependencies(mod *modfile.File) error {
	if mod.Go == nil || version.Compare("go"+mod.Go.Version, "go"+GoVersion()) < 0 {
		if err := mod.AddGoStmt(GoVersion()); err != nil {
			return err
		}
	}
	mod.DropToolchainStmt()
	for _, need := range arenaGoMod().Require {
		if !Needs(need.Mod.Path) {
			continue
		}
		i := slices.IndexFunc(mod.Require, func(r *modfile.Require) bool { return r.Mod.Path == need.Mod.Path })
		if i < 0 {
			mod.AddNewRequire(need.Mod.Path, need.Mod.Version, true)
		} else if semver.Compare(mod.Require[i].Mod.Version, need.Mod.Version) < 0 {
			if err := mod.AddRequire(need.Mod.Path, need.Mod.Version); err != nil {
				return err
			}
		}
	}
	return nil
}

func format(mod *modfile.File) []byte {
	mod.Cleanup()
	mod.SetRequireSeparateIndirect(slices.Clone(mod.Require))
	mod.Cleanup()
	return modfile.Format(mod.Syntax)
}

func trimmedGoMod() []byte {
	mod := new(modfile.File)
	must(mod.AddModuleStmt(Module))
	must(requireDependencies(mod))
	return format(mod)
}

// trimmedGoSum keeps the sums of the needed modules, and of every go.mod that
// the module graph may reach.
func trimmedGoSum() []byte {
	data, err := fs.ReadFile(dicearena.Source(), "go.sum")
	must(err)
	var kept []byte
	for line := range bytes.Lines(data) {
		fields := strings.Fields(string(line))
		if len(fields) == 3 && (Needs(fields[0]) || strings.HasSuffix(fields[1], "/go.mod")) {
			kept = append(kept, line...)
		}
	}
	return kept
}
