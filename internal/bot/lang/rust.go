package lang

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/dicearena/dicearena/internal/bot/disk"
	"github.com/dicearena/dicearena/internal/bot/process"
	"github.com/dicearena/dicearena/internal/bot/snapshot"
)

const kindRust Kind = "rust"

// Rust is built by rustc alone. A bot that needs crates has a build script that calls Cargo.
func rust() language {
	return language{
		kind: kindRust, name: "rust", extensions: []string{".rs"}, compiled: true,
		complete: dropping(`(^|/)target/|(^|/)Cargo\.lock$`), compiler: findRust, prepare: prepareRust,
		beforeScript: restoreVendoredCrates,
	}
}

// findRust finds the toolchain behind the rustc on PATH, which is mostly a shim of rustup.
func findRust(ctx context.Context, b *Bot) (tool, error) {
	found, err := lookPath("rustc")
	if err != nil {
		return tool{}, fmt.Errorf("%w; %s", err, installHint("rustc", "https://rustup.rs"))
	}
	output, err := b.probe(ctx, found, "--print", "sysroot")
	if err != nil {
		return tool{}, err
	}
	sysroot := firstLine(output)
	if own, err := lookPath(filepath.Join(sysroot, "bin", "rustc")); err == nil {
		found = own
	}
	linker, _ := findC(ctx, b) // rustc reports a missing one
	return tool{
		path: found, read: slices.Concat(realPaths(found), compilerParts(sysroot), linker.read),
		env: []string{"CARGO_NET_OFFLINE=true", "CARGO_BUILD_JOBS=2"},
	}, nil
}

func prepareRust(ctx context.Context, b *Bot) (process.Program, error) {
	compiler, err := findRust(ctx, b)
	if err != nil {
		return process.Program{}, err
	}
	binary, err := b.compile(ctx, compilation{
		compiler: compiler, product: executable(), sampleName: "main.rs", sample: "fn main() {}",
		steps: func(b *Bot, _ string) ([]process.Program, error) { return rustSteps(b, compiler) },
	})
	if failure, ok := errors.AsType[*Failure](err); ok && missingCrate.MatchString(failure.Detail) {
		failure.Detail += "\nthe arena calls rustc, with no crates; to use Cargo, vendor the crates and add a script named build"
	}
	return b.startBinary(binary), err
}

var (
	rustMain     = regexp.MustCompile(`\bfn\s+main\s*\(`)
	rustOther    = regexp.MustCompile(`(^|/)(build\.rs$|benches/|examples/|vendor/)`)
	rustEdition  = regexp.MustCompile(`(?m)^\s*edition\s*=\s*["'](\d{4})`)
	missingCrate = regexp.MustCompile(`E0432|E0463|(undeclared|unlinked) crate`)
)

func rustSteps(b *Bot, compiler tool) ([]process.Program, error) {
	main, err := mainFile(b.sources(rustOther, kindRust), rustMain)
	if err != nil {
		return nil, err
	}
	edition := "2021"
	if manifest := snapshot.Named(b.Files, path.Join(path.Dir(path.Dir(main.name)), "Cargo.toml")); manifest != nil {
		if match := rustEdition.FindSubmatch(manifest.Head(snapshot.MaxSource)); match != nil {
			edition = string(match[1])
		}
	}
	step := compiler.command("--edition", edition, "--crate-name", "bot", "--crate-type", "bin", "--cap-lints", "allow",
		"-O", "-C", "strip=symbols", "-o", executable(), "--", main.name)
	if linker, err := lookPath("cc"); err == nil {
		tool{path: linker}.grant(&step)
	}
	return []process.Program{step}, nil
}

var crateChecksum = regexp.MustCompile(`(?m)^checksum = .*\n`)

// restoreVendoredCrates writes again the hidden files that Cargo needs beside the
// output of cargo vendor, since a snapshot leaves those out. They hold no checksums.
func restoreVendoredCrates(dir string) error {
	manifests, _ := fs.Glob(os.DirFS(dir), "vendor/*/Cargo.toml") // the pattern is well formed
	if len(manifests) == 0 {
		return nil
	}
	files := map[string][]byte{".cargo/config.toml": []byte("source.crates-io.replace-with = 'vendored'\nsource.vendored.directory = 'vendor'\n")}
	if lock := disk.Head(filepath.Join(dir, "Cargo.lock"), snapshot.MaxSource); lock != nil {
		files["Cargo.lock"] = crateChecksum.ReplaceAll(lock, nil)
	}
	for _, manifest := range manifests {
		files[path.Join(path.Dir(manifest), ".cargo-checksum.json")] = []byte(`{"files": {}}`)
	}
	err := os.MkdirAll(filepath.Join(dir, ".cargo"), 0o755)
	for name, data := range files {
		err = errors.Join(err, os.WriteFile(filepath.Join(dir, name), data, 0o644))
	}
	return err
}
