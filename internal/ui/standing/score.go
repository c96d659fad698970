// Package standing reads results alike for the terminal and the pages, be they played or exact.
package standing

import "github.com/dicearena/dicearena/results"

// A Score is one bot's against a rival, at the tables that they shared.
type Score struct {
	Won, Lost int64 // matches
	// Exact means that Chance is known, which no matches can improve on.
	Exact  bool
	Chance float64
}

// Known reports whether there is a [Score.Share].
func (s Score) Known() bool { return s.Exact || s.Won+s.Lost > 0 }

// Share is the bot's chance, or else its share of the matches that one of the two won.
func (s Score) Share() float64 {
	if s.Exact {
		return s.Chance
	}
	return float64(s.Won) / float64(s.Won+s.Lost)
}

// Add takes in another table.
func (s *Score) Add(more Score) {
	s.Won += more.Won
	s.Lost += more.Lost
	if more.Exact {
		s.Exact = true
		s.Chance = more.Chance
	}
}

// EachPair visits each ordered pair of standings at each table, by their places in the list.
func EachPair(standings []results.Standing, tables []results.Table, visit func(bot, rival int, s Score)) {
	type version struct{ bot, version string }
	places := map[version]int{}
	for place, s := range standings {
		places[version{s.Bot, s.Version}] = place
		places[version{bot: s.Bot}] = place
	}
	type seated struct{ seat, place int }
	var listed []seated
	for i := range tables {
		t := &tables[i]
		listed = listed[:0]
		for seat, bot := range t.Bots {
			key := version{bot: bot}
			if t.Versions != nil {
				key.version = t.Versions[seat]
			}
			if place, ok := places[key]; ok {
				listed = append(listed, seated{seat, place})
			}
		}
		for _, bot := range listed {
			for _, rival := range listed {
				if bot.place != rival.place {
					visit(bot.place, rival.place, scoreAt(t, bot.seat, rival.seat))
				}
			}
		}
	}
}

func scoreAt(t *results.Table, bot, rival int) Score {
	s := Score{Won: t.Wins[bot], Lost: t.Wins[rival], Exact: t.Exact}
	if t.Exact {
		s.Chance = t.Chances[bot]
	}
	return s
}
