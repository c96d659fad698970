package match

import (
	"encoding/binary"
	"errors"
	"fmt"

	"github.com/dicearena/dicearena/internal/game/hand"
)

// ForfeitMove is the move of a seat that forfeits. Every other move is a hold.
const ForfeitMove = hand.Stand + 1

const replayVersion = 1

// Move applies a hold or a forfeit to a match that is asking.
func (r *Referee) Move(s *State, move uint8) {
	if move == ForfeitMove {
		r.Forfeit(s)
	} else {
		r.Hold(s, move)
	}
}

// AppendReplay adds one match to a list of replays: a version byte, then for
// each match its number and its count of moves as varints, and the moves.
func AppendReplay(replays []byte, number int64, moves []byte) []byte {
	if len(replays) == 0 {
		replays = append(replays, replayVersion)
	}
	replays = binary.AppendUvarint(replays, uint64(number))
	replays = binary.AppendUvarint(replays, uint64(len(moves)))
	return append(replays, moves...)
}

// FindReplay gives the moves of a match, or false if the list lacks it.
func FindReplay(replays []byte, number int64) (moves []byte, found bool, err error) {
	if len(replays) == 0 {
		return nil, false, nil
	}
	if replays[0] != replayVersion {
		return nil, false, fmt.Errorf("the replays have format %d, and this release reads format %d", replays[0], replayVersion)
	}
	for rest := replays[1:]; len(rest) > 0; {
		has, n := binary.Uvarint(rest)
		count, m := binary.Uvarint(rest[max(n, 0):])
		if n <= 0 || m <= 0 || count > uint64(len(rest)-n-m) {
			return nil, false, errors.New("the stored replays are damaged")
		}
		rest = rest[n+m:]
		if has == uint64(number) {
			return rest[:count], true, nil
		}
		rest = rest[count:]
	}
	return nil, false, nil
}

// Replay plays a match of a set again from moves that are known to fit it, and
// shows visit the state before each.
func (r *Referee) Replay(dice *Dice, set int64, moves []byte, visit func(s *State, move uint8)) State {
	s := r.Start()
	for !s.Over() {
		if !s.Asking() {
			r.Begin(&s, dice.Draw(set, s.Round, s.Seat))
			continue
		}
		visit(&s, moves[0])
		r.Move(&s, moves[0])
		moves = moves[1:]
	}
	return s
}
