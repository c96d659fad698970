package mark

import (
	"sync"
	"sync/atomic"

	"github.com/dicearena/dicearena/internal/bot/answers"
	"github.com/dicearena/dicearena/internal/game/hand"
	"github.com/dicearena/dicearena/internal/text"
)

// Progress says how far a judging has come. The zero value has not begun. Any
// goroutine may read it at any time.
type Progress struct {
	mu sync.Mutex
	// matches are those played, of so many expected.
	matches  int64
	expected float64
	// asked counts the views of a survey, of so many planned. It is nil while there is no survey.
	asked   *atomic.Int64
	planned int
}

// Now gives the share that is done of the present stage, which stays below 1, and the stage in words.
func (p *Progress) Now() (share float64, stage string) {
	const nearly = 0.99
	p.mu.Lock()
	defer p.mu.Unlock()
	switch {
	case p.asked != nil:
		return min(float64(p.asked.Load())/float64(p.planned), nearly), "asking it every position"
	case p.matches > 0:
		return min(float64(p.matches)/p.expected, nearly), text.Plural(p.matches, "match") + " played"
	}
	return 0, "starting it"
}

func (p *Progress) reset() { p.played(0, 0) }

func (p *Progress) played(matches int64, expected float64) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.matches = matches
	p.expected = expected
	p.asked = nil
}

// beginAsking gives the counter for a survey's views.
func (p *Progress) beginAsking(rules hand.Rules) *atomic.Int64 {
	planned := answers.SurveyViews(rules)
	p.mu.Lock()
	defer p.mu.Unlock()
	p.planned = planned
	p.asked = new(atomic.Int64)
	return p.asked
}
