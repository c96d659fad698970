package authoring

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// TestLibraryPage runs each program of the page in a module of its own, by the page's commands.
func TestLibraryPage(t *testing.T) {
	t.Parallel()
	page := read(t, root, "docs/library.md")
	clone, err := filepath.Abs(root)
	if err != nil {
		t.Fatal(err)
	}
	commands := regexp.MustCompile("(?s)```sh\n(.*?)```").FindStringSubmatch(page)[1]
	programs := regexp.MustCompile("(?s)```go\n(.*?)```\n\n```text\n(.*?)```").FindAllStringSubmatch(page, -1)
	if len(programs) != strings.Count(page, "package main") {
		t.Fatalf("found only %d programs with their output", len(programs))
	}
	for _, program := range programs {
		dir := t.TempDir()
		got := ""
		for name, content := range map[string]string{"main.go": program[1], "go.sum": read(t, root, "go.sum")} {
			if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o644); err != nil {
				t.Fatal(err)
			}
		}
		// Tidying would download what our libraries' own tests need, so the build finds the modules itself.
		for command := range strings.Lines(strings.Replace(commands, "go mod tidy\n", "", 1)) {
			words := strings.Fields(command)
			for i := range words {
				words[i] = strings.Replace(words[i], "../dicearena", clone, 1)
			}
			got = run(t, dir, []string{"GOFLAGS=" + os.Getenv("GOFLAGS") + " -mod=mod"}, words[0], words[1:]...)
		}
		if got != program[2] {
			t.Errorf("a program printed\n%s\nand the page has\n%s", got, program[2])
		}
	}
}
