package sandbox

import (
	"fmt"
	"strings"
)

// Mode says how much confinement to insist on.
type Mode string

const (
	// Default means that the user chose none. A program is then started as under Auto; package
	// host decides whether it may be started at all.
	Default Mode = ""
	// Auto confines as far as the system allows.
	Auto Mode = "auto"
	// Require refuses to start a program that cannot be fully confined.
	Require Mode = "require"
	// Off keeps only the memory limit, the clean environment and the group's lifetime.
	Off Mode = "off"
)

// ParseMode reads "auto", "require", "off", or nothing for [Default].
func ParseMode(text string) (Mode, error) {
	mode := Mode(strings.ToLower(strings.TrimSpace(text)))
	switch mode {
	case Default, Auto, Require, Off:
		return mode, nil
	}
	return Default, fmt.Errorf("unknown sandbox mode %q; use auto, require or off", text)
}

func (m Mode) String() string { return string(m) }

// Check reports what this system cannot prevent: as an error in Require mode, and otherwise as a
// warning. Both are empty where confinement is complete, and in Off mode.
func Check(mode Mode) (warning string, err error) {
	if mode == Off {
		return "", nil
	}
	gaps, err := systemGaps()
	if err != nil {
		return "", err
	}
	return judge(mode, gaps)
}

const waysOut = "use a Linux that confines them (5.13 or later, with Landlock enabled), " +
	"or give --sandbox auto if you trust them all"

func judge(mode Mode, gaps []string) (warning string, err error) {
	if len(gaps) == 0 {
		return "", nil
	}
	text := "bots cannot be fully confined here: " + strings.Join(gaps, "; ")
	if mode == Require {
		return "", fmt.Errorf("%s\nso none was run; %s", text, waysOut)
	}
	return text, nil
}
