package process

import "time"

// Usage gives the time that the running program has computed, and that it has waited
// for a core. It is slow, and reports false where the system does not tell.
func (p *Process) Usage() (cpu, waiting time.Duration, ok bool) {
	if p.child == nil {
		return 0, 0, false
	}
	return p.child.clock.process.Usage()
}
