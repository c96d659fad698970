package remedy

import (
	"regexp"
	"strconv"
	"strings"
)

// lineNumber follows a file's name in the messages of compilers and interpreters, as in "bot.py:5".
var lineNumber = regexp.MustCompile(`:(\d{1,7})\b`)

// Site gives the first of the bot's own files that the detail names with a line, or "" and 0.
func (f Failure) Site() (file string, line int) {
	files := f.Bot.Contents().Files
	for _, at := range lineNumber.FindAllStringSubmatchIndex(f.Detail, -1) {
		file = fileAtEnd(f.Detail[:at[0]], files)
		if file != "" {
			line, _ = strconv.Atoi(f.Detail[at[2]:at[3]]) // it is a few digits
			return file, line
		}
	}
	return "", 0
}

// fileAtEnd gives the longest of some paths with which a text ends, or "".
func fileAtEnd(text string, files []string) (longest string) {
	text = strings.ReplaceAll(text, `\`, "/")
	for _, file := range files {
		before, found := strings.CutSuffix(text, file)
		whole := before == "" || strings.ContainsAny(before[len(before)-1:], "/( \t\n")
		if found && whole && len(file) > len(longest) {
			longest = file
		}
	}
	return longest
}
