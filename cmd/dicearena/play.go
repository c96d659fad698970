package main

import (
	"os"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/dicearena/dicearena/arena"
	"github.com/dicearena/dicearena/internal/bot/host"
	"github.com/dicearena/dicearena/internal/play"
	"github.com/dicearena/dicearena/internal/tournament"
	"github.com/dicearena/dicearena/internal/ui/console"
	"github.com/dicearena/dicearena/sdk"
)

// botPause is long enough to follow a bot's turn as it is printed.
const botPause = 450 * time.Millisecond

func playCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "play [PLAYER...]",
		Short: "Play a match in the terminal",
		Long: `Play a match against bots, or with other people at this keyboard.

A player is a bot, or a person: me or me=NAME. They sit in the order named, and
set the table's size. If no person is named you sit first, and if nobody is you
play reference. With --watch, the bots play by themselves.

At the prompt, type the dice to keep (55, "2 3 4 5", "k k"), none to roll all
five, stand, hint or quit. Your wins and best scores are kept in your own config
folder.`,
		Example: `  dicearena play
  dicearena play optimal --faces cards
  dicearena play me=Ann me=Bo mybot --rules pointy
  dicearena play me --rules pointy
  dicearena play --watch mybot optimal`,
		GroupID: groupGame,
	}
	var (
		rules   sdk.Rules
		seed    string
		options arena.Options
	)
	rulesFlag(cmd, &rules)
	seedFlag(cmd, &seed)
	botFlags(cmd, &options)
	faces := facesFlag(cmd)
	watch := cmd.Flags().Bool("watch", false, "seat no person, and watch the bots play")
	fast := cmd.Flags().Bool("fast", false, "show the bots' turns without pauses")

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		return withHost(cmd, options, func(h *host.Host) error {
			players, err := console.Seat(cmd.Context(), h, tournament.NewFinder(options.DB, h.Notice), rules, args, *watch)
			if err != nil {
				return err
			}
			g, err := play.New(rules, seed, players)
			if err != nil {
				return err
			}
			o := console.Options{In: cmd.InOrStdin(), Out: cmd.OutOrStdout(), Faces: *faces, Notice: h.Notice}
			o.Interactive = term.IsTerminal(int(os.Stdin.Fd())) && term.IsTerminal(int(os.Stdout.Fd()))
			if o.Interactive && !*fast {
				o.Pause = botPause
			}
			o.Records, err = console.RecordsPath()
			if err != nil {
				o.Notice("this match will not be recorded: " + err.Error())
			}
			return console.Play(cmd.Context(), g, o)
		})
	}
	return cmd
}

func facesFlag(cmd *cobra.Command) *play.Faces {
	faces := play.Pips
	cmd.Flags().Var(&faces, "faces", "show dice as pips, 1 to 6, or as card faces, 9 to A")
	return &faces
}
