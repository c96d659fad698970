package usage

import (
	"errors"
	"fmt"
	"testing"
)

func TestAWrappedErrorIsStillOneOfUsage(t *testing.T) {
	err := fmt.Errorf("in the settings: %w", Errorf("--matches cannot be %d", -1))
	found, ok := errors.AsType[*Error](err)
	if !ok || found.Error() != "--matches cannot be -1" {
		t.Errorf("found %v in %v", found, err)
	}
}
