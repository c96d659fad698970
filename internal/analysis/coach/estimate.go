package coach

import (
	"context"
	"time"

	"github.com/dicearena/dicearena/internal/bot/builtin"
	"github.com/dicearena/dicearena/internal/bot/host"
	"github.com/dicearena/dicearena/internal/elo"
	"github.com/dicearena/dicearena/internal/game/match"
	"github.com/dicearena/dicearena/internal/game/solver"
	"github.com/dicearena/dicearena/internal/game/view"
	"github.com/dicearena/dicearena/internal/store/record"
	"github.com/dicearena/dicearena/internal/tournament/batch"
)

const (
	largestChunk = 4096 // sets
	// fitFrom is the number of sets from which the weight of luck is fitted.
	fitFrom = 100
)

// A series is the coached bot's matches at one table. That bot is its first bot.
type series struct {
	bots []batch.Bot
	log *mistakeLog // nil where mistakes are not noted

	sets int64
	// A match's luck is its result less what its holds deserve. Its mean is zero.
	result, luck [2]float64 // sums, by seat
	// The sums over sets of the products of a set's mean result and mean luck.
	resultSquares, luckSquares, products float64
}

// estimate fills in the results of played matches.
func (r *Report) estimate(ctx context.Context, p *askedBot, o Options, log *mistakeLog) error {
	players := int64(o.Rules.Players())
	all := []*series{{bots: []batch.Bot{p.bot}, log: log}}
	if players == 2 {
		all = append(all, &series{bots: []batch.Bot{p.bot}})
		for i, name := range []string{perfect, builtin.Anchor} {
			bot, err := p.host.Open(ctx, name, o.Rules)
			if err != nil {
				return err
			}
			rival := bot.Borrow(host.Allow(strikeLimit))
			defer rival.Return()
			all[i].bots = append(all[i].bots, rival)
		}
	}

	engine, dice := batch.New(o.Rules), match.NewDice(r.Seed, o.Rules, nil)
	planned, allowed, began := (o.Matches+players-1)/players, o.MaxTime/3, time.Now()
	for played, size := int64(0), int64(1); size > 0; {
		for _, s := range all {
			if err := s.play(ctx, p, engine, dice, size); err != nil {
				return err
			}
		}
		played += size
		spent := time.Since(began)
		affordable := int64(float64(played) * float64(allowed) / float64(max(spent, 1)))
		perSet := players * int64(len(all))
		p.host.Progress(perSet*played, perSet*max(played, min(planned, affordable)))
		size = min(2*played, largestChunk, planned-played, affordable-played)
	}

	r.Matches = all[0].sets * players * int64(len(all))
	log.scale(1 / float64(log.turns))
	if players == 1 {
		seats, margin := all[0].adjusted(1, 25*float64(o.Rules.Rounds()))
		r.Solitaire = &Totals{Mean: seats[0], Low: max(seats[0]-margin, 0), High: seats[0] + margin}
		return nil
	}
	r.VsOptimal, r.VsReference = all[0].score(), all[1].score()
	return nil
}

// play adds sets to the series.
func (s *series) play(ctx context.Context, p *askedBot, engine *batch.Engine, dice *match.Dice, sets int64) error {
	game, players := match.NewReferee(p.rules), len(s.bots)
	var setResult, setLuck float64
	var fault *view.View
	var seen int
	chunks, err := engine.Play(ctx, []batch.Chunk{{
		Key: record.Key{First: s.sets, Sets: sets}, Dice: dice, Bots: s.bots, Entrants: []int{0, 1}[:players],
		Watch: func(played batch.Played) {
			seat := played.Seats[0] // the coached bot is bot 0, so this is also its seat
			result, luck, forfeit := s.judge(game, dice, played, seat)
			if fault == nil {
				fault = forfeit
			}
			s.result[seat], s.luck[seat] = s.result[seat]+result, s.luck[seat]+luck
			setResult, setLuck = setResult+result/float64(players), setLuck+luck/float64(players)
			if seen++; seen%players == 0 {
				s.resultSquares += setResult * setResult
				s.luckSquares += setLuck * setLuck
				s.products += setResult * setLuck
				setResult, setLuck = 0, 0
			}
		},
	}})
	if err != nil {
		return p.explain(err)
	}
	if faults := chunks[0].Faults; len(faults) > 0 {
		return p.fault(s.bots[faults[0].Bot].(*host.Copy).Spec.Name, faults[0].Reason, faults[0].Detail, fault)
	}
	s.sets += sets
	return nil
}

// judge replays a match for the coached bot's result and luck, and notes its mistakes.
func (s *series) judge(game *match.Referee, dice *match.Dice, played batch.Played, seat uint8) (result, luck float64, forfeit *view.View) {
	solved := solver.For(game.Rules)
	deserved := solved.Start()
	if seat == 1 {
		deserved = 1 - deserved
	}
	end := game.Replay(dice, played.Set, played.Moves, func(state *match.State, move uint8) {
		switch v := &state.View; {
		case move == match.ForfeitMove:
			forfeit = new(*v)
		case v.Seat != seat:
			deserved += solved.Loss(v, move)
		default:
			if deserved -= solved.Loss(v, move); s.log != nil {
				s.log.note(v, move, 1)
			}
		}
	})
	if s.log != nil {
		turns := int(end.Round)
		if game.RollOff(end.Round) {
			turns = game.Rules.Rounds()
		}
		s.log.turns += turns
	}
	if len(s.bots) == 1 {
		result = float64(end.Seats[0].Score)
	} else if end.Winner == int8(seat) {
		result = 1
	}
	return result, result - deserved, forfeit
}

// adjusted gives each seat's mean result with its luck taken out, and the margin
// of their mean. Widest is the greatest variance that a set's result could have.
func (s *series) adjusted(players int, widest float64) (seats [2]float64, margin float64) {
	n := float64(s.sets)
	result, luck := (s.result[0]+s.result[1])/float64(players), (s.luck[0]+s.luck[1])/float64(players)
	// Between very unequal bots luck decides little, and subtracting all of it would add noise.
	weight := 1.0
	if spread := s.luckSquares - luck*luck/n; s.sets >= fitFrom && spread > 0 {
		weight = (s.products - result*luck/n) / spread
	}
	for seat := range seats {
		seats[seat] = (s.result[seat] - weight*s.luck[seat]) / n
	}
	squares := s.resultSquares - 2*weight*s.products + weight*weight*s.luckSquares
	return seats, elo.Z * elo.MeanOf(n, result-weight*luck, squares, widest).Error
}

func (s *series) score() *Score {
	seats, margin := s.adjusted(2, 0.25)
	// A hundredth of one match: far below what the series could tell from none.
	return newScore(seats[0], seats[1], margin, 0.005/float64(s.sets))
}
