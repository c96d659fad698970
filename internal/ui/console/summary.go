package console

import (
	"fmt"
	"slices"

	"github.com/dicearena/dicearena/internal/game/hand"
	"github.com/dicearena/dicearena/internal/play"
	"github.com/dicearena/dicearena/internal/text"
)

const reviewedHolds = 3

func (s *session) welcome() {
	rules := s.game.Match().Rules()
	names := s.game.Names()
	s.say("", fmt.Sprintf("%s (%v): %s.", hand.Rules(rules).Game(), rules, text.Series(names, "and")))
	if len(s.game.People()) == 0 {
		s.Records = ""
		return
	}
	s.say("", "After a roll, type the dice to keep, none, stand, hint or quit.")
	if s.Records == "" {
		return
	}
	all, err := readRecords(s.Records)
	if err != nil {
		s.Notice("this match will not be recorded: " + err.Error())
		s.Records = ""
	}
	if best := all.of(names[0], rules.String()).BestPoints; len(names) == 1 && best != nil {
		s.say("", "The best score to beat is "+text.Plural(*best, "point")+".")
	}
}

// review shows each person the holds that cost them most, or each bot if no person played.
func (s *session) review() {
	all := play.Mistakes(s.game.Match())
	people := s.game.People()
	for seat, name := range s.game.Names() {
		if people != nil && !slices.Contains(people, seat) {
			continue
		}
		own := slices.DeleteFunc(slices.Clone(all), func(m play.Mistake) bool { return m.View.Seat != seat })
		fmt.Fprintln(s.Out)
		if len(own) == 0 {
			s.say("", name+" made no hold that cost anything.")
			continue
		}
		s.say("", fmt.Sprintf("%s made %s. The holds that cost most:", name, text.Plural(len(own), "mistake")))
		for _, m := range own[:min(len(own), reviewedHolds)] {
			s.say(indent, m.Text(s.Faces))
		}
	}
	if !play.Solved(s.game.Match().Rules()) {
		s.say("", play.Estimated)
	}
}

// record adds the match to each person's tally, and prints the tallies.
func (s *session) record() {
	if s.Records == "" {
		return
	}
	var lines []string
	err := updateRecords(s.Records, func(all *records) {
		for _, seat := range s.game.People() {
			own := all.of(s.game.Names()[seat], s.game.Match().Rules().String())
			lines = append(lines, s.count(own, seat))
		}
	})
	if err != nil {
		s.Notice("this match was not recorded: " + err.Error())
		return
	}
	fmt.Fprintln(s.Out)
	for _, line := range lines {
		s.say("", line)
	}
}

func (s *session) count(t *tally, seat int) string {
	m := s.game.Match()
	t.Matches++
	line := fmt.Sprintf("%s played %s under these rules", t.Player, text.Plural(t.Matches, "match"))
	if m.Rules().Players() > 1 {
		if m.Winner() == seat {
			t.Wins++
		}
		line = fmt.Sprintf("%s won %s of %s under these rules", t.Player, text.Count(t.Wins), text.Plural(t.Matches, "match"))
	}
	if !hand.Rules(m.Rules()).HasPoints() {
		return line + "."
	}
	if points := m.Scores()[seat]; t.BestPoints == nil || points > *t.BestPoints {
		t.BestPoints = &points
		return line + ". A new best score: " + text.Plural(points, "point") + "!"
	}
	return line + ". Best score: " + text.Plural(*t.BestPoints, "point") + "."
}
