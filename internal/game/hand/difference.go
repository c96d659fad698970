package hand

// A Ground is what sets one hand above another.
type Ground uint8

// The grounds. Each applies only if the hands are equal on those before it.
const (
	NoGround    Ground = iota // the hands are equal
	ByCategory                // a full house against two pair
	ByRun                     // the kind of straight: see [NaturalRun]
	ByTopOfRun                // the face that a straight ends on
	ByGroup                   // the face of the largest group, or of the higher pair
	ByLowerPair               // the face of the other pair, in two pair or a full house
	BySingle                  // the highest single die that differs
)

// The kinds of straight, worst first.
const (
	ShortRun = 1 + iota
	WrappedRun
	NaturalRun
)

// Difference says why one hand is above or below another, whatever rolls they
// took, and gives what each has on that ground: a [Category], a kind of
// straight or a face. Wild dice count as the faces that they stand for.
func (r Rules) Difference(a, b uint8) (ground Ground, ofA, ofB int) {
	x := r.best(Faces[a])
	y := r.best(Faces[b])
	if x.category != y.category {
		return ByCategory, int(x.category), int(y.category)
	}
	var grounds []Ground
	switch x.category {
	case HighCard:
	case TwoPair, FullHouse:
		grounds = []Ground{ByGroup, ByLowerPair}
	case Straight:
		grounds = []Ground{ByRun}
		if x.tieBreak(0) != WrappedRun {
			grounds = append(grounds, ByTopOfRun)
		}
	default:
		grounds = []Ground{ByGroup}
	}
	for i := range tieBreaks {
		grounds = append(grounds, BySingle)
		if x.tieBreak(i) != y.tieBreak(i) {
			return grounds[i], x.tieBreak(i), y.tieBreak(i)
		}
	}
	return NoGround, 0, 0
}
