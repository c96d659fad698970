package source

import (
	"bytes"

	"golang.org/x/text/encoding/unicode"

	"github.com/dicearena/dicearena/internal/bot/snapshot"
)

// normalizeText undoes what Windows editors do to source and interpreters reject: UTF-16,
// a byte-order mark and, in a shell script, carriage returns.
func normalizeText(f *snapshot.File) {
	head := f.Head(256)
	marked := bytes.HasPrefix(head, []byte("\ufeff"))
	wide := bytes.HasPrefix(head, []byte{0xff, 0xfe}) || bytes.HasPrefix(head, []byte{0xfe, 0xff})
	if f.Size > snapshot.MaxSource || !marked && !wide && !hasCRLFShebang(head) {
		return
	}
	text := bytes.TrimPrefix(f.Head(snapshot.MaxSource), []byte("\ufeff"))
	if wide {
		text, _ = unicode.UTF16(unicode.LittleEndian, unicode.ExpectBOM).NewDecoder().Bytes(text)
	}
	if hasCRLFShebang(text) {
		text = bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))
	}
	f.Data, f.Size = append([]byte{}, text...), int64(len(text))
}

func hasCRLFShebang(text []byte) bool {
	line, _, _ := bytes.Cut(text, []byte("\n"))
	return bytes.HasPrefix(line, []byte("#!")) && bytes.HasSuffix(line, []byte("\r"))
}
