package lang

import (
	"cmp"
	"context"
	"path"
	"regexp"
	"strings"

	"github.com/dicearena/dicearena/internal/bot/process"
	"github.com/dicearena/dicearena/internal/bot/snapshot"
)

var (
	javaLeftovers = regexp.MustCompile(`\.class$|^target/`)
	javaMain      = regexp.MustCompile(`\bvoid\s+main\s*\(`)
	javaOther     = regexp.MustCompile(`(^|/)module-info\.java$|Tests?\.java$`)
	javaPackage   = regexp.MustCompile(`(?m)^\s*package\s+([\pL\pN_.]+)\s*;`)
	// javaToken matches a brace, a main method, or a class with any "public" and its name.
	javaToken = regexp.MustCompile(`[{}]|\bvoid\s+main\s*\(|(\bpublic\s+(?:\w+\s+)*?)?\b(?:class|interface|enum|record)\s+([\pL\pN_$]+)`)
)

// planJava names each file after its public class, as javac insists and a download
// or a resubmission does not.
func planJava(r *Request, javac tool) (buildPlan, error) {
	classPath := append(jarsIn(r.Files), outputDir)
	args := []string{"-d", outputDir, "-encoding", "UTF-8", "-nowarn", "-proc:none", "-cp", joinList(classPath)}
	for _, option := range append(javaOptions(buildMemory/2), "-XX:TieredStopAtLevel=1") {
		args = append(args, "-J"+option)
	}
	javac.env = nil // the options are arguments here

	sources := readSources(r, javaOther, kindJava)
	if _, err := mainFile(sources, javaMain); err != nil {
		return buildPlan{}, err
	}
	names := renamed{}
	for _, s := range sources {
		public, _ := javaClasses(s)
		name := path.Join(path.Dir(s.name), cmp.Or(public, stem(s.name))+".java")
		if name != s.name {
			if snapshot.Named(r.Files, name) != nil || names[name] != "" {
				continue // an older copy of that file
			}
			names[name] = s.name
		}
		args = append(args, "./"+name)
	}
	return buildPlan{renamed: names, steps: []process.Program{javac.command(args...)}}, nil
}

// startClasses starts what javac made.
func startClasses(ctx context.Context, r *Request, b built) (process.Program, error) {
	main, err := mainFile(readSources(r, javaOther, kindJava), javaMain)
	if err != nil {
		return process.Program{}, err
	}
	// The folders are where a class's resources are looked for.
	classPath := append([]string{b.product, ".", "src", "src/main/resources"}, jarsIn(r.Files)...)
	p, err := startJava(ctx, r, b, "-cp", joinList(classPath), mainClass(main))
	p.Read = append(p.Read, b.product)
	return p, err
}

// javaClasses returns a file's public class, and the class with its main method,
// nested classes joined by $. Either is "" if there is none.
func javaClasses(s sourceFile) (public, main string) {
	var open []string // for each open brace, its class or ""
	declared := ""    // the class that the next brace opens
	for _, token := range javaToken.FindAllStringSubmatch(s.code, -1) {
		isPublic := token[1] != ""
		class := token[2]
		switch {
		case token[0] == "{":
			open = append(open, declared)
			declared = ""
		case token[0] == "}":
			open = open[:max(0, len(open)-1)]
		case class != "":
			declared = class
			if isPublic && len(open) == 0 {
				public = class
			}
		case main == "":
			main = strings.Join(open, "$")
		}
	}
	return public, main
}

// mainClass gives the full name of the class in which a file's program starts.
func mainClass(s sourceFile) string {
	_, class := javaClasses(s)
	if class == "" {
		class = stem(s.name) // a main method outside any class
	}
	match := javaPackage.FindStringSubmatch(s.code)
	if match == nil {
		return class
	}
	return match[1] + "." + class
}

// jarsIn lists a bot's jars, as arguments of Java.
func jarsIn(files []snapshot.File) (names []string) {
	for _, f := range files {
		if f.Ext() == ".jar" {
			names = append(names, "./"+f.Name)
		}
	}
	return names
}
