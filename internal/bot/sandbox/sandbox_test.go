package sandbox

import (
	"strings"
	"testing"
)

func TestParseMode(t *testing.T) {
	for _, mode := range []Mode{Auto, Require, Off} {
		for _, text := range []string{mode.String(), " " + strings.ToUpper(mode.String())} {
			if got, err := ParseMode(text); got != mode || err != nil {
				t.Errorf("ParseMode(%q) = %v, %v", text, got, err)
			}
		}
	}
	if _, err := ParseMode("on"); err == nil || !strings.Contains(err.Error(), "auto, require or off") {
		t.Errorf("ParseMode(on) fails with %v, which does not list the modes", err)
	}
}

func TestAGapWarnsOrRefuses(t *testing.T) {
	gaps := []string{"no lock", "no key"}
	if warning, err := judge(Auto, gaps); err != nil || !strings.Contains(warning, "no lock; no key") {
		t.Errorf("auto: %q, %v", warning, err)
	}
	if _, err := judge(Require, gaps); err == nil || !strings.Contains(err.Error(), "no lock; no key") {
		t.Errorf("require: %v", err)
	}
	if warning, err := judge(Require, nil); warning != "" || err != nil {
		t.Errorf("require, with no gap: %q, %v", warning, err)
	}
	if warning, err := Check(Off); warning != "" || err != nil {
		t.Errorf("off: %q, %v", warning, err)
	}
}

func TestHint(t *testing.T) {
	for output, want := range map[string]string{
		"PermissionError: [Errno 13] Permission denied: '/home'": "has no network",
		"Error: EACCES, open 'x'":                                "has no network",
		"ModuleNotFoundError: No module named 'numpy'":           "loads only",
		"Error: Cannot find module 'dice'":                       "loads only",
	} {
		if got := Auto.Hint(output); !strings.Contains(got, want) {
			t.Errorf("%q: the hint is %q", output, got)
		}
		if got := Off.Hint(output); got != "" {
			t.Errorf("%q, unconfined: the hint is %q", output, got)
		}
	}
	if got := Auto.Hint("IndexError: list index out of range"); got != "" {
		t.Errorf("a plain mistake has the hint %q", got)
	}
}
