package lang

import (
	"context"
	"fmt"
	"os/exec"
	"strings"
	"sync"
	"time"

	"github.com/dicearena/dicearena/internal/bot/cache"
)

// A memo remembers texts for the life of the process. Errors are not remembered.
type memo struct {
	mu      sync.Mutex
	results map[string]string
}

func (m *memo) get(key string, compute func() (string, error)) (string, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	result, known := m.results[key]
	if known {
		return result, nil
	}
	result, err := compute()
	if err != nil {
		return "", err
	}
	if m.results == nil {
		m.results = map[string]string{}
	}
	m.results[key] = result
	return result, nil
}

// probes holds what each tool said of itself, since a shim takes longer to start
// than a bot does.
var probes memo

// probe is [probeAfresh], for a question whose answer does not change.
func probe(ctx context.Context, c *cache.Cache, program string, args ...string) (string, error) {
	return probes.get(fmt.Sprintf("%q %q", program, args), func() (string, error) {
		return probeAfresh(ctx, c, program, args...)
	})
}

// probeAfresh runs one of the user's tools, unconfined, and returns its standard output
// followed by its standard error. No bot may choose the program. It runs in the
// cache's folder, where no bot can have put a module or a version file.
func probeAfresh(ctx context.Context, c *cache.Cache, program string, args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, trialTime)
	defer cancel()
	var stderr strings.Builder
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir = c.Dir
	cmd.Stderr = &stderr
	cmd.WaitDelay = time.Second
	stdout, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s does not work (%w): %s", program, err, strings.TrimSpace(stderr.String()))
	}
	return string(stdout) + stderr.String(), nil
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(text, "\n")
	return strings.TrimSpace(line)
}
