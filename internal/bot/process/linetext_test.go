package process

import (
	"bytes"
	"encoding/json"
	"slices"
	"testing"

	"github.com/dicearena/dicearena/internal/game/hand"
	"github.com/dicearena/dicearena/internal/game/view"
)

const noAnswer = "no answer"

// answerLines gives, for the dice 2 3 4 5 5, the faces that a line keeps or its fault.
var answerLines = map[string]string{
	"[5,5]": "55", "[]": "", " [ 5 , 2 ] \r": "25", "\uFEFF[3]": "3", "[5,\t4]": "45", "[2,3,4,5,5]": "23455",
	`{"error":"oops"}`: Panic, `{"error":""}`: Panic,
	"[1]": Illegal, "[5,5,5]": Illegal, "[55]": Illegal, "[-1]": Illegal, "[2,3,4,5,5,5]": Illegal,
	"": noAnswer, "5": noAnswer, "null": noAnswer, "[5,]": noAnswer, "[5 5]": noAnswer, "(5, 5)": noAnswer,
	`["5"]`: noAnswer, "[5][5]": noAnswer, "[true]": noAnswer, `{"keep":[5]}`: noAnswer,
}

func viewOf(index uint8) (v view.View) {
	*v.Own() = view.Seat{Hand: index, Rolls: 1}
	return v
}

func kept(v view.View, hold uint8) (faces []int) {
	for i, keep := range hand.Unmask(hold) {
		if keep {
			faces = append(faces, hand.Faces[v.Own().Hand][i])
		}
	}
	return faces
}

func TestReadAnswer(t *testing.T) {
	v := viewOf(uint8(slices.Index(hand.Faces[:], [5]int{2, 3, 4, 5, 5})))
	for line, want := range answerLines {
		hold, fault, err := readAnswer([]byte(line), v)
		got := fault.Reason
		if err != nil {
			got = noAnswer
		}
		for _, face := range kept(v, hold) {
			got += string(rune('0' + face))
		}
		if got != want {
			t.Errorf("%q: got %q, want %q", line, got, want)
		}
	}
}

// A line is accepted only if it is a JSON list of just the faces that the hold keeps.
func FuzzReadAnswer(f *testing.F) {
	for line := range answerLines {
		f.Add([]byte(line), uint8(len(line)*37))
	}
	f.Fuzz(func(t *testing.T, line []byte, index uint8) {
		v := viewOf(index % 252)
		hold, fault, err := readAnswer(line, v)
		if err != nil || fault.Reason != "" {
			return
		}
		var faces []int
		err = json.Unmarshal(bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\uFEFF"))), &faces)
		slices.Sort(faces)
		if err != nil || hold > hand.Stand || !slices.Equal(faces, kept(v, hold)) {
			t.Errorf("%q keeps %v; as JSON it is %v, %v", line, kept(v, hold), faces, err)
		}
	})
}
