package web

import (
	"testing"

	"github.com/dicearena/dicearena/internal/dev/bottest"
)

func TestAnEntrantIsToldWhichScriptPlays(t *testing.T) {
	c := newContestSite(t, "ana")
	files := bottest.Tree{"main.py": "input()", "<i>.py": "input()"}
	c.upload(c.links["ana"], "work.zip", files.Zip()).expect(ok)
	c.get(c.links["ana"]).expect(ok, "main.py is run, and not &lt;i&gt;.py")
}
