package console

import (
	"fmt"
	"strings"

	"github.com/dicearena/dicearena/internal/play"
	"github.com/dicearena/dicearena/sdk"
)

var pips = [6][3]string{
	{"     ", "  ●  ", "     "},
	{"●    ", "     ", "    ●"},
	{"●    ", "  ●  ", "    ●"},
	{"●   ●", "     ", "●   ●"},
	{"●   ●", "  ●  ", "●   ●"},
	{"●   ●", "●   ●", "●   ●"},
}

// draw pictures five dice side by side.
func draw(dice sdk.Dice, faces play.Faces) string {
	var lines [5][]string
	for _, face := range dice {
		inside := pips[face-1]
		if faces == play.Cards {
			inside = [3]string{"     ", fmt.Sprintf("%3s  ", faces.Face(face)), "     "}
		}
		lines[0] = append(lines[0], "┌───────┐")
		lines[4] = append(lines[4], "└───────┘")
		for i, row := range inside {
			lines[i+1] = append(lines[i+1], "│ "+row+" │")
		}
	}
	var picture strings.Builder
	for _, line := range lines {
		picture.WriteString(indent + strings.Join(line, " ") + "\n")
	}
	return picture.String()
}
