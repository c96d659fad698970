package lang

import (
	"context"
	"errors"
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

var (
	rustLeftovers = regexp.MustCompile(`(^|/)target/|(^|/)Cargo\.lock$`)
	rustMain      = regexp.MustCompile(`\bfn\s+main\s*\(`)
	rustOther     = regexp.MustCompile(`(^|/)(build\.rs$|benches/|examples/|vendor/)`)
	cargoEdition  = regexp.MustCompile(`(?m)^\s*edition\s*=\s*["'](\d{4})`)
	missingCrate  = regexp.MustCompile(`E0432|E0463|(undeclared|unlinked) crate`)
	crateChecksum = regexp.MustCompile(`(?m)^checksum = .*\n`)
)

// findRust finds the toolchain behind the rustc on PATH, which is mostly a shim of rustup.
// Cargo's home, with the crates that the user has fetched, is no part of it.
func findRust(ctx context.Context, r *Request) (tool, error) {
	found, err := lookPath("rustc")
	if err != nil {
		return tool{}, withInstallHint(err, "rustc", "https://rustup.rs")
	}
	output, err := probe(ctx, r.Cache, found, "--print", "sysroot")
	if err != nil {
		return tool{}, err
	}
	sysroot := installation(firstLine(output))
	own, err := lookPath(sysroot.path("bin/rustc"))
	if err == nil {
		found = own
	}
	linker, _ := findC(ctx, r) // rustc reports a missing one
	return tool{
		path: found,
		read: slices.Concat(disk.RealPaths(found), sysroot.compilerParts(), linker.read),
		env:  []string{"CARGO_NET_OFFLINE=true", "CARGO_BUILD_JOBS=2"},
	}, nil
}

// planRust calls rustc alone. A bot that needs crates has a build script that calls Cargo.
func planRust(r *Request, rustc tool) (buildPlan, error) {
	main, err := mainFile(readSources(r, rustOther, kindRust), rustMain)
	if err != nil {
		return buildPlan{}, err
	}
	step := rustc.command("--edition", rustEdition(r.Files, main.name), "--crate-name", "bot", "--crate-type", "bin",
		"--cap-lints", "allow", "-O", "-C", "strip=symbols", "-o", executable(), "--", main.name)
	linker, err := lookPath("cc")
	if err == nil {
		addToPath(&step, filepath.Dir(linker))
	}
	return buildPlan{steps: []process.Program{step}}, nil
}

// rustEdition reads the Cargo.toml beside the folder of the main file.
func rustEdition(files []snapshot.File, main string) string {
	const usual = "2021"
	crate := path.Dir(path.Dir(main))
	manifest := snapshot.Named(files, path.Join(crate, "Cargo.toml"))
	if manifest == nil {
		return usual
	}
	match := cargoEdition.FindStringSubmatch(textOf(manifest))
	if match == nil {
		return usual
	}
	return match[1]
}

func rustHint(output string) string {
	if !missingCrate.MatchString(output) {
		return ""
	}
	return "\nthe arena calls rustc, with no crates; to use Cargo, vendor the crates and add a script named build"
}

// cargoConfigAbove gives the nearest of the user's settings that Cargo looks for in the
// folders around a build, and that the build may not read, or "".
func cargoConfigAbove(r *Request) string {
	for dir := r.Cache.Dir; ; dir = filepath.Dir(dir) {
		for _, name := range []string{"config", "config.toml"} {
			config := filepath.Join(dir, ".cargo", name)
			if disk.Exists(config) && !isGranted(r.Limits, config) {
				return config
			}
		}
		if dir == filepath.Dir(dir) {
			return ""
		}
	}
}

// restoreVendoredCrates writes again the hidden files that Cargo needs beside the
// output of cargo vendor, since a snapshot leaves those out. They hold no checksums.
func restoreVendoredCrates(dir string) error {
	manifests, _ := fs.Glob(os.DirFS(dir), "vendor/*/Cargo.toml") // the pattern is well formed
	if len(manifests) == 0 {
		return nil
	}
	const config = "source.crates-io.replace-with = 'vendored'\nsource.vendored.directory = 'vendor'\n"
	files := map[string][]byte{".cargo/config.toml": []byte(config)}
	lock := disk.Head(filepath.Join(dir, "Cargo.lock"), snapshot.MaxSource)
	if lock != nil {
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
