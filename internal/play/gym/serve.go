package gym

import (
	"bufio"
	"cmp"
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"time"

	"github.com/dicearena/dicearena/internal/bot/answers"
	"github.com/dicearena/dicearena/internal/bot/builtin"
	"github.com/dicearena/dicearena/internal/bot/host"
	"github.com/dicearena/dicearena/internal/bot/process"
	"github.com/dicearena/dicearena/internal/bot/sandbox"
	"github.com/dicearena/dicearena/internal/game/hand"
	"github.com/dicearena/dicearena/internal/game/match"
	"github.com/dicearena/dicearena/internal/limit"
	"github.com/dicearena/dicearena/internal/text"
	"github.com/dicearena/dicearena/internal/tournament"
	"github.com/dicearena/dicearena/internal/usage"
	"github.com/dicearena/dicearena/internal/wire"
)

// protocol is the version of the messages. It is also in python/dicearena/_program.py.
const protocol = 1

const maxMatches = 1 << 20

// These say how an episode is over.
const (
	hasEnded = 1 << iota
	isTruncated
)

// settings are the first request.
type settings struct {
	Matches   int      `json:"matches"`
	Rival     string   `json:"rival"`
	Rules     string   `json:"rules"`
	Reward    string   `json:"reward"`
	MaxSteps  *uint32  `json:"max_episode_steps"`
	MoveTime  float64  `json:"move_time"`
	StartTime float64  `json:"start_time"`
	Memory    float64  `json:"memory"`
	Sandbox   string   `json:"sandbox"`
	AllowRead []string `json:"allow_read"`
}

// Serve plays for a learner until its input ends, which also stops a step that is under way.
//
// It begins with the line "dicearena-gym PROTOCOL RELEASE", which keeps that
// form in every release. Then it answers each [message]:
//
//   - The first has the [settings] as its note. The reply's note describes the game.
//   - One with the note {"seed":TEXT} starts every match afresh.
//   - One with the note {"save":true} is answered with such a note, and the matches as data.
//     Sent to another run with the same settings, that message takes them up there.
//   - One with no note is a step. Its data is a hold for each match.
//
// The data of the reply to a seed or a step is each match's packed view, then its reward as
// a little-endian int16, then a byte with the bits [hasEnded] and [isTruncated]. The note,
// if any, lists the rival's faults. A failure is told in the note of a last reply.
func Serve(ctx context.Context, in io.Reader, out io.Writer, release string, notice func(string)) error {
	if _, err := fmt.Fprintln(out, "dicearena-gym", protocol, release); err != nil {
		return err
	}
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	requests := make(chan message)
	// A read cannot be cancelled, so this goroutine may last until the input ends.
	go func() { stop(forward(ctx, in, requests)) }()
	s := &session{out: out, requests: requests}
	err := s.run(ctx, notice)
	switch {
	case ctx.Err() == nil:
		isUsage := errors.As(err, new(*usage.Error))
		return s.reply(map[string]any{"error": text.CleanLines(err.Error()), "usage": isUsage}, nil)
	case errors.Is(context.Cause(ctx), errNoMessage):
		return errNoMessage
	}
	return nil
}

// forward passes messages on, and gives the error that ends that.
func forward(ctx context.Context, in io.Reader, requests chan<- message) error {
	reader := bufio.NewReaderSize(in, 64<<10)
	for {
		request, err := readMessage(reader)
		if err != nil {
			return err
		}
		select {
		case requests <- request:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// A session is the exchange with one learner.
type session struct {
	requests <-chan message
	out      io.Writer
	buffer   []byte
}

// run returns only with an error, which is the context's when the input has ended.
func (s *session) run(ctx context.Context, notice func(string)) error {
	var asked settings
	if _, err := s.next(ctx, &asked); err != nil {
		return err
	}
	g, limits, err := asked.parse()
	if err != nil {
		return err
	}
	rules := g.referee.Rules
	h, err := host.New(limits, notice, nil)
	if err != nil {
		return err
	}
	defer h.Close()
	if rules.Players() > 1 {
		named, err := tournament.NewFinder("", h.Notice).Resolve(cmp.Or(asked.Rival, builtin.Anchor))
		if err != nil {
			return err
		}
		bot, err := h.Prepare(ctx, named, rules, h.Limits)
		if err != nil {
			return err
		}
		// The learner is told of each fault, and no number of them stops the rival.
		rival := bot.Borrow(host.Allow(math.MaxInt64))
		defer rival.Return()
		if err := g.seat(ctx, rival); err != nil {
			return err
		}
	}
	topScore := rules.Wins() + rules.Rounds()*hand.MaxPoints
	err = s.reply(map[string]any{
		"tables": process.TablesOf(rules), "view_size": wire.ViewSize(rules.Players()), "top_score": topScore,
		"saves": true, // the package refuses a program that does not, since that ignores max_episode_steps too
	}, nil)
	for err == nil {
		err = s.answer(ctx, g)
	}
	return err
}

// seat makes a bot the rival. A built-in that reads only the position plays from a table, in this process.
func (g *gym) seat(ctx context.Context, rival *host.Copy) error {
	table := answers.OfBuiltin(rival.Bot)
	if table == nil {
		g.rival = rival
		return rival.Start(ctx)
	}
	asker := table.Through(rival)
	g.rival = asker
	g.known = asker.Holds()
	return nil
}

// parse checks the settings, and gives a gym that lacks its rival.
func (s settings) parse() (*gym, process.Limits, error) {
	seconds := func(n float64) time.Duration { return time.Duration(min(n, 1e9) * float64(time.Second)) }
	limits := process.Limits{
		Workers:   1,
		PerBot:    limit.PerBot{MoveTime: seconds(s.MoveTime), StartTime: seconds(s.StartTime), Memory: int64(min(s.Memory, 1<<62))},
		AllowRead: s.AllowRead,
	}
	rules, err := hand.ParseRules(cmp.Or(s.Rules, hand.Rules{}.String()))
	if err == nil {
		limits.Sandbox, err = sandbox.ParseMode(s.Sandbox)
	}
	switch {
	case err != nil:
		return nil, limits, usage.Errorf("%v", err)
	case s.Matches < 1 || s.Matches > maxMatches:
		return nil, limits, usage.Errorf("num_envs must be 1 to %s, not %d", text.Count(maxMatches), s.Matches)
	case !slices.Contains([]string{"", "match", "round"}, s.Reward):
		return nil, limits, usage.Errorf(`reward must be "match" or "round", not %q`, s.Reward)
	case s.MaxSteps != nil && *s.MaxSteps == 0:
		return nil, limits, usage.Errorf("max_episode_steps must be 1 or more, or None for no limit")
	case s.Memory != 0 && s.Memory < 1<<20:
		return nil, limits, usage.Errorf("memory is in bytes, and must be at least 1 MiB, not %v", s.Memory)
	}
	g := &gym{referee: match.NewReferee(rules), perRound: s.Reward == "round", maxSteps: math.MaxUint32}
	if s.MaxSteps != nil {
		g.maxSteps = *s.MaxSteps
	}
	g.episodes = make([]episode, s.Matches)
	return g, limits, nil
}

// answer serves one request after the first.
func (s *session) answer(ctx context.Context, g *gym) error {
	var asked struct {
		Seed *string
		Save bool
	}
	data, err := s.next(ctx, &asked)
	switch {
	case err != nil:
	case asked.Save:
		return s.reply(map[string]any{"seed": g.seed}, func(buffer []byte) []byte { return append(buffer, g.saved()...) })
	case asked.Seed != nil && len(data) > 0:
		err = g.resume(*asked.Seed, data)
	case asked.Seed != nil:
		err = g.reset(ctx, *asked.Seed)
	case g.dice == nil || len(data) != len(g.episodes):
		err = fmt.Errorf("a step follows a reset, and has a hold for each of the %d matches", len(g.episodes))
	default:
		err = g.step(ctx, data)
	}
	if err != nil {
		return err
	}
	var note map[string]any
	if len(g.faults) > 0 {
		note = map[string]any{"faults": g.faults}
	}
	return s.reply(note, g.report)
}

// report appends a reply's data, which pays the rewards.
func (g *gym) report(data []byte) []byte {
	count := len(g.episodes)
	size := wire.ViewSize(g.referee.Rules.Players())
	start := len(data)
	data = slices.Grow(data, count*(size+3))[:start+count*(size+3)]
	views := data[start:]
	rewards := data[start+count*size:]
	ends := data[start+count*(size+2):]
	for i := range g.episodes {
		e := &g.episodes[i]
		wire.Pack(views[i*size:][:size], &e.shown)
		var paid int16
		// What a match has earned before the learner's first decision waits for its first step.
		if e.steps > 0 {
			paid = e.reward
			e.reward = 0
		}
		binary.LittleEndian.PutUint16(rewards[2*i:], uint16(paid))
		ends[i] = 0
		if e.ended() {
			ends[i] = hasEnded
		}
		if g.truncated(e) {
			ends[i] |= isTruncated
		}
	}
	return data
}

// next waits for a request, decodes its note if it has one, and gives its data.
func (s *session) next(ctx context.Context, note any) ([]byte, error) {
	select {
	case <-ctx.Done():
		return nil, ctx.Err()
	case request := <-s.requests:
		if len(request.note) == 0 {
			return request.data, nil
		}
		err := json.Unmarshal(request.note, note)
		if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
			err = usage.Errorf("%s cannot be of the type %s", wrong.Field, wrong.Value)
		}
		return request.data, err
	}
}

func (s *session) reply(note map[string]any, appendData func([]byte) []byte) (err error) {
	s.buffer, err = appendMessage(s.buffer[:0], note, appendData)
	if err == nil {
		_, err = s.out.Write(s.buffer)
	}
	return err
}
