package sheet

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
)

// A Dialect is how a sheet was saved, for writing one that the same program reads.
type Dialect struct {
	Separator rune
	// Encoding writes a byte-order mark if the file had one.
	Encoding encoding.Encoding
	CRLF     bool
	// QuotesAll is set if even the header's first cell is in quotes.
	QuotesAll bool
}

// encodingOf gives the encoding that [text.Decode] takes a file to be in.
func encodingOf(saved []byte) encoding.Encoding {
	switch {
	case bytes.HasPrefix(saved, []byte("\xff\xfe")):
		return unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	case bytes.HasPrefix(saved, []byte("\xfe\xff")):
		return unicode.UTF16(unicode.BigEndian, unicode.UseBOM)
	case bytes.HasPrefix(saved, []byte("\ufeff")):
		return unicode.UTF8BOM
	case utf8.Valid(saved):
		return unicode.UTF8
	}
	return charmap.Windows1252
}

// isNamesWithCommas matches a bare list such as "Ruiz, Ana", where the comma separates no columns.
func isNamesWithCommas(content string) bool {
	return !strings.ContainsAny(content, "@0123456789") && strings.Count(content, ", ") == strings.Count(content, ",")
}
