// Package lang knows how a bot in each language is recognised, built and started.
//
// A language is a row of the table in this file. What is its own, such as the
// arguments of its compiler, is in the files named after it. Whatever a bot can
// influence runs confined, builds included.
package lang

import (
	"context"
	"regexp"

	"github.com/dicearena/dicearena/internal/bot/process"
	"github.com/dicearena/dicearena/internal/bot/snapshot"
)

// A Kind names a language in stored records, so its text never changes.
type Kind string

const (
	kindGo         Kind = "go"
	kindPython     Kind = "python"
	kindNotebook   Kind = "notebook"
	kindJavaScript Kind = "node"
	kindCPP        Kind = "cpp"
	kindC          Kind = "c"
	kindRust       Kind = "rust"
	kindJava       Kind = "java"
	kindJar        Kind = "jar"
	kindProgram    Kind = "program" // machine code that was compiled elsewhere
	kindScript     Kind = "script"  // it starts with #!, or a shell would run it
)

// A language is one way to turn a bot's files into a running program. Only kind,
// start, and one of extensions and recognise must be set.
type language struct {
	kind Kind
	// name is what users call it, or "" if it is no language of source.
	name string

	// How its files are recognised, and which of them are a bot's.

	extensions []string
	// recognise knows a file by its first bytes, where the extension says nothing.
	recognise func(f *snapshot.File, head []byte) bool
	// claims reports whether a file makes its folder a bot in this language, whatever lies beside it.
	claims func(f *snapshot.File) bool
	// compiled is set if all the source in a folder makes one program.
	compiled bool
	// normalized is set if a snapshot holds this source as plain UTF-8. That changes
	// the version of any bot with such a file, so a new language leaves it unset.
	normalized bool
	// leftovers matches what a build by hand leaves. It is left out, so that it makes no new version.
	leftovers *regexp.Regexp
	// complete changes in other ways what is copied to the snapshot. See [Layout.Complete].
	complete func(l *Layout, found Found) ([]snapshot.File, error)
	// versionText is [Kind.VersionText].
	versionText func(f *snapshot.File) (string, bool)

	// How it is built and started.

	compiler    compiler
	interpreter interpreter
	// build is nil where the snapshot plays as it is.
	build func(ctx context.Context, r *Request) (built, error)
	start func(ctx context.Context, r *Request, b built) (process.Program, error)
	// memoryEnv gives the variable that tells the runtime a limit in bytes, where 0 is none.
	memoryEnv func(memory int64) string
	// isSteady is [IsSteady].
	isSteady func(r *Request) bool
}

// languages is in the order in which they are tried.
func languages() []language {
	return []language{{
		kind:        kindGo,
		name:        "go",
		extensions:  []string{".go"},
		claims:      isGoMain,
		compiled:    true,
		normalized:  true,
		complete:    completeGo,
		versionText: goVersionText,
		compiler:    compiler{find: findGoForScripts},
		build:       buildGo,
		start:       startMachineCode,
		memoryEnv:   goMemoryLimit,
		isSteady:    goIsSteady,
	}, {
		kind:        kindPython,
		name:        "python",
		extensions:  []string{".py"},
		normalized:  true,
		interpreter: interpreter{usual: "python3", names: pythonCommand, find: findPython},
		start:       startInterpreted,
		isSteady:    pythonIsSteady,
	}, {
		kind:       kindNotebook,
		name:       "python",
		extensions: []string{".ipynb"},
		complete:   stripNotebook,
		start:      startNotebook,
	}, {
		kind:        kindJavaScript,
		name:        "javascript",
		extensions:  []string{".js", ".mjs", ".cjs"},
		normalized:  true,
		complete:    addPnpmDependencies,
		versionText: pnpmVersionText,
		interpreter: interpreter{usual: "node", names: nodeCommand, find: findNode},
		build:       placePnpmDependencies,
		start:       startInterpreted,
		memoryEnv:   nodeOptions,
	}, {
		kind:       kindCPP,
		name:       "cpp",
		extensions: []string{".cpp", ".cc", ".cxx", ".c++"},
		compiled:   true,
		leftovers:  cLeftovers,
		compiler:   compiler{find: findCPP, plan: planC, sample: "#include <cstdio>\nint main() {}"},
		build:      compile,
		start:      startMachineCode,
	}, {
		kind:       kindC,
		name:       "c",
		extensions: []string{".c"},
		compiled:   true,
		leftovers:  cLeftovers,
		compiler:   compiler{find: findC, plan: planC, sample: "#include <stdio.h>\nint main(void) {}"},
		build:      compile,
		start:      startMachineCode,
	}, {
		kind:       kindRust,
		name:       "rust",
		extensions: []string{".rs"},
		compiled:   true,
		leftovers:  rustLeftovers,
		compiler:   compiler{find: findRust, plan: planRust, sample: "fn main() {}", hint: rustHint},
		build:      compile,
		start:      startMachineCode,
	}, {
		kind:        kindJava,
		name:        "java",
		extensions:  []string{".java"},
		compiled:    true,
		leftovers:   javaLeftovers,
		compiler:    compiler{find: findJavac, plan: planJava, sample: "class Bot { void main() {} }", makesFolder: true},
		interpreter: interpreter{usual: "java", names: javaCommand, find: findJava},
		build:       compile,
		start:       startClasses,
		memoryEnv:   javaToolOptions,
	}, {
		kind:      kindJar,
		recognise: isJar,
		compiled:  true,
		start:     startJar,
	}, {
		kind:      kindProgram,
		recognise: isProgram,
		complete:  markEntryExecutable,
		build:     runBuildScript,
		start:     startProgram,
	}, {
		kind:      kindScript,
		recognise: isScript,
		complete:  markEntryExecutable,
		build:     runBuildScript,
		start:     startScript,
	}}
}

// find returns the first language that matches, or the zero language.
func find(matches func(language) bool) language {
	for _, l := range languages() {
		if matches(l) {
			return l
		}
	}
	return language{}
}

func (k Kind) language() language {
	return find(func(l language) bool { return l.kind == k })
}

// Language is what users call the kind, or "" for a script or machine code.
func (k Kind) Language() string { return k.language().name }

// Compiled reports whether all of a folder's source of this kind is one program,
// so that no one file of it is the entry point.
func (k Kind) Compiled() bool { return k.language().compiled }

// VersionText returns what stands for a file in the hash that is a bot's version,
// or false if, as for most files, that is its name and content.
func (k Kind) VersionText(f *snapshot.File) (string, bool) {
	text := k.language().versionText
	if text == nil {
		return "", false
	}
	return text(f)
}
