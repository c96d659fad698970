package store_test

import (
	"encoding/json"
	"fmt"
	"hash/fnv"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/dicearena/dicearena/internal/store"
	"github.com/dicearena/dicearena/internal/tournament/pairing"
	"github.com/dicearena/dicearena/results"

	"github.com/dicearena/dicearena/internal/game/hand"
	"github.com/dicearena/dicearena/internal/store/record"
)

// These tests play a stand-in game. As in the real one, a set's result follows
// from the seed, the table's names and the set's number. A bot with a longer
// version is stronger, and one whose name starts with "faulty" often forfeits.

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func equal[T any](t testing.TB, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s:\n got %s\nwant %s", what, must(json.Marshal(got)), must(json.Marshal(want)))
	}
}

func wantError(t testing.TB, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("got the error %v, want one with %q", err, text)
	}
}

func opened(t testing.TB, target string) *results.DB {
	t.Helper()
	db, err := results.Open(t.Context(), target)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = db.Close() })
	return db
}

// planOf plans a tournament of bots written as NAME or NAME@VERSION.
func planOf(rules, seed string, sets int64, bots ...string) *record.Plan {
	plan := &record.Plan{
		Started: time.Date(2027, 1, 5, 18, 0, 0, 123456000, time.UTC),
		Rules:   rules, Players: must(hand.ParseRules(rules)).Players(), Seed: seed, Sets: sets, Replays: 10,
	}
	for _, bot := range bots {
		name, version, _ := strings.Cut(bot, "@")
		plan.Entrants = append(plan.Entrants, record.Entrant{Name: name, Version: "v" + version, ChunkSets: 64})
	}
	slices.SortFunc(plan.Entrants, func(a, b record.Entrant) int { return strings.Compare(a.Name, b.Name) })
	plan.Seat(pairing.RoundRobin{}.Tables(len(bots), plan.Players))
	return plan
}

func playChunk(plan *record.Plan, key record.Key) record.Chunk {
	bots := plan.BotsAt(key.Table)
	c := record.Chunk{Key: key, Bots: bots, Tallies: store.NewTotals(bots).Tallies, Decisions: 29 * key.Sets * int64(len(bots))}
	if key.First*int64(len(bots)) < plan.Replays {
		c.Replays = fmt.Appendf(nil, "\x00\xff%v", key)
	}
	hash := fnv.New64()
	_, _ = fmt.Fprint(hash, plan.Seed, plan.Names(bots))
	for set := key.First; set < key.First+key.Sets; set++ {
		rng := rand.New(rand.NewPCG(hash.Sum64(), uint64(set)))
		wins := make([]int64, len(bots))
		points := make([]int64, len(bots))
		for rotation := range bots {
			match := plan.FirstMatch(key.Table) + set*int64(len(bots)) + int64(rotation)
			winner := 0
			best := int64(-1)
			for i, bot := range bots {
				score := rng.Int64N(20) + 2*int64(len(plan.Entrants[bot].Version))
				if strings.HasPrefix(plan.Entrants[bot].Name, "faulty") && rng.IntN(2) == 0 {
					score = 0
					reason := []string{"panic", "crash"}[rng.IntN(2)]
					detail := fmt.Sprintf("in %d\x00\xff", match)
					fault := record.MatchFault{
						Match: match, Bot: bot, Seat: (i + rotation) % len(bots), Reason: reason, Detail: detail, View: "{}", Moves: []byte{0, 255},
					}
					c.Faults = append(c.Faults, record.FaultCount{MatchFault: fault, Count: 1, Strikes: 1})
					c.Struck = append(c.Struck, fault)
					c.Tallies[i].Forfeits++
					if c.Tallies[i].Forfeits <= record.ForfeitsKept {
						c.Forfeited = append(c.Forfeited, fault)
					}
					c.Tallies[i].Strikes++
				}
				if score > best {
					winner = i
					best = score
				}
				points[i] += score
				c.Tallies[i].BestPoints = max(c.Tallies[i].BestPoints, score)
				c.Tallies[i].Chips--
			}
			wins[winner]++
			c.Tallies[winner].SeatWins[(winner+rotation)%len(bots)]++
			c.Tallies[winner].Chips += int64(len(bots))
		}
		for i := range bots {
			c.Tallies[i].Points += points[i]
			c.Tallies[i].PointSquares += points[i] * points[i]
			for j := range bots {
				c.Tallies[i].Products[j] += wins[i] * wins[j]
			}
		}
	}
	return c
}

func playAll(plan *record.Plan) []record.Chunk {
	var chunks []record.Chunk
	for table, bots := range plan.Tables() {
		size := plan.Entrants[bots[len(bots)-1]].ChunkSets
		for first := int64(0); first < plan.Sets; first += size {
			chunks = append(chunks, playChunk(plan, record.Key{Table: table, First: first, Sets: min(size, plan.Sets-first)}))
		}
	}
	return chunks
}

func finished(t testing.TB, db *results.DB, plan *record.Plan) results.Tournament {
	t.Helper()
	check(store.Of(db).Tournaments.Create(t.Context(), plan))
	return completed(t, db, plan)
}

// completed saves all of a created tournament, and finishes it.
func completed(t testing.TB, db *results.DB, plan *record.Plan) results.Tournament {
	t.Helper()
	check(store.Of(db).Chunks.Save(t.Context(), plan, playAll(plan), 0))
	check(store.Of(db).Tournaments.Finish(t.Context(), plan.ID))
	return must(db.Tournament(t.Context(), int64(plan.ID)))
}

// outcome is what two tournaments of the same bots and dice must agree on.
func outcome(t results.Tournament) results.Tournament {
	t.ID = 0
	t.Seconds = 0
	return t
}

// keptForfeits lists the forfeits of the second entrant that can be replayed.
func keptForfeits(t testing.TB, db *results.DB, id record.TournamentID) (matches []int64) {
	t.Helper()
	check(store.Of(db).Read(t.Context(), nil, func(tx *store.Tx) error {
		var match int64
		return tx.Each(`SELECT match_number FROM forfeits WHERE tournament = $1 AND entrant = 1 ORDER BY 1`, store.Row{id}, store.Row{&match}, func() error {
			matches = append(matches, match)
			return nil
		})
	}))
	return matches
}

func names(standings []results.Standing) []string {
	names := []string{}
	for _, s := range standings {
		names = append(names, s.Bot+"@"+s.Version[1:])
	}
	return names
}
