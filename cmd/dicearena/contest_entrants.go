package main

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/dicearena/dicearena/internal/contest"
	"github.com/dicearena/dicearena/internal/text"
	"github.com/dicearena/dicearena/internal/ui/report"
	"github.com/dicearena/dicearena/internal/usage"
)

func contestAddCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "add NAME [BOT...]",
		Short: "Enter bots, or new versions of entrants",
		Long: `Store bots in a contest, to be played by contest run or by its server. A bot with
an entrant's name is that entrant's new version. The deadline binds only links.`,
		Example: `  dicearena contest add spring ana.py "Bo Chen=late/bot.py"
  dicearena contest add spring --entries submissions.zip`,
	}
	var classes []string
	entriesFlag(cmd, &classes)
	return onContest(cmd, func(c *contestCall) error {
		if len(c.args)+len(classes) == 0 {
			return usage.Errorf("name the bots to enter, or give --entries PATH")
		}
		return c.print(0, c.Add(c.cmd.Context(), c.args, classes, c.target, c.notice))
	})
}

func contestRemoveCommand() *cobra.Command {
	return onContest(&cobra.Command{Use: "remove NAME BOT", Short: "Take an entrant off the ladder, and end its link"}, func(c *contestCall) error {
		return c.print(0, c.Remove(c.cmd.Context(), c.args[0]))
	})
}

func contestRenameCommand() *cobra.Command {
	return onContest(&cobra.Command{Use: "rename NAME OLD NEW", Short: "Rename an entrant, who keeps its results and its link"}, func(c *contestCall) error {
		return c.print(0, c.Rename(c.cmd.Context(), c.args[0], c.args[1]))
	})
}

func contestInviteCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "invite NAME [ENTRANT...]",
		Short: "Make a secret link for each entrant",
		Long: `Make a secret link for each entrant, at which they hand in and see their results.
Inviting someone again replaces their link. With no names, every entrant who has
no link gets one. Links are stored as hashes, so they are printed only this once.`,
		Example: `  dicearena contest invite spring --roster class.csv --url https://dice.example.edu --format csv > links.csv
  dicearena contest invite spring "Ana Ruiz"`,
	}
	rosters := cmd.Flags().StringArray("roster", nil, "a class list saved from a spreadsheet: the column headed Name of this `FILE`, else the first")
	var address string
	parsedFlag(cmd, &address, "url", "URL", "", "the server's address as entrants reach it, to print whole links", func(typed string) (string, error) {
		if u, err := url.Parse(typed); err != nil || u.Host == "" || !strings.HasPrefix(u.Scheme, "http") {
			return "", fmt.Errorf("it must be an address such as https://dice.example.edu")
		}
		return strings.TrimRight(typed, "/"), nil
	})
	return onContest(cmd, func(c *contestCall) error {
		names := c.args
		for _, path := range *rosters {
			content, err := os.ReadFile(path)
			if err != nil {
				return usage.Errorf("--roster: %v", err)
			}
			listed, err := contest.ReadRoster(c.cmd.Context(), content, c.notice)
			if errors.Is(err, context.Canceled) {
				return err
			}
			if err != nil {
				return usage.Errorf("--roster %s: %v", path, err)
			}
			names = append(names, listed...)
		}
		invitations, err := c.Invite(c.cmd.Context(), names)
		if err != nil {
			return err
		}
		replaced := 0
		for i, invitation := range invitations {
			if address != "" {
				invitations[i].URL = address + invitation.Path
			}
			if invitation.Replaces {
				replaced++
			}
		}
		if replaced > 0 {
			c.notice(fmt.Sprintf("this ends %s", text.Plural(replaced, "earlier link")))
		}
		return report.Invitations(c.cmd.OutOrStdout(), c.format, c.Name, c.options.DBFlag, invitations)
	})
}
