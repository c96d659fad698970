package store

// A Holder is embedded in results.DB. It has no exported method, so [Of] leads
// from a DB to its store, and programs outside this module cannot follow.
type Holder struct{ store *Store }

// Hold wraps a store.
func Hold(s *Store) Holder { return Holder{s} }

func (h Holder) held() *Store { return h.store }

// Of gives the store of a *results.DB, or nil if db is nil.
func Of[DB interface{ held() *Store }](db *DB) *Store {
	if db == nil {
		return nil
	}
	return (*db).held()
}
