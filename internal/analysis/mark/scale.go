package mark

import (
	"cmp"
	"fmt"
	"math"
	"strconv"

	"github.com/dicearena/dicearena/internal/usage"
)

// The defaults of a [Scale].
const (
	defaultPoints = 100
	// These are shares of the points.
	defaultPass      = 0.6
	defaultPrecision = 0.02
)

// A Scale turns a strength into a mark. It holds what the user gave, so that the
// defaults follow a later change of the points. The zero value is the default scale.
type Scale struct {
	// Points is the mark of perfect play.
	Points float64 `json:"points,omitempty"`
	// PassPoints is the mark of reference, which may be 0. It is nil for the default.
	PassPoints *float64 `json:"pass_points,omitempty"`
	// Precision is how far the 95% interval of an estimated mark may reach on each side.
	Precision float64 `json:"precision,omitempty"`
}

// WithDefaults fills in what was not given.
func (s Scale) WithDefaults() Scale {
	s.Points = cmp.Or(s.Points, defaultPoints)
	s.Precision = cmp.Or(s.Precision, defaultPrecision*s.Points)
	if s.PassPoints == nil {
		// Rounding makes 0.6 of 3 the 1.8 that a person would write.
		s.PassPoints = new(math.Round(1e9*defaultPass*s.Points) / 1e9)
	}
	return s
}

// Check gives a *usage.Error for a scale on which a better bot would get a lower mark.
func (s Scale) Check() error {
	s = s.WithDefaults()
	if *s.PassPoints > s.Points {
		return usage.Errorf("--pass-points %g is more than --points %g, the mark of perfect play", *s.PassPoints, s.Points)
	}
	return nil
}

// Flags gives those that set the scale, each after a space, for a command that repeats a mark.
func (s Scale) Flags() (flags string) {
	if s.Points != 0 {
		flags += fmt.Sprintf(" --points %g", s.Points)
	}
	if s.PassPoints != nil {
		flags += fmt.Sprintf(" --pass-points %g", *s.PassPoints)
	}
	if s.Precision != 0 {
		flags += fmt.Sprintf(" --precision %g", s.Precision)
	}
	return flags
}

// markOf rises with the strength, so the ends of an interval stay its ends.
func (s Scale) markOf(strength Strength) Interval {
	s = s.WithDefaults()
	pass := *s.PassPoints
	at := func(share, ofReference float64) float64 {
		if share < 0 {
			return pass * ofReference
		}
		return pass + (s.Points-pass)*min(share, 1)
	}
	return Interval{
		Low:  at(strength.Share.Low, strength.OfReference.Low),
		Mid:  at(strength.Share.Mid, strength.OfReference.Mid),
		High: at(strength.Share.High, strength.OfReference.High),
	}
}

// Round gives a mark as gradebooks and pages have it: to two decimals.
func Round(mark float64) float64 { return math.Round(100*mark) / 100 }

// Format writes a mark, rounded and with no zeros at the end.
func Format(mark float64) string {
	return strconv.FormatFloat(Round(mark), 'f', -1, 64)
}
