package contest

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/dicearena/dicearena/internal/analysis/coach"
	"github.com/dicearena/dicearena/internal/bot/answers"
	"github.com/dicearena/dicearena/internal/bot/host"
	"github.com/dicearena/dicearena/internal/bot/lang"
	"github.com/dicearena/dicearena/internal/text"
)

// perfect is the built-in that plays as well as can be.
const perfect = "optimal"

// coached is what coach said of a version. It is stored as JSON.
type coached struct {
	Report *coach.Report `json:"report,omitempty"`
	Error  string        `json:"error,omitempty"`
}

func (c *Contest) coaching(ctx context.Context, r *reading, version string) (said coached, err error) {
	if !r.Findings[version].Coached {
		return said, nil
	}
	stored, err := c.store.Findings.Coaching(ctx, c.id, version)
	if err != nil || stored == nil {
		return said, err
	}
	return said, json.Unmarshal(stored, &said)
}

// unexamined gives a rated entry for each version that has no finding, or with coaching none from coach. The oldest come first.
func unexamined(r *reading, coaching bool) (entries []entryID) {
	seen := map[string]bool{}
	rated := r.lineup.rated()
	slices.Sort(rated)
	for _, entry := range rated {
		version := r.entries.versionOf(entry)
		finding, found := r.Findings[version]
		done := found && (finding.Coached || !coaching)
		if entry == anchor || done || seen[version] {
			continue
		}
		if (describer{r}).version(entry).Status == Rated {
			entries = append(entries, entry)
			seen[version] = true
		}
	}
	return entries
}

// surveyAll finds out which entries have the same answers, as far as the session's time allows.
func (s *session) surveyAll(ctx context.Context) error {
	limited, stop := until(ctx, s.after(1))
	defer stop()
	if err := s.examineAll(limited, false); limited.Err() == nil {
		return err
	}
	return ctx.Err()
}

func (s *session) examineAll(ctx context.Context, coaching bool) error {
	r, err := s.read(ctx)
	if err != nil {
		return err
	}
	entries := unexamined(r, coaching)
	if len(entries) > 2 && coaching {
		s.host.Notice("coaching " + text.Plural(len(entries), "bot"))
	} else if len(entries) > 2 {
		s.host.Notice("comparing the answers of " + text.Plural(len(entries), "bot"))
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(s.host.Limits.Workers)
	for _, entry := range entries {
		group.Go(func() error { return s.examine(ctx, r, entry, coaching) })
	}
	return group.Wait()
}

// examine stores a finding for an entry's version. One that this machine cannot run gets none.
func (s *session) examine(ctx context.Context, r *reading, entry entryID, coaching bool) error {
	err := s.withBot(ctx, r, entry, func(bot *host.Bot) error { return s.examineBot(ctx, r, bot, coaching) })
	if errors.As(err, new(*lang.Unavailable)) || errors.As(err, new(*lang.Failure)) {
		s.host.Notice(fmt.Sprintf("warning: the answers of %s are not examined: %v", r.entries.nameOf(entry), err))
		return nil
	}
	return err
}

func (s *session) examineBot(ctx context.Context, r *reading, bot *host.Bot, coaching bool) (err error) {
	finding, found := r.Findings[bot.Version]
	var stored []byte
	if coaching {
		said, err := s.coach(ctx, bot)
		if err != nil {
			return err
		}
		stored, err = json.Marshal(said)
		if err != nil {
			return err
		}
		if said.Report != nil && said.Report.Exact && len(said.Report.Mistakes) == 0 {
			finding.Optimal = true
		}
	}
	if !found {
		finding.Fingerprint, err = fingerprint(ctx, bot)
		if err != nil {
			return err
		}
	}
	if !found && finding.Fingerprint != "" {
		best, err := s.optimalFingerprint(ctx, r)
		if err != nil {
			return err
		}
		finding.Optimal = finding.Optimal || finding.Fingerprint == best
	}
	return s.store.Findings.Save(ctx, s.id, bot.Version, finding, stored)
}

// coach gives what is to be kept of a bot's coaching, with none of the organiser's paths.
// A failure of the machine is an error, so that it is not kept.
func (s *session) coach(ctx context.Context, bot *host.Bot) (coached, error) {
	report, err := coach.Coach(ctx, s.host, bot, coach.Options{})
	if ctx.Err() != nil {
		return coached{}, ctx.Err()
	}
	if isBotFault(err) {
		reason, detail, _ := host.Blame(err)
		return coached{Error: fmt.Sprintf("it failed (%s): %s", reason, detail)}, nil
	}
	if err != nil {
		return coached{}, err
	}
	for i := range report.Mistakes {
		report.Mistakes[i].Command = ""
	}
	return coached{Report: &report}, nil
}

// fingerprint stands for all of a bot's answers. It is "" if they depend on more
// than the position, or take too long to ask for. An error is never the bot's.
func fingerprint(ctx context.Context, bot *host.Bot) (string, error) {
	const strikes = 3
	borrowed := bot.Borrow(host.Allow(strikes))
	defer borrowed.Return()
	table, err := answers.Survey(ctx, borrowed, answers.Options{Strict: true, MaxTime: coach.DefaultMaxTime})
	failed := errors.As(err, new(*answers.Failed)) || isBotFault(err)
	if answers.IsRefusal(err) || failed {
		return "", ctx.Err()
	}
	if err != nil {
		return "", err
	}
	return table.Fingerprint(), nil
}

func (s *session) optimalFingerprint(ctx context.Context, r *reading) (string, error) {
	s.optimal.Lock()
	defer s.optimal.Unlock()
	if s.optimal.fingerprint != nil {
		return *s.optimal.fingerprint, nil
	}
	bot, err := s.host.OpenBuiltin(ctx, perfect, r.rules)
	if err != nil {
		return "", err
	}
	known, err := fingerprint(ctx, bot)
	if err == nil {
		s.optimal.fingerprint = &known
	}
	return known, err
}

// withBot lends out an entry, ready to start.
func (s *session) withBot(ctx context.Context, r *reading, entry entryID, use func(*host.Bot) error) error {
	e, err := s.restore(ctx, r, entry, r.entries.nameOf(entry))
	if err != nil {
		return err
	}
	defer e.Release()
	bot, err := s.host.Prepare(ctx, e, r.rules, s.host.Limits)
	if err != nil {
		return err
	}
	defer bot.Close()
	return use(bot)
}
