package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/dicearena/dicearena/arena"
	"github.com/dicearena/dicearena/internal/bot/host"
	"github.com/dicearena/dicearena/internal/game/hand"
	"github.com/dicearena/dicearena/internal/tournament"
	"github.com/dicearena/dicearena/internal/ui/report"
)

// showProgress sends the options' notices and progress to standard error.
func showProgress(cmd *cobra.Command, options *arena.Options) *report.Progress {
	progress := report.NewProgress(cmd.ErrOrStderr())
	options.Notice = host.Notices(progress.Notice) // a command may have several hosts
	options.Progress = progress.Update
	options.Surveyed = progress.Surveyed
	return progress
}

// withHost runs something that starts bots. Afterwards it ends them, and takes its progress off the screen.
func withHost(cmd *cobra.Command, options arena.Options, run func(*host.Host) error) error {
	defer showProgress(cmd, &options).Close()
	h, err := host.Options(options).Open()
	if err != nil {
		return err
	}
	defer h.Close()
	return run(h)
}

// openBot prepares the bot that an argument names, whose earlier versions may be in the database.
func openBot(ctx context.Context, h *host.Host, db, arg string, rules hand.Rules) (*host.Bot, error) {
	m, err := tournament.NewFinder(db, h.Notice).Resolve(arg)
	if err != nil {
		return nil, err
	}
	return h.Prepare(ctx, m, rules, h.Limits)
}

// withBot is withHost for the bot that an argument names.
func withBot(cmd *cobra.Command, options arena.Options, arg string, rules hand.Rules, run func(*host.Host, *host.Bot) error) error {
	return withHost(cmd, options, func(h *host.Host) error {
		bot, err := openBot(cmd.Context(), h, options.DB, arg, rules)
		if err != nil {
			return err
		}
		return run(h, bot)
	})
}
