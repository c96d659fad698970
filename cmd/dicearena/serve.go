package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"github.com/dicearena/dicearena/arena"
	"github.com/dicearena/dicearena/internal/bot/cache"
	"github.com/dicearena/dicearena/internal/bot/host"
	"github.com/dicearena/dicearena/internal/contest"
	"github.com/dicearena/dicearena/internal/tournament"
	"github.com/dicearena/dicearena/internal/ui/web"
	"github.com/dicearena/dicearena/results"
)

func serveCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "serve [BOT...]",
		GroupID: groupGame,
		Short:   "Show ladders, tournaments and replays in the browser, and play there",
		Long: `Serve the web pages until Ctrl-C. The first line printed is their address.

Visitors may play the built-ins and the bots named here. They can read the
results, but for the seed of an unfinished tournament, and can change none of
them. What bots printed is shown only to a visitor on this machine. Visitors'
matches are kept in the cache folder, and survive a restart.

With --contest, entrants hand in through their links, and each entry is played
as it comes. The pages then show those contests and the game, and nothing else.
Since it runs strangers' code, --sandbox is require unless you say otherwise.`,
		Example: `  dicearena serve
  dicearena serve mybot --addr 0.0.0.0:8080    # for everyone on your network
  dicearena serve --contest spring --addr 0.0.0.0:8080`,
	}
	var options arena.Options
	var hosts, contestNames []string
	address := "127.0.0.1:8080"
	parsedFlag(cmd, &address, "addr", "HOST:PORT", address, "where to listen; port 0 picks a free one", parseAddress)
	cmd.Flags().StringArrayVar(&hosts, "host", nil, "a host `NAME` to answer to, beyond localhost and IP addresses; repeat for more")
	cmd.Flags().StringArrayVar(&contestNames, "contest", nil, "take and play the entries of the contest with this `NAME`; repeat for more")
	workersFlag(cmd, &options)
	botFlags(cmd, &options)
	target := dbFlag(cmd)

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		defer showProgress(cmd, &options).Close()
		return withResults(cmd, target(), func(db *results.DB) error {
			contests, err := openContests(cmd.Context(), db, contestNames)
			if err != nil {
				return err
			}
			if len(contests) > 0 {
				options.Sandbox = cmp.Or(options.Sandbox, "require")
			}
			games := options
			games.Workers = web.ThinkingBots
			h, err := host.Options(games).Open()
			if err != nil {
				return err
			}
			defer h.Close()
			bots, err := web.OpenBots(cmd.Context(), h, tournament.NewFinder(games.DB, h.Notice), args)
			if err != nil {
				return err
			}
			kept, err := cache.Open()
			if err != nil {
				return err
			}
			listener, err := net.Listen("tcp", address)
			if err != nil {
				return fmt.Errorf("%w\nchoose another address with --addr; port 0 picks a free one", err)
			}
			url, open := web.Address(listener)
			fmt.Fprintln(cmd.OutOrStdout(), url)
			if open && len(contests) > 0 {
				options.Notice("warning: links and entries cross the network in the clear, unless a proxy with TLS is in front")
			} else if open {
				options.Notice("warning: anyone who can reach this address can read the results, and play")
			}
			options.Notice(fmt.Sprintf("Serving %s. Ctrl-C stops.", db.Location()))
			all, ctx := errgroup.WithContext(cmd.Context())
			for _, c := range contests {
				options.Notice(fmt.Sprintf("Taking entries for %s, whose ladder is at %s", c.Name, url+web.ContestPath(c.Name)))
				all.Go(func() error {
					return c.Serve(ctx, contest.Options{Limits: host.Options(options).Limits(), Notice: options.Notice})
				})
			}
			name, _, _ := net.SplitHostPort(address)
			all.Go(func() error {
				return web.Serve(ctx, listener, web.Options{
					DB:       db,
					Bots:     bots,
					Contests: contests,
					Games:    filepath.Join(kept.Dir, "games"),
					Hosts:    append(hosts, name),
					Notice:   options.Notice,
				})
			})
			return all.Wait()
		})
	}
	return cmd
}

func openContests(ctx context.Context, db *results.DB, names []string) (contests []*contest.Contest, err error) {
	for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
		c, err := contest.Open(ctx, db, name)
		if err != nil {
			return nil, err
		}
		contests = append(contests, c)
	}
	return contests, nil
}

// parseAddress keeps a port on its own, as in 8080, on loopback.
func parseAddress(text string) (string, error) {
	host, port, err := net.SplitHostPort(text)
	if err != nil {
		host = "127.0.0.1"
		port = text
	}
	if _, err := strconv.ParseUint(port, 10, 16); err != nil {
		return "", errors.New("it must be a host and a port, such as 127.0.0.1:8080 or 0.0.0.0:8080")
	}
	return net.JoinHostPort(host, port), nil
}
