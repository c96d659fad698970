package lang

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/dicearena/dicearena/internal/bot/sandbox"
)

const maxErrorLines = 30

// position is a relative file name and a line, as compilers begin a message.
var position = regexp.MustCompile(`^(\s*(?:--> |In file included from |from )?)([^:\s][^:]*\.\w+)(:\d+.*)$`)

// renamed gives the author's name of each file that a build calls otherwise.
type renamed map[string]string

// forAuthor shortens the output of a build in dir, and names files as the user would.
func forAuthor(r *Request, output, dir string, names renamed) string {
	userDir := r.Shown
	if r.Lone {
		userDir = filepath.Dir(r.Shown)
	}
	lines := strings.Split(output, "\n")
	lines = lines[:min(len(lines), maxErrorLines)]
	for i, line := range lines {
		line = strings.ReplaceAll(line, dir+string(filepath.Separator), "")
		line = strings.ReplaceAll(line, dir, userDir)
		match := position.FindStringSubmatch(line)
		if match != nil && !filepath.IsAbs(match[2]) {
			name := filepath.Clean(match[2])
			name = cmp.Or(names[filepath.ToSlash(name)], name)
			line = match[1] + filepath.Join(userDir, name) + match[3]
		}
		lines[i] = fmt.Sprintf("%.500s", line)
	}
	return strings.Join(lines, "\n")
}

const loneHint = "\na lone file is built by itself; if the bot has more files, name its folder"

var deniedToBuild = regexp.MustCompile(`(?i)permission denied|not permitted|offline|could not resolve|network is unreachable|#include: open`)

// confinementHint explains a failed build whose output suggests that it was confined.
func confinementHint(r *Request, output string) string {
	if r.Limits.Sandbox == sandbox.Off || !deniedToBuild.MatchString(output) {
		return ""
	}
	return "\na build is confined: it has no network, and reads only the bot's files, the compilers and what --allow-read names"
}
