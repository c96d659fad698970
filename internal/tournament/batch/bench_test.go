package batch

import (
	"context"
	"testing"

	"github.com/dicearena/dicearena/internal/bot/process"
	"github.com/dicearena/dicearena/internal/dev/gametest"
	"github.com/dicearena/dicearena/internal/game/hand"
	"github.com/dicearena/dicearena/internal/game/position"
	"github.com/dicearena/dicearena/internal/game/view"
	"github.com/dicearena/dicearena/sdk"
)

// A recording gives the answers that a bot gave before, and so takes no time of its own.
type recording struct {
	bot   Answerer
	holds [][]byte
	next  int
}

func (r *recording) Ask(ctx context.Context, batch *process.Batch) (err error) {
	r.next++
	if r.next > len(r.holds) {
		batch.Holds = nil
		err = r.bot.Ask(ctx, batch)
		r.holds = append(r.holds, batch.Holds)
	}
	batch.Holds = r.holds[r.next-1]
	return err
}

func matching(h uint8) uint8 {
	hold := sdk.Dice(hand.Faces[h]).Matching()
	return hand.Mask((*[5]bool)(&hold))
}

// BenchmarkEngine gives the engine's own time for a decision.
func BenchmarkEngine(b *testing.B) {
	for _, name := range []string{"standard", "pointy", "players=8,wins=100"} {
		rules := gametest.Parse(name)
		holds := position.NewHolds(position.NewIndex(rules, position.Usual))
		for n := range holds.End() {
			holds.Set(n, matching(uint8(n)))
		}
		holds.SetSample(1024)
		pairs := function{move: func(v *view.View) uint8 { return matching(v.Own().Hand) }}
		for _, tabulated := range []bool{false, true} {
			b.Run(name+map[bool]string{false: "/live", true: "/tabulated"}[tabulated], func(b *testing.B) {
				var bots []Answerer
				recordings := make([]recording, rules.Players()+1)
				for i := range recordings {
					recordings[i].bot = &pairs
					bots = append(bots, &recordings[i])
					if tabulated {
						bots[i] = &withHolds{pairs, holds}
					}
				}
				e := New(rules)
				chunks := twoTables(rules, "", ChunkSets(rules), bots)[:1]
				chunks[0].Replays = 0
				play := func() int64 {
					for i := range recordings {
						recordings[i].next = 0
					}
					results, _ := e.Play(b.Context(), chunks)
					return results[0].Decisions
				}
				decisions := play()
				for b.Loop() {
					play()
				}
				b.ReportMetric(float64(b.Elapsed())/float64(decisions)/float64(b.N), "ns/decision")
			})
		}
	}
}
