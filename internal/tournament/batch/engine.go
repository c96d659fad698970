// Package batch plays chunks of matches with bot processes.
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

// A Job is a chunk to play.
type Job struct {
	Key  record.Key
	Dice *match.Dice
	// Bots are in the order of their sorted names. Jobs that are played
	// together may share bots, and have at most 256 between them.
	Bots []*process.Bot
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
	// Seats gives the bot in each seat, as an index into Job.Bots.
	Seats [hand.MaxPlayers]uint8
	Moves []byte // for match.Referee.Replay
}

// An Engine plays jobs for one goroutine, and keeps its buffers between them.
type Engine struct {
	// LastAsked is the bot that was thinking when Play stopped.
	LastAsked *process.Bot

	game    *match.Referee
	players int

	jobs   []Job
	chunks []record.Chunk
	queues []*queue // one for each bot
	spare  []*queue

	// The matches of all the jobs, by job, set and rotation.
	states []match.State
	slots  []slot
	purses []match.Purse // with an ante
	live   []int32

	asking  []question
	counts  [256]int32  // of those, by queue
	cursors [256][]byte // by queue: the rest of the batch that is being written or read

	draws    []byte // the turn's, by slot.set
	moves    moveLog
	forfeits []forfeit
}

// A slot says where a match belongs.
type slot struct {
	queues [hand.MaxPlayers]uint8 // by seat
	set    int32                  // counted through all the jobs
	job    int32
}

// A question is a match that waits for a hold.
type question struct {
	match int32
	queue uint8
}

// A queue is the questions for one bot.
type queue struct {
	bot     *process.Bot
	batch   process.Batch
	strikes int64
}

// New gives an engine for some rules.
func New(rules hand.Rules) *Engine {
	return &Engine{game: match.NewReferee(rules), players: rules.Players()}
}

// Play plays the jobs together, and gives a chunk for each.
//
// The error is that of [process.Bot.Ask]. Nothing then counts, not even the
// strikes; and the bots are closed, because they have seen dice that will be
// played again.
func (e *Engine) Play(ctx context.Context, jobs []Job) ([]record.Chunk, error) {
	e.deal(jobs)
	for round := uint16(1); e.dropFinished(round - 1); round++ {
		// Every match takes a turn before any takes the next. If one of a set ran
		// ahead, a bot could remember a rival's dice there and know its own in another.
		for seat := range uint8(e.players) {
			if err := e.playTurn(ctx, round, seat); err != nil {
				for _, q := range e.queues {
					q.bot.Spec.Strikes.Add(-q.strikes)
					q.bot.Close()
				}
				return nil, err
			}
		}
	}
	return e.tally(), nil
}

// deal seats the bots and starts every match.
func (e *Engine) deal(jobs []Job) {
	e.spare = append(e.spare, e.queues...)
	e.jobs, e.queues, e.slots, e.forfeits = jobs, e.queues[:0], e.slots[:0], e.forfeits[:0]
	e.chunks = make([]record.Chunk, len(jobs))
	var sets int32
	for j, job := range jobs {
		e.chunks[j] = newChunk(job)
		var queues [hand.MaxPlayers]uint8
		for i, bot := range job.Bots {
			queues[i] = e.queueOf(bot)
		}
		for set := range job.Key.Sets {
			s := slot{set: sets, job: int32(j)}
			order := job.Dice.Order(job.Key.First + set)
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
	start := e.game.Start()
	for i := range e.states {
		e.states[i], e.live[i] = start, int32(i)
	}
	if e.game.Rules.Ante() > 0 {
		e.purses = sized(e.purses, count)
		clear(e.purses)
	}
	e.moves.reset(count)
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

func (e *Engine) queueOf(bot *process.Bot) uint8 {
	if i := slices.IndexFunc(e.queues, func(q *queue) bool { return q.bot == bot }); i >= 0 {
		return uint8(i)
	}
	q := new(queue)
	if last := len(e.spare) - 1; last >= 0 {
		q, e.spare = e.spare[last], e.spare[:last]
	}
	q.bot, q.strikes = bot, 0
	e.queues = append(e.queues, q)
	return uint8(len(e.queues) - 1)
}

// dropFinished follows a round, and reports whether any match goes on.
func (e *Engine) dropFinished(round uint16) bool {
	if e.purses != nil && round > 0 {
		for _, i := range e.live {
			e.purses[i].Settle(e.game, &e.states[i], round)
		}
	}
	if int(round) < e.game.Rules.Wins() && len(e.forfeits) == 0 {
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
