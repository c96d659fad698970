package main

import (
	"errors"
	"fmt"
	"net/url"
	"strings"

	"github.com/spf13/cobra"

	"github.com/dicearena/dicearena/internal/contest"
	"github.com/dicearena/dicearena/internal/intake/roster"
	"github.com/dicearena/dicearena/internal/text"
	"github.com/dicearena/dicearena/internal/ui/report"
	"github.com/dicearena/dicearena/internal/usage"
)

func contestAddCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "add NAME [BOT...]",
		Short: "Enter bots, or new versions of entrants",
		Long: `Store bots in a contest, to be played by contest run or by its server. A bot with
an entrant's name is that entrant's new version. A download's work goes to its
students by ID, and what it brought before is passed over. The deadline binds
only links.`,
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

func contestMergeCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "merge NAME FROM INTO",
		Short: "Say that one entrant is another",
		Long: `Remove the entrant FROM, and give INTO its IDs and its newer entries. Later
downloads and rosters then go to INTO, who keeps its name and its link.`,
		Example: `  dicearena contest merge spring ruizana "Ana Ruiz-2"`,
	}
	return onContest(cmd, func(c *contestCall) error {
		return c.print(0, c.Merge(c.cmd.Context(), c.args[0], c.args[1]))
	})
}

func contestInviteCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "invite NAME [ENTRANT...]",
		Short: "Make a secret link for each entrant",
		Long: `Make a secret link for each entrant, at which they hand in and see their results.
Naming someone again replaces their link. A roster given again keeps every link,
and invites only the new. With neither, every entrant who has no link gets one.
Links are stored as hashes, so they are printed only this once.`,
		Example: `  dicearena contest invite spring --roster class.csv --url https://dice.example.edu --format csv > links.csv
  dicearena contest invite spring "Ana Ruiz"`,
	}
	rosters := cmd.Flags().StringArray("roster", nil, "a `FILE` of students, as a platform exports or a spreadsheet saves it; repeat for more")
	var columns roster.Columns
	columnsFlag(cmd, &columns)
	var address string
	parsedFlag(cmd, &address, "url", "URL", "", "the server's address as entrants reach it, to print whole links", parseServerAddress)
	return onContest(cmd, func(c *contestCall) error {
		invitations, err := c.invite(*rosters, columns)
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

// parseServerAddress refuses that of a page. Links that began with it would lead nowhere, and they are printed only once.
func parseServerAddress(typed string) (string, error) {
	u, err := url.Parse(typed)
	if err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
		return "", errors.New("it must be an address such as https://dice.example.edu")
	}
	address := u.Scheme + "://" + u.Host
	if strings.Trim(u.Path, "/") != "" || strings.ContainsAny(typed, "?#") {
		return "", fmt.Errorf("it is the address of a page; give that of the server, %s", address)
	}
	return strings.TrimRight(typed, "/"), nil
}

func (c *contestCall) invite(rosters []string, columns roster.Columns) ([]contest.Invitation, error) {
	if len(rosters) == 0 && columns != nil {
		return nil, usage.Errorf("--columns names the columns of a roster; give that with --roster FILE")
	}
	if len(rosters) == 0 {
		return c.Invite(c.cmd.Context(), c.args)
	}
	listed, err := readRosters(rosters, columns, c.notice)
	if err != nil {
		return nil, err
	}
	return c.InviteRoster(c.cmd.Context(), listed, c.args, c.notice)
}
