package contest

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/dicearena/dicearena/internal/dev/pgtest"
	"github.com/dicearena/dicearena/internal/intake"
	"github.com/dicearena/dicearena/internal/limit"
)

type zeros struct{}

func (zeros) Read(p []byte) (int, error) { clear(p); return len(p), nil }

func TestRefusals(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "dicearena.db")
	ctx := t.Context()
	c := start(t, opened(t, path), "spring", Settings{})
	now := time.Date(2027, 5, 14, 12, 0, 0, 0, time.UTC)
	c.now = func() time.Time { return now }
	refused := func(what string, want error, token string, content io.Reader) {
		t.Helper()
		if _, err := c.uploadFrom(token, "bot.py", content); !errors.Is(err, want) {
			t.Errorf("%s: got %v, want %v", what, err, want)
		}
	}
	old := c.invite("ana")
	token := c.invite("ana")
	other := c.invite("bo")
	refused("a replaced link", ErrNoLink, old, zeros{})
	refused("no token", ErrNoLink, "", zeros{})
	for range uploadsAMinute {
		must(c.upload(token, "bot.py", fickle))
	}
	equal(t, "versions", len(must(c.Feedback(ctx, token)).Versions), 1)
	refused("too often", ErrTooOften, token, strings.NewReader(fickle))
	refused("too large and too often", ErrTooLarge, token, zeros{})
	refused("another link", nil, other, strings.NewReader(fickle))

	check(c.SetDeadline(ctx, must(ParseDeadline("2027-05-14 15:00 +02:00", now)), nil))
	check(c.SetDeadline(ctx, must(ParseDeadline("2027-05-15", now)), []string{"bo"}))
	now = now.Add(time.Hour)
	refused("on the stroke", nil, token, strings.NewReader(fickle))
	now = now.Add(time.Millisecond)
	refused("late and too large", ErrClosed, token, zeros{})
	wantError(t, c.Admit(ctx, token), "2027-05-14 15:00 UTC+02:00")
	refused("with an extension", nil, other, strings.NewReader(fickle))
	check(c.Remove(ctx, "bo"))
	refused("removed", ErrNoLink, other, zeros{})

	for _, file := range must(filepath.Glob(path + "*")) {
		if info := must(os.Stat(file)); !info.IsDir() && strings.Contains(string(must(os.ReadFile(file))), token) {
			t.Errorf("%s holds a token", file)
		}
	}
}

func TestUploadsAtOnceAreAllStored(t *testing.T) {
	t.Parallel()
	pgtest.Engines(t, func(t *testing.T, target string) {
		c := start(t, opened(t, target), "spring", Settings{})
		var names []string
		for i := range 30 {
			names = append(names, fmt.Sprint("student ", i))
		}
		versions := make([]Version, len(names))
		var class sync.WaitGroup
		for i, invitation := range must(c.Invite(t.Context(), names)) {
			class.Go(func() { versions[i] = must(c.upload(filepath.Base(invitation.Path), "bot.py", fickle+"# "+names[i])) })
		}
		class.Wait()
		later := trial{must(Open(t.Context(), opened(t, target), "spring")), t}
		for i, name := range names {
			e := later.entrant(name)
			bot := must(later.unpack(t.Context(), must(later.read(t.Context())).Entry(e.entry), name))
			equal(t, name, []any{e.Status, bot.Version}, []any{Waiting, versions[i].Version})
			bot.Release()
		}
	})
}

func TestASilentBotHoldsNobodyUp(t *testing.T) {
	t.Parallel()
	// With these times the silent bot is never judged, so the others cannot have waited for that.
	endless := limit.PerBot{MoveTime: time.Hour, StartTime: time.Hour}
	c := start(t, opened(t, ""), "spring", Settings{PerBot: endless, MaxTime: 1000 * time.Hour})
	ctx := t.Context()
	c.serve(1)
	ana := c.invite("ana")
	must(c.upload(c.invite("mute"), "bot.sh", silent))
	must(c.upload(ana, "bot.sh", broken))
	c.await("disqualified", func() bool { return c.entrant("ana").Status == Disqualified })
	c.add("ana=guide", "bo=stand")
	c.await("played", func() bool { return len(c.state().Tables) == 3 })
	f := must(c.Feedback(ctx, ana))
	equal(t, "feedback", []any{f.Of, len(f.Record), f.Versions[0].Status, f.Versions[1].Status, f.Open}, []any{2, 2, Rated, Disqualified, true})
	equal(t, "the silent bot", c.entrant("mute").Status, Waiting)
}

func TestOneLinkLeavesRoomToUnpack(t *testing.T) {
	t.Parallel()
	c := start(t, opened(t, ""), "spring", Settings{})
	busy := c.invite("busy")
	other := c.invite("other")
	// This stands for an archive that takes long to unpack. The link's other uploads queue behind it.
	turn := c.allowances.of(1).unpacking
	check(turn.Acquire(t.Context(), 1))
	var queued sync.WaitGroup
	for range uploadsAtOnce {
		upload := must(c.BeginUpload(t.Context(), busy))
		queued.Go(func() {
			defer upload.End()
			must(upload.Enter(t.Context(), "bot.py", strings.NewReader(fickle)))
		})
	}
	_, err := c.BeginUpload(t.Context(), busy)
	wantError(t, err, "at once")
	equal(t, "the other link's", must(c.upload(other, "bot.py", fickle)).Status, Waiting)
	equal(t, "the busy link's", c.entrant("busy").Status, Missing)
	turn.Release(1)
	queued.Wait()
}

func TestOneProgramUnderManyNamesIsKeptOnce(t *testing.T) {
	t.Parallel()
	kept := must(newSpool())
	defer kept.discard()
	path := strings.TrimPrefix(saved(t, "", "bot.py", fickle), "=")
	bots := must(intake.Finder{}.ResolveAll([]string{"ana=" + path, "bo=" + path, "cy=" + path}, nil))
	for i, entry := range must(newEntries(t.Context(), kept, bots, true)) {
		equal(t, "the bytes kept, and the origin", []any{kept.size, entry.Origin}, []any{entry.Size, bots[i].Origin()})
		bots[i].Release()
	}
}
