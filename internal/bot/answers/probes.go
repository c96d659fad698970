package answers

import (
	"sync"

	"github.com/dicearena/dicearena/internal/game/hand"
	"github.com/dicearena/dicearena/internal/game/position"
	"github.com/dicearena/dicearena/internal/game/view"
)

const (
	// probeViews is how many views are asked whose position has been asked in its simplest.
	probeViews = 1 << 12
	// viewsEach is how many of those a position gets.
	viewsEach = 4
)

// A probe is a position in its simplest view, and then in some that real matches seldom reach and bots often look for.
type probe struct {
	position position.Number
	views    [1 + viewsEach]view.View
}

// probes begins with a few, which are enough to find out most bots that depend on more than the position.
func (q *inquiry) probes() source {
	all := probesOf(q.table.holds.Index)
	next := 0
	return func(most int) {
		done := next * viewsEach
		end := min(done+most, 5*done+1, probeViews)
		for ; next*viewsEach < end; next++ {
			p := &all[next]
			for i := range p.views {
				q.add(p.position, &p.views[i])
			}
		}
	}
}

// drawnProbes has the []probe of each probeKey. Every bot gets the same, and a quick one answers them sooner than they are drawn.
var drawnProbes sync.Map

type probeKey struct {
	rules hand.Rules
	kind  position.Kind
}

func probesOf(x *position.Index) []probe {
	key := probeKey{x.Rules, x.Kind}
	all, drawn := drawnProbes.Load(key)
	if !drawn {
		all = drawProbes(x)
		drawnProbes.Store(key, all)
	}
	return all.([]probe)
}

func drawProbes(x *position.Index) []probe {
	random := newRandom()
	all := make([]probe, probeViews/viewsEach)
	for i := range all {
		p := &all[i]
		p.position = x.Draw(random)
		simplest := x.View(p.position)
		simplest.Seed = position.NewSeed(random)
		p.views[0] = simplest
		for j := range viewsEach {
			p.views[1+j] = x.Vary(simplest, random)
		}
	}
	return all
}
