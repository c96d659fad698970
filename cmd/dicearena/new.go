package main

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/dicearena/dicearena/internal/bot/lang"
	"github.com/dicearena/dicearena/internal/intake/scaffold"
	"github.com/dicearena/dicearena/internal/text"
	"github.com/dicearena/dicearena/internal/usage"
)

func newCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "new DIR",
		GroupID: groupBots,
		Short:   "Start a bot that already plays, with a README",
		Long: `Start a bot that already plays, with a README.

DIR must be new, or hold only hidden files. Nothing is overwritten.`,
		Example: `  dicearena new mybot
  dicearena new mybot --lang python`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 {
				return usage.Errorf("name one folder for the bot, as in: dicearena new mybot")
			}
			return nil
		},
	}
	language := cmd.Flags().String("lang", "",
		"the `LANGUAGE`: "+text.Series(scaffold.Languages(), "or")+" (default go, or python where Go is not installed)")
	_ = cmd.RegisterFlagCompletionFunc("lang", cobra.FixedCompletions(scaffold.Languages(), cobra.ShellCompDirectiveNoFileComp)) // the flag exists

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		bot, err := scaffold.Create(args[0], cmp.Or(*language, scaffold.UsualLanguage()))
		if err != nil {
			return err
		}
		message := fmt.Sprintf("Created %s. Edit the function decide in %s, then:\n\n    dicearena compare %s\n",
			bot.Name, filepath.Join(args[0], bot.Source), text.ShellWord(args[0]))
		if isOnlyAModule() {
			message += "\nThat command is not on your PATH, so type python -m dicearena in its place.\n"
		}
		if bot.Go {
			message += "\nThe first Go build downloads modules and takes about a minute.\n"
		}
		_, err = fmt.Fprint(cmd.OutOrStdout(), text.CleanLines(message))
		return err
	}
	return cmd
}

// isOnlyAModule reports whether Python started the program, and the shell would not find it.
func isOnlyAModule() bool {
	_, err := exec.LookPath("dicearena")
	return err != nil && os.Getenv(lang.PythonVariable) != ""
}
