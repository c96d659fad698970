package intake

import (
	"testing"

	"github.com/dicearena/dicearena/internal/bot/lang"
	"github.com/dicearena/dicearena/internal/bot/manifest"
	"github.com/dicearena/dicearena/internal/bot/process"
	"github.com/dicearena/dicearena/internal/dev/bottest"
)

func resolve(t *testing.T, arg string) manifest.Manifest {
	t.Helper()
	e, err := Resolve(arg)
	bottest.Check(t, err)
	return e
}

func prepare(t *testing.T, e manifest.Manifest) process.Program {
	t.Helper()
	p, err := e.Prepare(t.Context(), lang.Options{})
	bottest.Check(t, err)
	return p
}

func TestMain(m *testing.M) { bottest.Main(m) }

type tree = bottest.Tree

func prepareError(t *testing.T, e manifest.Manifest) error {
	t.Helper()
	_, err := e.Prepare(t.Context(), lang.Options{})
	return err
}

func namesOf(entrants []manifest.Manifest) (names []string) {
	for _, e := range entrants {
		names = append(names, e.Name)
	}
	return names
}
