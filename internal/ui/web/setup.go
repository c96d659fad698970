package web

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/dicearena/dicearena/internal/bot/builtin"
	"github.com/dicearena/dicearena/internal/game/hand"
	"github.com/dicearena/dicearena/internal/play"
	"github.com/dicearena/dicearena/internal/text"
	"github.com/dicearena/dicearena/sdk"
)

const (
	// A seat is empty, or is taken by person or by botPrefix and a name.
	person    = "person"
	botPrefix = "bot:"

	maxName = 24
)

type houseRule struct {
	play.HouseRule
	Chosen bool
}

// A setup is the form for a new game, as it was filled in.
type setup struct {
	Pointy             bool
	Wins, Rounds, Ante string
	House              []houseRule
	Seats              []seatChoice

	Bots    []string
	Problem string
	Recent  []recentGame
}

type seatChoice struct {
	Number    int
	Who, Name string
}

func (s *server) readSetup(form url.Values) setup {
	field := func(name, usual string) string { return cmp.Or(strings.TrimSpace(form.Get(name)), usual) }
	asked := setup{
		Pointy: form.Get("game") == "pointy", Wins: field("wins", "5"), Rounds: field("rounds", "5"), Ante: field("ante", "0"),
		Bots: s.bots.names(),
	}
	for _, rule := range play.HouseRules() {
		asked.House = append(asked.House, houseRule{rule, slices.Contains(form["house"], rule.Word)})
	}
	who := form["seat"]
	names := form["name"]
	if who == nil {
		who = []string{person, botPrefix + builtin.Anchor}
	}
	asked.Seats = make([]seatChoice, max(len(who), hand.MaxPlayers))
	for i := range asked.Seats {
		asked.Seats[i].Number = i + 1
		if i < len(who) {
			asked.Seats[i].Who = who[i]
		}
		if i < len(names) {
			asked.Seats[i].Name = strings.TrimSpace(names[i])
		}
	}
	return asked
}

// MoreSeats reports whether a seat beyond the second is taken.
func (f setup) MoreSeats() bool {
	return slices.ContainsFunc(f.Seats[2:], func(c seatChoice) bool { return c.Who != "" })
}

// Hands has an example of each category, best first.
func (setup) Hands() []sdk.Hand { return play.Ranking(sdk.Rules{}) }

// query is what [server.readSetup] reads back.
func (f setup) query() string {
	form := url.Values{"wins": {f.Wins}, "rounds": {f.Rounds}, "ante": {f.Ante}}
	if f.Pointy {
		form.Set("game", "pointy")
	}
	for _, rule := range f.House {
		if rule.Chosen {
			form.Add("house", rule.Word)
		}
	}
	for _, c := range f.Seats {
		form.Add("seat", c.Who)
		form.Add("name", c.Name)
	}
	return form.Encode()
}

// gameURL fills in the form for a new game, in which the visitor meets reference.
func gameURL(rules sdk.Rules) string {
	form := url.Values{"seat": {person}, "ante": {strconv.Itoa(rules.Ante())}}
	for range rules.Players() - 1 {
		form.Add("seat", botPrefix+builtin.Anchor)
	}
	if hand.Rules(rules).HasPoints() {
		form.Set("game", "pointy")
		form.Set("rounds", strconv.Itoa(rules.Rounds()))
	} else {
		form.Set("wins", strconv.Itoa(rules.Wins()))
	}
	for _, rule := range houseRulesOf(rules) {
		form.Add("house", rule.Word)
	}
	return "/play?" + form.Encode()
}

// rules leaves out the fields that the form hides for the chosen game.
func (f setup) rules() (sdk.Rules, error) {
	words := []string{"wins=" + f.Wins}
	if f.Pointy {
		words = []string{"pointy", "rounds=" + f.Rounds}
	}
	if f.Ante != "0" {
		words = append(words, "ante="+f.Ante)
	}
	for _, rule := range f.House {
		if rule.Chosen && (!rule.PokerOnly || !f.Pointy) {
			words = append(words, rule.Word)
		}
	}
	return sdk.ParseRules(strings.Join(words, ","))
}

// seat gives the rules and the players that a form asks for.
func (s *server) seat(f setup) (sdk.Rules, []play.Player, error) {
	rules, err := f.rules()
	if err != nil {
		return rules, nil, err
	}
	seats := slices.DeleteFunc(slices.Clone(f.Seats), func(c seatChoice) bool { return c.Who == "" })
	people := 0
	for _, c := range seats {
		if c.Who == person {
			people++
		}
	}
	if len(seats) == 0 {
		return rules, nil, errors.New("a game needs a person or a bot in a seat")
	}
	rules, err = play.Seat(rules, len(seats))
	if err != nil {
		return rules, nil, err
	}
	var players []play.Player
	for _, c := range seats {
		p, err := s.player(c, people, rules)
		if err != nil {
			return rules, nil, err
		}
		name := p.Name
		namesake := func(other play.Player) bool { return other.Name == p.Name }
		for n := 2; slices.ContainsFunc(players, namesake); n++ {
			p.Name = name + " " + strconv.Itoa(n)
		}
		players = append(players, p)
	}
	return rules, players, nil
}

func (s *server) player(c seatChoice, people int, rules sdk.Rules) (play.Player, error) {
	if c.Who != person {
		p, ok := s.bots.player(strings.TrimPrefix(c.Who, botPrefix))
		if !ok {
			return p, fmt.Errorf("this server has no bot %q", strings.TrimPrefix(c.Who, botPrefix))
		}
		if p.Policy == "optimal" && !s.solved.admit(rules) {
			p.Policy = "" // Its reasons would be solved for in this process.
		}
		return p, nil
	}
	switch {
	case utf8.RuneCountInString(c.Name) > maxName:
		return play.Player{}, fmt.Errorf("a name has %d characters at most", maxName)
	case people == 1:
		return play.Player{Name: cmp.Or(text.Clean(c.Name), "You")}, nil
	}
	return play.Player{Name: cmp.Or(text.Clean(c.Name), fmt.Sprint("Player ", c.Number))}, nil
}

func (s *server) setupPage(r *http.Request, f setup) page {
	f.Recent = s.recent(r)
	return page{template: "setup", Title: "Play", Section: "play", Script: "play.js", Body: f}
}

func (s *server) showSetup(r *http.Request) (page, error) {
	return s.setupPage(r, s.readSetup(r.URL.Query())), nil
}

func (s *server) startGame(r *http.Request) (page, error) {
	if err := r.ParseForm(); err != nil {
		return page{}, errBadForm
	}
	return s.start(r, r.PostForm, "")
}
