//go:build !unix

package lang

import "os/exec"

func killTreeOnCancel(*exec.Cmd) {}
