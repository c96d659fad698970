package results

import "context"

// partSize keeps each statement small, however large the bot.
const partSize = 1 << 20

func (s *store) URL() string { return s.url }

func (s *store) Remote(ctx context.Context) (ids []int64, err error) {
	err = s.transact(ctx, reading, nil, func(t *tx) error {
		ids, err = column[int64](t, `SELECT id FROM tournaments WHERE remote AND NOT finished ORDER BY id`)
		return err
	})
	return ids, err
}

func (s *store) PutBot(ctx context.Context, id int64, hash string, packed []byte) error {
	return s.amend(ctx, id, true, func(t *tx) error {
		if err := t.insert(`bot_needs (tournament, hash)`, []row{{id, hash}}, `ON CONFLICT DO NOTHING`); err != nil {
			return err
		}
		if stored, err := t.hasBot(hash); err != nil || stored {
			return err
		}
		for part, rest := 0, packed; part == 0 || len(rest) > 0; part++ {
			size := min(partSize, len(rest))
			if err := t.insert(`bot_parts (hash, part, bytes)`, []row{{hash, part, rest[:size]}}, ""); err != nil {
				return err
			}
			rest = rest[size:]
		}
		return nil
	})
}

func (t *tx) hasBot(hash string) (stored bool, err error) {
	err = t.one(`SELECT EXISTS (SELECT 1 FROM bot_parts WHERE hash = $1)`, row{hash}, &stored)
	return stored, err
}

func (s *store) Bot(ctx context.Context, hash string) (packed []byte, err error) {
	missing := s.lacks("stored bot with the hash %s", hash)
	err = s.transact(ctx, reading, missing, func(t *tx) error {
		var parts, size int64
		if err := t.one(`SELECT count(*), coalesce(sum(length(bytes)), 0) FROM bot_parts WHERE hash = $1`, row{hash}, &parts, &size); err != nil {
			return err
		}
		if parts == 0 {
			return missing
		}
		packed = make([]byte, 0, size)
		var part []byte
		return t.each(`SELECT bytes FROM bot_parts WHERE hash = $1 ORDER BY part`, row{hash}, row{&part}, func() error {
			packed = append(packed, part...)
			return nil
		})
	})
	return packed, err
}

// releaseBots removes the stored bots that no other tournament needs. The arena
// must be locked.
func (t *tx) releaseBots(id int64) error {
	if err := t.exec(`DELETE FROM bot_needs WHERE tournament = $1`, id); err != nil {
		return err
	}
	return t.exec(`DELETE FROM bot_parts WHERE hash NOT IN (SELECT hash FROM bot_needs)`)
}
