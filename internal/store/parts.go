package store

// Parts divide a store's work by what is stored.
type Parts struct {
	Tournaments Tournaments
	Entrants    Entrants
	Chunks      Chunks
	Bots        Bots
	Contests    Contests
	Judgements  Judgements

	// These need PostgreSQL.
	Workers Workers
	Queues  Queues
}

func partsOf(s *Store) Parts {
	return Parts{
		Tournaments: Tournaments{s},
		Entrants:    Entrants{s},
		Chunks:      Chunks{s},
		Bots:        Bots{s},
		Contests:    Contests{s},
		Judgements:  Judgements{s},
		Workers:     Workers{s},
		Queues:      Queues{s},
	}
}

// Tournaments keeps each tournament from its plan to its end.
type Tournaments struct{ store *Store }

// Entrants keeps what becomes of the bots in tournaments.
type Entrants struct{ store *Store }

// Chunks keeps the matches that have been played.
type Chunks struct{ store *Store }

// Bots keeps the files of bots, for workers and contests.
type Bots struct{ store *Store }

// Workers keeps which workers are alive, and what they cannot play.
type Workers struct{ store *Store }

// Queues keeps which tournaments workers may join, and who feeds each with jobs.
type Queues struct{ store *Store }
