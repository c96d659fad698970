package process

import (
	"bytes"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestOutputKeepsItsEnd(t *testing.T) {
	var o output
	var all []byte
	for i := range 100 {
		piece := bytes.Repeat([]byte{byte(i)}, i*i*i%outputKept)
		all = append(all, piece...)
		o.add(piece)
		if want := all[max(0, len(all)-outputKept):]; o.between(0, noEnd) != string(want) || len(o.text) > 2*outputKept {
			t.Fatalf("after %d bytes it shows %d and holds %d", len(all), len(o.between(0, noEnd)), len(o.text))
		}
	}
}

// Whatever a bot prints first, and however that is cut up, a handshake is found.
func FuzzHandshake(f *testing.F) {
	for _, noise := range []string{"", "hello\n", "no end of line", "1|2|3\n", "1|", "panic: \xff", strings.Repeat("x", 3000)} {
		f.Add(noise, uint8(len(noise)))
	}
	f.Fuzz(func(t *testing.T, noise string, size uint8) {
		const line = "1|1|unix|/tmp/scratch/plugin1|netrpc|\n"
		found := make(chan string, 1)
		o := output{handshake: found}
		for piece := range slices.Chunk([]byte(noise+line), int(size)+1) {
			o.add(piece)
		}
		close(found)
		got := <-found
		if strings.Count(got, "|") < 5 || !strings.Contains(noise, "|") && (got != line || !strings.HasSuffix(noise, o.between(0, noEnd))) {
			t.Errorf("found %q, and left %q", got, o.between(0, noEnd))
		}
		if quoted := LastLines(o.between(0, noEnd)); !utf8.ValidString(quoted) || utf8.RuneCountInString(quoted) > outputQuoted {
			t.Errorf("quotes %q", quoted)
		}
	})
}
