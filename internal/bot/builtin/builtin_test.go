package builtin

import (
	"maps"
	"slices"
	"testing"

	"github.com/dicearena/dicearena/internal/elo"
)

func TestEachBuiltinHasAPolicyNumberAndAVersionOfItsOwn(t *testing.T) {
	numbered := slices.Sorted(maps.Keys(policies))
	if !slices.Equal(numbered, Names()) {
		t.Errorf("policies has %q, and the built-ins are %q", numbered, Names())
	}
	seen := map[string]bool{}
	for _, name := range Names() {
		version, ok := Version(name)
		if !ok || seen[version] {
			t.Errorf("%s has the version %q", name, version)
		}
		seen[version] = true
	}
	if version, ok := Version("nobody"); ok {
		t.Errorf("an unknown name has the version %q", version)
	}
}

func TestTheAnchorIsTheOneThatRatingsHave(t *testing.T) {
	if !slices.Contains(Names(), Anchor) || Anchor != elo.AnchorName {
		t.Errorf("the anchor is %q here, and %q in the ratings", Anchor, elo.AnchorName)
	}
}
