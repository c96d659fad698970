package results

import (
	"cmp"
	"context"
	"database/sql"
	"slices"
	"time"

	"github.com/dicearena/dicearena/internal/game/hand"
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
	err = db.store().transact(ctx, browsing, nil, func(t *tx) error {
		ladder.Standings = ladder.Standings[:0]
		var latestSeparated bool
		err := t.eachStanding(`SELECT `+standingColumns+`, latest_separated FROM ratings
			WHERE rules = $1 AND (latest OR $2) ORDER BY rank`,
			row{ladder.Rules, options.AllVersions}, row{&latestSeparated}, func(s Standing) {
				if !options.AllVersions {
					s.Rank, s.Separated = len(ladder.Standings)+1, latestSeparated
				}
				ladder.Standings = append(ladder.Standings, s)
			})
		if err == nil && options.Cross {
			ladder.Tables, err = t.crossTables(ladder, options.AllVersions)
		}
		return err
	})
	return ladder, err
}

// crossTables sums the tables at which only a ladder's bots sat.
func (t *tx) crossTables(ladder Ladder, withVersions bool) ([]Table, error) {
	e, err := t.evidence(ladder.Rules)
	if err != nil {
		return nil, err
	}
	listed := make([]bool, len(e.bots))
	for _, s := range ladder.Standings {
		if place, ok := e.place[identity{s.Bot, s.Version}]; ok {
			listed[place] = true
		}
	}
	tables, placeOf := []Table{}, map[string]int{}
	err = e.eachTable(t, func(bots []int, sums *totals) {
		if slices.ContainsFunc(bots, func(bot int) bool { return !listed[bot] }) {
			return
		}
		key := lineUp(bots)
		if _, known := placeOf[key]; !known {
			var table Table
			for _, bot := range bots {
				table.Bots = append(table.Bots, e.bots[bot].name)
				if withVersions {
					table.Versions = append(table.Versions, e.bots[bot].version)
				}
			}
			placeOf[key], tables = len(tables), append(tables, table)
		}
		tables[placeOf[key]].add(sums)
	})
	slices.SortFunc(tables, func(a, b Table) int {
		return cmp.Or(slices.Compare(a.Bots, b.Bots), slices.Compare(a.Versions, b.Versions))
	})
	return tables, err
}

// Ladders lists the sets of rules that have ratings, standard first.
func (db *DB) Ladders(ctx context.Context) ([]LadderSummary, error) {
	ladders := []LadderSummary{}
	err := db.store().transact(ctx, browsing, nil, func(t *tx) error {
		ladders = ladders[:0]
		var l LadderSummary
		return t.each(`SELECT rules, count(*), (SELECT count(*) FROM tournaments WHERE tournaments.rules = ratings.rules AND finished)
			FROM ratings WHERE latest GROUP BY rules`, nil, row{&l.Rules, &l.Bots, &l.Tournaments}, func() error {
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

// History gives the versions and the tournaments of the bots with this name.
func (db *DB) History(ctx context.Context, bot string) (history History, err error) {
	s := db.store()
	missing := s.lacks("bot named %q", bot)
	if asText(bot) != bot {
		return History{}, missing
	}
	err = s.transact(ctx, browsing, missing, func(t *tx) error {
		history = History{Bot: bot}
		if history.Tournaments, err = t.appearances(bot); err != nil {
			return err
		}
		if len(history.Tournaments) == 0 {
			return missing
		}
		history.Versions, err = t.versions(bot)
		return err
	})
	return history, err
}

func (t *tx) versions(bot string) ([]Version, error) {
	versions := []Version{}
	var v Version
	err := t.eachStanding(`SELECT `+standingColumns+`, rules, entered, latest FROM ratings WHERE bot = $1 ORDER BY entered, rank`,
		row{bot}, row{&v.Rules, &v.Entered, &v.Latest}, func(s Standing) {
			v.Standing, v.Entered = s, v.Entered.UTC().Truncate(time.Second)
			versions = append(versions, v)
		})
	slices.SortStableFunc(versions, func(a, b Version) int { return compareRules(a.Rules, b.Rules) })
	return versions, err
}

func (t *tx) appearances(bot string) ([]Appearance, error) {
	summaries, err := t.summaries(`id IN (SELECT tournament FROM entrants WHERE bot = $1)`, bot)
	if err != nil {
		return nil, err
	}
	appearances := make([]Appearance, len(summaries))
	byID := map[int64]*Appearance{}
	for i, summary := range summaries {
		appearances[i].Summary = summary
		byID[summary.ID] = &appearances[i]
	}
	var (
		id              int64
		version, detail string
		reason          sql.NullString
	)
	if err := t.each(`SELECT tournament, version, disqualified, detail FROM entrants WHERE bot = $1`,
		row{bot}, row{&id, &version, &reason, &detail}, func() error {
			byID[id].Version = version
			if reason.Valid {
				byID[id].Disqualified = &Disqualification{bot, reason.String, detail}
			}
			return nil
		}); err != nil {
		return nil, err
	}
	return appearances, t.eachStanding(`SELECT `+standingColumns+`, tournament FROM standings WHERE bot = $1`,
		row{bot}, row{&id}, func(s Standing) { byID[id].Standing = &s })
}
