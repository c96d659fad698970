package contest

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/dicearena/dicearena/internal/analysis/coach"
	"github.com/dicearena/dicearena/internal/analysis/mark"
	"github.com/dicearena/dicearena/internal/bot/answers"
	"github.com/dicearena/dicearena/internal/bot/host"
	"github.com/dicearena/dicearena/internal/bot/lang"
	"github.com/dicearena/dicearena/internal/bot/manifest"
	"github.com/dicearena/dicearena/internal/bot/process"
	"github.com/dicearena/dicearena/internal/store/record"
)

const (
	// nameless is what a version is called while it is judged. Entrants with the
	// same files share its judgement, which must tell none of them another's name.
	nameless = "the bot"
	// seedLength is enough that nobody guesses the dice of a closing measurement, and short enough to type.
	seedLength = 16
)

// judgedAsOf gives the latest amendment that a new judgement of a version heeds.
func judgedAsOf(r *record.Contest, version string) record.ChangeID {
	return max(judgedSince(r, version), r.Amendments.Scale)
}

// judge judges an entry's version, and stores that. A failure of the machine is an error, and stores nothing.
func (s *session) judge(ctx context.Context, r *reading, entry entryID, occasion record.Occasion) error {
	version := r.entries.versionOf(entry)
	progress, end := s.judging.follow(version)
	defer end()
	o := mark.Options{Rules: r.rules, Scale: r.scale(), Progress: progress}
	if occasion == record.Closing {
		o.Seed = record.SeedOf(r.Secret, string(occasion), version)[:seedLength]
	}
	began := time.Now()
	found, err := s.judgeEntry(ctx, r, entry, occasion, o)
	if err != nil {
		return fmt.Errorf("cannot judge the entry of %s: %w", r.entries.nameOf(entry), err)
	}
	if found.Matches > 0 {
		found.MatchTime = time.Since(began) / time.Duration(found.Matches)
	}
	known := r.lineup.found(entry, occasion)
	waitsAsBefore := found.Unavailable && known != nil && known.Reason == found.Reason
	if !waitsAsBefore {
		key := record.JudgementKey{Version: version, Occasion: occasion}
		if err := s.save(ctx, key, judgedAsOf(r.Contest, version), found); err != nil {
			return err
		}
	}
	s.tell(r, entry, found.Judgement)
	return nil
}

func (s *session) judgeEntry(ctx context.Context, r *reading, entry entryID, occasion record.Occasion, o mark.Options) (found summary, err error) {
	bot, err := s.restore(ctx, r, entry, nameless)
	if missing, ok := errors.AsType[*lang.Unavailable](err); ok {
		found.Judgement = mark.Judgement{Status: mark.Waiting, Reason: missing.Detail, Unavailable: true}
		return found, nil
	}
	if err != nil {
		return found, err
	}
	defer bot.Release()
	if occasion == record.HandIn && r.Amendments.Rejudged[bot.Version] > 0 {
		s.withCache(ctx, r, bot, answers.Forget)
	}
	o.AnyForfeits = occasion != record.HandIn && (r.Entry(entry).Forced || r.lineup.isFixed(entry))
	found.Judgement, err = mark.Judge(ctx, s.host, bot, o)
	if occasion != record.HandIn && found.MayBeUnlucky() {
		o.AnyForfeits = true // the verdict at hand-in stands
		found.Judgement, err = mark.Judge(ctx, s.host, bot, o)
	}
	found.AnyForfeits = o.AnyForfeits
	if found.Status == mark.Rated && found.Answers != "" {
		s.withCache(ctx, r, bot, func(built *host.Bot) (err error) {
			found.answers, err = answers.Export(built)
			return err
		})
	}
	return found, err
}

// withCache does something to what the cache has of a bot's answers. If it cannot be built, judging it says why.
func (s *session) withCache(ctx context.Context, r *reading, m manifest.Manifest, do func(*host.Bot) error) {
	if m.Builtin {
		return
	}
	bot, err := s.host.Prepare(ctx, m, r.rules, s.host.Limits)
	if err != nil {
		return
	}
	if err := do(bot); err != nil {
		s.host.Notice("warning: " + err.Error())
	}
}

// recallAnswers gives the function by which a tournament gets its bots' answers as they were judged. So a
// newcomer's tables wait for no rival to be asked again, on a new machine or after an upgrade of Python.
func (s *session) recallAnswers(r *reading) func(context.Context, *host.Bot) error {
	return func(ctx context.Context, bot *host.Bot) error {
		if bot.Builtin || !r.Settings.Exact || bot.Spec.Rules != r.rules || answers.WasAsked(bot) {
			return nil
		}
		for _, occasion := range [...]record.Occasion{record.HandIn, record.Again} {
			j := r.lineup.foundOf(bot.Version, occasion)
			if j == nil || j.Status != mark.Rated {
				continue
			}
			details, err := s.store.Judgements.Details(ctx, s.id, j.key)
			if err != nil {
				return err
			}
			_ = answers.Import(bot, details.Answers) // a cache that cannot be written costs only time
		}
		return nil
	}
}

// save keeps the mistakes apart, since only an entrant's own page shows them.
func (s *session) save(ctx context.Context, key record.JudgementKey, asOf record.ChangeID, found summary) error {
	found.Judgement = found.ToStore()
	row := &record.Judgement{AsOf: asOf, Settled: !found.Unavailable, Fingerprint: found.Answers}
	flawless := len(found.Mistakes) == 0 && len(found.Faults) == 0
	row.Optimal = found.Exact && found.Status == mark.Rated && flawless
	mistakes, err := json.Marshal(found.Mistakes)
	if err != nil {
		return err
	}
	found.Mistakes = nil
	row.Summary, err = json.Marshal(found)
	if err != nil {
		return err
	}
	return s.store.Judgements.Save(ctx, s.id, key, row, record.Details{Mistakes: mistakes, Answers: found.answers})
}

func (c *Contest) mistakesOf(ctx context.Context, j *judgement) ([]coach.Mistake, error) {
	stored, err := c.store.Judgements.Details(ctx, c.id, j.key)
	if err != nil || stored.Mistakes == nil {
		return nil, err
	}
	var mistakes []coach.Mistake
	err = json.Unmarshal(stored.Mistakes, &mistakes)
	return mistakes, err
}

// tell gives notice of an entry that is not rated. One that waits is tried again and again, and so gets a warning, which is not repeated.
func (s *session) tell(r *reading, entry entryID, found mark.Judgement) {
	name := r.entries.nameOf(entry)
	switch found.Status {
	case mark.Rated:
	case mark.Waiting:
		s.host.Notice(fmt.Sprintf("warning: %s is left waiting: %s", name, found.Reason))
	case mark.Disqualified:
		notice := fmt.Sprintf("version %s of %s is disqualified: %s", short(r.entries.versionOf(entry)), name, found.Reason)
		if found.Faults[0].Reason == process.Timeout {
			notice += "\nTo give every entry more time: " + s.command(r.Contest, "set") + " --move-time " + (2 * r.Settings.MoveTime).String()
		}
		s.host.Notice(notice)
	}
}
