package lang

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"github.com/dicearena/dicearena/internal/bot/disk"
	"github.com/dicearena/dicearena/internal/bot/process"
	"github.com/dicearena/dicearena/internal/bot/snapshot"
)

const kindJava Kind = "java"

var javaCommand = regexp.MustCompile(`^java$`)

func java() language {
	return language{
		kind: kindJava, name: "java", extensions: []string{".java"}, compiled: true, complete: dropping(`\.class$|^target/`),
		compiler: findJavac, prepare: prepareJava, command: javaCommand, usualCommand: "java", interpreter: findJava,
		memoryEnv: func(memory int64) string { return "JAVA_TOOL_OPTIONS=" + strings.Join(javaOptions(memory), " ") },
	}
}

// javaOptions fit the virtual machine into a memory limit, and keep its own
// messages off standard output.
func javaOptions(memory int64) []string {
	options := []string{
		"-XX:+IgnoreUnrecognizedVMOptions", "-XX:+UseSerialGC", "-XX:-UsePerfData", "-XX:ActiveProcessorCount=1", "-XX:+ExitOnOutOfMemoryError",
		"-XX:+DisplayVMOutputToStderr", "-Xlog:disable", "-Djava.io.tmpdir=.", "-Xms8m",
	}
	if memory > 0 {
		// Classes, compiled code and stacks need the rest.
		options = append(options, fmt.Sprintf("-Xmx%dm", max(16, (memory>>20)*7/8-96)))
	}
	return options
}

// A javaRuntime is the installation behind the java on PATH.
type javaRuntime struct {
	tool
	home string
	// classVersion is that of the newest class files that it loads.
	classVersion int
}

var javaProperties = regexp.MustCompile(`(?s)java\.class\.version = (\d+).*?java\.home = ([^\r\n]+)`)

func userJava(ctx context.Context, b *Bot) (javaRuntime, error) {
	found, err := lookPath("java")
	if err != nil {
		return javaRuntime{}, fmt.Errorf("%w; %s", err, installJava())
	}
	output, err := b.probe(ctx, found, "-XX:+UseSerialGC", "-XshowSettings:properties", "-version")
	match := javaProperties.FindStringSubmatch(output)
	if match == nil {
		return javaRuntime{}, fmt.Errorf("%w; %s", cmp.Or(err, errors.New(found+" does not say where it is installed")), installJava())
	}
	r := javaRuntime{home: match[2]}
	r.classVersion, _ = strconv.Atoi(match[1])
	r.path, err = lookPath(filepath.Join(r.home, "bin", "java"))
	// conda keeps Java in lib/jvm, and the libraries that it loads in lib.
	r.read = append(partsOf(r.home, "bin", "lib", "conf", "release"), realPaths(filepath.Join(r.home, "conf"))...)
	if prefix, ok := strings.CutSuffix(r.home, filepath.FromSlash("/lib/jvm")); ok {
		r.read = append(r.read, libraries(prefix)...)
	}
	return r, err
}

func installJava() string { return installHint("default-jdk", "https://adoptium.net") }

func findJava(ctx context.Context, b *Bot, _ string) (tool, error) {
	r, err := userJava(ctx, b)
	if err != nil {
		return tool{}, err
	}
	return r.tool, b.tryConfined(ctx, r.command(append(javaOptions(b.Limits.Memory), "-version")...))
}

// findJavac finds the compiler of the Java that will run the bot.
func findJavac(ctx context.Context, b *Bot) (tool, error) {
	r, err := userJava(ctx, b)
	if err != nil {
		return tool{}, err
	}
	r.path, err = lookPath(filepath.Join(r.home, "bin", "javac"))
	if err != nil {
		return tool{}, fmt.Errorf("javac is not installed: the Java in %s has no compiler; %s", r.home, installJava())
	}
	r.env = []string{"JAVA_HOME=" + r.home, "JAVA_TOOL_OPTIONS=" + strings.Join(javaOptions(buildMemory/2), " ")}
	return r.tool, nil
}

func (b *Bot) startJava(ctx context.Context, args ...string) (process.Program, error) {
	vm, err := findJava(ctx, b, "")
	if err != nil {
		return process.Program{}, Unavailablef("%s needs java: %v", b.Shown, err)
	}
	return b.start(vm, append(javaOptions(b.Limits.Memory), args...)...), nil
}

func prepareJava(ctx context.Context, b *Bot) (process.Program, error) {
	compiler, err := findJavac(ctx, b)
	if err != nil {
		return process.Program{}, err
	}
	main, err := mainFile(b.sources(javaOther, kindJava), javaMain)
	if err != nil {
		return process.Program{}, err
	}
	classes, err := b.compile(ctx, compilation{
		compiler: compiler, product: outputDir, sampleName: "Bot.java", sample: "class Bot {}",
		steps: func(b *Bot, dir string) ([]process.Program, error) { return javaSteps(b, compiler, dir) },
	})
	if err != nil {
		return process.Program{}, err
	}
	// The folders are where a class's resources are looked for.
	searched := append([]string{classes, ".", "src", "src/main/resources"}, b.jars()...)
	p, err := b.startJava(ctx, "-cp", strings.Join(searched, string(os.PathListSeparator)), main.mainClass())
	p.Read = append(p.Read, classes)
	return p, err
}

var (
	javaMain    = regexp.MustCompile(`\bvoid\s+main\s*\(`)
	javaOther   = regexp.MustCompile(`(^|/)module-info\.java$|Tests?\.java$`)
	javaPackage = regexp.MustCompile(`(?m)^\s*package\s+([\pL\pN_.]+)\s*;`)
	javaToken   = regexp.MustCompile(`[{}]|\bvoid\s+main\s*\(|(\bpublic\s+(?:\w+\s+)*?)?\b(?:class|interface|enum|record)\s+([\pL\pN_$]+)`)
)

// classes returns a Java file's public class, and the class with its main method,
// nested classes joined by $. Either is "" if there is none.
func (s sourceFile) classes() (public, main string) {
	var open []string // for each open brace, its class or ""
	next := ""
	for _, token := range javaToken.FindAllStringSubmatch(s.code, -1) {
		switch {
		case token[0] == "{":
			open = append(open, next)
			next = ""
		case token[0] == "}":
			open = open[:max(0, len(open)-1)]
		case token[2] == "":
			main = cmp.Or(main, strings.Join(open, "$"))
		default:
			next = token[2]
			if token[1] != "" && len(open) == 0 {
				public = next
			}
		}
	}
	return public, main
}

func (s sourceFile) mainClass() string {
	_, class := s.classes()
	class = cmp.Or(class, stem(s.name)) // a main method outside any class
	if match := javaPackage.FindStringSubmatch(s.code); match != nil {
		return match[1] + "." + class
	}
	return class
}

// javaSteps first names each file after its public class, as javac insists and a
// download or a resubmission does not.
func javaSteps(b *Bot, compiler tool, dir string) ([]process.Program, error) {
	args := []string{"-d", outputDir, "-encoding", "UTF-8", "-nowarn", "-proc:none", "-cp", strings.Join(append(b.jars(), outputDir), string(os.PathListSeparator))}
	for _, option := range append(javaOptions(buildMemory/2), "-XX:TieredStopAtLevel=1") {
		args = append(args, "-J"+option)
	}
	b.renamed = map[string]string{}
	for _, s := range b.sources(javaOther, kindJava) {
		public, _ := s.classes()
		name := path.Join(path.Dir(s.name), cmp.Or(public, stem(s.name))+".java")
		if name != s.name {
			if snapshot.Named(b.Files, name) != nil || b.renamed[name] != "" {
				continue // an older copy of that file
			}
			if err := os.Rename(filepath.Join(dir, s.name), filepath.Join(dir, name)); err != nil {
				return nil, &Failure{"build", fmt.Sprintf("%s cannot be named after its class: %v", s.name, disk.Cause(err))}
			}
			b.renamed[name] = s.name
		}
		args = append(args, "./"+name)
	}
	compiler.env = nil // the options are arguments here, which Java does not announce
	return []process.Program{compiler.command(args...)}, nil
}

// jars lists the libraries in the bot's folder.
func (b *Bot) jars() (names []string) {
	for _, f := range b.Files {
		if f.Ext() == ".jar" {
			names = append(names, "./"+f.Name)
		}
	}
	return names
}
