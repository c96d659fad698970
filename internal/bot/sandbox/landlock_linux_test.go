package sandbox

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"

	seccomp "github.com/elastic/go-seccomp-bpf"
	"golang.org/x/sys/unix"
)

func init() { testPrograms["without errata"] = startWithoutErrata }

// startWithoutErrata imitates a kernel that cannot say which of Landlock's faults are fixed.
func startWithoutErrata() error {
	const errataFlag = 2
	err := seccomp.LoadFilter(seccomp.Filter{NoNewPrivs: true, Flag: seccomp.FilterFlagTSync, Policy: seccomp.Policy{
		DefaultAction: seccomp.ActionAllow,
		Syscalls: []seccomp.SyscallGroup{{Action: fail(unix.EINVAL), NamesWithCondtions: []seccomp.NameWithConditions{{
			Name: "landlock_create_ruleset", Conditions: []seccomp.Condition{{Argument: 2, Operation: seccomp.Equal, Value: errataFlag}},
		}}}},
	}})
	if err != nil {
		return err
	}
	if version := landlockVersion(); version >= landlockSignals {
		return fmt.Errorf("version %d is relied on", version)
	}
	spec := shell("cat /etc/shells")
	spec.Mode = Require
	spec.Stderr = os.Stdout
	p, err := Start(spec)
	if err == nil {
		<-p.Done()
	}
	return err
}

func TestLandlockWithoutErrata(t *testing.T) {
	fullCapabilities(t)
	t.Parallel()
	cmd := exec.Command(testBinary(t))
	cmd.Env = []string{programVariable + "=without errata"}
	output, err := cmd.CombinedOutput()
	must(t, err)
	if !strings.HasSuffix(string(output), "Permission denied\ndone\n") {
		t.Errorf("it printed %q", output)
	}
}
