package text

import "testing"

func TestShellWords(t *testing.T) {
	for _, c := range []struct{ text, posix, windows string }{
		{"a/b.py:x=1", "a/b.py:x=1", "a/b.py:x=1"},
		{"zoë@previous", "zoë@previous", "zoë@previous"},
		{"", "''", `""`},
		{"it's", `'it'\''s'`, `"it's"`},
		{`C:\a\b`, `'C:\a\b'`, `C:\a\b`},
		{`my bot\`, `'my bot\'`, `"my bot\\"`},
		{"a,b", "a,b", `"a,b"`},
		{"@a", "@a", `"@a"`},
		{`a"&b`, `'a"&b'`, `"a""&b"`},
		{"$(a)`”", "'$(a)`”'", "\"`$(a)```”\""},
	} {
		if got := PosixWord(c.text); got != c.posix {
			t.Errorf("for sh, got %s, want %s", got, c.posix)
		}
		if got := windowsWord(c.text); got != c.windows {
			t.Errorf("for Windows, got %s, want %s", got, c.windows)
		}
	}
}
