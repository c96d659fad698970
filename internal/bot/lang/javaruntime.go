package lang

import (
	"context"
	"fmt"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"github.com/dicearena/dicearena/internal/bot/disk"
	"github.com/dicearena/dicearena/internal/bot/process"
)

var (
	javaCommand    = regexp.MustCompile(`^java$`)
	javaProperties = regexp.MustCompile(`(?s)java\.class\.version = (\d+).*?java\.home = ([^\r\n]+)`)
)

// javaOptions fit the virtual machine into a memory limit, and keep its own
// messages off standard output.
func javaOptions(memory int64) []string {
	options := []string{
		"-XX:+IgnoreUnrecognizedVMOptions", "-XX:+UseSerialGC", "-XX:-UsePerfData", "-XX:ActiveProcessorCount=1",
		"-XX:+ExitOnOutOfMemoryError", "-XX:+DisplayVMOutputToStderr", "-Xlog:disable", "-Djava.io.tmpdir=.", "-Xms8m",
	}
	if memory > 0 {
		options = append(options, fmt.Sprintf("-Xmx%dm", heapMiB(memory)))
	}
	return options
}

// javaToolOptions is for a Java that a script starts. Java announces this variable
// on standard error, so the arena's own calls give the options as arguments.
func javaToolOptions(memory int64) string {
	return "JAVA_TOOL_OPTIONS=" + strings.Join(javaOptions(memory), " ")
}

// A javaRuntime is the installation behind the java on PATH.
type javaRuntime struct {
	tool
	home installation
	// classVersion is that of the newest class files that it loads.
	classVersion int
}

func withJavaHint(err error) error {
	return withInstallHint(err, "default-jdk", "https://adoptium.net")
}

func findJavaRuntime(ctx context.Context, r *Request) (javaRuntime, error) {
	found, err := lookPath("java")
	if err != nil {
		return javaRuntime{}, withJavaHint(err)
	}
	output, err := probe(ctx, r.Cache, found, "-XX:+UseSerialGC", "-XshowSettings:properties", "-version")
	if err != nil {
		return javaRuntime{}, withJavaHint(err)
	}
	match := javaProperties.FindStringSubmatch(output)
	if match == nil {
		return javaRuntime{}, withJavaHint(fmt.Errorf("%s does not say where it is installed", found))
	}
	java := javaRuntime{home: installation(match[2])}
	java.classVersion, _ = strconv.Atoi(match[1])
	java.read = java.home.parts("bin", "lib", "conf", "release")
	java.read = append(java.read, disk.RealPaths(java.home.path("conf"))...)
	// conda keeps Java in lib/jvm, and the libraries that it loads in lib.
	environment, inConda := strings.CutSuffix(match[2], filepath.FromSlash("/lib/jvm"))
	if inConda {
		java.read = append(java.read, installation(environment).libraries()...)
	}
	java.path, err = lookPath(java.home.path("bin/java"))
	return java, err
}

// findJava finds a virtual machine that starts under the bot's limits.
func findJava(ctx context.Context, r *Request, _ string) (tool, error) {
	java, err := findJavaRuntime(ctx, r)
	if err != nil {
		return tool{}, err
	}
	args := append(javaOptions(r.Limits.Memory), "-version")
	_, err = r.runner().try(ctx, java.command(args...))
	return java.tool, err
}

// findJavac finds the compiler of the Java that will run the bot.
func findJavac(ctx context.Context, r *Request) (tool, error) {
	java, err := findJavaRuntime(ctx, r)
	if err != nil {
		return tool{}, err
	}
	javac, err := lookPath(java.home.path("bin/javac"))
	if err != nil {
		return tool{}, withJavaHint(fmt.Errorf("javac is not installed: the Java in %s has no compiler", java.home))
	}
	env := []string{"JAVA_HOME=" + string(java.home), javaToolOptions(buildMemory / 2)}
	return tool{path: javac, read: java.read, env: env}, nil
}

// startJava starts the virtual machine in the bot's folder.
func startJava(ctx context.Context, r *Request, b built, args ...string) (process.Program, error) {
	java, err := findJava(ctx, r, "")
	if err != nil {
		return process.Program{}, lacking(r, "java", err)
	}
	args = append(javaOptions(r.Limits.Memory), args...)
	return b.command(java, args...), nil
}
