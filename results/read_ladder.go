package results

import (
	"cmp"
	"context"
	"slices"

	"github.com/dicearena/dicearena/internal/elo"
	"github.com/dicearena/dicearena/internal/game/hand"
	"github.com/dicearena/dicearena/internal/store"
)

// Ladder gives the current ratings under a set of rules, which may be written
// in any way that the rules allow. Rules that nobody has played have an empty
// ladder.
func (db *DB) Ladder(ctx context.Context, rules string, options LadderOptions) (Ladder, error) {
	parsed, err := hand.ParseRules(rules)
	if err != nil {
		return Ladder{}, err
	}
	ladder := Ladder{Rules: parsed.String(), Standings: []Standing{}}
	if options.Cross {
		ladder.Tables = []Table{}
	}
	err = store.Of(db).Read(ctx, nil, func(t *store.Tx) error {
		var ranked []elo.Standing
		var latestSeparated bool
		err := t.EachStanding(`SELECT `+store.StandingColumns+`, latest_separated FROM ratings
			WHERE rules = $1 AND (latest OR $2) ORDER BY rank`,
			store.Row{ladder.Rules, options.AllVersions}, store.Row{&latestSeparated}, func(s elo.Standing) {
				if !options.AllVersions {
					s.Separated = latestSeparated
				}
				ranked = append(ranked, s)
			})
		elo.SetRanks(ranked)
		ladder.Standings = standingsOf(ranked)
		if err == nil && options.Cross {
			ladder.Tables, err = crossTables(t, ladder, options.AllVersions)
		}
		return err
	})
	return ladder, err
}

// Ladders lists the sets of rules that have ratings, standard first.
func (db *DB) Ladders(ctx context.Context) ([]LadderSummary, error) {
	ladders := []LadderSummary{}
	err := store.Of(db).Read(ctx, nil, func(t *store.Tx) error {
		ladders = ladders[:0]
		var l LadderSummary
		const query = `SELECT rules, count(*),
			(SELECT count(*) FROM tournaments WHERE tournaments.rules = ratings.rules AND finished AND contest IS NULL)
			FROM ratings WHERE latest GROUP BY rules`
		return t.Each(query, nil, store.Row{&l.Rules, &l.Bots, &l.Tournaments}, func() error {
			ladders = append(ladders, l)
			return nil
		})
	})
	slices.SortFunc(ladders, func(a, b LadderSummary) int { return compareRules(a.Rules, b.Rules) })
	return ladders, err
}

func compareRules(a, b string) int {
	key := func(rules string) string {
		if rules == (hand.Rules{}).String() {
			return ""
		}
		return rules
	}
	return cmp.Compare(key(a), key(b))
}
