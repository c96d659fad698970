package entrypoint

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dicearena/dicearena/internal/bot/lang"
	"github.com/dicearena/dicearena/internal/bot/snapshot"
)

// This file lets an entry point be named outright.

// marker is a file that holds the name of the one to start. Being one of the bot's files,
// it makes the choice a part of the version, and of every copy.
const marker = "dicearena.main"

func namedByMarker(d *folder) (Choice, error) {
	const longest = 1024
	f := snapshot.Named(d.files, marker)
	if f == nil {
		return Choice{}, nil
	}
	name := strings.TrimSpace(string(f.Head(longest)))
	main := snapshot.Named(d.files, name)
	switch {
	case main == nil:
		return Choice{}, errNoMain(name)
	case lang.Of(main) == "":
		return Choice{}, fmt.Errorf("%q is named as the file to start, but %w", name, notABot(main))
	case lang.Of(main).Compiled():
		return d.allSource(), nil
	}
	return toRun(main), nil
}

func errNoMain(name string) error {
	return fmt.Errorf("it has no %q, which is named as the file to start", name)
}

// WithMain is [OfFolder] for files of which one is named as that to start. It gives them
// with a marker, unless the table chooses that file anyway.
func WithMain(files []snapshot.File, main string) ([]snapshot.File, Choice, error) {
	if snapshot.Named(files, main) == nil {
		choice, err := wrapperOf(files, main)
		return files, choice, err
	}
	usual, err := OfFolder(slices.Clone(files))
	if err != nil || usual.Entry != main || usual.Inside != "" {
		files = slices.DeleteFunc(files, func(f snapshot.File) bool { return f.Name == marker })
		files = append(files, snapshot.File{Name: marker, Size: int64(len(main)), Data: []byte(main)})
		slices.SortFunc(files, snapshot.ByName)
	}
	choice, err := OfFolder(files)
	choice.Note = "" // nothing else can be meant
	return files, choice, err
}

// wrapperOf chooses the one subfolder that has a file of this name, or else the one archive.
func wrapperOf(files []snapshot.File, main string) (Choice, error) {
	var folders []string
	for _, f := range files {
		if folder, ok := strings.CutSuffix(f.Name, "/"+main); ok {
			folders = append(folders, folder)
		}
	}
	archives := newFolder(files, 0).archives()
	switch {
	case len(folders) == 1:
		return Choice{Inside: folders[0]}, nil
	case len(folders) > 1:
		return Choice{}, several("folders with "+main, folders, "name it by its whole path")
	case len(archives) == 1:
		return Choice{Inside: archives[0].Name}, nil
	}
	return Choice{}, errNoMain(main)
}
