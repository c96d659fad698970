// Package console is the game as it is played in a terminal, or through a pipe.
package console

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/dicearena/dicearena/internal/play"
	"github.com/dicearena/dicearena/internal/text"
	"github.com/dicearena/dicearena/internal/ui/report"
)

const (
	width  = 80
	indent = "  "
)

// Options say where and how a game is shown.
type Options struct {
	In  io.Reader
	Out io.Writer
	// Interactive is set where a terminal shows what is typed. Otherwise each
	// line is printed after its prompt.
	Interactive bool
	Faces       play.Faces
	Pause       time.Duration // before each of a bot's rolls and holds is shown
	Records     string        // the file of records; none are kept if it is empty
	Notice      func(message string)
}

type session struct {
	Options
	game  *play.Game
	input *bufio.Reader
	shown int // entries of the log
}

// Play runs a game until it is over, a person quits or the input ends.
func Play(ctx context.Context, g *play.Game, o Options) error {
	s := &session{Options: o, game: g, input: bufio.NewReader(o.In)}
	s.welcome()
	err := s.play(ctx)
	if errors.Is(err, errQuit) {
		s.say("", "Left the match unfinished; it counts in no record.")
		return nil
	}
	if err == nil {
		s.review()
		s.record()
	}
	return err
}

func (s *session) play(ctx context.Context) error {
	for {
		if err := s.showNewEntries(ctx); err != nil || s.game.Over() {
			return err
		}
		if !s.game.Waiting() {
			if err := s.game.Step(ctx); err != nil {
				return err
			}
			continue
		}
		v := s.game.View()
		if target, ok := play.ToBeat(v); ok {
			dice := target.Dice()
			s.say(indent, fmt.Sprintf("To beat: %s (%s).", s.Faces.Dice(dice[:]), play.HandName(v.Rules, target)))
		}
		hold, err := s.ask(ctx)
		if err != nil {
			return err
		}
		if err := s.game.Hold(hold); err != nil {
			return err
		}
	}
}

// showNewEntries prints what has been added to the log.
func (s *session) showNewEntries(ctx context.Context) error {
	log := s.game.Log(s.Faces)
	for _, e := range log[s.shown:] {
		person := e.Seat >= 0 && s.game.Players()[e.Seat].Bot == nil
		laterRound := e.Kind == play.RoundBegins && e.Round > 1
		botMoves := !person && (e.Kind == play.Roll || e.Kind == play.Hold)
		if s.Pause > 0 && (laterRound || botMoves) {
			select {
			case <-ctx.Done():
				return ctx.Err()
			case <-time.After(s.Pause):
			}
		}
		switch {
		case e.Kind == play.RoundBegins:
			s.headline(s.game.Status(e.Round))
		case e.Kind == play.MatchEnds:
			s.headline(e.Text)
		case e.Kind == play.Roll && (person || len(s.game.People()) == 0):
			fmt.Fprint(s.Out, draw(e.Dice, s.Faces))
			s.say(indent, e.Text)
		case e.Kind == play.Hold && person:
		case e.Kind == play.Forfeit:
			s.say(indent, e.Text)
			for line := range strings.Lines(text.CleanLines(e.Fault.Detail)) {
				fmt.Fprintln(s.Out, indent+indent+strings.TrimSuffix(line, "\n"))
			}
		default:
			s.say(indent, e.Text)
		}
	}
	s.shown = len(log)
	return nil
}

func (s *session) headline(message string) {
	fmt.Fprintln(s.Out)
	for _, line := range text.Wrap(text.Clean(message), width) {
		fmt.Fprintln(s.Out, s.bold(line))
	}
}

// say prints other people's text safely, with later lines of it indented further.
func (s *session) say(margin, message string) {
	lines := text.Wrap(text.Clean(message), width-len(margin)-len(indent))
	fmt.Fprintln(s.Out, margin+strings.Join(lines, "\n"+margin+indent))
}

func (s *session) bold(message string) string {
	if report.Colour(s.Out) {
		return "\x1b[1m" + message + "\x1b[0m"
	}
	return message
}
