package play

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/dicearena/dicearena/internal/game/hand"
	"github.com/dicearena/dicearena/internal/text"
	"github.com/dicearena/dicearena/sdk"
)

// Faces is the way that dice are shown, and the value of the flag --faces. The
// zero value is Pips.
type Faces string

// Pips are written as 1 to 6, and Cards as 9 to A.
const (
	Pips  Faces = "pips"
	Cards Faces = "cards"
)

// Face writes one face, from 1 to 6.
func (f Faces) Face(face int) string {
	if f == Cards {
		return [...]string{"9", "10", "J", "Q", "K", "A"}[face-1]
	}
	return strconv.Itoa(face)
}

// one names a die in words, as in "a six" or "an ace".
func (f Faces) one(face int) string {
	if f == Cards {
		return [...]string{"a nine", "a ten", "a jack", "a queen", "a king", "an ace"}[face-1]
	}
	return [...]string{"a one", "a two", "a three", "a four", "a five", "a six"}[face-1]
}

// many names several dice of one face, as in "sixes".
func (f Faces) many(face int) string {
	_, name, _ := strings.Cut(f.one(face), " ")
	return strings.Replace(name+"s", "xs", "xes", 1)
}

// Dice writes some faces with spaces between them, or "nothing".
func (f Faces) Dice(faces []int) string {
	if len(faces) == 0 {
		return "nothing"
	}
	names := make([]string, len(faces))
	for i, face := range faces {
		names[i] = f.Face(face)
	}
	return strings.Join(names, " ")
}

func (f Faces) String() string {
	if f == "" {
		return string(Pips)
	}
	return string(f)
}

// Type names the flag's value in help texts.
func (Faces) Type() string { return "pips|cards" }

// Set reads "pips" or "cards".
func (f *Faces) Set(text string) error {
	chosen := Faces(strings.ToLower(strings.TrimSpace(text)))
	if chosen != Pips && chosen != Cards {
		return fmt.Errorf("unknown faces %q; use pips or cards", text)
	}
	*f = chosen
	return nil
}

func categoryName(c sdk.Category) string { return strings.ReplaceAll(c.String(), "-", " ") }

// HandName names a hand in words, with its points in Pointy.
func HandName(rules sdk.Rules, h sdk.Hand) string {
	name := categoryName(h.Category())
	if hand.Rules(rules).HasPoints() {
		name += ", " + text.Plural(h.Points(), "point")
	}
	return name
}
