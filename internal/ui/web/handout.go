package web

import (
	"cmp"
	"context"
	"html/template"
	"io"

	"github.com/dustin/go-humanize"

	"github.com/dicearena/dicearena/internal/analysis/mark"
	"github.com/dicearena/dicearena/internal/bot/lang"
	"github.com/dicearena/dicearena/internal/contest"
	"github.com/dicearena/dicearena/internal/game/hand"
	"github.com/dicearena/dicearena/internal/intake/scaffold"
	"github.com/dicearena/dicearena/internal/play"
	"github.com/dicearena/dicearena/internal/text"
	"github.com/dicearena/dicearena/sdk"
)

// A handout tells an entrant all that a contest asks, by the contest's own settings.
type handout struct {
	Title     string
	Organiser template.HTML // the organiser's own text
	Deadline  string        // or ""

	Rules  sdk.Rules
	House  []play.HouseRule // those in force
	Pointy bool
	// GameURL sets up a game under the rules, and StarterURL gives the starter. Both are "" in a file.
	GameURL    string
	StarterURL string
	Starter    string

	Python    lang.Python // zero where none was found
	NoSolver  bool
	MoveTime  string
	StartTime string
	Memory    string
	MaxUpload int

	Points     string
	PassPoints string
	// Halfway is the mark of a bot that is halfway from reference to optimal.
	Halfway   string
	Precision string
}

func newHandout(name string, settings contest.Settings, deadline string, python lang.Python) (*handout, error) {
	rules, err := sdk.ParseRules(settings.Rules)
	if err != nil {
		return nil, err
	}
	scale := mark.Scale(settings.Scale).WithDefaults()
	h := &handout{
		Title: cmp.Or(settings.Title, name), Deadline: deadline,
		Rules: rules, House: houseRulesOf(rules), Pointy: hand.Rules(rules).HasPoints(),
		Python: python, NoSolver: settings.NoSolver, MaxUpload: contest.MaxUpload,
		MoveTime: text.Rounded(settings.MoveTime, 3), StartTime: text.Rounded(settings.StartTime, 3),
		Memory: humanize.IBytes(uint64(settings.Memory)),
		Points: mark.Format(scale.Points), PassPoints: mark.Format(*scale.PassPoints),
		Halfway: mark.Format((scale.Points + *scale.PassPoints) / 2), Precision: mark.Format(scale.Precision),
	}
	_, h.Starter, err = scaffold.OneFile("python")
	if err != nil {
		return nil, err
	}
	h.Organiser, err = renderMarkdown(settings.Handout)
	return h, err
}

// handoutAt gives that of an entrant's link, which has the entrant's own deadline.
func (s *server) handoutAt(ctx context.Context, path string, f contest.Feedback) (*handout, error) {
	h, err := newHandout(f.Contest, f.Settings, f.DeadlineText, s.python.get(ctx))
	if err != nil {
		return nil, err
	}
	h.GameURL = gameURL(h.Rules)
	h.StarterURL = path + "/starter"
	return h, nil
}

// WriteHandout writes a contest's handout as one self-contained page, which tells of no entrant.
func WriteHandout(ctx context.Context, w io.Writer, state contest.State) error {
	python, _ := lang.EntriesPython(ctx) // the page says what is not known
	h, err := newHandout(state.Name, state.Settings, state.DeadlineText, python)
	if err != nil {
		return err
	}
	return writeAlone(w, page{template: "handout", Title: h.Title, Body: h}, "table.css", "handout.css")
}

// Languages are those that have a starter.
func (*handout) Languages() []string { return scaffold.Languages() }

// Meaning says what makes a kind of hand, house rules aside.
func (*handout) Meaning(kind sdk.Category) string {
	return map[sdk.Category]string{
		sdk.FiveOfAKind:  "All alike",
		sdk.FourOfAKind:  "Four alike",
		sdk.FullHouse:    "Three alike, and a pair",
		sdk.Straight:     "1 to 5, or 2 to 6",
		sdk.ThreeOfAKind: "Three alike",
		sdk.TwoPair:      "Two different pairs",
		sdk.OnePair:      "Two alike",
		sdk.HighCard:     "None of these: a bust",
	}[kind]
}

func houseRulesOf(rules sdk.Rules) (inForce []play.HouseRule) {
	for _, rule := range play.HouseRules() {
		if hand.Rules(rules).Has(rule.Option) {
			inForce = append(inForce, rule)
		}
	}
	return inForce
}
