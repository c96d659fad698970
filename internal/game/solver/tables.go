package solver

import "sync/atomic"

// A shelf holds each situation's tables.
//
// A game stocks the choices that play can reach, so that a bot's first decisions
// are as quick as its later ones. The rest is worked out when first needed:
// worths are large, and a long game of Pointy has tens of thousands of situations.
type shelf struct {
	choices []atomic.Pointer[choices]
	worths  []atomic.Pointer[worths]

	distinct map[choices]*choices // while stocking; most situations share theirs
}

func newShelf(situations int) shelf {
	return shelf{make([]atomic.Pointer[choices], situations), make([]atomic.Pointer[worths], situations), map[choices]*choices{}}
}

// stock stores the choices that follow from a situation's worths.
func (s *shelf) stock(situation int, w *worths) *choices {
	c := w.choose()
	shared := s.distinct[c]
	if shared == nil {
		shared = new(c)
		s.distinct[c] = shared
	}
	s.choices[situation].Store(shared)
	return shared
}

func (s *Solver) choicesIn(situation int) *choices {
	c := s.choices[situation].Load()
	if c == nil {
		c = new(s.worthsIn(situation).choose())
		s.choices[situation].Store(c)
	}
	return c
}

func (s *Solver) worthsIn(situation int) *worths {
	w := s.worths[situation].Load()
	if w == nil {
		w = new(worths)
		s.game.goal(situation).solve(w)
		s.worths[situation].Store(w)
	}
	return w
}
