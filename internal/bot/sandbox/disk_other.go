//go:build !linux

package sandbox

// On these systems a full disk shows only by refusing a write, and no disk is taken for noexec.

func lacksRoom(string) bool { return false }

func noExec(string) bool { return false }

func holdsMachineCode(string) bool { return false }

func (p *Process) passedLimit() bool { return false }
