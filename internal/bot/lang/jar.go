package lang

import (
	"archive/zip"
	"bytes"
	"cmp"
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

// A jar is Java that was compiled elsewhere.
func jar() language {
	return language{
		kind: "jar", compiled: true, prepare: prepareJar,
		recognise: func(f *snapshot.File, head []byte) bool {
			return f.Ext() == ".jar" && !bytes.HasPrefix(head, []byte("#!"))
		},
	}
}

func prepareJar(ctx context.Context, b *Bot) (process.Program, error) {
	names := b.jars()
	if b.Entry != "" {
		names = []string{"./" + b.Entry}
	}
	var programs []string
	var version int
	var problem error
	for _, name := range names {
		if v, err := mainClassVersion(filepath.Join(b.dir, name)); err != nil {
			problem = cmp.Or(problem, fmt.Errorf("%s %w", path.Clean(name), err))
		} else {
			programs = append(programs, name)
			version = v
		}
	}
	if len(programs) > 1 {
		problem = fmt.Errorf("several jars are programs (%s, %s); keep one, or add a script named run", path.Clean(programs[0]), path.Clean(programs[1]))
	}
	if len(programs) != 1 {
		return process.Program{}, &Failure{"start", problem.Error()}
	}
	const beforeJava1 = 44 // Java N writes class files of version 44+N
	if r, err := userJava(ctx, b); err == nil && r.classVersion < version {
		return process.Program{}, Unavailablef("%s needs Java %d, and the java on PATH is Java %d; install a later one, or enter the source",
			b.Shown, version-beforeJava1, r.classVersion-beforeJava1)
	}
	return b.startJava(ctx, "-jar", programs[0])
}

var manifestMain = regexp.MustCompile(`(?mi)^Main-Class:\s*(\S+)`)

// mainClassVersion returns the version of the class file in which a jar starts,
// or 0 if that is in another jar.
func mainClassVersion(file string) (int, error) {
	archive, err := zip.OpenReader(file)
	if err != nil {
		return 0, fmt.Errorf("is damaged, or is not a jar: %w", disk.Cause(err))
	}
	defer archive.Close()
	head := func(name string, n int64) []byte {
		f, err := archive.Open(name)
		if err != nil {
			return nil
		}
		defer f.Close()
		data, _ := io.ReadAll(io.LimitReader(f, n))
		return data
	}
	unwrap := strings.NewReplacer("\r\n ", "", "\n ", "") // a long line goes on after a space
	match := manifestMain.FindStringSubmatch(unwrap.Replace(string(head("META-INF/MANIFEST.MF", 1<<20))))
	if match == nil {
		return 0, errors.New("names no Main-Class in its manifest; make it with jar --main-class, or enter the source")
	}
	if class := head(strings.ReplaceAll(match[1], ".", "/")+".class", 8); len(class) == 8 {
		return int(binary.BigEndian.Uint16(class[6:])), nil
	}
	return 0, nil
}
