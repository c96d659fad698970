package tournament

import (
	"cmp"
	"context"

	"github.com/dicearena/dicearena/internal/intake"
	"github.com/dicearena/dicearena/internal/store"
)

// NewFinder gives a finder that also looks for earlier versions of bots in a
// database, or in the default one for "". It opens that only when it must.
func NewFinder(db string, notice func(string)) intake.Finder {
	return intake.Finder{Rated: ratedVersions(db), DBFlag: store.DBFlag(db), Notice: notice}
}

// ratedVersions is a database as the user named it.
type ratedVersions string

func (db ratedVersions) open() (*store.Store, error) {
	return store.Open(context.Background(), cmp.Or(string(db), store.DefaultTarget()), false)
}

func (db ratedVersions) Versions(name, prefix string) ([]intake.Stored, error) {
	st, err := db.open()
	if err != nil {
		return nil, err
	}
	defer st.Close()
	entrants, err := st.Entrants.Versions(context.Background(), name, prefix)
	var versions []intake.Stored
	for _, e := range entrants {
		versions = append(versions, intake.Stored{Name: e.Name, Version: e.Version, Origin: e.Origin})
	}
	return versions, err
}

func (db ratedVersions) Files(version string) ([]byte, error) {
	st, err := db.open()
	if err != nil {
		return nil, err
	}
	defer st.Close()
	return st.Bots.Get(context.Background(), version)
}
