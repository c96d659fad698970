package lang

import (
	"context"
	"encoding/json"

	"github.com/dicearena/dicearena/internal/bot/cache"
)

// A Python is the one that runs entries, as their authors are told of it.
type Python struct {
	Version string
	// Libraries are those installed, each as its name and version.
	Libraries []string
}

const librariesProbe = `import importlib.metadata, json
names = {f"{d.metadata['Name']} {d.version}" for d in importlib.metadata.distributions() if d.metadata["Name"] not in (None, "dicearena")}
print(json.dumps(sorted(names, key=str.lower)))`

// EntriesPython describes the Python that this machine gives every entry.
func EntriesPython(ctx context.Context) (Python, error) {
	c, err := cache.Open()
	if err != nil {
		return Python{}, err
	}
	installed, err := usualPython(ctx, c)
	if err != nil {
		return Python{}, err
	}
	python := Python{Version: installed.version}
	// With -I it sees neither PYTHONPATH nor the user's own packages, and nor does an entry.
	output, err := probeAfresh(ctx, c, installed.path, "-I", "-W", "ignore", "-c", librariesProbe)
	if err != nil {
		return python, err
	}
	err = json.Unmarshal([]byte(firstLine(output)), &python.Libraries)
	return python, err
}
