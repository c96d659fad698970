//go:build !unix

package entrant

import "os/exec"

func holdForks() (release func()) { return func() {} }

func killTreeOnCancel(*exec.Cmd) {}
