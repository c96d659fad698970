package web

import (
	"context"
	"errors"
	"fmt"
	"net/http"

	"github.com/dicearena/dicearena/internal/play/replay"
	"github.com/dicearena/dicearena/internal/store"
)

type replayView struct {
	*viewer
	Tournament, Number int64
}

func (s *server) replay(r *http.Request) (page, error) {
	id, err := number(r.PathValue("id"), "tournament")
	if err != nil {
		return page{}, err
	}
	n, err := number(r.URL.Query().Get("match"), "match")
	if err != nil {
		return page{}, err
	}
	plan, err := s.plan(r.Context(), id)
	if err != nil {
		return page{}, err
	}
	m, err := s.loadReplay(r.Context(), id, n)
	if err != nil {
		return page{}, err
	}
	causes := map[int]cause{}
	for _, f := range m.Forfeits {
		causes[f.Seat] = cause{Reason: f.Reason, Detail: output(r, f.Detail)}
	}
	for _, f := range m.Faults {
		causes[f.Seat] = cause{f.Reason, output(r, f.Detail), f.View, command(plan, m.Seats()[f.Seat], f.View)}
	}
	v := replayView{newViewer(m.Match, m.Seats(), m.Log, r.URL.Query(), viewing{causes: causes}), id, n}
	return page{template: "replay", Title: fmt.Sprintf("Match %d of tournament %d", n, id), Section: "tournaments", Script: "viewer.js", Body: v}, nil
}

func (s *server) loadReplay(ctx context.Context, tournament, match int64) (*replay.Match, error) {
	m, err := replay.Load(ctx, store.Of(s.db).Tournaments, tournament, match)
	if errors.Is(err, replay.ErrMissing) {
		return nil, httpErrorf(http.StatusNotFound, "%v", err)
	}
	return m, err
}
