package sandbox

import "runtime"

// KilledExit is the [Process.Exit] of a program that [Process.Kill] has ended.
func KilledExit() string {
	if runtime.GOOS == "windows" {
		return "exit status 1"
	}
	return "signal: killed"
}
