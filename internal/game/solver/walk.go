package solver

// A Visit is told of a turn that can arise, of how it goes, and of the share of
// its seat's turns that are like it.
type Visit func(t Turn, course *Course, share float64)

// Walk visits the turns of a match that [Evaluate] takes, in the same order every time.
func Walk(seats []*Profile, visit Visit) {
	rules := rulesOf(seats)
	switch {
	case len(seats) == 1:
		visit(Opening(), Opening().Follow(seats[0].policy), 1)
	case rules.HasPoints():
		w := pointyWalk{first: seats[0], second: seats[1], visit: visit, courses: map[limitedChoices]*Course{}}
		evaluatePointy(w.first, w.second, w.visitStage)
	default:
		takeRound(seats, visit)
	}
}

// A pointyWalk is a walk through Pointy for two.
type pointyWalk struct {
	first, second *Profile
	visit         Visit
	courses       map[limitedChoices]*Course

	// replies are the second seat's, by class, at one stage. They are nil until they are needed.
	replies   []*Course
	repliesAt stageKey
}

// alike stands for the first seat's endings that lead to the same game.
type alike struct {
	reply  *Course
	points uint8
}

func (w *pointyWalk) visitStage(key stageKey, chance float64) {
	rules := w.first.rules
	share := chance / float64(rules.Rounds())
	first := key.turn()
	course := w.follow(w.first, first)
	w.visit(first, course, share)

	type merged struct {
		turn  Turn
		reply *Course
		share float64
	}
	var turns []merged
	places := map[alike]int{}
	for end, endChance := range course.Endings {
		game := alike{w.replyTo(key, end), rules.Ranking().Points[end.Hand]}
		place, known := places[game]
		if !known {
			place = len(turns)
			places[game] = place
			turns = append(turns, merged{turn: first.Reply(rules, end), reply: game.reply})
		}
		turns[place].share += share * endChance
	}
	for _, t := range turns {
		w.visit(t.turn, t.reply, t.share)
	}
}

func (w *pointyWalk) replyTo(key stageKey, end Ending) *Course {
	p := w.second
	if w.repliesAt != p.heeded(key) {
		w.repliesAt = p.heeded(key)
		w.replies = make([]*Course, p.sight.classes())
	}
	class := p.sight.classOf(p.rules.Ranking(), end)
	if w.replies[class] == nil {
		w.replies[class] = w.follow(p, key.turn().Reply(p.rules, end))
	}
	return w.replies[class]
}

// follow gives one course for all the turns that are played alike.
func (w *pointyWalk) follow(p *Profile, t Turn) *Course {
	chosen := p.choose(t)
	if w.courses[chosen] == nil {
		w.courses[chosen] = follow(chosen.limit, &chosen.choices)
	}
	return w.courses[chosen]
}
