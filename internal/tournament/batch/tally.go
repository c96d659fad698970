package batch

import (
	"cmp"
	"slices"

	"github.com/dicearena/dicearena/internal/game/hand"
	"github.com/dicearena/dicearena/internal/game/match"
	"github.com/dicearena/dicearena/internal/store/record"
)

// A forfeit is a fault in one of the engine's matches.
type forfeit struct {
	match          int32
	seat           uint8
	reason, detail string
}

func newChunk(job Job) record.Chunk {
	players := len(job.Bots)
	chunk := record.Chunk{Key: job.Key, Bots: job.Entrants, Tallies: make([]record.Tally, players)}
	for i := range chunk.Tallies {
		chunk.Tallies[i] = record.Tally{SeatWins: make([]int64, players), Products: make([]int64, players)}
	}
	return chunk
}

// noteFaults records the strikes and faults of an answered batch.
func (e *Engine) noteFaults(q *queue, seat uint8) {
	if len(q.batch.Strikes)+len(q.batch.Faults) == 0 {
		return
	}
	var matches []int32 // by view
	for _, ask := range e.asking {
		if e.queues[ask.queue] == q {
			matches = append(matches, ask.match)
		}
	}
	for _, view := range q.batch.Strikes {
		job := e.slots[matches[view]].job
		e.chunks[job].Tallies[slices.Index(e.jobs[job].Bots, q.bot)].Strikes++
	}
	// A batch's faults are in the order of their matches, so only the first of
	// each job and reason can be among those that are kept.
	job, described := int32(-1), map[string]int(nil)
	for _, fault := range q.batch.Faults {
		f := forfeit{match: matches[fault.View], seat: seat, reason: fault.Reason}
		if e.slots[f.match].job != job {
			job, described = e.slots[f.match].job, map[string]int{}
		}
		if described[f.reason]++; described[f.reason] <= record.ForfeitsKept {
			f.detail = q.batch.Detail(fault)
		}
		e.forfeits = append(e.forfeits, f)
	}
}

// tally sums up the finished matches.
func (e *Engine) tally() []record.Chunk {
	slices.SortFunc(e.forfeits, func(a, b forfeit) int { return cmp.Or(cmp.Compare(a.match, b.match), cmp.Compare(a.seat, b.seat)) })
	first, forfeits := 0, e.forfeits
	for j := range e.jobs {
		t := tallier{Engine: e, job: &e.jobs[j], chunk: &e.chunks[j], first: first}
		for i, bot := range t.job.Bots {
			t.botOf[e.queueOf(bot)] = uint8(i)
		}
		first += int(t.job.Key.Sets) * e.players
		t.chunk.Decisions = e.moves.count(t.first, first)
		t.sumSets(first)
		t.showMatches(first)
		for ; len(forfeits) > 0 && int(forfeits[0].match) < first; forfeits = forfeits[1:] {
			t.addForfeit(forfeits[0])
		}
	}
	return e.chunks
}

// A tallier sums up one job.
type tallier struct {
	*Engine
	job   *Job
	chunk *record.Chunk
	first int        // the job's first match in the engine
	botOf [256]uint8 // from a queue to the job's bot
}

func (t *tallier) botAt(i, seat int) uint8 { return t.botOf[t.slots[i].queues[seat]] }

// atTable counts a match of the engine from the first of its table.
func (t *tallier) atTable(i int) int64 { return t.job.Key.First*int64(t.players) + int64(i-t.first) }

func (t *tallier) sumSets(end int) {
	tallies, pointy := t.chunk.Tallies, t.game.Rules.Pointy()
	for set := t.first; set < end; set += t.players {
		var wins, points [hand.MaxPlayers]int64
		for i := set; i < set+t.players; i++ {
			s := &t.states[i]
			if s.Winner != match.Nobody {
				bot := t.botAt(i, int(s.Winner))
				tallies[bot].SeatWins[s.Winner]++
				wins[bot]++
			}
			for seat := 0; pointy && seat < t.players; seat++ {
				bot, score := t.botAt(i, seat), int64(s.Seats[seat].Score)
				points[bot] += score
				tallies[bot].BestPoints = max(tallies[bot].BestPoints, score)
			}
			for seat := 0; t.purses != nil && seat < t.players; seat++ {
				tallies[t.botAt(i, seat)].Chips += int64(t.purses[i].Chips(t.game, seat))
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

// showMatches keeps the replays, and shows every match to the job's watcher.
func (t *tallier) showMatches(end int) {
	var moves []byte
	for i := t.first; i < end && (t.atTable(i) < t.job.Replays || t.job.Watch != nil); i++ {
		moves = t.moves.appendMatch(moves[:0], i)
		if t.atTable(i) < t.job.Replays {
			t.chunk.Replays = match.AppendReplay(t.chunk.Replays, t.job.FirstMatch+t.atTable(i), moves)
		}
		if t.job.Watch != nil {
			played := Played{Set: t.atTable(i) / int64(t.players), Moves: moves}
			for seat := range t.players {
				played.Seats[seat] = t.botAt(i, seat)
			}
			t.job.Watch(played)
		}
	}
}

func (t *tallier) addForfeit(f forfeit) {
	chunk, i := t.chunk, int(f.match)
	bot, number := t.botAt(i, int(f.seat)), t.job.FirstMatch+t.atTable(i)
	entrant := t.job.Entrants[bot]
	if chunk.Tallies[bot].Forfeits++; chunk.Tallies[bot].Forfeits <= record.ForfeitsKept {
		chunk.Forfeited = append(chunk.Forfeited, record.Forfeit{
			Match: number, Bot: entrant, Seat: int(f.seat), Reason: f.reason, Detail: f.detail, Moves: t.moves.appendMatch(nil, i),
		})
	}
	if known := slices.IndexFunc(chunk.Faults, func(k record.Fault) bool { return k.Bot == entrant && k.Reason == f.reason }); known >= 0 {
		chunk.Faults[known].Count++
		return
	}
	chunk.Faults = append(chunk.Faults, record.Fault{Bot: entrant, Reason: f.reason, Count: 1, Match: number, Detail: f.detail})
}
