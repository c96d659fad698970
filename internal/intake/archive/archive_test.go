package archive

import (
	"archive/tar"
	"archive/zip"
	"compress/gzip"
	"fmt"
	"hash/crc32"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/dicearena/dicearena/internal/bot/disk"
	"github.com/dicearena/dicearena/internal/bot/snapshot"
	"github.com/dicearena/dicearena/internal/dev/bottest"
)

type tree = bottest.Tree

// unpack gives what an archive unpacks to, and fails the test if anything is written elsewhere.
func unpack(t *testing.T, packed string) (tree, error) {
	t.Helper()
	top := t.TempDir()
	file := filepath.Join(top, "archive")
	dir := filepath.Join(top, "a", "b")
	bottest.Check(t, os.WriteFile(file, []byte(packed), 0o600))
	err := Unpack(file, dir)
	files := tree{}
	bottest.Check(t, filepath.WalkDir(top, func(path string, entry fs.DirEntry, _ error) error {
		name := filepath.ToSlash(strings.TrimPrefix(path, dir+string(filepath.Separator)))
		switch info, _ := entry.Info(); {
		case path == file || disk.Within(path, dir):
		case !disk.Within(dir, path):
			t.Errorf("%s was written", path)
		case entry.Type() == fs.ModeSymlink:
			target, _ := os.Readlink(path)
			files[name] = "->" + target
			if resolved, broken := filepath.EvalSymlinks(path); err == nil && broken == nil && !disk.Within(dir, resolved) {
				t.Errorf("%s leads to %s", name, resolved)
			}
		case !entry.IsDir() && info.Mode()&0o111 != 0:
			files[name+"*"] = string(disk.Head(path, 100))
		case !entry.IsDir():
			files[name] = string(disk.Head(path, 100))
		}
		return nil
	}))
	return files, err
}

// rawZip has one stored member, whose header is as edit leaves it.
func rawZip(edit func(*zip.FileHeader)) string {
	const content = "print()"
	var packed strings.Builder
	w := zip.NewWriter(&packed)
	header := &zip.FileHeader{Name: "bot.py", CRC32: crc32.ChecksumIEEE([]byte(content)), CompressedSize64: 7, UncompressedSize64: 7}
	edit(header)
	member, _ := w.CreateRaw(header)
	_, _ = member.Write([]byte(content))
	_ = w.Close()
	return packed.String()
}

// rawTar has headers and no content.
func rawTar(headers ...tar.Header) string {
	var packed strings.Builder
	zipper := gzip.NewWriter(&packed)
	w := tar.NewWriter(zipper)
	for _, header := range headers {
		_ = w.WriteHeader(&header)
	}
	_ = w.Close()
	_ = zipper.Close()
	return packed.String()
}

var sample = tree{"run*": "#!/bin/sh", "data/é 骰.txt": "x", "data/link": "->../run", "empty": ""}

func TestUnpack(t *testing.T) {
	cluttered := tree{".git/HEAD": "x", "__MACOSX/._run": "x", "env/pyvenv.cfg": "", "env/bin/python": "->/usr/bin/python3"}
	maps.Copy(cluttered, sample)
	for name, c := range map[string]struct {
		packed string
		want   tree
	}{
		"zip":            {cluttered.Zip(), sample},
		"tar":            {cluttered.Under(".").TarGz(), sample},
		"backslashes":    {tree{`a\`: "", `a\b.py`: "x"}.Zip(), tree{"a/b.py": "x"}},
		"a DOS encoding": {tree{"caf\x82.py": "x"}.Zip(), tree{"café.py": "x"}},
		"a hard link": {
			rawTar(tar.Header{Name: "a/x"}, tar.Header{Name: "b/y", Typeflag: tar.TypeLink, Linkname: "a/x"}, tar.Header{Name: "pipe", Typeflag: tar.TypeFifo}),
			tree{"a/x": "", "b/y": "->../a/x"},
		},
	} {
		if got, err := unpack(t, c.packed); err != nil || !maps.Equal(got, c.want) {
			t.Errorf("%s: got %q, %v; want %q", name, got, err, c.want)
		}
	}
}

func badArchives() [][2]string {
	zipped := sample.Zip()
	tarred := sample.TarGz()
	return [][2]string{
		{"", "damaged"},
		{"<html>Please log in</html>", "damaged"},
		{zipped[:len(zipped)/2], "damaged"},
		{tarred[:len(tarred)-6], "damaged"},
		{"Rar!\x1a\x07", "RAR"},
		{rawZip(func(h *zip.FileHeader) { h.CRC32++ }), "damaged"},
		{rawZip(func(h *zip.FileHeader) { h.UncompressedSize64 = 2 }), "damaged"},
		{rawZip(func(h *zip.FileHeader) { h.UncompressedSize64 = 20 }), "damaged"},
		{rawZip(func(h *zip.FileHeader) { h.Flags |= 1 }), "encrypted"},
		{rawZip(func(h *zip.FileHeader) { h.Method = 14 }), "Deflate"},
		{rawZip(func(h *zip.FileHeader) { h.UncompressedSize64 = snapshot.MaxBytes + 1 }), "256 MiB"},
		{rawZip(func(h *zip.FileHeader) { h.UncompressedSize64 = 1<<64 - 1 }), "256 MiB"},
		{rawTar(tar.Header{Name: "big", Size: 1 << 40}), "256 MiB"},
		{tree{"../out": "x"}.Zip(), "leads outside"},
		{tree{`a\..\..\out`: "x"}.Zip(), "leads outside"},
		{tree{"C:/out": "x"}.Zip(), "leads outside"},
		{tree{"/out": "x"}.TarGz(), "leads outside"},
		{tree{"link": "->../../archive"}.Zip(), "leads outside"},
		{tree{"link": "->/"}.TarGz(), "leads outside"},
		{tree{"link": "->..", "link/out": "x"}.TarGz(), "leads outside"},
		{tree{"a/up": "->..", "out": "->a/up/.."}.TarGz(), "leads outside"},
		{tree{"a": "x", "a/b": "x"}.Zip(), "cannot be unpacked"},
		{tree{strings.Repeat("a/", 600) + "b": "x"}.Zip(), "1,024 bytes"},
	}
}

func TestBadArchives(t *testing.T) {
	for i, c := range badArchives() {
		if _, err := unpack(t, c[0]); err == nil || !strings.Contains(err.Error(), c[1]) {
			t.Errorf("archive %d: got %v, want %q", i, err, c[1])
		}
	}
}

func TestFilesAndFoldersCountTogether(t *testing.T) {
	files := tree{}
	var emptyFolders []tar.Header
	for i := range snapshot.MaxFiles + 1 {
		files[fmt.Sprint(i)] = ""
		emptyFolders = append(emptyFolders, tar.Header{Name: fmt.Sprint(i), Typeflag: tar.TypeDir})
	}
	folders := tree{}
	for i := range 600 {
		folders[fmt.Sprint(i, strings.Repeat("/a", 90))] = ""
	}
	deep := tree{strings.Repeat("a/", snapshot.MaxDepth+1) + "x": ""}
	for name, packed := range map[string]string{
		"files": files.TarGz(), "empty folders": rawTar(emptyFolders...),
		"folders in a zip": folders.Zip(), "folders in a tar": folders.TarGz(), "depth": deep.Zip(),
	} {
		written, err := unpack(t, packed)
		bottest.WantError[error](t, err, "50,000 files and folders")
		if len(written) > 0 {
			t.Errorf("%s: %d files were written before the refusal", name, len(written))
		}
	}
}

func TestPartsShareTheArchivesLimitOfFolders(t *testing.T) {
	var parts []*Part
	for range 12 {
		p := &Part{}
		for i := range 500 {
			p.Add(Member{}, fmt.Sprint(i, strings.Repeat("/a", 90)))
		}
		parts = append(parts, p)
	}
	bottest.WantError[error](t, new(Archive).Unpack(parts...), "500,000 files and folders")
}

func FuzzUnpack(f *testing.F) {
	f.Add(sample.Zip())
	f.Add(sample.TarGz())
	for _, c := range badArchives() {
		f.Add(c[0])
	}
	f.Fuzz(func(t *testing.T, packed string) { _, _ = unpack(t, packed) })
}

func FuzzMembers(f *testing.F) {
	f.Add("a", "->.", "a/b", "->..")
	f.Add("a/b/c", "->../..", "d", "->a/b/c/../x")
	f.Add(`..\x`, "", "./a//b", "")
	f.Fuzz(func(t *testing.T, name, content, otherName, otherContent string) {
		if len(name+otherName) < 4000 && !strings.HasSuffix(strings.TrimSuffix(name, "*"), "/") && !strings.HasSuffix(strings.TrimSuffix(otherName, "*"), "/") {
			_, _ = unpack(t, tree{name: content, otherName: otherContent}.Zip())
		}
	})
}
