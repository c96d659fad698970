package intake

import (
	"bytes"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"

	"github.com/dicearena/dicearena/internal/bot/lang"
	"github.com/dicearena/dicearena/internal/bot/snapshot"
	"github.com/dicearena/dicearena/internal/text"
)

// normalizeSource undoes what Windows editors do to source and interpreters reject.
// A bot's version is that of the result, so what this changes can never change.
func normalizeSource(files []snapshot.File) {
	for i := range files {
		f := &files[i]
		if f.Data == nil && isNormalized(f) && !strings.HasPrefix(f.Name, "node_modules/") {
			normalizeText(f)
		}
	}
}

func isNormalized(f *snapshot.File) bool {
	mayBeScript := f.Name == "run" || f.Ext() == ".sh" || f.Exec && f.Ext() == ""
	return mayBeScript || f.Name == "go.mod" || lang.Normalized(f)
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
	if content := f.Head(snapshot.MaxSource); int64(len(content)) == f.Size {
		f.Data = bytes.ReplaceAll(content, []byte("\r\n"), []byte("\n"))
		f.Size = int64(len(f.Data))
	}
}

// normalizeText decodes a file that has a byte-order mark, and takes the carriage returns
// out of one that begins with #!. Any other may name its own encoding, and stays as it is.
func normalizeText(f *snapshot.File) {
	head := f.Head(256)
	marked := hasByteOrderMark(head)
	if f.Size > snapshot.MaxSource || !marked && !hasCRLFShebang(head) {
		return
	}
	content := f.Head(snapshot.MaxSource)
	if marked {
		content = text.Decode(content)
	}
	if hasCRLFShebang(content) {
		content = bytes.ReplaceAll(content, []byte("\r\n"), []byte("\n"))
	}
	f.Data = append([]byte{}, content...) // not nil, even if it is empty
	f.Size = int64(len(content))
}

func hasByteOrderMark(head []byte) bool {
	return slices.ContainsFunc([]string{"\ufeff", "\xff\xfe", "\xfe\xff"}, func(mark string) bool {
		return bytes.HasPrefix(head, []byte(mark))
	})
}

func hasCRLFShebang(content []byte) bool {
	line, _, _ := bytes.Cut(content, []byte("\n"))
	return bytes.HasPrefix(line, []byte("#!")) && bytes.HasSuffix(line, []byte("\r"))
}
