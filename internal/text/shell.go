package text

import (
	"runtime"
	"strings"
	"unicode"
)

// ShellWord quotes text, if need be, so that this system's shell reads it as one word.
func ShellWord(text string) string {
	if runtime.GOOS == "windows" {
		return windowsWord(text)
	}
	return PosixWord(text)
}

// PosixWord is [ShellWord] for a script that sh will read, on whatever system it is written.
func PosixWord(text string) string {
	if isPlain(text, "-_./=:,@+%") {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}

// powerShellEscapes covers all that is special between PowerShell's double quotes.
var powerShellEscapes = strings.NewReplacer(`"`, `""`, "$", "`$", "`", "``", "“", "`“", "”", "`”", "„", "`„")

// windowsWord quotes for both PowerShell and cmd. Where they differ, as over a dollar sign,
// PowerShell reads the word rightly, and cmd still reads no command in it.
func windowsWord(text string) string {
	if isPlain(text, `-_./=:@+\`) && text[0] != '@' {
		return text
	}
	// To the program, backslashes before the closing quote would escape it.
	backslashes := text[len(strings.TrimRight(text, `\`)):]
	return `"` + powerShellEscapes.Replace(text) + backslashes + `"`
}

// isPlain reports whether text is some letters, digits and these signs.
func isPlain(text, signs string) bool {
	plain := func(c rune) bool {
		return unicode.IsLetter(c) || unicode.IsDigit(c) || strings.ContainsRune(signs, c)
	}
	return text != "" && strings.TrimFunc(text, plain) == ""
}
