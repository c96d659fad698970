package wire

import (
	"bytes"
	"strconv"

	"github.com/dicearena/dicearena/internal/game/hand"
	"github.com/dicearena/dicearena/internal/game/view"
)

// Line gives a view as the line protocol has it, without the end of line.
func Line(rules hand.Rules, v *view.View) string {
	packed := make([]byte, ViewSize(rules.Players()))
	Pack(packed, v)
	line := AppendLines(nil, rules, packed)
	return string(line[:len(line)-1])
}

// AppendLines appends a line of the line protocol for each of some packed views.
func AppendLines(text []byte, rules hand.Rules, views []byte) []byte {
	name := rules.String()
	ranking := rules.Ranking()
	players := rules.Players()
	number := func(key string, n uint64) { text = strconv.AppendUint(append(text, key...), n, 10) }
	dice := func(key string, s view.Seat) {
		text = append(text, key...)
		if s.Rolls == 0 {
			text = append(text, "null"...)
			return
		}
		d := &hand.Faces[s.Hand]
		text = append(text, '[', '0'+byte(d[0]), ',', '0'+byte(d[1]), ',', '0'+byte(d[2]), ',', '0'+byte(d[3]), ',', '0'+byte(d[4]), ']')
	}
	category := func(s view.Seat) {
		if s.Rolls == 0 {
			text = append(text, `,"hand":null`...)
			return
		}
		text = append(append(append(text, `,"hand":"`...), ranking.Category[s.Hand].String()...), '"')
	}
	for ; len(views) > 0; views = views[ViewSize(players):] {
		v := Packed(views).Unpack(players)
		own := *v.Own()
		best, hasBest := v.ToBeat(ranking)
		text = append(append(text, `{"rules":"`...), name...)
		dice(`","dice":`, own)
		category(own)
		number(`,"rolls_used":`, uint64(own.Rolls))
		number(`,"rolls_left":`, uint64(v.RollsLeft))
		number(`,"round":`, uint64(v.Round))
		number(`,"seat":`, uint64(v.Seat))
		number(`,"score":`, uint64(own.Score))
		dice(`,"to_beat":`, best)
		ahead := hasBest && ranking.Strength[own.Rolls][own.Hand] > ranking.Strength[best.Rolls][best.Hand]
		text = append(strconv.AppendBool(append(text, `,"ahead":`...), ahead), `,"rivals":[`...)
		for seat, rival := range v.Seats[:players] {
			if seat == int(v.Seat) {
				continue
			}
			number(`{"seat":`, uint64(seat))
			number(`,"score":`, uint64(rival.Score))
			number(`,"rolls_used":`, uint64(rival.Rolls))
			dice(`,"dice":`, rival)
			category(rival)
			text = append(text, "},"...)
		}
		text = bytes.TrimSuffix(text, []byte(","))
		number(`],"seed":`, v.Seed)
		text = append(text, "}\n"...)
	}
	return text
}
