package lang_test

import (
	"net"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/dicearena/dicearena/internal/bot/disk"
	"github.com/dicearena/dicearena/internal/bot/lang"
	"github.com/dicearena/dicearena/internal/bot/process"
	"github.com/dicearena/dicearena/internal/bot/sandbox"
	"github.com/dicearena/dicearena/internal/dev/bottest"
)

func TestBuildReadsNoPrivateFile(t *testing.T) {
	t.Parallel()
	needConfinement(t)
	private := t.TempDir() + "/private"
	tree{private: "the_secret_word\n"}.Write(t)
	for compiler, files := range map[string]tree{
		"go":    {"b/main.go": goMain("", "1"), "b/a.s": `#include "` + private + `"` + "\n"},
		"gcc":   {"b/main.c": cMain(`#include "`+private+`"`, `""`)},
		"rustc": {"b/main.rs": `fn main() { compile_error!(include_str!("` + private + `")); }`},
		"sh":    {"b/build": "#!/bin/sh\ncat " + private + "\nexit 1"},
	} {
		t.Run(compiler, func(t *testing.T) {
			bottest.Need(t, compiler)
			in := inParallel(t, files)
			err := refusal(t, in.path("b"), lang.Options{})
			bottest.WantError[*lang.Failure](t, err, "confined", "--allow-read")
			if strings.Contains(err.Error(), "the_secret_word") {
				t.Errorf("the build read the file: %v", err)
			}
			err = refusal(t, in.path("b"), lang.Options{Limits: process.Limits{AllowRead: []string{private}}})
			bottest.WantError[*lang.Failure](t, err, "the_secret_word")
		})
	}
}

func TestBuildScriptReachesNothingOutside(t *testing.T) {
	needConfinement(t)
	bottest.Need(t, "bash")
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	bottest.Check(t, err)
	defer listener.Close()
	outside := t.TempDir() + "/written"
	tree{"b/build": "#!/usr/bin/env bash\necho 'echo built' > run\n" +
		"true > " + outside + " && echo 'echo wrote' >> run\n" +
		"true < /dev/tcp/" + strings.Replace(listener.Addr().String(), ":", "/", 1) + " && echo 'echo connected' >> run\ntrue\n"}.Enter(t)
	wantPrinted(t, "b", lang.Options{}, "built")
	if disk.Exists(outside) {
		t.Error("the build wrote outside its folder")
	}
	wantPrinted(t, "b", lang.Options{Limits: process.Limits{Sandbox: sandbox.Off}}, "built\nwrote\nconnected")
}

func TestBuildToolOutsideTheSystem(t *testing.T) {
	needConfinement(t)
	tree{"tools/bin/generate*": "#!/bin/sh\necho 'echo ok' > run", "b/build": "#!/bin/sh\ngenerate"}.Enter(t)
	t.Setenv("PATH", abs(t, "tools/bin"))
	bottest.WantError[*lang.Unavailable](t, refusal(t, "b", lang.Options{}), "tools/bin/generate", "--allow-read")
	wantPrinted(t, "b", lang.Options{Limits: process.Limits{AllowRead: []string{abs(t, "tools")}}}, "ok")
}

func TestCargoWithVendoredCrates(t *testing.T) {
	bottest.Need(t, "cargo")
	sum := strings.Repeat("ab", 32)
	in := inParallel(t, tree{
		"b/build":       "#!/bin/sh\ncargo build && cp target/debug/bot run",
		"b/Cargo.toml":  "[package]\nname = 'bot'\nversion = '0.1.0'\n[dependencies]\nword = '1'\n",
		"b/src/main.rs": `extern crate word; fn main() { println!("{}", word::WORD) }`,
		"b/Cargo.lock": "version = 3\n[[package]]\nname = 'bot'\nversion = '0.1.0'\ndependencies = ['word']\n[[package]]\nname = 'word'\n" +
			"version = '1.0.0'\nsource = 'registry+https://github.com/rust-lang/crates.io-index'\nchecksum = '" + sum + "'\n",
		"b/vendor/word/Cargo.toml": "[package]\nname = 'word'\nversion = '1.0.0'\n", "b/vendor/word/src/lib.rs": `pub const WORD: &str = "ok";`,
		"b/vendor/word/.cargo-checksum.json": `{"files": {}, "package": "` + sum + `"}`,
	})
	wantPrinted(t, in.path("b"), lang.Options{}, "ok")
}

func TestBuildIsBounded(t *testing.T) {
	needConfinement(t)
	bottest.Need(t, "python3")
	in := inParallel(t, tree{"slow/build": "#!/bin/sh\nsleep 600", "large/build": "#!/usr/bin/env python3\nbytearray(3 << 30)"})
	bottest.WantError[*lang.Failure](t, refusal(t, in.path("slow"), lang.Options{BuildTime: 50 * time.Millisecond}), "not finished after 50ms")
	bottest.WantError[*lang.Failure](t, refusal(t, in.path("large"), lang.Options{}), "more than 2.0 GiB of memory")
}

func TestBuildScripts(t *testing.T) {
	bottest.Need(t, "make")
	bottest.Need(t, "gcc")
	in := inParallel(t, tree{"old.c": cMain("", `"old"`)})
	old, err := os.ReadFile(prepare(t, resolve(t, in.path("old.c"))).Path)
	bottest.Check(t, err)
	in.write(t, tree{
		"stale/build": "make\r\n", "stale/Makefile": "run: a.c\n\t$(CC) -o run a.c\n", "stale/a.c": cMain("", `"ok"`), "stale/run*": string(old),
		"data/build": "#!/bin/sh -e\necho ok > word\nchmod 644 word\ntouch word", "data/run": "#!/bin/sh\ncat word",
		"sh/build.sh": "#!/bin/sh\nprintf '#!/bin/sh\\necho ok' > run",
		"once/build":  "#!/bin/sh\necho \"echo $TMPDIR\" > run",
		"fails/build": "#!/bin/sh\nseq 100\ncc a.c", "fails/a.c": cMain("", "oops"),
		"nothing/build": "#!/bin/sh\n",
	})
	for _, arg := range []string{"stale", "data", "sh"} {
		wantPrinted(t, in.path(arg), lang.Options{}, "ok")
	}
	wantPrinted(t, in.path("once"), lang.Options{}, printed(t, in.path("once"), lang.Options{}))
	if disk.Exists(in.path("data/word")) {
		t.Error("the build wrote in the author's folder")
	}
	bottest.WantError[*lang.Failure](t, refusal(t, in.path("fails"), lang.Options{}), "build ended with exit status 1", "fails/a.c:3:")
	bottest.WantError[*lang.Failure](t, refusal(t, in.path("nothing"), lang.Options{}), "no file named run")
}
