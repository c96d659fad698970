package store

import (
	"context"
	"slices"

	"github.com/dicearena/dicearena/internal/store/record"
)

// partSize keeps each statement small, however large the bot.
const partSize = 1 << 20

// Put stores a packed bot, unless its hash is there already, and keeps
// it at least until the tournament is finished or deleted.
func (s Bots) Put(ctx context.Context, id record.TournamentID, hash string, packed []byte) error {
	return s.store.updateWithArena(ctx, id, func(t *Tx) error {
		if err := t.insert(`bot_needs (tournament, hash)`, []Row{{id, hash}}, `ON CONFLICT DO NOTHING`); err != nil {
			return err
		}
		return t.putBot(hash, packed)
	})
}

// putBot needs the arena to be locked.
func (t *Tx) putBot(hash string, packed []byte) error {
	if stored, err := t.hasBot(hash); err != nil || stored {
		return err
	}
	parts := slices.Collect(slices.Chunk(packed, partSize))
	if len(parts) == 0 {
		parts = [][]byte{packed} // an empty upload is stored too
	}
	for number, part := range parts {
		if err := t.insert(`bot_parts (hash, part, bytes)`, []Row{{hash, number, part}}, ""); err != nil {
			return err
		}
	}
	return nil
}

func (t *Tx) hasBot(hash string) (stored bool, err error) {
	err = t.One(`SELECT EXISTS (SELECT 1 FROM bot_parts WHERE hash = $1)`, Row{hash}, &stored)
	return stored, err
}

// Get gives the stored bot with a hash, or a contest's entry with that version, unverified. Else it gives an error that wraps [ErrNotFound].
func (s Bots) Get(ctx context.Context, wanted string) (packed []byte, err error) {
	missing := s.store.NotFound("stored bot with the hash %s", wanted)
	err = s.store.transact(ctx, reading, missing, func(t *Tx) error {
		var hash string
		if err := t.One(`SELECT coalesce((SELECT max(hash) FROM bot_parts WHERE hash = $1), (SELECT max(hash) FROM contest_entries WHERE version = $1), '')`,
			Row{wanted}, &hash); err != nil {
			return err
		}
		var parts, size int64
		if err := t.One(`SELECT count(*), coalesce(sum(length(bytes)), 0) FROM bot_parts WHERE hash = $1`, Row{hash}, &parts, &size); err != nil {
			return err
		}
		if parts == 0 {
			return missing
		}
		packed = make([]byte, 0, size)
		var part []byte
		return t.Each(`SELECT bytes FROM bot_parts WHERE hash = $1 ORDER BY part`, Row{hash}, Row{&part}, func() error {
			packed = append(packed, part...)
			return nil
		})
	})
	return packed, err
}

// releaseBots removes the stored bots that no other tournament and no contest needs. The arena
// must be locked.
func (t *Tx) releaseBots(id record.TournamentID) error {
	if err := t.exec(`DELETE FROM bot_needs WHERE tournament = $1`, id); err != nil {
		return err
	}
	return t.removeUnneededBots()
}

func (t *Tx) removeUnneededBots() error {
	return t.exec(`DELETE FROM bot_parts WHERE hash NOT IN (SELECT hash FROM bot_needs UNION SELECT hash FROM contest_entries)`)
}
