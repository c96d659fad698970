package web

import (
	"slices"
	"sync"
	"time"

	"github.com/dicearena/dicearena/internal/analysis/mark"
	"github.com/dicearena/dicearena/internal/contest"
)

// A trialLog has each link's trials, for its own page. They are stored nowhere, and end with the server.
type trialLog struct {
	mu     sync.Mutex
	byLink map[string]*linkTrials
}

type linkTrials struct {
	running []*mark.Progress // the earliest first
	marked  []attempt        // likewise
}

// of needs the lock.
func (l *trialLog) of(link string) *linkTrials {
	if l.byLink == nil {
		l.byLink = map[string]*linkTrials{}
	}
	if l.byLink[link] == nil {
		l.byLink[link] = new(linkTrials)
	}
	return l.byLink[link]
}

// begin shows a trial's progress until end is called.
func (l *trialLog) begin(link string) (progress *mark.Progress, end func()) {
	progress = new(mark.Progress)
	l.mu.Lock()
	defer l.mu.Unlock()
	trials := l.of(link)
	trials.running = append(trials.running, progress)
	return progress, func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		trials.running = slices.DeleteFunc(trials.running, func(other *mark.Progress) bool { return other == progress })
	}
}

// progress gives that of the link's earliest trial that is not over, or nil.
func (l *trialLog) progress(link string) *contest.Progress {
	l.mu.Lock()
	defer l.mu.Unlock()
	running := l.of(link).running
	if len(running) == 0 {
		return nil
	}
	share, stage := running[0].Now()
	return &contest.Progress{Share: share, Stage: stage}
}

// add notes the mark of a trial, and gives the trial before it, or nil.
func (l *trialLog) add(link string, scale mark.Scale, got float64) (before *attempt) {
	l.mu.Lock()
	defer l.mu.Unlock()
	trials := l.of(link)
	earlier := onScale(trials.marked, scale)
	if len(earlier) > 0 {
		before = &earlier[len(earlier)-1]
	}
	now := time.Now().Truncate(time.Second) // as an entry's time is, so that the two sort in order
	marked := append(earlier, attempt{At: now, Mark: got, scale: scale.Flags()})
	trials.marked = marked[max(0, len(marked)-attemptsPlotted):]
	return before
}

// marked gives the link's trials that got a mark on a scale.
func (l *trialLog) marked(link string, scale mark.Scale) []attempt {
	l.mu.Lock()
	defer l.mu.Unlock()
	return onScale(l.of(link).marked, scale)
}

// onScale leaves out the trials from before the organiser changed the points.
func onScale(trials []attempt, scale mark.Scale) []attempt {
	return slices.DeleteFunc(slices.Clone(trials), func(a attempt) bool { return a.scale != scale.Flags() })
}
