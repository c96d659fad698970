package lang_test

import (
	"testing"

	"github.com/dicearena/dicearena/internal/bot/process"
	"github.com/dicearena/dicearena/internal/bot/source"
	"github.com/dicearena/dicearena/internal/dev/bottest"
)

func resolve(t *testing.T, arg string) source.Entrant {
	t.Helper()
	e, err := source.Resolve(arg)
	bottest.Check(t, err)
	return e
}

func prepare(t *testing.T, e source.Entrant) process.Program {
	t.Helper()
	p, err := e.Prepare(t.Context(), source.Options{})
	bottest.Check(t, err)
	return p
}

func TestMain(m *testing.M) { bottest.Main(m) }

type tree = bottest.Tree
