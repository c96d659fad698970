package mark

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/dicearena/dicearena/internal/bot/host"
	"github.com/dicearena/dicearena/internal/bot/manifest"
	"github.com/dicearena/dicearena/internal/text"
)

// A Report is the marks of some bots under one set of rules.
type Report struct {
	Rules      string   `json:"rules"`
	Points     float64  `json:"points"`
	PassPoints float64  `json:"pass_points"`
	Precision  float64  `json:"precision"`
	Bots       []Result `json:"bots"`
}

// NamedAndUnrated gives the bots that an argument named, and that have no mark.
func (r Report) NamedAndUnrated() (names []string) {
	for _, bot := range r.Bots {
		if bot.Named && bot.Status != Rated {
			names = append(names, bot.Bot)
		}
	}
	return names
}

// A class is the bots of one call of [Run].
type class struct {
	host    *host.Host
	options Options
	bots    []manifest.Manifest
	// These are by bot.
	progress []Progress

	mu      sync.Mutex
	results []Result // with no status until the bot is judged
}

// Run judges some bots, as many at once as there are workers. Show is told how far that has come.
// A failure of this machine leaves one bot waiting, and the others go on.
func Run(ctx context.Context, h *host.Host, bots []manifest.Manifest, o Options, show func(share float64, words string)) (Report, error) {
	if slices.ContainsFunc(bots, manifest.Manifest.IsEntry) {
		if err := h.AdmitEntries(); err != nil {
			return Report{}, err
		}
	}
	c := &class{host: h, options: o, bots: bots, progress: make([]Progress, len(bots)), results: make([]Result, len(bots))}
	watching, stop := context.WithCancel(ctx)
	var watcher sync.WaitGroup
	watcher.Go(func() { c.watch(watching, show) })
	defer watcher.Wait()
	defer stop()

	var group errgroup.Group
	group.SetLimit(h.Limits.Workers)
	for _, copies := range copiesAmong(bots) {
		group.Go(func() error { return c.judge(ctx, copies) })
	}
	if err := group.Wait(); err != nil {
		return Report{}, err
	}
	scale := o.Scale.WithDefaults()
	return Report{
		Rules: o.Rules.String(), Bots: c.results,
		Points: scale.Points, PassPoints: *scale.PassPoints, Precision: scale.Precision,
	}, nil
}

// copiesAmong groups the places of the bots that are one program, started alike.
func copiesAmong(bots []manifest.Manifest) (groups [][]int) {
	type program struct {
		version string
		isEntry bool
	}
	groupOf := map[program]int{}
	for i, m := range bots {
		if !m.Record.HasFiles() {
			groups = append(groups, []int{i})
			continue
		}
		key := program{m.Version, m.IsEntry()}
		if _, seen := groupOf[key]; !seen {
			groupOf[key] = len(groups)
			groups = append(groups, nil)
		}
		group := groupOf[key]
		groups[group] = append(groups[group], i)
	}
	return groups
}

// judge gives copies one judgement, so that they have one mark even if they draw their own
// lots. The words of any other verdict may name a student's files, and are not shared.
func (c *class) judge(ctx context.Context, copies []int) error {
	var judgement Judgement
	var judged manifest.Manifest
	for _, i := range copies {
		if err := ctx.Err(); err != nil {
			return err
		}
		if judgement.Status != Rated {
			judgement = c.judgeOne(ctx, i)
			judged = c.bots[i]
		}
		result := judgement.Result(c.bots[i], c.options.Scale)
		result.renameInCommands(judged.Arg, c.bots[i].Arg)
		c.mu.Lock()
		c.results[i] = result
		c.mu.Unlock()
	}
	return ctx.Err()
}

// renameInCommands keeps the name of the copy that was judged out of a classmate's result.
func (r *Result) renameInCommands(from, to string) {
	rename := strings.NewReplacer(" --bot "+text.ShellWord(from), " --bot "+text.ShellWord(to))
	for i, f := range r.Faults {
		r.Faults[i].Command = rename.Replace(f.Command)
	}
	for i, m := range r.Mistakes {
		r.Mistakes[i].Command = rename.Replace(m.Command)
	}
}

func (c *class) judgeOne(ctx context.Context, bot int) Judgement {
	o := c.options
	o.Progress = &c.progress[bot]
	judgement, err := Judge(ctx, c.host, c.bots[bot], o)
	if err != nil {
		return Judgement{Status: Waiting, Reason: "This machine failed, which is no fault of the bot's: " + err.Error()}
	}
	return judgement
}

// watch shows the progress until the context ends. It never goes back, although a bot's next stage does.
func (c *class) watch(ctx context.Context, show func(share float64, words string)) {
	ticker := time.NewTicker(200 * time.Millisecond)
	defer ticker.Stop()
	var furthest float64
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
			share, words := c.status()
			furthest = max(furthest, share)
			show(furthest, words)
		}
	}
}

// status tells of the first bot that is not judged yet, which is the one that has taken longest.
func (c *class) status() (share float64, words string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	done := 0
	oldest := ""
	for i, result := range c.results {
		if result.Status != "" {
			done++
			continue
		}
		part, stage := c.progress[i].Now()
		share += part
		if oldest == "" {
			oldest = fmt.Sprintf("; %s: %s", c.bots[i].Name, stage)
		}
	}
	words = fmt.Sprintf("%s of %s marked%s", text.Count(done), text.Plural(len(c.bots), "bot"), oldest)
	return (share + float64(done)) / float64(len(c.bots)), words
}
