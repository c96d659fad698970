package lang

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
)

// position is a relative file name and a line, as compilers begin a message.
var position = regexp.MustCompile(`^(\s*(?:--> |In file included from |from )?)([^:\s][^:]*\.\w+)(:\d+.*)$`)

// forAuthor shortens the output of a build in dir, and names files as the user would.
func (b *Bot) forAuthor(output, dir string) string {
	userDir := b.Shown
	if b.Lone {
		userDir = filepath.Dir(b.Shown)
	}
	lines := strings.Split(output, "\n")
	lines = lines[:min(len(lines), maxErrorLines)]
	for i, line := range lines {
		line = strings.ReplaceAll(line, dir+string(filepath.Separator), "")
		line = strings.ReplaceAll(line, dir, userDir)
		if m := position.FindStringSubmatch(line); m != nil && !filepath.IsAbs(m[2]) {
			name := filepath.Clean(m[2])
			line = m[1] + filepath.Join(userDir, cmp.Or(b.renamed[filepath.ToSlash(name)], name)) + m[3]
		}
		lines[i] = fmt.Sprintf("%.500s", line)
	}
	return strings.Join(lines, "\n")
}

var deniedToBuild = regexp.MustCompile(`(?i)permission denied|not permitted|offline|could not resolve|network is unreachable|#include: open`)

// confinementHint explains a failed build whose output suggests that it was confined.
func confinementHint(output string) string {
	if !deniedToBuild.MatchString(output) {
		return ""
	}
	return "\na build is confined: it has no network, and reads only the bot's files, the compilers and what --allow-read names"
}

// installHint says how to install a program, by its Debian package and its home page.
func installHint(debian, site string) string {
	if site != "" {
		site = ", or see " + site
	}
	return "install it, as with: sudo apt install " + debian + site
}
