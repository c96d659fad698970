package host

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"
)

func TestLogsHaveTheirOwnFilesAndASize(t *testing.T) {
	h := patientHost(t)
	dir := filepath.Join(t.TempDir(), "new", "logs")
	if err := h.logTo(dir); err != nil {
		t.Fatal(err)
	}
	for _, c := range [][2]string{{"ana", "ana.log"}, {"Ana", "Ana-2.log"}, {"../a?", "..-a-.log"}} {
		must(must(h.logs.create(c[0])).Write([]byte(c[0])))
		if got := must(os.ReadFile(filepath.Join(dir, c[1]))); string(got) != c[0] {
			t.Errorf("%s has %q", c[1], got)
		}
	}
	flood := must(h.logs.create("flood"))
	for range 4 {
		must(flood.Write(bytes.Repeat([]byte("x"), maxLog/2)))
	}
	got := must(os.ReadFile(filepath.Join(dir, "flood.log")))
	if end := bytes.TrimLeft(got, "x"); len(got)-len(end) != maxLog || string(end) != "\n[the log ends here, at 10 MiB]\n" {
		t.Errorf("%d bytes, and then %.80q", len(got)-len(end), end)
	}
}
