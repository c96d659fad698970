package results

import (
	"context"
	"database/sql"
	"slices"
	"time"

	"github.com/dicearena/dicearena/internal/elo"
	"github.com/dicearena/dicearena/internal/store"
	"github.com/dicearena/dicearena/internal/store/record"
)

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
