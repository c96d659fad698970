package lang_test

import (
	"archive/zip"
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/dicearena/dicearena/internal/bot/lang"
	"github.com/dicearena/dicearena/internal/dev/bottest"
)

// cMain is a program in C or C++ that prints an expression.
func cMain(before, expression string) string {
	return "#include <stdio.h>\n" + before + "\nint main(void) { puts(" + expression + "); }\n"
}

func TestCompiledLayouts(t *testing.T) {
	t.Parallel()
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(cMain("", `"ok"`))
	bottest.Check(t, err)
	for name, c := range map[string]struct {
		compiler, arg string
		files         tree
	}{
		"lone C file in UTF-16": {"gcc", "-my bot.c", tree{"-my bot.c": wide}},
		"C with a header, libm, a test and a scratch program": {"gcc", "b", tree{
			"b/src/main.c": cMain(`#include "word.h"`, "word(4)"), "b/include/word.h": "const char *word(double);",
			"b/src/word.c":  "#include <math.h>\nconst char *word(double x) { return sqrt(x) == 2 ? \"ok\" : \"\"; } // caf\xe9",
			"b/test_word.c": "broken", "b/scratch.c": cMain("", `"scratch"`), "b/word.o": "stale", "b/Makefile": ""}},
		"C++ that includes its source, with C": {"g++", "b", tree{
			"b/play.cpp": cMain("#include \"more.cpp\"", "more()"), "b/word.c": `const char *word(void) { return "ok"; }`,
			"b/more.cpp": `extern "C" const char *word(); auto more() { return word(); }`}},
		"Cargo's layout": {"rustc", "b", tree{
			"b/Cargo.toml": "[package]\nedition = \"2015\"\n", "b/target/debug/junk.rs": "fn main() {}",
			"b/src/main.rs": `mod word; fn main() { let async = word::WORD; println!("{}", async) }`, "b/src/word.rs": `pub const WORD: &str = "ok";`}},
		"Maven's layout, with a resubmitted file": {"javac", "b", tree{
			"b/mvnw*": "#!/bin/sh\n", "b/src/main/resources/word": "ok",
			"b/src/main/java/club/Play-1.java": "package club;\n/* class Other { */ public class Play { public static void main(String[] a) throws Exception {" +
				` System.out.write(Play.class.getResourceAsStream("/word").readAllBytes()); System.out.flush(); } }`}},
	} {
		t.Run(name, func(t *testing.T) {
			bottest.Need(t, c.compiler)
			in := inParallel(t, c.files)
			wantPrinted(t, in.path(c.arg), lang.Options{}, "ok")
		})
	}
}

func TestOnlyAnEditIsBuiltAgain(t *testing.T) {
	bottest.Need(t, "gcc")
	in := inParallel(t, tree{"b/bot.c": cMain("", `"old"`)})
	first, err := os.Stat(prepare(t, resolve(t, in.path("b"))).Path)
	bottest.Check(t, err)
	in.write(t, tree{"copy/bot.c": cMain("", `"old"`), "b/bot.c": cMain("", `"new"`)})
	if second, _ := os.Stat(prepare(t, resolve(t, in.path("copy"))).Path); !os.SameFile(first, second) {
		t.Error("the same source was built twice")
	}
	wantPrinted(t, in.path("b"), lang.Options{}, "new")
}

func TestProgramBesideItsSource(t *testing.T) {
	bottest.Need(t, "gcc")
	tree{"old.c": cMain("", `"old"`)}.Enter(t)
	old, err := os.ReadFile(prepare(t, resolve(t, "old.c")).Path)
	bottest.Check(t, err)
	tree{
		"here/bot*": string(old), "here/bot.c": cMain("", `"new"`),
		"windows/bot.exe": "MZ" + strings.Repeat("\x00", 99), "windows/bot.c": cMain("", `"new"`),
	}.Write(t)
	wantPrinted(t, "here", lang.Options{}, "new")
	wantPrinted(t, "windows", lang.Options{}, "new")

	// A stored layout may name the program.
	for _, c := range []struct{ arg, program, want string }{{"here", "bot", "old"}, {"windows", "bot.exe", "new"}} {
		stored := resolve(t, c.arg)
		stored.Record.Kind = "program"
		stored.Record.Entry = c.program
		if got := bottest.Output(t, prepare(t, stored)); got != c.want {
			t.Errorf("%s, stored as a program, printed %q", c.arg, got)
		}
	}
}

func TestCompilersErrorsReachTheAuthor(t *testing.T) {
	for _, c := range []struct{ compiler, arg, file, text, want string }{
		{"gcc", "class/ann lee", "class/ann lee/bot.c", cMain("", "oops"), "class/ann lee/bot.c:3:"},
		{"gcc", "lone.c", "lone.c", cMain(`#include "mine.h"`, `""`), "name its folder"},
		{"gcc", "library.c", "library.c", "int f;", "no main function"},
		{"rustc", "b", "b/main.rs", "use rand::Rng;\nfn main() {}", "b/main.rs:1:5"},
		{"javac", "b/Bot (1).java", "b/Bot (1).java", "public class Bot {\n public static void main(String[] a) { oops; } }", "b/Bot (1).java:2:"},
	} {
		t.Run(c.file, func(t *testing.T) {
			bottest.Need(t, c.compiler)
			tree{c.file: c.text}.Enter(t)
			err := refusal(t, c.arg, lang.Options{})
			bottest.WantError[*lang.Failure](t, err, c.want)
			if strings.Contains(err.Error(), os.Getenv("DICEARENA_CACHE")) {
				t.Errorf("the message names the cache: %v", err)
			}
		})
	}
}

func TestSeveralMainFunctions(t *testing.T) {
	bottest.Need(t, "gcc")
	tree{"b/one.c": cMain("", `"1"`), "b/two.c": cMain("", `"2"`)}.Enter(t)
	bottest.WantError[*lang.Failure](t, refusal(t, "b", lang.Options{}), "one.c, two.c", "main.c")
}

func TestMissingCompilerIsOurs(t *testing.T) {
	tree{
		"a.c": cMain("", `""`), "a.cpp": cMain("", `""`), "a.rs": "fn main() {}", "A.java": "class A {}",
		"haskell/build": "#!/bin/sh\nPATH=/nowhere\nghc Main.hs", "broken/gcc*": "#!/bin/sh\nexit 1",
	}.Enter(t)
	t.Setenv("PATH", t.TempDir())
	for arg, want := range map[string]string{"a.c": "gcc", "a.cpp": "g++", "a.rs": "rustc", "A.java": "default-jdk", "haskell": "ghc"} {
		bottest.WantError[*lang.Unavailable](t, refusal(t, arg, lang.Options{}), "not installed", "apt install "+want)
	}
	t.Setenv("PATH", abs(t, "broken"))
	bottest.WantError[*lang.Unavailable](t, refusal(t, "a.c", lang.Options{}), "even an empty program", "--allow-read")
}

func jarOf(t *testing.T, files map[string]string) string {
	t.Helper()
	var jar bytes.Buffer
	w := zip.NewWriter(&jar)
	for name, content := range files {
		f, err := w.Create(name)
		bottest.Check(t, err)
		_, err = f.Write([]byte(content))
		bottest.Check(t, err)
	}
	bottest.Check(t, w.Close())
	return jar.String()
}

func TestJars(t *testing.T) {
	bottest.Need(t, "javac")
	in := inParallel(t, tree{"Bot.java": "class Bot { public static void main(String[] a) { System.out.println(Runtime.getRuntime().maxMemory() >> 27); } }"})
	p := prepare(t, resolve(t, in.path("Bot.java")))
	class, err := os.ReadFile(filepath.Join(p.Read[len(p.Read)-1], "Bot.class"))
	bottest.Check(t, err)
	const manifest = "META-INF/MANIFEST.MF"
	program := jarOf(t, map[string]string{manifest: "Main-Class: Bot\r\n", "Bot.class": string(class)})
	library := jarOf(t, map[string]string{manifest: "Manifest-Version: 1.0\n"})
	in.write(t, tree{
		"b/lib.jar": library, "b/mine.jar": program, "cut.jar": program[:40],
		"future.jar": jarOf(t, map[string]string{manifest: "Main-Class: Bot\n", "Bot.class": "\xca\xfe\xba\xbe\x00\x00\x00\x8f"}),
	})
	wantPrinted(t, in.path("b"), memory(512), "2") // a heap of 256 to 383 MiB
	bottest.WantError[*lang.Failure](t, refusal(t, in.path("b/lib.jar"), lang.Options{}), "no Main-Class")
	bottest.WantError[*lang.Failure](t, refusal(t, in.path("cut.jar"), lang.Options{}), "damaged")
	bottest.WantError[*lang.Unavailable](t, refusal(t, in.path("future.jar"), lang.Options{}), "needs Java 99")
}
