package contest

import (
	"sync"

	"github.com/dicearena/dicearena/internal/analysis/mark"
)

// Progress says how far the judging of a version has come.
type Progress struct {
	Share float64 // of its present stage
	Stage string
}

// A progressBoard has the versions that this process is judging.
type progressBoard struct{ byVersion sync.Map }

// follow gives the progress to be filled in for a version, until end is called.
func (b *progressBoard) follow(version string) (_ *mark.Progress, end func()) {
	progress := new(mark.Progress)
	b.byVersion.Store(version, progress)
	return progress, func() { b.byVersion.CompareAndDelete(version, progress) }
}

// of gives nil for a version that is not being judged.
func (b *progressBoard) of(version string) *Progress {
	progress, ok := b.byVersion.Load(version)
	if !ok {
		return nil
	}
	share, stage := progress.(*mark.Progress).Now()
	return &Progress{share, stage}
}
