package batch

import (
	"cmp"
	"slices"

	"github.com/dicearena/dicearena/internal/game/hand"
	"github.com/dicearena/dicearena/internal/game/match"
	"github.com/dicearena/dicearena/internal/store/record"
)

// A setback is a forfeit or a strike in one of the engine's matches. One that is both is listed as each.
type setback struct {
	match                int32
	seat                 uint8
	strike               bool
	reason, detail, view string
}

func newResult(chunk Chunk) record.Chunk {
	players := len(chunk.Bots)
	result := record.Chunk{Key: chunk.Key, Bots: chunk.Entrants, Tallies: make([]record.Tally, players)}
	for i := range result.Tallies {
		result.Tallies[i] = record.Tally{SeatWins: make([]int64, players), Products: make([]int64, players)}
	}
	return result
}

// noteFaults records the strikes and faults of an answered batch.
func (e *Engine) noteFaults(q *queue, seat uint8) {
	if len(q.batch.Strikes)+len(q.batch.Faults) == 0 {
		return
	}
	matches := q.seats[seat].Asking
	for _, strike := range q.batch.Strikes {
		e.faults = append(e.faults, setback{
			match: matches[strike.View], seat: seat, strike: true,
			reason: strike.Reason, detail: q.batch.Detail(strike), view: q.batch.Line(strike.View),
		})
	}
	// A batch's faults are in the order of their matches, so only the first of
	// each chunk and reason can be among those that are kept.
	chunk := int32(-1)
	described := map[string]int(nil)
	for _, failed := range q.batch.Faults {
		f := setback{match: matches[failed.View], seat: seat, reason: failed.Reason}
		if e.slots[f.match].chunk != chunk {
			chunk = e.slots[f.match].chunk
			described = map[string]int{}
		}
		described[f.reason]++
		if described[f.reason] <= record.ForfeitsKept {
			f.detail = q.batch.Detail(failed)
			f.view = q.batch.Line(failed.View)
		}
		e.faults = append(e.faults, f)
	}
}

// Results sums up the matches, which must be over, by chunk.
func (e *Engine) Results() []record.Chunk {
	slices.SortStableFunc(e.faults, func(a, b setback) int {
		return cmp.Or(cmp.Compare(a.match, b.match), cmp.Compare(a.seat, b.seat))
	})
	first := 0
	faults := e.faults
	for j := range e.chunks {
		t := tallier{Engine: e, chunk: &e.chunks[j], result: &e.results[j], first: first}
		for i, bot := range t.chunk.Bots {
			t.botOf[e.queueOf(bot)] = uint8(i)
		}
		first += int(t.chunk.Key.Sets) * e.players
		t.result.Decisions = e.moves.count(t.first, first)
		t.sumSets(first)
		t.showMatches(first)
		for ; len(faults) > 0 && int(faults[0].match) < first; faults = faults[1:] {
			t.addFault(faults[0])
		}
	}
	return e.results
}

// A tallier sums up one chunk.
type tallier struct {
	*Engine
	chunk  *Chunk
	result *record.Chunk
	first  int        // the chunk's first match in the engine
	botOf  [256]uint8 // from a queue to the chunk's bot
}

func (t *tallier) botAt(i, seat int) uint8 { return t.botOf[t.slots[i].queues[seat]] }

// atTable counts a match of the engine from the first of its table.
func (t *tallier) atTable(i int) int64 { return t.chunk.Key.First*int64(t.players) + int64(i-t.first) }

func (t *tallier) sumSets(end int) {
	tallies := t.result.Tallies
	scored := t.referee.Rules.HasPoints()
	for set := t.first; set < end; set += t.players {
		var wins, points [hand.MaxPlayers]int64
		for i := set; i < set+t.players; i++ {
			s := &t.states[i]
			if s.Winner != match.Nobody {
				bot := t.botAt(i, int(s.Winner))
				tallies[bot].SeatWins[s.Winner]++
				wins[bot]++
			}
			for seat := 0; scored && seat < t.players; seat++ {
				bot := t.botAt(i, seat)
				score := int64(s.Seats[seat].Score)
				points[bot] += score
				tallies[bot].BestPoints = max(tallies[bot].BestPoints, score)
			}
			for seat := 0; t.purses != nil && seat < t.players; seat++ {
				tallies[t.botAt(i, seat)].Chips += int64(t.purses[i].Chips(t.referee, seat))
			}
		}
		for bot := range tallies {
			tally := &tallies[bot]
			tally.Points += points[bot]
			tally.PointSquares += points[bot] * points[bot]
			for other := range tally.Products {
				tally.Products[other] += wins[bot] * wins[other]
			}
		}
	}
}

// showMatches keeps the replays, and shows every match to the chunk's watcher.
func (t *tallier) showMatches(end int) {
	var moves []byte
	for i := t.first; i < end && (t.atTable(i) < t.chunk.Replays || t.chunk.Watch != nil); i++ {
		moves = t.moves.appendMatch(moves[:0], i)
		if t.atTable(i) < t.chunk.Replays {
			t.result.Replays = match.AppendReplay(t.result.Replays, t.chunk.FirstMatch+t.atTable(i), moves)
		}
		if t.chunk.Watch != nil {
			played := Played{Set: t.atTable(i) / int64(t.players), Moves: moves}
			for seat := range t.players {
				played.Seats[seat] = t.botAt(i, seat)
			}
			t.chunk.Watch(played)
		}
	}
}

func (t *tallier) addFault(f setback) {
	result := t.result
	i := int(f.match)
	bot := t.botAt(i, int(f.seat))
	tally := &result.Tallies[bot]
	one := record.FaultCount{MatchFault: record.MatchFault{
		Match: t.chunk.FirstMatch + t.atTable(i), Bot: t.chunk.Entrants[bot], Seat: int(f.seat),
		Reason: f.reason, Detail: f.detail, View: f.view,
	}}
	if f.detail != "" {
		one.Moves = t.moves.appendMatch(nil, i)
	}
	if f.strike {
		one.Strikes = 1
		tally.Strikes++
		result.Struck = append(result.Struck, one.MatchFault)
	} else {
		one.Count = 1
		tally.Forfeits++
		if tally.Forfeits <= record.ForfeitsKept {
			result.Forfeited = append(result.Forfeited, one.MatchFault)
		}
	}
	alike := func(k record.FaultCount) bool { return k.Bot == one.Bot && k.Reason == one.Reason }
	if known := slices.IndexFunc(result.Faults, alike); known >= 0 {
		result.Faults[known].Add(one)
	} else {
		result.Faults = append(result.Faults, one)
	}
}
