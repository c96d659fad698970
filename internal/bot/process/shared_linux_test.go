package process

import (
	"testing"

	"github.com/dicearena/dicearena/internal/wire"
)

func TestABotCannotResizeItsSharedMemory(t *testing.T) {
	memory, theirs := share()
	if memory == nil {
		t.Skip("this system shares no memory")
	}
	defer memory.Close()
	defer theirs.Close()
	for _, size := range []int64{0, 2 * wire.SharedSize} {
		if theirs.Truncate(size) == nil {
			t.Errorf("it can be made %d bytes", size)
		}
	}
}
