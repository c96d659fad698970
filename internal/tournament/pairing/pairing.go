// Package pairing says who meets whom. A format is one file, with a type that
// implements [Pairing]; the store and the scheduler take any list of tables.
package pairing

import "iter"

// A Pairing lists the tables of a tournament. Bots are numbered from 0 in the
// order of their names.
type Pairing interface {
	// Count is the number of tables, or math.MaxInt64 where that is smaller. It
	// is quick, however many they are.
	Count(bots, seats int) int64
	// Tables yields each table's bots, ascending, and may reuse the slice.
	// Matches are numbered in this order.
	Tables(bots, seats int) iter.Seq[[]int]
}
