package lang

import (
	"archive/zip"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/dicearena/dicearena/internal/bot/disk"
	"github.com/dicearena/dicearena/internal/bot/process"
	"github.com/dicearena/dicearena/internal/bot/snapshot"
)

func isJar(f *snapshot.File, head []byte) bool { return f.Ext() == ".jar" && !hasShebang(head) }

// startJar starts Java that was compiled elsewhere.
func startJar(ctx context.Context, r *Request, b built) (process.Program, error) {
	names := jarsIn(r.Files)
	if b.entry != "" {
		names = []string{"./" + b.entry}
	}
	jar, err := mainJar(b.dir, names)
	if err != nil {
		return process.Program{}, &Failure{"start", err.Error()}
	}
	java, err := findJavaRuntime(ctx, r)
	if err != nil {
		return process.Program{}, lacking(r, "java", err)
	}
	if java.classVersion < jar.classVersion {
		const beforeJava1 = 44 // Java N writes class files of version 44+N
		return process.Program{}, Unavailablef("%s needs Java %d, and the java on PATH is Java %d; install a later one, or enter the source",
			r.Shown, jar.classVersion-beforeJava1, java.classVersion-beforeJava1)
	}
	return startJava(ctx, r, b, "-jar", jar.name)
}

// A programJar is a jar that names a class to start in.
type programJar struct {
	name string
	// classVersion is that of the class, or 0 if it is in another jar.
	classVersion int
}

// mainJar returns the one program among some jars in a folder.
func mainJar(dir string, names []string) (programJar, error) {
	var programs []programJar
	var problems []error
	for _, name := range names {
		version, err := mainClassVersion(filepath.Join(dir, name))
		if err != nil {
			problems = append(problems, fmt.Errorf("%s %w", path.Clean(name), err))
		} else {
			programs = append(programs, programJar{name, version})
		}
	}
	switch {
	case len(programs) == 1:
		return programs[0], nil
	case len(programs) > 1:
		return programJar{}, fmt.Errorf("several jars are programs (%s, %s); keep one, or add a script named run",
			path.Clean(programs[0].name), path.Clean(programs[1].name))
	case len(problems) > 0:
		return programJar{}, problems[0]
	}
	return programJar{}, errors.New("it has no jar")
}

var manifestMain = regexp.MustCompile(`(?mi)^Main-Class:\s*(\S+)`)

// mainClassVersion is [programJar.classVersion]. The error reads on from the jar's name.
func mainClassVersion(file string) (int, error) {
	jar, err := zip.OpenReader(file)
	if err != nil {
		return 0, fmt.Errorf("is damaged, or is not a jar: %w", disk.Cause(err))
	}
	defer jar.Close()
	manifest := string(headInJar(jar, "META-INF/MANIFEST.MF", 1<<20))
	manifest = strings.NewReplacer("\r\n ", "", "\n ", "").Replace(manifest) // a long line goes on after a space
	match := manifestMain.FindStringSubmatch(manifest)
	if match == nil {
		return 0, errors.New("names no Main-Class in its manifest; make it with jar --main-class, or enter the source")
	}
	class := headInJar(jar, strings.ReplaceAll(match[1], ".", "/")+".class", 8)
	if len(class) < 8 {
		return 0, nil
	}
	return int(binary.BigEndian.Uint16(class[6:])), nil
}

func headInJar(jar *zip.ReadCloser, name string, n int64) []byte {
	f, err := jar.Open(name)
	if err != nil {
		return nil
	}
	defer f.Close()
	data, _ := io.ReadAll(io.LimitReader(f, n))
	return data
}
