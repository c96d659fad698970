package role

import (
	"fmt"
	"os"
	"os/exec"
	"testing"
)

func TestMain(m *testing.M) {
	for _, r := range []Role{Builtin, Launcher, Cleaner} {
		r.Take(func(argument string) { fmt.Printf("%s with %q", r, argument) })
	}
	m.Run()
}

func TestAProcessTakesItsRoleAndNothingElse(t *testing.T) {
	program, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	for r, argument := range map[Role]string{Builtin: "", Cleaner: "two words"} {
		_, env := r.Command(argument)
		cmd := exec.Command(program, "-test.run=^$")
		cmd.Env = append(os.Environ(), env...)
		got, err := cmd.Output()
		want := fmt.Sprintf("%s with %q", r, argument)
		if err != nil || string(got) != want {
			t.Errorf("got %q and the error %v, want %q", got, err, want)
		}
	}
}
