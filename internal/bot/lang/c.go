package lang

import (
	"context"
	"fmt"
	"path"
	"regexp"
	"slices"

	"github.com/dicearena/dicearena/internal/bot/process"
	"github.com/dicearena/dicearena/internal/bot/snapshot"
)

const (
	kindC   Kind = "c"
	kindCPP Kind = "cpp"

	// cOutput is what make and CMake leave in a folder.
	cOutput = `\.(o|obj)$|(^|/)(CMakeFiles/|cmake-build-)`
)

func c() language {
	return language{
		kind: kindC, name: "c", extensions: []string{".c"}, compiled: true, complete: dropping(cOutput), compiler: findC,
		prepare: func(ctx context.Context, b *Bot) (process.Program, error) {
			return prepareC(ctx, b, findC, "main.c", "#include <stdio.h>\nint main(void) {}")
		},
	}
}

// A C++ bot may have files of C too.
func cpp() language {
	return language{
		kind: kindCPP, name: "cpp", extensions: []string{".cpp", ".cc", ".cxx", ".c++"}, compiled: true, complete: dropping(cOutput), compiler: findCPP,
		prepare: func(ctx context.Context, b *Bot) (process.Program, error) {
			return prepareC(ctx, b, findCPP, "main.cpp", "#include <cstdio>\nint main() {}")
		},
	}
}

func findC(context.Context, *Bot) (tool, error)   { return findCCompiler("gcc", "clang", "cc") }
func findCPP(context.Context, *Bot) (tool, error) { return findCCompiler("g++", "clang++", "c++") }

func findCCompiler(names ...string) (tool, error) {
	found, err := lookPath(names...)
	if err != nil {
		return tool{}, fmt.Errorf("%w; %s (on macOS: xcode-select --install)", err, installHint(names[0], ""))
	}
	// A system's compiler may be reached through a link from elsewhere, or through ccache.
	return tool{path: found, read: slices.Concat(realPaths(found, "/usr/include", "/usr/local/include"), compilerParts(prefixOf(found)))}, nil
}

func prepareC(ctx context.Context, b *Bot, find func(context.Context, *Bot) (tool, error), sampleName, sample string) (process.Program, error) {
	compiler, err := find(ctx, b)
	if err != nil {
		return process.Program{}, err
	}
	binary, err := b.compile(ctx, compilation{
		compiler: compiler, product: executable(), sampleName: sampleName, sample: sample,
		steps: func(b *Bot, _ string) ([]process.Program, error) { return cSteps(b, compiler) },
	})
	// The compiler's own installation may supply the C++ library.
	return b.startBinary(binary, libraries(prefixOf(compiler.path))...), err
}

var (
	cMain    = regexp.MustCompile(`(?m)(\b(int|void|signed|auto|int32_t)\s+|^)main\s*\(`)
	cTest    = regexp.MustCompile(`(?i)(^|/)test_[^/]*$|_tests?\.\w+$`)
	cInclude = regexp.MustCompile(`(?m)^\s*#\s*include\s*"([^"]+)"`)
)

// cSteps compiles the main file, and every other that has no main function and is
// not included by another.
func cSteps(b *Bot, compiler tool) ([]process.Program, error) {
	sources := b.sources(cTest, kindC, kindCPP)
	main, err := mainFile(sources, cMain)
	if err != nil {
		return nil, err
	}
	flags := []string{"-O2", "-w", "-pthread", "-I.", "-Iinclude", "-Isrc"}
	included := map[string]bool{}
	for _, f := range b.Files {
		if isCompiledSource(&f) {
			for _, match := range cInclude.FindAllSubmatch(asUTF8(f.Head(snapshot.MaxSource)), -1) {
				included[path.Base(string(match[1]))] = true
			}
		}
	}
	var steps []process.Program
	var objects []string
	for i, s := range sources {
		if s.name != main.name && (cMain.MatchString(s.code) || included[path.Base(s.name)]) {
			continue
		}
		dialect := []string{"-x", "c++", "-std=gnu++2a"}
		if path.Ext(s.name) == ".c" || b.Kind == kindC {
			dialect = []string{"-x", "c"}
		}
		objects = append(objects, fmt.Sprintf("%s/%d.o", outputDir, i))
		steps = append(steps, compiler.command(slices.Concat(flags, dialect, []string{"-c", "./" + s.name, "-o", objects[len(objects)-1]})...))
	}
	return append(steps, compiler.command(append(objects, "-pthread", "-lm", "-o", executable())...)), nil
}
