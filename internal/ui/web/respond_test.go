package web

import (
	"net/http"
	"net/http/httptest"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

func TestReadersWaitTheirTurn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := &server{reading: make(chan struct{}, 2)}
		slow := s.read(func(r *http.Request) (page, error) {
			time.Sleep(must(time.ParseDuration(r.URL.RawQuery)))
			return errorPage(ok, errorView{}), r.Context().Err()
		})
		visit := func(takes time.Duration, want int) {
			reply := httptest.NewRecorder()
			slow.ServeHTTP(reply, httptest.NewRequest(http.MethodGet, "/?"+takes.String(), nil))
			if reply.Code != want {
				t.Errorf("a page that takes %v has the status %d, want %d", takes, reply.Code, want)
			}
		}
		began := time.Now()
		var visitors sync.WaitGroup
		for range 20 {
			visitors.Go(func() { visit(requestTime/2, ok) })
		}
		visitors.Wait()
		if took := time.Since(began); took != 5*requestTime {
			t.Errorf("twenty pages, two at a time, took %v", took)
		}
		visit(2*requestTime, http.StatusServiceUnavailable)
	})
}
