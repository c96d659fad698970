package text

import (
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Decode gives a saved file as UTF-8 with no byte-order mark. A mark says what the
// file is. With none it is UTF-8 if it can be, and else Windows-1252, as Excel saves it.
func Decode(saved []byte) []byte {
	var unmarked encoding.Encoding = charmap.Windows1252
	if utf8.Valid(saved) {
		unmarked = encoding.Nop
	}
	decoded, _, _ := transform.Bytes(unicode.BOMOverride(unmarked.NewDecoder()), saved) // it replaces, and never fails
	return decoded
}
