package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/dicearena/dicearena/arena"
	"github.com/dicearena/dicearena/internal/bot/host"
	"github.com/dicearena/dicearena/internal/contest"
	"github.com/dicearena/dicearena/internal/text"
)

// machineFlags declares the flags of a contest's commands that run bots. The function calls run with what they say.
func machineFlags(cmd *cobra.Command, o *arena.Options) func(c *contestCall, run func(contest.Options) error) error {
	workersFlag(cmd, o)
	sandboxFlags(cmd, o)
	return func(c *contestCall, run func(contest.Options) error) error {
		settings, err := c.Settings(cmd.Context())
		if err != nil {
			return err
		}
		o.Sandbox = cmp.Or(o.Sandbox, settings.Sandbox)
		progress := showProgress(cmd, o)
		defer progress.Close()
		return run(contest.Options{
			Limits: host.Options(*o).Limits(), MaxTime: o.MaxTime,
			Notice: o.Notice, Progress: o.Progress, Judging: progress.Status,
		})
	}
}

// playingCommand makes a command that plays, and that goes on where it stopped when it is given again.
func playingCommand(cmd *cobra.Command, play func(*contest.Contest, context.Context, contest.Options) (int64, error)) *cobra.Command {
	var options arena.Options
	onMachine := machineFlags(cmd, &options)
	maxTimeFlag(cmd, &options)
	remote := cmd.Flags().Bool("remote", false, "leave the play to dicearena worker processes; needs PostgreSQL")
	return onContest(cmd, func(c *contestCall) error {
		var played int64
		err := onMachine(c, func(o contest.Options) (err error) {
			if cmd.Flags().Changed("remote") {
				o.Remote = remote
			}
			played, err = play(c.Contest, cmd.Context(), o)
			return err
		})
		if errors.Is(err, context.Canceled) {
			again := cmd.CommandPath() + " " + text.ShellWord(c.Name) + c.options.DBFlag
			return fmt.Errorf("interrupted; the verdicts and matches saved so far are kept, and this goes on from there:\n%s", again)
		}
		return c.print(played, err)
	})
}

func contestRunCommand() *cobra.Command {
	return playingCommand(&cobra.Command{Use: "run NAME", Short: "Judge new entries, and play the tables that the ladder lacks"}, (*contest.Contest).Run)
}

func contestCloseCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "close NAME",
		Short: "End entry, play the final on fresh dice, and reveal the secret",
		Long: `End entry, measure the estimated marks and play the final round-robin on fresh
dice, and reveal the secret. Given again, it finishes a close that was
interrupted, and tops up a final that --max-time cut short. contest reopen
undoes it.`,
	}
	now := cmd.Flags().Bool("now", false, "close even if the deadline or an extension lies ahead")
	return playingCommand(cmd, func(c *contest.Contest, ctx context.Context, o contest.Options) (int64, error) {
		o.Now = *now
		return c.Close(ctx, o)
	})
}
