package store

import (
	"slices"
	"strings"
	"unicode"
)

// AsText makes a bot's output fit for a text column.
func AsText(s string) string {
	return strings.ReplaceAll(strings.ToValidUTF8(s, "\uFFFD"), "\x00", "\uFFFD")
}

// fitText reduces to ASCII each string that the database's encoding, such as
// LATIN1, cannot hold. Otherwise a bot's output could stop a tournament.
func (t *Tx) fitText(args Row) Row {
	if t.irreplaceable || !t.store.narrowText.Load() {
		return args
	}
	args = slices.Clone(args)
	for i, arg := range args {
		text, _ := arg.(string)
		ascii := strings.Map(func(c rune) rune {
			if c > unicode.MaxASCII {
				return '?'
			}
			return c
		}, text)
		if ascii == text {
			continue
		}
		// The trial is outside the transaction, which an error would end.
		if _, err := t.store.pool.ExecContext(t.ctx, `SELECT $1::text`, text); sqlState(err) == notInEncoding {
			args[i] = ascii
		}
	}
	return args
}
