package solver

import "sync/atomic"

// tables hold the best holds, and what each hold is worth, by situation.
//
// Solving stores the choices that play can reach, so that a bot's first decisions
// are as quick as its later ones. The rest is worked out when first needed:
// worths are large, and a long game of Pointy has tens of thousands of situations.
type tables struct {
	choices []atomic.Pointer[Choices]
	worths  []atomic.Pointer[worths]
	ends    []atomic.Pointer[ends]

	distinct map[Choices]*Choices // while solving; most situations share theirs
}

func newTables(situations int) tables {
	return tables{
		choices: make([]atomic.Pointer[Choices], situations), worths: make([]atomic.Pointer[worths], situations),
		ends: make([]atomic.Pointer[ends], situations), distinct: map[Choices]*Choices{},
	}
}

// store keeps the choices that follow from a situation's worths.
func (s *tables) store(situation int, w *worths) *Choices {
	c := w.choose()
	shared := s.distinct[c]
	if shared == nil {
		shared = new(c)
		s.distinct[c] = shared
	}
	s.choices[situation].Store(shared)
	return shared
}

func (s *Solver) choicesIn(situation int) *Choices {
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
