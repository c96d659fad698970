package contest

import (
	"context"
	"fmt"
	"hash/maphash"
	"slices"
	"time"

	"github.com/dicearena/dicearena/internal/store"
	"github.com/dicearena/dicearena/internal/store/record"
)

// A kind says how urgent a task is, the most urgent first.
type kind int

const (
	judging   kind = iota // an entry that is to count, or finding out whether one that waits can run
	computing             // a tournament of exact tables
	trying                // a student's trial
	playing               // a tournament with matches
	closing               // the final, the revealing of the secret, and the exhibition
	idling                // judging an earlier version, so that its mark is there to see
)

// A task is one piece of work.
type task struct {
	kind kind
	// key is the same for the same work, whichever reading it follows from.
	key   string
	owner entrantID // whose work it is, or nobody
	run   func(context.Context, *session) error
	// version is the one that it judges, or "".
	version string

	// A tournament of the ladder has its tables, and once it is stored its record.
	tables map[tableKey]bool
	stored *store.ContestTournament
	asOf   record.ChangeID // the last amendment when it was planned

	// gone is closed when nobody waits for a trial any more.
	gone <-chan struct{}
}

// An agenda works out what a contest has left to do. It starts nothing.
type agenda struct {
	*reading
	goal goal
	// mended has the tournament that left each bot waiting, if the bot has since been seen to start.
	mended *mendings
	// finalEnd gives the deadline of a final that starts now.
	finalEnd func() time.Time
	toTopUp  record.TournamentID
}

// tasks lists all that is left, the most urgent first.
func (a agenda) tasks() ([]*task, error) {
	finalising := a.Closed && !a.Revealed
	if finalising && a.goal == serving {
		return nil, nil // the command that closes it is at work
	}
	tasks := a.entryTasks()
	switch {
	case !a.Closed:
		tournaments, err := a.ladderTasks()
		return slices.Concat(tasks, tournaments, a.idleTasks()), err
	case a.Revealed || a.goal == closed:
		step, err := a.closingTask()
		if step != nil {
			tasks = append(tasks, step)
		}
		return tasks, err
	}
	return tasks, nil
}

// entryTasks judges the entries that are to count, in the order in which they came, and probes those that a tournament left waiting.
func (a agenda) entryTasks() (tasks []*task) {
	entries := a.lineup.counting()
	slices.Sort(entries)
	for _, entry := range a.entries.distinct(entries) {
		occasion, lacking := a.lineup.lacks(entry)
		if lacking {
			tasks = append(tasks, a.judgeTask(judging, entry, occasion))
		}
		if a.lineup.mayPlay(entry) && a.isStalled(entry) {
			tasks = append(tasks, a.probeTask(entry))
		}
	}
	return tasks
}

func (a agenda) judgeTask(urgency kind, entry entryID, occasion record.Occasion) *task {
	e := a.Entry(entry)
	t := &task{kind: urgency, owner: e.Entrant, version: e.Version}
	t.key = fmt.Sprint("judge ", e.Version, " ", occasion, urgency, judgedAsOf(a.Contest, e.Version), a.Reopened)
	t.run = func(ctx context.Context, s *session) error { return s.judge(ctx, a.reading, entry, occasion) }
	return t
}

// isStalled reports whether an entry's last tournament could not run it, and nothing has shown that this has changed.
func (a agenda) isStalled(entry entryID) bool {
	stall := a.lineup.stall(entry)
	return stall != nil && !a.mended.has(a.entries.botOf(entry), stall.tournament)
}

// probeTask stores nothing, so it can be repeated until the machine is mended.
func (a agenda) probeTask(entry entryID) *task {
	bot := a.entries.botOf(entry)
	t := &task{kind: judging, key: fmt.Sprint("probe ", bot), owner: a.Entry(entry).Entrant}
	t.run = func(ctx context.Context, s *session) error {
		if s.remote || s.canRun(ctx, a.reading, entry) {
			a.mended.add(bot, a.lineup.stall(entry).tournament)
		}
		return nil
	}
	return t
}

// idleTasks has a server judge the versions that were replaced before their turn, or that an amendment has outdated.
func (a agenda) idleTasks() (tasks []*task) {
	if a.goal != serving {
		return nil
	}
	counting := a.entries.setOf(a.lineup.counting())
	for _, entrant := range entrantsOf(a.Contest) {
		for _, entry := range a.entries.of(entrant) {
			if counting[a.entries.botOf(entry)] || a.lineup.broken(entry) {
				continue
			}
			if occasion, lacking := a.lineup.lacks(entry); lacking {
				tasks = append(tasks, a.judgeTask(idling, entry, occasion))
			}
		}
	}
	return tasks
}

// ladderTasks starts tournaments for the missing tables, and then resumes those that are unfinished.
func (a agenda) ladderTasks() (tasks []*task, err error) {
	field := slices.DeleteFunc(a.lineup.playing(), a.isStalled)
	missing, err := planner{a.reading}.missingTables(field)
	if err != nil {
		return nil, err
	}
	for _, tables := range newGrouping(a.reading).divide(missing) {
		t := a.tournamentTask(tables, "new")
		t.run = func(ctx context.Context, s *session) error {
			return s.play(ctx, a.reading, planner{a.reading}.ladderPlan(tables), time.Time{})
		}
		tasks = append(tasks, t)
	}
	for _, stored := range a.unfinished(record.Ladder) {
		t := a.tournamentTask(plannedTables(stored.Plan), stored.ID)
		t.stored = stored
		t.run = func(ctx context.Context, s *session) error { return s.resumeLadder(ctx, a.reading, stored) }
		tasks = append(tasks, t)
	}
	if a.goal != ranked {
		return tasks, nil
	}
	everyoneRanked, err := a.areRanked(field)
	if everyoneRanked {
		tasks = slices.DeleteFunc(tasks, func(t *task) bool { return t.kind == playing })
	}
	return tasks, err
}

// areRanked reports whether some entries have their ranks, slow ones apart.
func (a agenda) areRanked(entries []entryID) (bool, error) {
	k, err := a.ranking()
	if err != nil {
		return false, err
	}
	isUnranked := func(entry entryID) bool {
		return k.scores[a.entries.botOf(entry)] == nil && a.lineup.speedOf(entry) != slow
	}
	return !slices.ContainsFunc(entries, isUnranked), nil
}

var keySeed = maphash.MakeSeed()

func (a agenda) tournamentTask(tables [][]entryID, id any) *task {
	t := &task{kind: computing, tables: map[tableKey]bool{}, asOf: lastAmendment(a.Contest)}
	grouping := newGrouping(a.reading)
	var sum uint64
	for _, table := range tables {
		key := a.entries.keyOf(table)
		t.tables[key] = true
		sum += maphash.Comparable(keySeed, key)
		if grouping.speedOf(table) > computed {
			t.kind = playing
		}
	}
	t.key = fmt.Sprint("tournament ", id, " ", sum, t.asOf)
	return t
}

// lastAmendment gives the last change that outdated any table or dice.
func lastAmendment(r *record.Contest) record.ChangeID {
	last := max(r.Amendments.Limits, r.Reopened)
	for _, change := range r.Amendments.Rejudged {
		last = max(last, change)
	}
	return last
}
