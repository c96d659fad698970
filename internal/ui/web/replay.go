package web

import (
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
	m, err := replay.Load(r.Context(), store.Of(s.db), id, n)
	if errors.Is(err, replay.ErrMissing) {
		return page{}, httpErrorf(http.StatusNotFound, "%v", err)
	} else if err != nil {
		return page{}, err
	}
	v := replayView{newViewer(m.Match, m.Seats(), m.Log, r.URL.Query(), viewing{}), id, n}
	return page{template: "replay", Title: fmt.Sprintf("Match %d of tournament %d", n, id), Section: "tournaments", Script: "viewer.js", Body: v}, nil
}
