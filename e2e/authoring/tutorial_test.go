package authoring

import (
	"regexp"
	"strings"
	"testing"
)

var (
	codeBlock  = regexp.MustCompile("(?ms)^```(console|go)\n(.*?)^```$")
	decideFunc = regexp.MustCompile(`(?ms)^func decide\(.*?^}\n`)
)

// TestTutorial does what the reader does. A Go block replaces func decide in
// main.go, or is added to main_test.go. In a console block each
// command must print the lines after it, where … stands for anything.
func TestTutorial(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	commands := 0
	for _, block := range codeBlock.FindAllStringSubmatch(read(t, root, "docs/tutorial.md"), -1) {
		language := block[1]
		text := block[2]
		switch {
		case language == "go" && strings.HasPrefix(text, "func Test"):
			u.Write("mybot/main_test.go", read(t, u.Dir, "mybot/main_test.go")+"\n"+text)
		case language == "go":
			before := read(t, u.Dir, "mybot/main.go")
			after := decideFunc.ReplaceAllLiteralString(before, text)
			if commands == 1 && after != before {
				t.Errorf("a new bot does not decide as the tutorial says:\n%s", text)
			}
			u.Write("mybot/main.go", after)
		default:
			for _, step := range strings.Split("\n"+text, "\n$ ")[1:] {
				command, want, _ := strings.Cut(step, "\n")
				var got string
				if words := strings.Fields(command); words[0] == "dicearena" {
					got = u.Run(words[1:]...).Expect(0).Stdout
				} else {
					got = run(t, u.Dir, nil, words[0], words[1:]...)
				}
				commands++
				if !matches(want, got) {
					t.Errorf("%s printed\n%s\nand the tutorial has\n%s", command, got, want)
				}
			}
		}
	}
	if commands == 0 {
		t.Error("found no commands in the tutorial")
	}
}

// matches compares text word by word, however it is wrapped.
func matches(want, got string) bool {
	words := func(text string) string { return strings.Join(strings.Fields(text), " ") }
	pattern := regexp.MustCompile(" ?… ?").ReplaceAllString(regexp.QuoteMeta(words(want)), ".*")
	return regexp.MustCompile("^" + pattern + "$").MatchString(words(got))
}
