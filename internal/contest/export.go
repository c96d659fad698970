package contest

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/dicearena/dicearena/internal/bot/builtin"
	"github.com/dicearena/dicearena/internal/bot/manifest"
	"github.com/dicearena/dicearena/internal/bot/snapshot"
	"github.com/dicearena/dicearena/internal/intake/entrypoint"
	"github.com/dicearena/dicearena/internal/limit"
	"github.com/dicearena/dicearena/internal/store/record"
	"github.com/dicearena/dicearena/internal/text"
	"github.com/dicearena/dicearena/internal/tournament/pairing"
)

// The folders that [Report.Export] writes.
const (
	EntriesFolder = "entries" // each entrant's entry, as the report describes it
	OthersFolder  = "other-entries"
)

// FileNames gives for each entrant a name that any file system takes, and that is no other's in any letter case.
func (report Report) FileNames() []string {
	names := make([]string, len(report.Entrants))
	taken := map[string]bool{}
	for i, e := range report.Entrants {
		stem := fileName(e.Bot)
		names[i] = stem
		for n := 2; taken[strings.ToLower(names[i])]; n++ {
			names[i] = fmt.Sprintf("%s-%d", stem, n)
		}
		taken[strings.ToLower(names[i])] = true
	}
	return names
}

func fileName(name string) string {
	safe := func(c rune) rune {
		if unicode.In(c, unicode.L, unicode.N, unicode.M) || strings.ContainsRune(" -_.", c) {
			return c
		}
		return '_'
	}
	name = fmt.Sprintf("%.60s", name)
	name = strings.Trim(strings.Map(safe, name), ". ")
	if !filepath.IsLocal(name) { // empty, or a device of Windows
		return "_" + name
	}
	return name
}

// Export writes every entry under a folder. It gives the command that repeats the final from there, or "" if there is none.
func (report Report) Export(ctx context.Context, dir string) (command string, err error) {
	r := report.reading
	arguments := map[entryID]string{}
	for i, name := range report.FileNames() {
		e := report.Entrants[i]
		entries := r.entries.handedIn(e.id)
		for n, entry := range entries {
			version := short(r.entries.versionOf(entry))
			folder := filepath.Join(OthersFolder, name, fmt.Sprintf("%d-%s", len(entries)-n, version))
			if entry == r.entries.original(e.entry) {
				folder = filepath.Join(EntriesFolder, name)
			}
			// A name with options cannot be given, so it has to come about again by default.
			if stem, _, hasOptions := strings.Cut(e.Bot, ":"); hasOptions {
				folder = filepath.Join(folder, fileName(stem))
			}
			arguments[entry], err = report.export(ctx, r.Entry(entry), e.Bot, dir, folder)
			if err != nil {
				return "", fmt.Errorf("cannot write the entry of %s: %w", e.Bot, err)
			}
		}
	}
	if r.final == nil {
		return "", nil
	}
	for _, e := range r.final.Entrants {
		if e.Entry != anchor {
			arguments[e.Entry] = arguments[r.entries.original(e.Entry)]
		}
	}
	return repeatCommand(r.final.Plan, r.Settings, arguments), nil
}

// export writes one entry, and gives the argument that names it from dir.
func (report Report) export(ctx context.Context, e record.Entry, name, dir, folder string) (string, error) {
	path := filepath.Join(dir, folder)
	if e.Raw {
		content, err := report.contest.store.Bots.Get(ctx, e.Hash)
		if err == nil {
			err = os.MkdirAll(path, 0o755)
		}
		if err != nil {
			return "", err
		}
		return "", os.WriteFile(filepath.Join(path, fileName(e.File)), content, 0o644)
	}
	bot, err := report.contest.unpack(ctx, e, name)
	if err != nil || bot.Builtin {
		return bot.Policy(), err
	}
	defer bot.Release()
	if problem := bot.Problem(); problem != "" {
		return "", report.exportRejected(ctx, e, problem, path)
	}
	argument, err := bot.Export(path)
	if err == nil {
		err = nameMain(bot, path)
	}
	return filepath.ToSlash(folder) + filepath.ToSlash(strings.TrimPrefix(argument, path)), err
}

// nameMain adds to an exported folder the file that names its main script, if the
// entry is stored with another than would be chosen today.
func nameMain(bot manifest.Manifest, path string) error {
	layout := bot.Record.Layout
	if layout.Lone || layout.Entry == "" || layout.Package != "" {
		return nil
	}
	files, _, _ := entrypoint.WithMain(slices.Clone(bot.Snapshot.Files), layout.Entry) // with no choice, run says why
	for _, f := range files {
		if snapshot.Named(bot.Snapshot.Files, f.Name) == nil {
			return os.WriteFile(filepath.Join(path, f.Name), f.Data, 0o644)
		}
	}
	return nil
}

// exportRejected writes the files of what is no bot, beside the reason.
func (report Report) exportRejected(ctx context.Context, e record.Entry, problem, path string) error {
	packed, err := report.contest.store.Bots.Get(ctx, e.Hash)
	if err == nil {
		err = os.MkdirAll(path, 0o755)
	}
	if err == nil {
		err = manifest.ExportPacked(packed, path)
	}
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(path, "NOT-A-BOT.txt"), []byte(problem+"\n"), 0o644)
}

// repeatCommand gives the command that plays a final again, from the argument that names each entry.
func repeatCommand(plan *record.Plan, settings Settings, arguments map[entryID]string) string {
	words := []string{"dicearena", "run", "--seed", plan.Seed, "--rules", plan.Rules, "--matches", strconv.FormatInt(plan.MatchesPerTable(), 10)}
	add := func(wanted bool, flag ...string) {
		if wanted {
			words = append(words, flag...)
		}
	}
	add(plan.Lenient, "--lenient")
	add(plan.Exact, "--exact")
	add(plan.Tabulate && !plan.Exact, "--tabulate")
	add(settings.NoReference, "--no-reference")
	add(true, limitFlags(plan.PerBot)...)
	for _, gauntlet := range plan.Gauntlets {
		add(true, "--gauntlet", gauntlet)
	}
	roundRobin := pairing.RoundRobin{}.Count(len(plan.Entrants), plan.Players)
	sampled := len(plan.Gauntlets) == 0 && int64(plan.TableCount()) < roundRobin
	add(settings.Tables > 0 || sampled, "--tables", strconv.Itoa(plan.TableCount()))
	for _, path := range settings.AllowRead {
		add(true, "--allow-read", path)
	}
	looksLikeAFlag := func(e record.Entrant) bool { return strings.HasPrefix(e.Name, "-") }
	add(slices.ContainsFunc(plan.Entrants, looksLikeAFlag), "--")
	for _, e := range plan.Entrants {
		argument := arguments[e.Entry]
		switch {
		case e.Entry == anchor:
			add(len(plan.Entrants) == 2, builtin.Anchor) // one bot alone would bring in all the built-ins
		case argument == e.Name, strings.Contains(e.Name, ":"):
			add(true, argument)
		default:
			add(true, e.Name+"="+argument)
		}
	}
	return commandLine(words, text.PosixWord)
}

func commandLine(words []string, quote func(string) string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = quote(word)
	}
	return strings.Join(quoted, " ")
}

// limitFlags gives those for the limits that are not the defaults.
func limitFlags(l limit.PerBot) (flags []string) {
	if l.MoveTime != limit.DefaultMoveTime {
		flags = append(flags, "--move-time", l.MoveTime.String())
	}
	if l.StartTime != limit.DefaultStartTime {
		flags = append(flags, "--start-time", l.StartTime.String())
	}
	if l.Memory != limit.DefaultMemory {
		flags = append(flags, "--memory", strconv.FormatInt(l.Memory, 10))
	}
	return flags
}
