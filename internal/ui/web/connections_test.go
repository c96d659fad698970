package web

import (
	"net"
	"net/http"
	"slices"
	"testing"
)

type fakeConn struct {
	net.Conn
	closed bool
}

func (c *fakeConn) Close() error {
	c.closed = true
	return nil
}

func TestANewVisitorDisplacesTheOldestButNoUpload(t *testing.T) {
	open := &connections{most: 3, open: map[net.Conn]*connection{}}
	var uploading, returning, silent, visitor fakeConn
	ctx := open.admit(t.Context(), &uploading)
	defer keepOpen(new(http.Request).WithContext(ctx))()
	open.admit(t.Context(), &returning)
	open.admit(t.Context(), &silent)
	open.follow(&returning, http.StateActive)
	open.admit(t.Context(), &visitor)
	closed := []bool{uploading.closed, returning.closed, silent.closed, visitor.closed}
	if !slices.Equal(closed, []bool{false, false, true, false}) || len(open.open) != 3 {
		t.Errorf("closed: %v, and %d are open", closed, len(open.open))
	}
}
