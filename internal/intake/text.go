package intake

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"github.com/dicearena/dicearena/internal/bot/lang"
	"github.com/dicearena/dicearena/internal/bot/snapshot"
)

func normalizeSource(files []snapshot.File) {
	for i := range files {
		if f := &files[i]; f.Data == nil && isSource(f) && !strings.HasPrefix(f.Name, "node_modules/") {
			normalizeText(f)
		}
	}
}

func isSource(f *snapshot.File) bool {
	return f.Name == "run" || f.Name == "go.mod" || f.Exec && f.Ext() == "" || f.Ext() == ".sh" || lang.Normalized(f)
}

// storableName gives a file's name in UTF-8, as records and workers need it. An old
// program's name in another encoding is taken for Latin-1, which keeps names distinct.
func storableName(name string) string {
	if !utf8.ValidString(name) {
		name, _ = charmap.ISO8859_1.NewDecoder().String(name) // every byte has a meaning
	}
	return name
}

// removeCarriageReturns is for a shell script that has no #! line to show that it is one.
func removeCarriageReturns(f *snapshot.File) {
	if text := f.Head(snapshot.MaxSource); int64(len(text)) == f.Size {
		f.Data = bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))
		f.Size = int64(len(f.Data))
	}
}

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
	f.Data = append([]byte{}, text...)
	f.Size = int64(len(text))
}

func hasCRLFShebang(text []byte) bool {
	line, _, _ := bytes.Cut(text, []byte("\n"))
	return bytes.HasPrefix(line, []byte("#!")) && bytes.HasSuffix(line, []byte("\r"))
}
