// Package intake turns what a user names or hands in into manifests: an argument, an
// archive, a class's download or an upload.
//
// It copies each bot into the cache and hashes it. It runs none of a bot's code, lets
// no bot name files outside its own folder, and opens no database.
package intake

import (
	"crypto/sha256"
	"fmt"

	"github.com/dicearena/dicearena/internal/bot/lang"
	"github.com/dicearena/dicearena/internal/bot/manifest"
	"github.com/dicearena/dicearena/internal/bot/option"
)

// A draft is a manifest that is being worked out.
type draft struct {
	manifest.Manifest

	// path is the absolute path that was named, which may wrap Record.Source; or "".
	path string
	// earlier is set if the argument asks for a version other than the one at path.
	earlier *earlier
	// former is that of [reader].
	former *lang.Layout
	// borrowed are the real paths of the files that it takes from outside its folder.
	borrowed []string
	// isDownload is set if it is no bot, but the work of several students.
	isDownload bool
}

// finish gives the manifest.
func (d draft) finish() manifest.Manifest {
	if d.earlier == nil {
		d.At = d.path
	}
	return d.Manifest
}

func (d draft) withOptions(options option.List) draft {
	d.Manifest = d.WithOptions(options)
	return d
}

// broken gives a draft that has no files, and cannot be prepared for this cause.
func (d draft) broken(cause error) draft {
	d.Release()
	d.Snapshot = nil
	d.borrowed = nil
	d.Record.Layout = lang.Layout{Kind: manifest.KindBroken, Source: d.Record.Source}
	d.Record.SnapshotID = ""
	d.Record.Problem = fmt.Sprintf("%s: %v", d.Shown, cause)
	switch {
	case d.Version != "":
	case d.HandedIn(): // so that another attempt is another version
		d.Version = fmt.Sprintf("%x", sha256.Sum256([]byte(d.Record.Problem)))
	default:
		d.Version = d.Record.Version(nil)
	}
	return d
}

func (d *draft) warn(format string, args ...any) {
	d.Record.Warnings = append(d.Record.Warnings, fmt.Sprintf(format, args...))
}
