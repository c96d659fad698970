package main

import (
	"cmp"
	"errors"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"github.com/dicearena/dicearena/arena"
	"github.com/dicearena/dicearena/internal/bot/sandbox"
	"github.com/dicearena/dicearena/internal/store"
	"github.com/dicearena/dicearena/internal/ui/report"
	"github.com/dicearena/dicearena/internal/usage"
	"github.com/dicearena/dicearena/sdk"
)

// A parsed is a flag that a function reads.
type parsed[T any] struct {
	value *T
	kind  string
	text  string
	parse func(string) (T, error)
}

func (p *parsed[T]) String() string { return p.text }
func (p *parsed[T]) Type() string   { return p.kind }
func (p *parsed[T]) Set(text string) error {
	value, err := p.parse(strings.TrimSpace(text))
	if err == nil {
		*p.value = value
		p.text = text
	}
	return err
}

// parsedFlag declares a flag. Its default is only shown: value must hold it, or stand for it.
func parsedFlag[T any](cmd *cobra.Command, value *T, name, kind, shown, usage string, parse func(string) (T, error)) {
	cmd.Flags().Var(&parsed[T]{value, kind, shown, parse}, name, usage)
}

func rulesFlag(cmd *cobra.Command, rules *sdk.Rules) {
	parsedFlag(cmd, rules, "rules", "TEXT", "standard", "the game and house rules, such as pointy,players=3,aces-wild", sdk.ParseRules)
}

func formatFlag(cmd *cobra.Command) *report.Format {
	format := report.Table
	cmd.Flags().Var(&format, "format", "table, json, csv or markdown")
	return &format
}

// pageFormatFlag is formatFlag for a command that can also print a web page.
func pageFormatFlag(cmd *cobra.Command) *report.FormatOrHTML {
	format := &report.FormatOrHTML{Format: report.Table}
	cmd.Flags().Var(format, "format", "table, json, csv, markdown, or html for a page to publish")
	return format
}

func seedFlag(cmd *cobra.Command, seed *string) {
	cmd.Flags().StringVar(seed, "seed", "", "`TEXT` that fixes the dice; leave it out in a contest (default random)")
}

// dbFlag declares --db, and gives a function that says which database is meant.
// The default is not in the help, since it may hold a password.
func dbFlag(cmd *cobra.Command) func() string {
	if cmd.Flags().Lookup("db") == nil {
		cmd.Flags().String("db", "", "")
	}
	flag := cmd.Flags().Lookup("db")
	flag.Usage = "a postgres:// `URL` or a file (default $DICEARENA_DB, else dicearena.db)"
	return func() string { return cmp.Or(flag.Value.String(), store.DefaultTarget()) }
}

// versionsFlag makes --db the place to look for a bot's earlier versions. A command
// that stores nothing has the flag for that alone.
func versionsFlag(cmd *cobra.Command, o *arena.Options) {
	if cmd.Flags().Lookup("db") == nil {
		cmd.Flags().String("db", "", "the `URL` or file in which to look for BOT@VERSION (default $DICEARENA_DB, else dicearena.db)")
	}
	cmd.PreRun = func(*cobra.Command, []string) { o.DB = cmd.Flag("db").Value.String() }
}

func entriesFlag(cmd *cobra.Command, classes *[]string) {
	cmd.Flags().StringArrayVar(classes, "entries", nil, "the `PATH` of a class's download, folder or .csv list: an entrant for each student or team; repeat for more")
}

// botFlags declares the flags of every command that runs bots.
func botFlags(cmd *cobra.Command, o *arena.Options) {
	parsedFlag(cmd, &o.MoveTime, "move-time", "D", "1s", "time for each decision", parseTime)
	parsedFlag(cmd, &o.StartTime, "start-time", "D", "10s", "time from a bot's launch to its first answer", parseTime)
	parsedFlag(cmd, &o.Memory, "memory", "SIZE", "1GiB", "memory for each bot process", parseSize)
	sandboxFlags(cmd, o)
	versionsFlag(cmd, o)
}

func logFlag(cmd *cobra.Command, o *arena.Options) {
	cmd.Flags().StringVar(&o.Log, "log", "", "save the first 10 MiB that each bot prints, as NAME.log in this `DIR`")
}

func sandboxFlags(cmd *cobra.Command, o *arena.Options) {
	const help = "confine bots: auto, require or off (default require for entries, else auto)"
	parsedFlag(cmd, &o.Sandbox, "sandbox", "MODE", "", help, func(text string) (string, error) {
		mode, err := sandbox.ParseMode(text)
		return mode.String(), err
	})
	cmd.Flags().StringArrayVar(&o.AllowRead, "allow-read", nil, "a `PATH` that confined bots may read; repeat for more")
}

func workersFlag(cmd *cobra.Command, o *arena.Options) {
	parsedFlag(cmd, &o.Workers, "workers", "N", "", "how many bots think at once (default the CPUs)", func(text string) (int, error) {
		n, err := parseCount(text)
		return int(min(n, math.MaxInt32)), err
	})
}

// parseCount reads a positive whole number, also as 10,000 or 10_000 or 1e4.
func parseCount(text string) (int64, error) {
	if strings.HasSuffix(text, ".000") { // in much of Europe, 10.000 is ten thousand
		return 0, errors.New("it must be a whole number with no point, such as 10 or 10000")
	}
	n, err := strconv.ParseFloat(strings.NewReplacer(",", "", "_", "").Replace(text), 64)
	if err != nil || n < 1 || n != math.Trunc(n) {
		return 0, errors.New("it must be a whole number, 1 or more")
	}
	return int64(min(n, 1<<62)), nil
}

func parseTime(text string) (time.Duration, error) {
	d, err := time.ParseDuration(strings.ReplaceAll(text, " ", ""))
	if err != nil || d <= 0 {
		return 0, errors.New("it must be a positive time with its unit, such as 200ms or 5s")
	}
	return d, nil
}

func parseSize(text string) (int64, error) {
	n, err := humanize.ParseBytes(text)
	if err != nil || n < 1<<20 || n > math.MaxInt64 {
		return 0, errors.New("it must be a size of at least 1MiB, such as 512MiB or 2GB")
	}
	return int64(n), nil
}

// parseID reads the number of a tournament or a match.
func parseID(what, text string) (int64, error) {
	id, err := strconv.ParseInt(strings.ReplaceAll(strings.TrimPrefix(text, "#"), ",", ""), 10, 64)
	if err != nil || id < 1 {
		return 0, usage.Errorf("%q is not the number of a %s", text, what)
	}
	return id, nil
}
