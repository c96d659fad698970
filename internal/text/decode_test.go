package text

import "testing"

func TestDecode(t *testing.T) {
	for saved, want := range map[string]string{
		"":                           "",
		"Zoë":                        "Zoë",
		"\ufeffZoë":                  "Zoë",
		"Zo\xeb":                     "Zoë",
		"\xff\xfeZ\x00o\x00\xeb\x00": "Zoë",
		"\xfe\xff\x00Z\x00o\x00\xeb": "Zoë",
		"\ufeffZo\xeb":               "Zo\xeb", // a bot's version is the hash of exactly these bytes
	} {
		if got := string(Decode([]byte(saved))); got != want {
			t.Errorf("%q: got %q, want %q", saved, got, want)
		}
	}
}
