// Package dicearena carries the source of the packages that a bot may import,
// so that the program can build bots and start new ones without a checkout.
//
// To write a bot, see package sdk. To run a tournament from Go, see package
// arena.
package dicearena

import (
	"embed"
	"io/fs"
)

//go:embed go.mod go.sum LICENSE
//go:embed sdk/*.go sdk/sdktest/*.go referee/*.go bots/*.go
//go:embed internal/game/*/*.go internal/wire/*.go internal/sdkview/*.go
//go:embed python/dicearena/*.py python/dicearena/py.typed python/dicearena/rankings.jsonl.gz
var source embed.FS

// Source returns the part of this module that bots are built against, and the
// Python package, laid out as in the repository.
func Source() fs.FS { return source }
