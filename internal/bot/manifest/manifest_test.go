package manifest

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/dicearena/dicearena/internal/bot/lang"
	"github.com/dicearena/dicearena/internal/bot/option"
	"github.com/dicearena/dicearena/internal/bot/snapshot"
)

var bold = option.List{{Name: "risk", Value: "0.9", HasValue: true}}

func TestABotIsUnpackedOnlyAsItsOwnVersion(t *testing.T) {
	const source = "print('[]')\n"
	files := []snapshot.File{{Name: "bot.py", Size: int64(len(source)), Data: []byte(source)}}
	if err := snapshot.Hash(files); err != nil {
		t.Fatal(err)
	}
	record := Record{Layout: lang.Layout{Kind: "python", Entry: "bot.py"}}
	m := Manifest{Name: "ann", Record: record, Version: record.Version(files), Snapshot: &snapshot.Snapshot{Files: files}}
	packed, err := m.Pack()
	if err != nil {
		t.Fatal(err)
	}

	read, err := PackedFiles(packed)
	if err != nil || len(read) != 1 || string(read[0].Data) != source {
		t.Errorf("the archive holds %+v, with the error %v", read, err)
	}
	for what, c := range map[string]struct {
		version, origin string
		archive         []byte
	}{
		"another version": {m.WithOptions(bold).Version, m.Origin(), packed},
		"half an archive": {m.Version, m.Origin(), packed[:len(packed)/2]},
		"an entry above":  {m.Version, `{"kind": "python", "entry": "../bot.py"}`, packed},
	} {
		_, err := Unpack(m.Name, c.version, c.origin, c.archive)
		if err == nil || !strings.Contains(err.Error(), "damaged") {
			t.Errorf("%s gave the error %v", what, err)
		}
	}
}

func TestAStoredBuiltinMustPlayAsItDid(t *testing.T) {
	stand, _ := OfBuiltin("stand")
	m, err := Parse("timid", stand.Version, stand.Origin())
	if err != nil || m.Name != "timid" || m.Policy() != "stand" {
		t.Errorf("got %+v, with the error %v", m, err)
	}
	_, err = Parse("timid", "another", stand.Origin())
	if err == nil || !strings.Contains(err.Error(), "plays differently") {
		t.Errorf("another version gave the error %v", err)
	}
}

func TestTheArgumentOfAStoredBot(t *testing.T) {
	source := lang.Layout{Source: "/bots/ann"}
	for want, record := range map[string]Record{
		"/bots/ann":                  {Layout: source},
		"/bots/ann:risk=0.9":         {Layout: source, Options: bold},
		"/bots/ann@abc:risk=0.9":     {Layout: source, Options: bold, Commit: "abc"},
		"/bots/ann:risk=0.9@0123456": {Layout: source, Options: bold, Earlier: "/bots/ann"},
		"ann@0123456":                {Layout: source, Items: []string{"ann.zip"}},
	} {
		if got := Argument("ann", "0123456789", Manifest{Record: record}.Origin()); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestLongNamesWithOptionsFitAndStayApart(t *testing.T) {
	stem := strings.Repeat("é", MaxNameLength-1)
	plain := nameWithOptions(stem, nil)
	long := nameWithOptions(stem, bold)
	other := nameWithOptions(stem, option.List{{Name: "shy"}})
	if plain != stem || long == other || utf8.RuneCountInString(long) != MaxNameLength {
		t.Errorf("got %s, %s and %s", plain, long, other)
	}
}
