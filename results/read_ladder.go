package results

import (
	"cmp"
	"context"
	"database/sql"
	"slices"
	"time"

	"github.com/dicearena/dicearena/internal/elo"
	"github.com/dicearena/dicearena/internal/game/hand"
	"github.com/dicearena/dicearena/internal/store"
	"github.com/dicearena/dicearena/internal/store/record"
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

// crossTables sums the tables at which only a ladder's bots sat.
func crossTables(t *store.Tx, ladder Ladder, withVersions bool) ([]Table, error) {
	played, err := t.Ladder(ladder.Rules)
	if err != nil {
		return nil, err
	}
	listed := map[elo.BotVersion]bool{}
	for _, s := range ladder.Standings {
		listed[elo.BotVersion{Name: s.Bot, Version: s.Version}] = true
	}
	tables := []Table{}
	placeOf := map[string]int{}
	err = played.EachTable(t, func(bots []int, sums *store.Totals) {
		if slices.ContainsFunc(bots, func(bot int) bool { return !listed[played.Bots[bot]] }) {
			return
		}
		key := store.TableKey(bots)
		if _, known := placeOf[key]; !known {
			var table Table
			for _, bot := range bots {
				table.Bots = append(table.Bots, played.Bots[bot].Name)
				if withVersions {
					table.Versions = append(table.Versions, played.Bots[bot].Version)
				}
			}
			placeOf[key] = len(tables)
			tables = append(tables, table)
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

// History gives the versions and the tournaments of the bots with this name.
func (db *DB) History(ctx context.Context, bot string) (history History, err error) {
	s := store.Of(db)
	missing := s.NotFound("bot named %q", bot)
	if store.AsText(bot) != bot {
		return History{}, missing
	}
	err = s.Read(ctx, missing, func(t *store.Tx) error {
		history = History{Bot: bot}
		history.Tournaments, err = readAppearances(t, bot)
		if err != nil {
			return err
		}
		if len(history.Tournaments) == 0 {
			return missing
		}
		history.Versions, err = readVersions(t, bot)
		return err
	})
	return history, err
}

func readVersions(t *store.Tx, bot string) ([]Version, error) {
	versions := []Version{}
	var v Version
	var rank int
	err := t.EachStanding(`SELECT `+store.StandingColumns+`, rules, entered, latest, `+sharedRank("ratings", "rules")+` FROM ratings s WHERE bot = $1 ORDER BY entered, rank`,
		store.Row{bot}, store.Row{&v.Rules, &v.Entered, &v.Latest, &rank}, func(s elo.Standing) {
			s.Rank = rank
			v.Standing = standingOf(s)
			v.Entered = v.Entered.UTC().Truncate(time.Second)
			versions = append(versions, v)
		})
	slices.SortStableFunc(versions, func(a, b Version) int { return compareRules(a.Rules, b.Rules) })
	return versions, err
}

func readAppearances(t *store.Tx, bot string) ([]Appearance, error) {
	const ofNoContest = ` AND tournament IN (SELECT id FROM tournaments WHERE contest IS NULL)`
	summaries, err := readSummaries(t, `contest IS NULL AND id IN (SELECT tournament FROM entrants WHERE bot = $1)`, bot)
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
		id      int64
		version string
		why     record.Disqualification
		rank    int
		reason  sql.NullString
	)
	if err := t.Each(`SELECT tournament, version, disqualified, detail, view_line, match_number, strikes FROM entrants WHERE bot = $1`+ofNoContest,
		store.Row{bot}, store.Row{&id, &version, &reason, &why.Detail, &why.View, &why.Match, &why.Strikes}, func() error {
			byID[id].Version = version
			why.Reason = reason.String
			if reason.Valid && why.Reason != record.Waiting {
				byID[id].Disqualified = new(disqualificationOf(bot, version, why))
			}
			return nil
		}); err != nil {
		return nil, err
	}
	return appearances, t.EachStanding(`SELECT `+store.StandingColumns+`, tournament, `+sharedRank("standings", "tournament")+` FROM standings s WHERE bot = $1`+ofNoContest,
		store.Row{bot}, store.Row{&id, &rank}, func(s elo.Standing) {
			s.Rank = rank
			byID[id].Standing = new(standingOf(s))
		})
}
