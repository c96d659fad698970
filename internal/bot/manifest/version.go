package manifest

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"

	"github.com/dicearena/dicearena/internal/bot/lang"
	"github.com/dicearena/dicearena/internal/bot/option"
	"github.com/dicearena/dicearena/internal/bot/snapshot"
)

// Version hashes a bot's source, data and options. Ratings are kept under it,
// so it must never change: a test pins it.
func (r Record) Version(files []snapshot.File) string {
	return VersionWithOptions(versionOfFiles(files, r.Layout), r.Options)
}

// VersionWithOptions gives the version of a bot with options, from its version without any.
func VersionWithOptions(version string, options option.List) string {
	if len(options) == 0 {
		return version
	}
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%s options %s", version, options.Sorted())))
}

func versionOfFiles(files []snapshot.File, o lang.Layout) string {
	if o.Lone && len(files) == 1 {
		return files[0].Sum
	}
	h := sha256.New()
	for _, f := range files {
		if text, ok := o.Kind.VersionText(&f); ok {
			fmt.Fprint(h, text)
		} else {
			fmt.Fprintf(h, "%s %d %s\n", f.Sum, len(f.Name), f.Name)
		}
	}
	return hex.EncodeToString(h.Sum(nil))
}
