package scaffold

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/dicearena/dicearena/internal/dev/dirtest"
	"github.com/dicearena/dicearena/internal/usage"
)

func TestNewBotPassesItsOwnChecks(t *testing.T) {
	for _, language := range Languages() {
		t.Run(language, func(t *testing.T) {
			t.Parallel()
			dir := filepath.Join(dirtest.Dir(t), "Zoë's bot")
			bot, err := Create(dir, language)
			if err != nil {
				t.Fatal(err)
			}
			var commands []string
			if bot.Test != "" {
				commands = append(commands, bot.Test)
			}
			if bot.Go {
				commands = append(commands, "go vet ./...", "go doc sdk.View")
			}
			for _, command := range commands {
				words := strings.Fields(command)
				cmd := exec.Command(words[0], words[1:]...)
				if cmd.Err != nil {
					t.Skipf("%s is not installed", words[0])
				}
				cmd.Dir = dir
				if out, err := cmd.CombinedOutput(); err != nil {
					t.Errorf("%s: %v\n%s", command, err, out)
				}
			}
		})
	}
}

func TestNeverOverwrites(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, name := range []string{"used/notes.txt", "cloned/.gitignore"} {
		if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o755), os.WriteFile(name, []byte("mine"), 0o644)); err != nil {
			t.Fatal(err)
		}
	}
	for _, dir := range []string{"used", "used/notes.txt"} {
		if _, err := Create(dir, "python"); err == nil || !strings.Contains(err.Error(), "already exists") {
			t.Errorf("%s: got %v", dir, err)
		}
	}
	if _, err := Create("cloned", "python"); err != nil {
		t.Errorf("a folder with only hidden files: %v", err)
	}
	if text, _ := os.ReadFile("cloned/.gitignore"); string(text) != "mine" {
		t.Errorf(".gitignore became %q", text)
	}
}

func TestBadNameOrLanguage(t *testing.T) {
	t.Chdir(t.TempDir())
	for dir, language := range map[string]string{"reference": "go", "": "go", "mybot": "cobol"} {
		_, err := Create(dir, language)
		if _, ok := errors.AsType[*usage.Error](err); !ok {
			t.Errorf("%q in %s: got %v", dir, language, err)
		}
	}
	if entries, _ := os.ReadDir("."); len(entries) > 0 {
		t.Errorf("left %v", entries)
	}
}
