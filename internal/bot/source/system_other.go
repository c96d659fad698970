//go:build !unix

package source

import "os/exec"

func holdForks() (release func()) { return func() {} }

func killTreeOnCancel(*exec.Cmd) {}
