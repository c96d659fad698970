package bottest

import (
	"archive/tar"
	"archive/zip"
	"compress/gzip"
	"io/fs"
	"maps"
	"slices"
	"strings"
)

// each calls add for every file in order, with its mode and content or where it leads.
func (files Tree) each(add func(name string, mode fs.FileMode, content string) error) {
	for _, key := range slices.Sorted(maps.Keys(files)) {
		name, executable := strings.CutSuffix(key, "*")
		content, isLink := strings.CutPrefix(files[key], "->")
		mode := fs.FileMode(0o644)
		if executable {
			mode = 0o755
		} else if isLink {
			mode |= fs.ModeSymlink
		}
		if err := add(name, mode, content); err != nil {
			panic(err)
		}
	}
}

// Zip gives the tree as a zip file.
func (files Tree) Zip() string {
	var packed strings.Builder
	w := zip.NewWriter(&packed)
	files.each(func(name string, mode fs.FileMode, content string) error {
		header := &zip.FileHeader{Name: name, Method: zip.Deflate}
		header.SetMode(mode)
		member, err := w.CreateHeader(header)
		if err == nil {
			_, err = member.Write([]byte(content))
		}
		return err
	})
	_ = w.Close()
	return packed.String()
}

// TarGz gives the tree as a compressed tar file.
func (files Tree) TarGz() string {
	var packed strings.Builder
	zipper := gzip.NewWriter(&packed)
	w := tar.NewWriter(zipper)
	files.each(func(name string, mode fs.FileMode, content string) error {
		if mode&fs.ModeSymlink != 0 {
			return w.WriteHeader(&tar.Header{Name: name, Typeflag: tar.TypeSymlink, Linkname: content})
		}
		err := w.WriteHeader(&tar.Header{Name: name, Mode: int64(mode), Size: int64(len(content))})
		if err == nil {
			_, err = w.Write([]byte(content))
		}
		return err
	})
	_ = w.Close()
	_ = zipper.Close()
	return packed.String()
}

// Under gives the tree inside a folder.
func (files Tree) Under(folder string) Tree {
	moved := Tree{}
	for name, content := range files {
		moved[folder+"/"+name] = content
	}
	return moved
}
