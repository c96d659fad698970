package sdk

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/dicearena/dicearena/internal/wire"
)

const introduction = `This is a Dice Arena bot: the arena starts it. Give its folder, its Go file or
this program to one of:

	dicearena compare BOT    is it stronger than the reference?
	dicearena run BOT        rate it against the built-in bots

Or pipe views into it, one on each line, and it prints the faces that it keeps:

	{"dice":[2,3,4,5,5],"rolls_left":1}`

// serveByHand answers the line protocol, unless standard input is a terminal or
// has no line, and gives the exit status.
func serveByHand(bot Bot) int {
	answers := os.Stdout
	os.Stdout = os.Stderr // the bot may print freely
	err := errNoViews
	if info, statErr := os.Stdin.Stat(); statErr == nil && info.Mode()&os.ModeCharDevice == 0 {
		err = answerLines(bot, os.Stdin, answers)
	}
	switch {
	case err == nil:
		return 0
	case errors.Is(err, errNoViews):
		fmt.Fprintln(os.Stderr, introduction)
	default:
		fmt.Fprintln(os.Stderr, err)
	}
	return 2
}

var errNoViews = errors.New("no views")

// answerLines does not recover a panic, so that a debugger stops at it.
func answerLines(bot Bot, views io.Reader, answers io.Writer) error {
	lines := bufio.NewScanner(views)
	result := errNoViews
	for number := 1; lines.Scan(); number++ {
		if strings.TrimSpace(lines.Text()) == "" {
			continue
		}
		rules, compact, err := wire.ParseLine(lines.Text())
		if err != nil {
			return fmt.Errorf("line %d: %w", number, err)
		}
		packed := make(wire.Packed, wire.ViewSize(rules.Players()))
		wire.Pack(packed, &compact)
		one := []View{{Rules: Rules(rules), Rivals: make([]Rival, rules.Players()-1)}}
		unpack(one, packed, len(packed))
		v := one[0]
		result = json.NewEncoder(answers).Encode(v.Dice.Kept(bot(v)))
		if result != nil {
			return result
		}
	}
	if err := lines.Err(); err != nil {
		return err
	}
	return result
}
