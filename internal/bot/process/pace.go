package process

import "time"

// A pace follows how fast a script answers, so that its lines can be read in
// bunches. Waking for each would cost the bot more than a simple decision does.
type pace struct {
	decision time.Duration // when last seen

	flowing  time.Time // when the batch's first answers came
	flowFrom int       // how many they were
	paused   bool      // before the latest read
}

// begin precedes each batch.
func (p *pace) begin() {
	p.flowing = time.Time{}
	p.paused = false
}

// pause follows each read, and gives most of the time that the answers still to come will take.
func (p *pace) pause(now time.Time, answered, left int) time.Duration {
	switch {
	case left == 0 && p.paused:
		// The bot may have finished long ago. Unless the pauses shrink, one stall would slow it for good.
		p.decision = p.decision * 3 / 4
		return 0
	case answered == 0 || left == 0:
		return 0
	case p.flowing.IsZero():
		p.flowing = now
		p.flowFrom = answered
	case answered-p.flowFrom >= 8:
		p.decision = now.Sub(p.flowing) / time.Duration(answered-p.flowFrom)
	}
	expected := p.decision * time.Duration(left) * 7 / 8
	p.paused = expected > 50*time.Microsecond && p.decision < time.Millisecond
	if !p.paused {
		return 0
	}
	return min(expected, 10*time.Millisecond)
}
