// Package scaffold writes the folder of a new bot.
package scaffold

import (
	"bytes"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"text/template"

	"golang.org/x/mod/module"

	"github.com/dicearena/dicearena/internal/bot/sdkcopy"
	"github.com/dicearena/dicearena/internal/intake"
	"github.com/dicearena/dicearena/internal/usage"
)

// The starters are real source, which this repository's checks compile and test.
//
//go:embed starters/README.tmpl starters/go/*.go starters/python/*.py starters/javascript/*.js starters/javascript/package.json
//go:embed starters/cpp/*.?pp starters/rust/Cargo.toml starters/rust/src starters/java/*.java starters/notebook/*.ipynb
var starters embed.FS

// sdkDir holds a Go bot's copy of the SDK. It is hidden, so that the bot's
// version and ./... both leave it out.
const sdkDir = ".dicearena"

// A Starter describes the new bot that was written.
type Starter struct {
	Name     string
	Go       bool
	Python   bool
	Notebook bool
	Source   string // the file to edit
	Test     string // the command that runs its own tests, if it has any
	Print    string // how it prints safely, if only one way is safe

	folder string // among the starters
	ignore string // for git, beyond the database
}

// Languages lists what a bot can be started in.
func Languages() []string {
	return []string{"go", "python", "javascript", "cpp", "rust", "java", "notebook"}
}

// UsualLanguage is for a user who names none: Go if that is installed, and else Python.
func UsualLanguage() string {
	if _, err := exec.LookPath("go"); err != nil {
		return "python"
	}
	return "go"
}

// PythonCommand is what starts Python in this system's shell.
func (Starter) PythonCommand() string {
	if runtime.GOOS == "windows" {
		return "python"
	}
	return "python3"
}

func describe(language string) (Starter, error) {
	switch strings.ToLower(language) {
	case "go", "golang":
		return Starter{Go: true, Source: "main.go", Test: "go test", folder: "go"}, nil
	case "python", "python3", "py":
		test := Starter{}.PythonCommand() + " -m unittest"
		return Starter{Python: true, Source: "bot.py", Test: test, folder: "python", ignore: "__pycache__/\n.venv/\n"}, nil
	case "notebook", "ipynb", "jupyter":
		const ignore = "__pycache__/\n.venv/\n.ipynb_checkpoints/\n"
		return Starter{Python: true, Notebook: true, Source: "bot.ipynb", folder: "notebook", ignore: ignore}, nil
	case "javascript", "js", "node":
		return Starter{Source: "bot.js", Test: "node --test", folder: "javascript", ignore: "node_modules/\n"}, nil
	case "cpp", "c++":
		return Starter{Source: "bot.cpp", Print: "std::cerr", folder: "cpp"}, nil
	case "rust", "rs":
		return Starter{Source: "src/main.rs", Print: "eprintln!", folder: "rust", ignore: "target/\n"}, nil
	case "java":
		return Starter{Source: "Bot.java", folder: "java", ignore: "*.class\n"}, nil
	}
	return Starter{}, usage.Errorf("unknown language %q; --lang takes %s", language, strings.Join(Languages(), ", "))
}

// Create writes a working bot into a folder that is new, or holds only hidden
// files such as .git. It overwrites nothing. A bad language or name is an
// [*usage.Error].
func Create(dir, language string) (Starter, error) {
	bot, err := describe(language)
	if err != nil {
		return Starter{}, err
	}
	abs, err := filepath.Abs(dir)
	if err != nil {
		return Starter{}, err
	}
	bot.Name = intake.DefaultName(abs, true)
	if dir == "" || intake.CheckName(bot.Name, dir) != nil {
		return Starter{}, usage.Errorf("%.80q cannot be a bot's folder: its name must be 1 to 64 printable characters, and not that of a built-in bot", dir)
	}
	files, err := bot.files()
	if err != nil {
		return Starter{}, err
	}
	if info, err := os.Stat(dir); err == nil && !info.IsDir() {
		return Starter{}, fmt.Errorf("%s already exists, and is a file; name a new folder", dir)
	}
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return Starter{}, err
	}
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), ".") || entry.Name() == sdkDir {
			return Starter{}, fmt.Errorf("%s already exists and is not empty (it holds %s); name a new folder", dir, entry.Name())
		}
		delete(files, entry.Name()) // the user's own .gitignore stays
	}
	return bot, write(dir, files)
}

func (s Starter) files() (map[string][]byte, error) {
	files := map[string][]byte{".gitignore": []byte("dicearena.db*\n" + s.ignore)}
	dir := path.Join("starters", s.folder)
	err := fs.WalkDir(starters, dir, func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[strings.TrimPrefix(name, dir+"/")], err = starters.ReadFile(name)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	var readme bytes.Buffer
	readmeTemplate := template.Must(template.ParseFS(starters, "starters/README.tmpl"))
	if err := readmeTemplate.Execute(&readme, s); err != nil {
		return nil, err
	}
	files["README.md"] = readme.Bytes()
	if s.Python {
		// Beside the bot, Python finds the package with nothing installed. It is no part of the bot's version.
		maps.Copy(files, sdkcopy.Python().Files)
	}
	if !s.Go {
		return files, nil
	}
	for name, data := range sdkcopy.SDK().Files {
		files[path.Join(sdkDir, name)] = data
	}
	files["go.sum"] = sdkcopy.SDK().Files["go.sum"]
	files["go.mod"], err = sdkcopy.NewGoMod(modulePath(s.Name), "./"+sdkDir)
	return files, err
}

var notInModulePath = regexp.MustCompile(`[^A-Za-z0-9]+`)

// modulePath puts the bot under a prefix, since a name by itself may be that of
// a standard package.
func modulePath(name string) string {
	path := "example/" + strings.Trim(notInModulePath.ReplaceAllString(name, "-"), "-")
	if module.CheckImportPath(path) != nil {
		return "example/bot"
	}
	return path
}

// write creates the files, or none of them.
func write(dir string, files map[string][]byte) (err error) {
	var written []string
	defer func() {
		if err != nil {
			for _, name := range written {
				_ = os.Remove(name)
			}
		}
	}()
	for _, name := range slices.Sorted(maps.Keys(files)) {
		target := filepath.Join(dir, filepath.FromSlash(name))
		if err := os.MkdirAll(filepath.Dir(target), 0o777); err != nil {
			return err
		}
		f, err := os.OpenFile(target, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
		if err != nil {
			return err
		}
		written = append(written, target)
		_, err = f.Write(files[name])
		if err := errors.Join(err, f.Close()); err != nil {
			return err
		}
	}
	return nil
}
