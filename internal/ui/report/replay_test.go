package report

import (
	"io"
	"testing"

	"github.com/dicearena/dicearena/internal/play"
	"github.com/dicearena/dicearena/internal/play/replay"
	"github.com/dicearena/dicearena/referee"
	"github.com/dicearena/dicearena/sdk"
)

// The match has a hold of nothing, a full turn, a stand, a forfeit and a roll-off.
func TestReplayInEveryFormat(t *testing.T) {
	rules, _ := sdk.ParseRules("pointy,players=3,rounds=1,ante=2")
	deal := referee.Deal{Rules: rules, Seed: "7", Names: []string{"a", "b", "=c"}}
	var played *referee.Match
	for ; played == nil || len(played.Rounds()) < 2; deal.Set++ {
		var err error
		played, err = referee.Replay(deal, []byte{0, 0b11000, 31, 32})
		if err != nil {
			t.Fatal(err)
		}
	}
	m := &replay.Match{Match: played, Tournament: 3, Number: 17, Forfeits: []replay.Forfeit{{Seat: 2, GameFault: play.GameFault{Reason: "panic", Detail: "oops\n\x1b[2J"}}}}
	for format, name := range map[Format]string{Table: "replay.txt", JSON: "replay.json", CSV: "replay.csv", Markdown: "replay.md"} {
		golden(t, name, printed(t, func(w io.Writer) error { return Replay(w, format, m, play.Pips, nil) }))
	}
}
