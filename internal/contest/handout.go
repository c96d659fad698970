package contest

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/dicearena/dicearena/internal/text"
)

const largestHandout = 256 << 10

// ReadHandout gives the text of an organiser's file, for [Settings]. An empty path stands for none.
func ReadHandout(path string) (string, error) {
	if path == "" {
		return "", nil
	}
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	saved, err := io.ReadAll(io.LimitReader(file, largestHandout+1))
	if err != nil {
		return "", err
	}
	if len(saved) > largestHandout {
		return "", fmt.Errorf("a handout has %d KiB at most; link to its pictures", largestHandout>>10)
	}
	handout := string(text.Decode(saved))
	if strings.ContainsRune(handout, 0) || strings.HasPrefix(handout, "%PDF") {
		return "", errors.New("it is not text; save the handout as Markdown")
	}
	return strings.ReplaceAll(handout, "\r\n", "\n"), nil
}
