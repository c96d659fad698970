package record

import (
	"math"
	"math/bits"
)

// PackFloat gives the integer that a float is stored as. Its bytes are reversed,
// so that 0 and other round numbers make short varints.
func PackFloat(x float64) int64 { return int64(bits.ReverseBytes64(math.Float64bits(x))) }

// UnpackFloat undoes [PackFloat]. Only damage gives a float that is not finite.
func UnpackFloat(n int64) (x float64, finite bool) {
	x = math.Float64frombits(bits.ReverseBytes64(uint64(n)))
	return x, !math.IsNaN(x) && !math.IsInf(x, 0)
}
