//go:build linux

package faults

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/dicearena/dicearena/internal/dev/clitest"
)

// A read from a named pipe stands for any step that looks at no context.
func TestSIGTERMEndsACommandThatIsStuck(t *testing.T) {
	t.Parallel()
	u := clitest.NewUser(t)
	u.Run("contest", "new", "c").Expect(0)
	roster := filepath.Join(u.Dir, "roster.csv")
	must(t, syscall.Mkfifo(roster, 0o600))
	invite := u.Start("contest", "invite", "c", "--roster", roster)
	var writer *os.File
	invite.Until("it opens the roster", func() bool {
		writer, _ = os.OpenFile(roster, os.O_WRONLY|syscall.O_NONBLOCK, 0)
		return writer != nil
	})
	defer writer.Close()
	invite.Signal(syscall.SIGTERM)
	invite.Wait().Expect(130, "interrupted")
}
