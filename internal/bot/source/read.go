package source

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// read lists and hashes the bot at a path, and decides how it is run. Any error
// but errTooLarge says why the path holds no bot.
func read(source, cacheDir string) (origin, []file, error) {
	o := origin{Source: source}
	root, err := filepath.EvalSymlinks(source)
	if err != nil {
		return o, nil, errors.New("it is a link that leads nowhere")
	}
	info, err := os.Stat(root)
	if err != nil {
		return o, nil, cause(err)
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
			f.mend()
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
	switch o.Kind {
	case kindGo:
		err = w.completeGo(&o)
	case kindScript, kindProgram:
		findFile(w.files, o.Entry).Exec = true
	}
	if err != nil {
		return o, nil, err
	}
	if venv := filepath.Join(root, ".venv"); !o.Lone && o.Kind != kindGo && exists(venv) {
		if _, err := venvPython(venv); err != nil {
			w.warn(".venv is not used: %v", err)
		} else {
			o.Venv = true
		}
	}
	o.Warnings = w.warnings
	return o, w.files, hashFiles(w.files)
}

func isSource(f *file) bool {
	return f.Name == "run" || f.Name == "go.mod" || f.Exec && f.ext() == "" || f.ext() == ".sh" || kindByExtension(f) != ""
}

func kindByExtension(f *file) kind {
	switch f.ext() {
	case ".go":
		return kindGo
	case ".py":
		return kindPython
	case ".js", ".mjs", ".cjs":
		return kindNode
	}
	return ""
}

// kindOf says how a file would be run, or "" if it cannot be. The executable
// bit is not needed, since archives and Windows lose it.
func kindOf(f *file) kind {
	if k := kindByExtension(f); k != "" {
		return k
	}
	switch head := f.head(headerSize); {
	case bytes.HasPrefix(head, []byte("#!")):
		return kindScript
	case systemOf(head) != "" && !slices.Contains([]string{".so", ".o", ".dll", ".dylib", ".node"}, f.ext()):
		return kindProgram
	case f.Exec && (f.Name == "run" || f.ext() == ".sh") && len(head) > 0:
		return kindScript // for the shell, as a shell would run it
	}
	return ""
}

func classifyFile(f *file) (kind, string, error) {
	if k := kindOf(f); k != "" {
		return k, f.Name, nil
	}
	r, err := f.open()
	if err != nil {
		return "", "", fmt.Errorf("it cannot be read: %w", cause(err))
	}
	_ = r.Close()
	if slices.Contains([]string{".zip", ".tar", ".gz", ".tgz", ".7z", ".rar"}, f.ext()) {
		return "", "", errors.New("it is an archive, not a bot; unpack it and name the folder")
	}
	return "", "", errors.New("it is not a bot; a bot is a .go, .py or .js file, a program, a script that starts with #!, or a folder with one of those")
}

func classifyFolder(files []file) (kind, string, error) {
	var goFiles, scripts, named []*file
	for i := range files {
		f := &files[i]
		if strings.Contains(f.Name, "/") {
			continue
		}
		switch stem := strings.TrimSuffix(f.Name, path.Ext(f.Name)); {
		case f.ext() == ".go":
			goFiles = append(goFiles, f)
		case kindOf(f) == "":
		case stem == "bot" || stem == "main":
			named = append(named, f)
			fallthrough
		default:
			scripts = append(scripts, f)
		}
	}
	if slices.ContainsFunc(goFiles, isGoMain) {
		return kindGo, "", nil
	}
	run := findFile(files, "run")
	if !slices.Contains(scripts, run) {
		run = nil
	}
	var entry *file
	switch {
	case run != nil:
		entry = run
	case len(named) > 0:
		entry = named[0] // files are in order, so bot comes before main
	case len(scripts) == 1:
		entry = scripts[0]
	case len(scripts) > 1:
		return "", "", fmt.Errorf("the folder has several scripts (%s, %s); name the one to run bot%s, or add an executable file named run",
			scripts[0].Name, scripts[1].Name, scripts[0].ext())
	case len(goFiles) == 1:
		entry = goFiles[0]
	case len(goFiles) > 1:
		return kindGo, "", nil // the build says what is wrong
	default:
		return "", "", noBotIn(files)
	}
	return kindOf(entry), entry.Name, nil
}

func noBotIn(files []file) error {
	const wanted = "a bot's folder holds a Go main package, an executable file named run, or a script such as bot.py or bot.js"
	if len(files) == 0 {
		return errors.New("the folder holds no bot; " + wanted)
	}
	for _, f := range files {
		if dir := path.Dir(f.Name); dir != "." && kindByExtension(&f) != "" {
			return fmt.Errorf("the folder holds no bot itself; did you mean its subfolder %q?", dir)
		}
	}
	return fmt.Errorf("the folder holds no bot, only files such as %q; %s", files[0].Name, wanted)
}
