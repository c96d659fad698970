package contest

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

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
	stored, err := c.store.Coaching(ctx, c.id, version)
	if err != nil || stored == nil {
		return said, err
	}
	return said, json.Unmarshal(stored, &said)
}

// unexamined gives a rated entry for each version that has no finding, or with coaching none from coach.
func (r *reading) unexamined(coaching bool) (entries []int) {
	seen := map[string]bool{}
	for _, entry := range r.field(r.current) {
		version := r.versionOf(entry)
		if f, found := r.Findings[version]; entry != anchor && !seen[version] && (!found || coaching && !f.Coached) && r.version(entry).Status == Rated {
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
	entries := r.unexamined(coaching)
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
func (s *session) examine(ctx context.Context, r *reading, entry int, coaching bool) error {
	err := s.withBot(ctx, r, entry, func(bot *host.Bot) error { return s.examineBot(ctx, r, bot, coaching) })
	if errors.As(err, new(*lang.Unavailable)) || errors.As(err, new(*lang.Failure)) {
		s.host.Notice(fmt.Sprintf("warning: the answers of %s are not examined: %v", r.nameOf(entry), err))
		return nil
	}
	return err
}

func (s *session) examineBot(ctx context.Context, r *reading, bot *host.Bot, coaching bool) error {
	f, found := r.Findings[bot.Version]
	var stored []byte
	var faultless bool
	if coaching {
		var said coached
		if report, err := coach.Coach(ctx, s.host, bot, coach.Options{}); err != nil {
			said.Error = err.Error()
			if reason, detail, blamed := host.Blame(err); blamed { // the rest is a command with the organiser's paths
				said.Error = fmt.Sprintf("it failed (%s): %s", reason, detail)
			}
		} else {
			for i := range report.Mistakes {
				report.Mistakes[i].Command = "" // likewise
			}
			said.Report = &report
			faultless = report.Exact && len(report.Mistakes) == 0
		}
		var err error
		stored, err = json.Marshal(said)
		if err != nil {
			return err
		}
	}
	if !found {
		f.Fingerprint = fingerprint(ctx, bot)
		f.Optimal = f.Fingerprint != "" && f.Fingerprint == s.optimalFingerprint(ctx, r)
	}
	f.Optimal = f.Optimal || faultless
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return s.store.SaveFinding(ctx, s.id, bot.Version, f, stored)
}

// fingerprint stands for all of a bot's answers. It is "" if they depend on more than the position, or take too long to ask for.
func fingerprint(ctx context.Context, bot *host.Bot) string {
	const strikes = 3
	process := bot.Borrow(host.Allow(strikes))
	defer process.Return()
	table, err := answers.Survey(ctx, process, answers.SurveyOptions{MaxTime: coach.DefaultMaxTime})
	if err != nil {
		return ""
	}
	return table.Fingerprint()
}

func (s *session) optimalFingerprint(ctx context.Context, r *reading) string {
	s.optimal.Lock()
	defer s.optimal.Unlock()
	if s.optimal.fingerprint == nil {
		bot, err := s.host.OpenBuiltin(ctx, perfect, r.rules)
		if err != nil {
			return ""
		}
		if known := fingerprint(ctx, bot); ctx.Err() == nil {
			s.optimal.fingerprint = &known
		} else {
			return ""
		}
	}
	return *s.optimal.fingerprint
}

// withBot lends out an entry, ready to start.
func (s *session) withBot(ctx context.Context, r *reading, entry int, use func(*host.Bot) error) error {
	e, err := s.restore(ctx, r, entry, r.nameOf(entry))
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
