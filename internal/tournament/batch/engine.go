// Package batch plays chunks of matches.
//
// A simple bot thinks for less time than a message takes to reach it. So all
// the matches advance together, and a bot gets its views of a roll in one batch.
package batch

import (
	"context"
	"slices"

	"github.com/dicearena/dicearena/internal/bot/process"
	"github.com/dicearena/dicearena/internal/game/hand"
	"github.com/dicearena/dicearena/internal/game/match"
	"github.com/dicearena/dicearena/internal/store/record"
)

// An Answerer is anything that answers a batch: a process, a table of answers, a
// learner. Its values must be comparable.
type Answerer interface {
	// Ask fills in the batch's holds, faults and strikes.
	Ask(ctx context.Context, batch *process.Batch) error
}

// A Chunk is a run of sets to play at one table.
type Chunk struct {
	Key  record.Key
	Dice *match.Dice
	// Bots are in the order of their sorted names. Chunks that are played
	// together may share bots, and have at most 256 between them.
	Bots []Answerer
	// Entrants gives the number under which each bot is recorded.
	Entrants []int
	// FirstMatch is the number of the table's first match, and Replays is how
	// many of the table's matches to keep.
	FirstMatch, Replays int64
	// Watch, if set, is shown each finished match in order.
	Watch func(Played)
}

// Played is a finished match. Its moves are valid during the call.
type Played struct {
	Set int64
	// Seats gives the bot in each seat, as an index into Chunk.Bots.
	Seats [hand.MaxPlayers]uint8
	Moves []byte // for match.Referee.Replay
}

// An Engine plays chunks for one goroutine, and keeps its buffers between them.
type Engine struct {
	referee *match.Referee
	players int

	chunks  []Chunk
	results []record.Chunk
	sets    []int32  // by chunk: its first, counted through all the chunks
	queues  []*queue // one for each bot
	spare   []*queue

	// The matches of all the chunks, by chunk, set and rotation.
	states []match.State
	slots  []slot
	purses []match.Purse // with an ante
	live   []int32       // with an ante: those that played the present round

	// Where the matches stand.
	round uint16
	seat  uint8
	next  int      // the queue whose turns begin next
	asked *queue   // whose batch is out, or nil
	rows  [][]byte // the turn's moves, by roll
	roll  int

	draws  []byte // the turn's, by set
	moves  moveLog
	faults []setback
}

// A slot says where a match belongs.
type slot struct {
	queues [hand.MaxPlayers]uint8 // by seat
	chunk  int32
}

// New gives an engine for some rules.
func New(rules hand.Rules) *Engine {
	return &Engine{referee: match.NewReferee(rules), players: rules.Players()}
}

// Play plays the chunks together, and gives their results. After a bot's error
// nothing counts, and the bots have seen dice that may be played again.
//
// Bots are asked one after another, so that a worker keeps one core busy and
// no bot's clock runs while the arena waits for another.
func (e *Engine) Play(ctx context.Context, chunks []Chunk) ([]record.Chunk, error) {
	e.Deal(chunks)
	for bot, batch := e.Next(); batch != nil; bot, batch = e.Next() {
		if err := bot.Ask(ctx, batch); err != nil {
			return nil, err
		}
	}
	return e.Results(), nil
}

// Deal seats the bots and starts every match. Step them with [Engine.Next].
func (e *Engine) Deal(chunks []Chunk) {
	e.spare = append(e.spare, e.queues...)
	e.chunks = chunks
	e.queues = e.queues[:0]
	e.slots = e.slots[:0]
	e.faults = e.faults[:0]
	e.results = make([]record.Chunk, len(chunks))
	e.sets = e.sets[:0]
	var sets int32
	for j, chunk := range chunks {
		e.results[j] = newResult(chunk)
		e.sets = append(e.sets, sets)
		var queues [hand.MaxPlayers]uint8
		for i, bot := range chunk.Bots {
			queues[i] = e.queueOf(bot)
		}
		for set := range chunk.Key.Sets {
			s := slot{chunk: int32(j)}
			order := chunk.Dice.Order(chunk.Key.First + set)
			for seat := range e.players {
				s.queues[seat] = queues[order[seat]]
			}
			for range e.players {
				for seat, q := range s.queues[:e.players] {
					e.queues[q].seats[seat].Add(int32(len(e.slots)), sets)
				}
				e.slots = append(e.slots, s)
				s.queues = rotated(s.queues, e.players)
			}
			sets++
		}
	}
	count := len(e.slots)
	e.states = sized(e.states, count)
	e.draws = sized(e.draws, int(sets)*match.DrawSize)
	start := e.referee.Start()
	for i := range e.states {
		e.states[i] = start
	}
	if e.referee.Rules.Ante() > 0 {
		e.purses = sized(e.purses, count)
		e.live = sized(e.live, count)
		for i := range e.live {
			e.purses[i] = match.Purse{}
			e.live[i] = int32(i)
		}
	}
	e.moves.reset(count)
	e.round = 0
	e.seat = uint8(e.players - 1)
	e.asked = nil
	e.next = len(e.queues)
}

func rotated(seats [hand.MaxPlayers]uint8, players int) [hand.MaxPlayers]uint8 {
	first := seats[0]
	for i := 1; i < players; i++ {
		seats[i-1] = seats[i]
	}
	seats[players-1] = first
	return seats
}

func sized[T any](buffer []T, n int) []T { return slices.Grow(buffer[:0], n)[:n] }

func (e *Engine) queueOf(bot Answerer) uint8 {
	if i := slices.IndexFunc(e.queues, func(q *queue) bool { return q.bot == bot }); i >= 0 {
		return uint8(i)
	}
	q := new(queue)
	if last := len(e.spare) - 1; last >= 0 {
		q = e.spare[last]
		e.spare = e.spare[:last]
	}
	q.reset(bot)
	e.queues = append(e.queues, q)
	return uint8(len(e.queues) - 1)
}

// settle moves the chips of a round that has ended.
func (e *Engine) settle() {
	e.live = slices.DeleteFunc(e.live, func(i int32) bool {
		e.purses[i].Settle(e.referee, &e.states[i], e.round)
		return e.states[i].Over()
	})
}
