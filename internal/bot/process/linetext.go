package process

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strconv"

	"github.com/dicearena/dicearena/internal/game/hand"
	"github.com/dicearena/dicearena/internal/game/view"
)

// AppendLines appends a batch's views as the line protocol has them.
func (b *Batch) AppendLines(text []byte) []byte { return appendQuestions(text, b, 0, b.Len()) }

func appendQuestions(text []byte, batch *Batch, first, end int) []byte {
	rules, ranking := batch.rules.String(), batch.rules.Ranking()
	number := func(key string, n int64) { text = strconv.AppendInt(append(text, key...), n, 10) }
	dice := func(key string, s view.Seat) {
		if text = append(text, key...); s.Rolls == 0 {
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
	for i := first; i < end; i++ {
		v := batch.View(i)
		own := *v.Own()
		best, hasBest := v.ToBeat(ranking)
		text = append(append(text, `{"rules":"`...), rules...)
		dice(`","dice":`, own)
		category(own)
		number(`,"rolls_used":`, int64(own.Rolls))
		number(`,"rolls_left":`, int64(v.RollsLeft))
		number(`,"round":`, int64(v.Round))
		number(`,"seat":`, int64(v.Seat))
		number(`,"score":`, int64(own.Score))
		dice(`,"to_beat":`, best)
		ahead := hasBest && ranking.Strength[own.Rolls][own.Hand] > ranking.Strength[best.Rolls][best.Hand]
		text = append(strconv.AppendBool(append(text, `,"ahead":`...), ahead), `,"rivals":[`...)
		for seat, rival := range v.Seats[:batch.rules.Players()] {
			if seat == int(v.Seat) {
				continue
			}
			number(`{"seat":`, int64(seat))
			number(`,"score":`, int64(rival.Score))
			number(`,"rolls_used":`, int64(rival.Rolls))
			dice(`,"dice":`, rival)
			category(rival)
			text = append(text, "},"...)
		}
		text = bytes.TrimSuffix(text, []byte(","))
		number(`],"seed":`, int64(v.Seed))
		text = append(text, "}\n"...)
	}
	return text
}

// readAnswer gives the hold of an answer line, or the fault of one that answers
// wrongly, or an error for a line that is no answer at all.
func readAnswer(line []byte, v view.View) (uint8, Fault, error) {
	line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\uFEFF")))
	var buffer [5]int
	faces, ok := plainFaces(line, buffer[:0])
	if !ok {
		var decoded []int
		var failure struct{ Error *string }
		switch {
		case bytes.HasPrefix(line, []byte("[")) && json.Unmarshal(line, &decoded) == nil:
			faces = decoded
		case json.Unmarshal(line, &failure) == nil && failure.Error != nil:
			return 0, Fault{Reason: Panic, What: *failure.Error}, nil
		default:
			return 0, Fault{}, stray(line)
		}
	}
	hold, missing, ok := hand.HoldOf(&hand.Faces[v.Own().Hand], faces)
	if !ok {
		return 0, Fault{Reason: Illegal, What: fmt.Sprintf("it answered %.200q, but there is no %d left to keep; answer with faces from \"dice\"", line, missing)}, nil
	}
	return hold, Fault{}, nil
}

// plainFaces reads the usual answer, such as [5, 5], faster than package json.
func plainFaces(line []byte, faces []int) ([]int, bool) {
	if len(line) < 2 || line[0] != '[' || line[len(line)-1] != ']' {
		return nil, false
	}
	wantFace := true
	for _, c := range line[1 : len(line)-1] {
		switch {
		case wantFace && c >= '1' && c <= '6':
			faces, wantFace = append(faces, int(c-'0')), false
		case !wantFace && c == ',':
			wantFace = true
		case c != ' ':
			return nil, false
		}
	}
	return faces, !wantFace || len(faces) == 0
}
