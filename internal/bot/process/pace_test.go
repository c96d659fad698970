package process

import (
	"testing"
	"time"
)

func TestPausesRecoverFromAStall(t *testing.T) {
	const views, decision = 200, 10 * time.Microsecond
	// batch gives the time until all answers are read, and the number of reads.
	batch := func(p *pace) (took time.Duration, reads int) {
		p.begin()
		for answered := 0; answered < views; reads++ {
			took = max(took, time.Duration(answered+1)*decision)
			answered = min(views, int(took/decision))
			took += p.pause(time.Unix(1, 0).Add(took), answered, views-answered)
		}
		return took, reads
	}
	p := &pace{decision: 50 * decision}
	for range 20 {
		batch(p)
	}
	if took, reads := batch(p); took > views*decision*11/10 || reads > views/10 {
		t.Errorf("%d answers of %v each took %v and %d reads", views, decision, took, reads)
	}
}
