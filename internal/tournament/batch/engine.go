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
	"github.com/dicearena/dicearena/internal/game/position"
	"github.com/dicearena/dicearena/internal/store/record"
)

// A Bot is anything that answers a batch: a process, a table of answers, a
// learner. Its values must be comparable.
type Bot interface {
	// Ask fills in the batch's holds, faults and strikes.
	Ask(ctx context.Context, batch *process.Batch) error
}

// A tabulated bot lets the engine play from its holds, which needs no batch. It is
// asked only in a turn that meets an unknown hold, or a view that is in the sample.
type tabulated interface {
	Holds() *position.Holds
}

// A Chunk is a run of sets to play at one table.
type Chunk struct {
	Key  record.Key
	Dice *match.Dice
	// Bots are in the order of their sorted names. Chunks that are played
	// together may share bots, and have at most 256 between them.
	Bots []Bot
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
	queues  []*queue // one for each bot
	spare   []*queue
	holds   [256]*position.Holds // by queue, for a tabulated bot

	// The matches of all the chunks, by chunk, set and rotation.
	states []match.State
	slots  []slot
	purses []match.Purse // with an ante
	live   []int32

	asking  []question
	counts  [256]int32  // of those, by queue
	cursors [256][]byte // by queue: the rest of the batch that is being written or read

	// Where the matches stand: the turn, its roll's row of moves, and the next queue to ask.
	round uint16
	seat  uint8
	rows  [][]byte // the turn's, from the present roll on
	next  int

	draws  []byte // the turn's, by slot.set
	moves  moveLog
	faults []fault
}

// A slot says where a match belongs.
type slot struct {
	queues [hand.MaxPlayers]uint8 // by seat
	set    int32                  // counted through all the chunks
	chunk  int32
}

// A question is a match that waits for a hold.
type question struct {
	match int32
	queue uint8
}

// A queue is the questions for one bot.
type queue struct {
	bot   Bot
	batch process.Batch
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
	e.chunks, e.queues, e.slots, e.faults = chunks, e.queues[:0], e.slots[:0], e.faults[:0]
	e.results = make([]record.Chunk, len(chunks))
	var sets int32
	for j, chunk := range chunks {
		e.results[j] = newResult(chunk)
		var queues [hand.MaxPlayers]uint8
		for i, bot := range chunk.Bots {
			queues[i] = e.queueOf(bot)
		}
		for set := range chunk.Key.Sets {
			s := slot{set: sets, chunk: int32(j)}
			order := chunk.Dice.Order(chunk.Key.First + set)
			for seat := range e.players {
				s.queues[seat] = queues[order[seat]]
			}
			for range e.players {
				e.slots = append(e.slots, s)
				s.queues = rotated(s.queues, e.players)
			}
			sets++
		}
	}
	count := len(e.slots)
	e.states, e.live, e.draws = sized(e.states, count), sized(e.live, count), sized(e.draws, int(sets)*match.DrawSize)
	start := e.referee.Start()
	for i := range e.states {
		e.states[i], e.live[i] = start, int32(i)
	}
	if e.referee.Rules.Ante() > 0 {
		e.purses = sized(e.purses, count)
		clear(e.purses)
	}
	e.moves.reset(count)
	e.round, e.seat, e.rows, e.next = 0, uint8(e.players-1), nil, len(e.queues)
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

func (e *Engine) queueOf(bot Bot) uint8 {
	if i := slices.IndexFunc(e.queues, func(q *queue) bool { return q.bot == bot }); i >= 0 {
		return uint8(i)
	}
	q := new(queue)
	if last := len(e.spare) - 1; last >= 0 {
		q, e.spare = e.spare[last], e.spare[:last]
	}
	q.bot, e.holds[len(e.queues)] = bot, nil
	if t, ok := bot.(tabulated); ok {
		e.holds[len(e.queues)] = t.Holds()
	}
	e.queues = append(e.queues, q)
	return uint8(len(e.queues) - 1)
}

// dropFinished follows a round, and reports whether any match goes on.
func (e *Engine) dropFinished(round uint16) bool {
	if e.purses != nil && round > 0 {
		for _, i := range e.live {
			e.purses[i].Settle(e.referee, &e.states[i], round)
		}
	}
	if int(round) < e.referee.Rules.Wins() && len(e.faults) == 0 {
		return true // no match can have ended
	}
	live, states, n := e.live, e.states, 0
	for _, i := range live {
		live[n] = i
		if !states[i].Over() {
			n++
		}
	}
	e.live = live[:n]
	return n > 0
}
