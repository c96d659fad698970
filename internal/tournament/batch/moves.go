package batch

import "bytes"

// A moveLog has a row for each roll of each turn, and in it a byte for each
// match: its move plus one, or 0 if it was not asked. Any match may turn out to
// need a replay, and this costs one store for each decision.
type moveLog struct {
	matches int
	all     [][]byte
	used    int
}

func (l *moveLog) reset(matches int) {
	l.matches = matches
	l.used = 0
}

// rows adds empty rows.
func (l *moveLog) rows(n int) [][]byte {
	for range n {
		if l.used == len(l.all) {
			l.all = append(l.all, nil)
		}
		l.all[l.used] = sized(l.all[l.used], l.matches)
		clear(l.all[l.used])
		l.used++
	}
	return l.all[l.used-n : l.used]
}

// appendMatch appends one match's moves.
func (l *moveLog) appendMatch(moves []byte, i int) []byte {
	for _, row := range l.all[:l.used] {
		if row[i] != 0 {
			moves = append(moves, row[i]-1)
		}
	}
	return moves
}

// count is the number of moves in the matches from first to before end.
func (l *moveLog) count(first, end int) int64 {
	n := l.used * (end - first)
	for _, row := range l.all[:l.used] {
		n -= bytes.Count(row[first:end], []byte{0})
	}
	return int64(n)
}
