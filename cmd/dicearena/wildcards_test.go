package main

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func TestWildcards(t *testing.T) {
	dir := t.TempDir()
	in := func(name string) string { return filepath.Join(dir, name) }
	for _, name := range []string{"a.py", "b.py", ".c.py"} {
		if err := os.WriteFile(in(name), nil, 0o644); err != nil {
			t.Fatal(err)
		}
	}
	got := expandWildcards([]string{"run", in("*.py"), in("*.go"), in("[ab].py"), in("[*")})
	want := []string{"run", in("a.py"), in("b.py"), in("*.go"), in("[ab].py"), in("[*")}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
