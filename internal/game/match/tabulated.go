package match

import (
	"slices"

	"github.com/dicearena/dicearena/internal/game/hand"
	"github.com/dicearena/dicearena/internal/game/position"
	"github.com/dicearena/dicearena/internal/game/view"
)

// BeginWith is [Turns.Begin] for a seat whose holds are in a table. It makes and
// logs the moves too, except in the turns that meet an unknown hold or a view in
// the sample. Only those are left asking.
func (t *Turns) BeginWith(holds *position.Holds, r *Referee, states []State, round uint16, seat uint8, draws []byte, logs [][]byte) {
	if r.RollOff(round) {
		t.Begin(r, states, round, seat, draws)
		return
	}
	var space [lookupsAtOnce]lookup
	playing := 0
	open := t.open[:0]
	for members := range slices.Chunk(t.members, len(space)) {
		members = t.members[playing:][:copy(t.members[playing:], members)]
		members = startLookups(holds, states, members, uint(seat), draws, &space)
		lookups := space[:len(members)]
		lookUpFirst(holds, lookups)
		lookUpSecond(holds, lookups)
		open = finishLookups(states, members, uint(seat), lookups, logs, open)
		playing += len(members)
	}
	t.members = t.members[:playing]
	t.open = open
	t.ask(r, states, rollFirst(states, open, uint(seat), draws))
}

// lookupsAtOnce is few enough for the processor's nearest cache.
const lookupsAtOnce = 128

// A lookup is a turn that is being played from a table.
//
// One that stands rolls on with all five dice held, because that is quicker
// than a branch which the processor cannot predict.
type lookup struct {
	dice uint64
	at   position.Number // of the first hand after one roll
	hand uint8
	// Each hold starts as 0, or as position.Unknown if the table is not to give it.
	first, second uint8
}

// startLookups makes the first rolls, and gives the members that still play.
func startLookups(holds *position.Holds, states []State, members []member, seat uint, draws []byte, lookups *[lookupsAtOnce]lookup) []member {
	x := holds.Index
	sample := holds.Sample()
	bit := uint8(1) << (seat % hand.MaxPlayers)
	playing := 0
	var byLimit [noLimit]lookup
	for limit := uint8(1); limit <= hand.MaxRolls; limit++ {
		byLimit[limit].at = x.Moment(uint8(seat), 1, limit-1)
	}
	byLimit[1].first = position.Unknown
	byLimit[2].second = position.Unknown
	for _, m := range members {
		s := &states[m.match]
		if s.playing&bit == 0 {
			continue
		}
		members[playing] = m
		l := &lookups[uint(playing)%lookupsAtOnce]
		draw := m.drawOf(draws)
		playing++
		*l = byLimit[s.limit%noLimit]
		l.at += x.Target(view.Turn(s.best)) + x.Stage(&s.View)
		l.dice = draw.Dice * fiveDigits
		l.hand = roll(0, 0, draw.Dice)
		if seed := draw.Seed >> seedShift; sample.Has(seed) || sample.Has(nextSeed(seed)) {
			l.first = position.Unknown
		}
	}
	return members[:playing]
}

func lookUpFirst(holds *position.Holds, lookups []lookup) {
	for i := range lookups {
		l := &lookups[i]
		hold := holds.Hold(l.at + position.Number(l.hand))
		l.first |= hold
		l.hand = roll(l.hand, hold, l.dice)
	}
}

// lookUpSecond leaves each second hold plus one, which is 0 if there is none.
func lookUpSecond(holds *position.Holds, lookups []lookup) {
	for i := range lookups {
		l := &lookups[i]
		hold := holds.Hold(l.at + position.NextRoll + position.Number(l.hand))
		asked := rolledAfter(l.first) &^ l.second
		l.first |= hold & asked &^ hand.Stand
		l.second = (hold + 1) & asked
		l.hand = roll(l.hand, hold|^asked, l.dice*fiveDigits)
	}
}

// finishLookups makes and logs the moves of the turns that the table decides, and appends the others to open.
func finishLookups(states []State, members []member, seat uint, lookups []lookup, logs [][]byte, open []member) []member {
	firsts := logs[0][:len(states)]
	seconds := logs[1][:len(states)]
	lookups = lookups[:len(members)]
	count := len(open)
	open = slices.Grow(open, len(members))[:count+len(members)]
	for i, m := range members {
		l := &lookups[i]
		if l.first > hand.Stand {
			open[count] = m
			count++
			continue
		}
		own := &states[m.match].Seats[seat%hand.MaxPlayers]
		own.Hand = l.hand
		own.Rolls = 1 - rolledAfter(l.first) - rolledAfter((l.second-1)&hand.Stand)
		firsts[m.match] = l.first + 1
		seconds[m.match] = l.second
	}
	return open[:count]
}
