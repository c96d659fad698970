package main

import (
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/dicearena/dicearena/arena"
	"github.com/dicearena/dicearena/internal/bot/host"
	"github.com/dicearena/dicearena/internal/text"
	"github.com/dicearena/dicearena/internal/tournament/remote"
	"github.com/dicearena/dicearena/internal/usage"
	"github.com/dicearena/dicearena/results"
)

func workerCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "worker",
		GroupID: groupTournaments,
		Short:   "Play the work of run --remote",
		Long: `Play the tournaments that run --remote queues in a PostgreSQL database, until
stopped. Start and stop workers at any time, on any number of machines: Ctrl-C
or SIGTERM hands a worker's jobs back. The log goes to standard error.`,
		Example: "  DICEARENA_DB=postgres://arena:PASSWORD@db.example.org/arena dicearena worker",
		// Arguments are not quoted, since one may hold a password.
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) > 0 {
				return usage.Errorf("worker takes no arguments; name the database with --db URL")
			}
			return nil
		},
	}
	var options arena.Options
	silence := remote.DefaultSilence
	workersFlag(cmd, &options)
	sandboxFlags(cmd, &options)
	parsedFlag(cmd, &silence, "silence", "D", silence.String(), "time after which a silent worker's jobs go to others", parseTime)
	cmd.Flag("silence").Hidden = true
	target := dbFlag(cmd)

	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		options.Notice = func(notice string) {
			fmt.Fprintln(cmd.ErrOrStderr(), time.Now().Format(time.DateTime), text.CleanLines(notice))
		}
		h, err := host.Options(options).Open()
		if err != nil {
			return err
		}
		defer h.Close()
		if err := h.AdmitEntries(); err != nil {
			return err
		}
		return withResults(cmd, target(), func(db *results.DB) error {
			return remote.Work(cmd.Context(), db, h, silence)
		})
	}
	return cmd
}
