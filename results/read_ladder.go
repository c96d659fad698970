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

// A crossing sums the tables at which only a ladder's listed bots sat.
type crossing struct {
	bots         []elo.BotVersion
	listed       []bool // by bot
	withVersions bool
	tables       []Table
	placeOf      map[string]int // of the played tables
}

// tableOf gives that of some bots, which is valid until the next call, or nil if one is not listed.
func (c *crossing) tableOf(bots []int) *Table {
	if slices.ContainsFunc(bots, func(bot int) bool { return !c.listed[bot] }) {
		return nil
	}
	if place, known := c.placeOf[store.TableKey(bots)]; known {
		return &c.tables[place]
	}
	table := newTable(make([]string, len(bots)))
	for i, bot := range bots {
		table.Bots[i] = c.bots[bot].Name
		if c.withVersions {
			table.Versions = append(table.Versions, c.bots[bot].Version)
		}
	}
	c.tables = append(c.tables, table)
	return &c.tables[len(c.tables)-1]
}

func (c *crossing) addPlayed(bots []int, sums *store.Totals) {
	before := len(c.tables)
	if table := c.tableOf(bots); table != nil {
		table.add(sums)
	}
	if len(c.tables) > before {
		c.placeOf[store.TableKey(bots)] = before
	}
}

func (c *crossing) addExact(bots []int, _ int64, odds []elo.Odds) {
	if table := c.tableOf(bots); table != nil {
		table.setOdds(odds)
	}
}

func crossTables(t *store.Tx, ladder Ladder, withVersions bool) ([]Table, error) {
	stored, err := t.Ladder(ladder.Rules)
	if err != nil {
		return nil, err
	}
	listed := map[elo.BotVersion]bool{}
	for _, s := range ladder.Standings {
		listed[elo.BotVersion{Name: s.Bot, Version: s.Version}] = true
	}
	c := crossing{bots: stored.Bots, withVersions: withVersions, tables: []Table{}, placeOf: map[string]int{}}
	for _, bot := range stored.Bots {
		c.listed = append(c.listed, listed[bot])
	}
	if err := stored.EachTable(t, c.addPlayed); err != nil {
		return nil, err
	}
	err = stored.EachExact(t, c.addExact)
	tables := c.tables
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
