package console

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/dicearena/dicearena/internal/game/hand"
	"github.com/dicearena/dicearena/internal/play"
	"github.com/dicearena/dicearena/internal/text"
	"github.com/dicearena/dicearena/sdk"
)

// errQuit is the answer of a person who leaves, or whose input has ended.
var errQuit = errors.New("quit")

const hintChoices = 3

// ask prompts until the person to move gives a hold.
func (s *session) ask(ctx context.Context) (sdk.Hold, error) {
	v := s.game.View()
	for {
		fmt.Fprintf(s.Out, "%s%s ", indent, s.bold("Keep ("+text.Plural(v.RollsLeft, "roll")+" left)>"))
		line, err := s.readLine(ctx)
		if err != nil || !s.Interactive {
			fmt.Fprintln(s.Out, text.Shorten(text.Clean(line), width))
		}
		if err != nil {
			return sdk.Hold{}, err
		}
		switch word := strings.ToLower(line); word {
		case "quit", "exit":
			return sdk.Hold{}, errQuit
		case "stand", "s", "all":
			return sdk.Stand(), nil
		case "none", "n":
			return sdk.Hold{}, nil
		case "hint", "h":
			s.hint(v)
		case "", "help", "?":
			s.say(indent, s.usage(v.Dice))
		default:
			hold, err := parseHold(word, v.Dice, s.Faces)
			if err == nil {
				return hold, nil
			}
			s.say(indent, err.Error()+" "+s.usage(v.Dice))
		}
	}
}

func (s *session) usage(dice sdk.Dice) string {
	return fmt.Sprintf("Type the dice to keep (such as %s), none, stand, hint or quit.", s.Faces.Dice(dice[3:]))
}

// A typo is a mistyped line, in words for the person who typed it.
type typo string

func (t typo) Error() string { return string(t) }

func parseHold(typed string, dice sdk.Dice, shown play.Faces) (sdk.Hold, error) {
	faces, err := hand.ParseFaces(strings.TrimPrefix(strings.TrimPrefix(typed, "keep"), "hold"))
	if err != nil || len(faces) == 0 && typed != "[]" {
		return sdk.Hold{}, typo(fmt.Sprintf("%q is neither dice nor a command.", text.Shorten(typed, 20)))
	}
	hold, missing, ok := hand.HoldOf((*[5]int)(&dice), faces)
	if ok {
		return hand.Unmask(hold), nil
	}
	has := "no"
	if n := dice.Count(missing); n > 0 {
		has = "only " + [...]string{"one", "two", "three", "four", "five"}[n-1]
	}
	return sdk.Hold{}, typo(fmt.Sprintf("The dice %s have %s %s.", shown.Dice(dice[:]), has, shown.Face(missing)))
}

func (s *session) hint(v sdk.View) {
	choices := play.Choices(v)
	if settled := play.Settled(v, choices); settled != "" {
		s.say(indent, settled)
		return
	}
	for i, c := range choices[:min(len(choices), hintChoices)] {
		label := "Next: "
		if i == 0 {
			label = "Best: "
		}
		s.say(indent, label+c.Text(v, s.Faces))
	}
}

// readLine gives up when the context ends. A read from a terminal cannot be
// cancelled, so its goroutine is then left to end with the program.
func (s *session) readLine(ctx context.Context) (string, error) {
	type read struct {
		line string
		err  error
	}
	done := make(chan read, 1)
	go func() {
		line, err := readLineStart(s.input)
		done <- read{line, err}
	}()
	select {
	case <-ctx.Done():
		return "", ctx.Err()
	case r := <-done:
		if errors.Is(r.err, io.EOF) {
			r.err = errQuit
		}
		return r.line, r.err
	}
}

// readLineStart reads a line, and keeps no more of it than the reader buffers.
func readLineStart(r *bufio.Reader) (string, error) {
	start, more, err := r.ReadLine()
	line := strings.TrimSpace(strings.TrimPrefix(string(start), "\ufeff"))
	for more && err == nil {
		_, more, err = r.ReadLine()
		line = text.Shorten(line, width) + "…"
	}
	return line, err
}
