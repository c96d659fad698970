package main

import (
	"errors"
	"fmt"
	"net"
	"path/filepath"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/dicearena/dicearena/arena"
	"github.com/dicearena/dicearena/internal/bot/cache"
	"github.com/dicearena/dicearena/internal/ui/web"
	"github.com/dicearena/dicearena/results"
)

func serveCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "serve [BOT...]",
		GroupID: groupGame,
		Short:   "Show ladders, tournaments and replays in the browser, and play there",
		Long: `Serve the web pages until Ctrl-C. The first line printed is their address.

Visitors may play the built-ins and the bots named here. They can read all that
the database holds, but for the seed of an unfinished tournament, and can change
none of it. Their matches are kept in the cache folder, and survive a restart.`,
		Example: `  dicearena serve
  dicearena serve mybot --addr 0.0.0.0:8080    # for everyone on your network`,
	}
	var options arena.Options
	var hosts []string
	address := "127.0.0.1:8080"
	parsedFlag(cmd, &address, "addr", "HOST:PORT", address, "where to listen; port 0 picks a free one", parseAddress)
	cmd.Flags().StringArrayVar(&hosts, "host", nil, "a host `NAME` to answer to, beyond localhost and IP addresses; repeat for more")
	botFlags(cmd, &options)
	target := dbFlag(cmd)

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		defer showProgress(cmd, &options).Close()
		return withResults(cmd, target(), func(db *results.DB) error {
			options.Workers = web.ThinkingBots
			h, err := newHost(options)
			if err != nil {
				return err
			}
			defer h.Close()
			bots, err := web.OpenBots(cmd.Context(), h, args)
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
			if open {
				options.Notice("warning: anyone who can reach this address can read the results and bots' faults, and play")
			}
			options.Notice(fmt.Sprintf("Serving %s. Ctrl-C stops.", db.Location()))
			name, _, _ := net.SplitHostPort(address)
			return web.Serve(cmd.Context(), listener, web.Options{
				DB: db, Bots: bots, Games: filepath.Join(kept.Dir, "games"), Hosts: append(hosts, name), Notice: options.Notice,
			})
		})
	}
	return cmd
}

// parseAddress keeps a port on its own, as in 8080, on loopback.
func parseAddress(text string) (string, error) {
	host, port, err := net.SplitHostPort(text)
	if err != nil {
		host, port = "127.0.0.1", text
	}
	if _, err := strconv.ParseUint(port, 10, 16); err != nil {
		return "", errors.New("it must be a host and a port, such as 127.0.0.1:8080 or 0.0.0.0:8080")
	}
	return net.JoinHostPort(host, port), nil
}
