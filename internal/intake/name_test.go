package intake

import (
	"slices"
	"testing"

	"github.com/dicearena/dicearena/internal/dev/bottest"
	"github.com/dicearena/dicearena/internal/usage"
)

func TestANameThatOnlyLooksLikeAnotherIsRefused(t *testing.T) {
	for _, names := range [][]string{
		{"refer\u200bence"}, {"\ufeffguide"}, {"stand\u00ad"}, {"r\u0435ference"}, {"optimaI"}, {"ｇｕｉｄｅ"}, {"guide\u3164"}, {"an\u2060a"},
		{"ana", "\u0430na"}, {"coco", "сосо"}, {"Ana Ruiz", "Ana\u00a0Ruiz"}, {"Ana Ruiz", "Ana  Ruiz"}, {"fin", "ﬁn"}, {"李明", "李\u200b明"},
	} {
		var args []string
		for _, name := range names {
			args = append(args, name+"=guide")
		}
		_, err := Finder{}.ResolveAll(args, nil)
		bottest.WantError[*usage.Error](t, err, "look")
	}
	_, err := Finder{}.ResolveAll([]string{"Zoë=guide", "Zoe\u0308=guide"}, nil)
	bottest.WantError[*usage.Error](t, err, "two bots")
	_, err = Resolve("\u200b\u2800=guide")
	bottest.WantError[*usage.Error](t, err, "empty")
}

func TestRealNamesAreKept(t *testing.T) {
	for _, e := range resolveAll(t, "Ana=guide ana=guide Aña=guide Ана=guide Ian=guide lan=guide marnie=guide mamie=guide bot1=guide botl=guide "+
		"Reference=guide Σοφία=guide 李明=guide علی\u200cرضا=guide श्री\u200dमान=guide Nguyễn=guide 👩\u200d💻=guide ❤\ufe0f=guide 1\ufe0f\u20e3=guide") {
		if e.Policy() != "guide" {
			t.Errorf("%s is not guide", e.Name)
		}
	}
}

func TestFilesOfOneNameAreNamedAfterTheirFolders(t *testing.T) {
	tree{"c/ann/player.py": "", "c/ben/player.py": "", "c/cy/other.py": ""}.Enter(t)
	got := namesOf(resolveAll(t, "c/ann/player.py c/ben/player.py c/cy/other.py"))
	tree{"c/ann/src/main.py": "", "c/ben/src/main.py": ""}.Write(t)
	got = append(got, namesOf(resolveAll(t, "c/ann/src/main.py c/ben/src/main.py"))...)
	if want := []string{"ann", "ben", "other", "ann", "ben"}; !slices.Equal(got, want) {
		t.Errorf("the names are %q, want %q", got, want)
	}
}
