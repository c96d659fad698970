package source

import (
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dicearena/dicearena/internal/bot/disk"
	"github.com/dicearena/dicearena/internal/bot/lang"
	"github.com/dicearena/dicearena/internal/bot/snapshot"
)

// read lists and hashes the bot at a path, and decides how it is run. Any error
// but errTooLarge says why the path holds no bot.
func read(source, cacheDir string) (origin, []snapshot.File, error) {
	o := origin{Layout: lang.Layout{Source: source}}
	root, err := filepath.EvalSymlinks(source)
	if err != nil {
		return o, nil, errors.New("it is a link that leads nowhere")
	}
	info, err := os.Stat(root)
	if err != nil {
		return o, nil, disk.Cause(err)
	}
	w := &walker{root: root, cacheDir: cacheDir}
	switch {
	case info.IsDir():
		err = w.walk(root, "")
	case info.Mode().IsRegular():
		o.Lone = true
		err = w.add(filepath.Base(source), root, info)
	default:
		err = errors.New("it is neither a file nor a folder")
	}
	if err != nil {
		return o, nil, err
	}
	for i := range w.files {
		if f := &w.files[i]; isSource(f) && !strings.HasPrefix(f.Name, "node_modules/") {
			normalizeText(f)
		}
	}

	if o.Lone {
		o.Kind, o.Entry, err = classifyFile(&w.files[0])
	} else {
		o.Kind, o.Entry, err = classifyFolder(w.files)
	}
	if err != nil {
		return o, nil, errors.New(strings.Join(append([]string{err.Error()}, w.warnings...), "; "))
	}
	files, err := o.Complete(root, w.files, w.listMore, w.warn)
	if err != nil {
		return o, nil, err
	}
	o.Warnings = w.warnings
	return o, files, snapshot.Hash(files)
}

func isSource(f *snapshot.File) bool {
	return f.Name == "run" || f.Name == "go.mod" || f.Exec && f.Ext() == "" || f.Ext() == ".sh" || lang.Normalized(f)
}

func classifyFile(f *snapshot.File) (lang.Kind, string, error) {
	if k := lang.Of(f); k != "" {
		return k, f.Name, nil
	}
	r, err := f.Open()
	if err != nil {
		return "", "", fmt.Errorf("it cannot be read: %w", disk.Cause(err))
	}
	_ = r.Close()
	if slices.Contains([]string{".zip", ".tar", ".gz", ".tgz", ".7z", ".rar"}, f.Ext()) {
		return "", "", errors.New("it is an archive, not a bot; unpack it and name the folder")
	}
	return "", "", errors.New("it is not a bot; a bot is a file of Go, Python, JavaScript, C, C++, Rust or Java, a jar, a program, a script that starts with #!, or a folder with one of those")
}

// topFiles gives the files that are in no subfolder.
func topFiles(files []snapshot.File) (top []*snapshot.File) {
	for i := range files {
		if !strings.Contains(files[i].Name, "/") {
			top = append(top, &files[i])
		}
	}
	return top
}

func classifyFolder(files []snapshot.File) (lang.Kind, string, error) {
	var scripts, named []*snapshot.File
	top := topFiles(files)
	for _, f := range top {
		switch kind, stem := lang.Of(f), strings.TrimSuffix(f.Name, path.Ext(f.Name)); {
		case kind == "" || kind.Compiled():
		case stem == "bot" || stem == "main":
			named = append(named, f)
			fallthrough
		default:
			scripts = append(scripts, f)
		}
	}
	if kind := lang.Claim(top); kind != "" {
		return kind, "", nil
	}
	run := snapshot.Named(files, "run")
	if !slices.Contains(scripts, run) {
		run = nil
	}
	var entry *snapshot.File
	switch {
	case run != nil:
		entry = run
	case len(named) > 0:
		entry = named[0] // files are in order, so bot comes before main
	case len(scripts) == 1:
		entry = scripts[0]
	case len(scripts) > 1:
		return "", "", fmt.Errorf("the folder has several scripts (%s, %s); name the one to run bot%s, or add an executable file named run",
			scripts[0].Name, scripts[1].Name, scripts[0].Ext())
	default:
		if kind, entry := lang.Sources(files); kind != "" {
			return kind, entry, nil // the build says what is wrong
		}
		return "", "", noBotIn(files)
	}
	return lang.Of(entry), entry.Name, nil
}

func noBotIn(files []snapshot.File) error {
	const wanted = "a bot's folder holds source in Go, C, C++, Rust or Java, an executable file named run, or a script such as bot.py or bot.js"
	if len(files) == 0 {
		return errors.New("the folder holds no bot; " + wanted)
	}
	for _, f := range files {
		if dir := path.Dir(f.Name); dir != "." && lang.ByExtension(&f) != "" {
			return fmt.Errorf("the folder holds no bot itself; did you mean its subfolder %q?", dir)
		}
	}
	return fmt.Errorf("the folder holds no bot, only files such as %q; %s", files[0].Name, wanted)
}
