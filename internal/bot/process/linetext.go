package process

import (
	"bytes"
	"encoding/json"
	"fmt"

	"github.com/dicearena/dicearena/internal/game/hand"
	"github.com/dicearena/dicearena/internal/game/view"
	"github.com/dicearena/dicearena/internal/wire"
)

// AppendLines appends a batch's views as the line protocol has them.
func (b *Batch) AppendLines(text []byte) []byte { return appendQuestions(text, b, 0, b.Len()) }

// Line gives one view as the line protocol has it, without the end of line.
func (b *Batch) Line(i int) string {
	v := b.View(i)
	return wire.Line(b.rules, &v)
}

func appendQuestions(text []byte, batch *Batch, first, end int) []byte {
	return wire.AppendLines(text, batch.rules, batch.packed[wire.HeaderSize:][first*batch.size:end*batch.size])
}

func trimAnswer(line []byte) []byte { return bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\uFEFF"))) }

// isAnswer reports whether a line has the form of an answer, right or wrong.
func isAnswer(line []byte) bool {
	_, _, err := readAnswer(line, view.View{})
	return err == nil
}

// readAnswer gives the hold of an answer line, or the fault of one that answers
// wrongly, or an error for a line that is no answer at all.
func readAnswer(line []byte, v view.View) (uint8, ViewFault, error) {
	line = trimAnswer(line)
	var buffer [5]int
	faces, ok := plainFaces(line, buffer[:0])
	if !ok {
		var decoded []int
		var failure struct{ Error *string }
		switch {
		case bytes.HasPrefix(line, []byte("[")) && json.Unmarshal(line, &decoded) == nil:
			faces = decoded
		case json.Unmarshal(line, &failure) == nil && failure.Error != nil:
			return 0, ViewFault{Reason: Panic, What: *failure.Error}, nil
		default:
			return 0, ViewFault{}, stray(line)
		}
	}
	hold, missing, ok := hand.HoldOf(&hand.Faces[v.Own().Hand], faces)
	if !ok {
		return 0, ViewFault{Reason: Illegal, What: fmt.Sprintf("it answered %.200q, but there is no %d left to keep; answer with faces from \"dice\"", line, missing)}, nil
	}
	return hold, ViewFault{}, nil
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
			faces = append(faces, int(c-'0'))
			wantFace = false
		case !wantFace && c == ',':
			wantFace = true
		case c != ' ':
			return nil, false
		}
	}
	return faces, !wantFace || len(faces) == 0
}
