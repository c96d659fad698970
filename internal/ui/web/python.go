package web

import (
	"context"
	"sync"
	"time"

	"github.com/dicearena/dicearena/internal/bot/lang"
)

// pythonKept is how long a library that the organiser installs may be missing from the handout.
const pythonKept = 5 * time.Minute

// knownPython keeps what the entries' Python last said of itself. No page waits while another asks it.
type knownPython struct {
	asking sync.Mutex
	asked  time.Time

	mu     sync.Mutex
	python lang.Python
}

func (k *knownPython) get(ctx context.Context) lang.Python {
	if k.asking.TryLock() {
		k.refresh(ctx)
		k.asking.Unlock()
	}
	k.mu.Lock()
	defer k.mu.Unlock()
	return k.python
}

func (k *knownPython) refresh(ctx context.Context) {
	if time.Since(k.asked) < pythonKept {
		return
	}
	python, _ := lang.EntriesPython(ctx) // the page says what is not known
	if ctx.Err() != nil {
		return
	}
	k.asked = time.Now()
	k.mu.Lock()
	defer k.mu.Unlock()
	k.python = python
}
