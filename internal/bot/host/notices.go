package host

import (
	"maps"
	"strings"
	"sync"
	"time"
)

const (
	warningPrefix = "warning: "
	// warnAgain is how long a warning stands. Only a server lives to repeat one.
	warnAgain = time.Hour
)

// Notices gives a function that passes on notices one at a time, and no warning twice. With nil, it
// drops them.
func Notices(notice func(string)) func(string) {
	if notice == nil {
		return func(string) {}
	}
	var mu sync.Mutex
	warned := map[string]time.Time{}
	return func(text string) {
		mu.Lock()
		defer mu.Unlock()
		if strings.HasPrefix(text, warningPrefix) {
			maps.DeleteFunc(warned, func(_ string, at time.Time) bool { return time.Since(at) > warnAgain })
			if _, stands := warned[text]; stands {
				return
			}
			warned[text] = time.Now()
		}
		notice(text)
	}
}
