package lang

import (
	"context"
	"fmt"
	"path"
	"regexp"

	"github.com/dicearena/dicearena/internal/bot/disk"
	"github.com/dicearena/dicearena/internal/bot/snapshot"
)

var (
	cLeftovers = regexp.MustCompile(`\.(o|obj)$|(^|/)(CMakeFiles/|cmake-build-)`)
	cMain      = regexp.MustCompile(`(?m)(\b(int|void|signed|auto|int32_t)\s+|^)main\s*\(`)
	cTest      = regexp.MustCompile(`(?i)(^|/)test_[^/]*$|_tests?\.\w+$`)
	cInclude   = regexp.MustCompile(`(?m)^\s*#\s*include\s*"([^"]+)"`)
)

func findC(context.Context, *Request) (tool, error)   { return findCCompiler("gcc", "clang", "cc") }
func findCPP(context.Context, *Request) (tool, error) { return findCCompiler("g++", "clang++", "c++") }

func findCCompiler(names ...string) (tool, error) {
	found, err := lookPath(names...)
	if err != nil {
		return tool{}, fmt.Errorf("%w (on macOS: xcode-select --install)", withInstallHint(err, names[0], ""))
	}
	// A system's compiler may be reached through a link from elsewhere, or through ccache.
	read := disk.RealPaths(found, "/usr/include", "/usr/local/include")
	read = append(read, installationOf(found).compilerParts()...)
	return tool{path: found, read: read}, nil
}

// planC compiles the main file, and every other that has no main function and is
// not included by another. A C++ bot may have files of C too.
func planC(r *Request, cc tool) (buildPlan, error) {
	sources := readSources(r, cTest, kindC, kindCPP)
	main, err := mainFile(sources, cMain)
	if err != nil {
		return buildPlan{}, err
	}
	included := includedNames(r.Files)
	var plan buildPlan
	var objects []string
	for i, s := range sources {
		isPart := !cMain.MatchString(s.code) && !included[path.Base(s.name)]
		if s.name != main.name && !isPart {
			continue
		}
		args := []string{"-O2", "-w", "-pthread", "-I.", "-Iinclude", "-Isrc"}
		if r.Kind == kindC || path.Ext(s.name) == ".c" {
			args = append(args, "-x", "c")
		} else {
			args = append(args, "-x", "c++", "-std=gnu++2a")
		}
		object := fmt.Sprintf("%s/%d.o", outputDir, i)
		args = append(args, "-c", "./"+s.name, "-o", object)
		plan.steps = append(plan.steps, cc.command(args...))
		objects = append(objects, object)
	}
	link := cc.command(append(objects, "-pthread", "-lm", "-o", executable())...)
	plan.steps = append(plan.steps, link)
	return plan, nil
}

// includedNames gives the base names of the files that #include lines name in quotes.
func includedNames(files []snapshot.File) map[string]bool {
	included := map[string]bool{}
	for _, f := range files {
		if !isCompiledSource(&f) {
			continue
		}
		for _, match := range cInclude.FindAllStringSubmatch(textOf(&f), -1) {
			included[path.Base(match[1])] = true
		}
	}
	return included
}
