package console

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/dicearena/dicearena/internal/play"
	"github.com/dicearena/dicearena/sdk"
	"github.com/dicearena/dicearena/sdk/sdktest"
)

// solitaire plays one round with this input, and gives all that is printed.
func solitaire(ctx context.Context, t *testing.T, seed string, input io.Reader, records string) (string, error) {
	g, err := play.New(sdktest.Rules(t, "pointy,rounds=1"), seed, []play.Player{{Name: "Ann"}})
	if err != nil {
		return "", err
	}
	var out strings.Builder
	err = Play(ctx, g, Options{In: input, Out: &out, Records: records, Notice: func(text string) { out.WriteString(text + "\n") }})
	return out.String(), err
}

func typed(t *testing.T, seed, input, records string) string {
	out, err := solitaire(t.Context(), t, seed, strings.NewReader(input), records)
	if err != nil {
		t.Error(err)
	}
	return out
}

func TestHoldsAsPeopleTypeThem(t *testing.T) {
	dice := sdk.Dice{1, 2, 5, 5, 6}
	for _, text := range []string{"255", "5 5 2", "2,5,5", "k k 10", "keep 2-5-5", "hold [2, 5, 5]"} {
		if got, err := parseHold(text, dice, play.Pips); err != nil || got != dice.Keep(2, 5, 5) {
			t.Errorf("%q: got %v, %v", text, got, err)
		}
	}
	for text, want := range map[string]string{"3": "have no J", "555": "have only two K", "stnad": "neither", "-": "neither", "keep": "neither"} {
		if _, err := parseHold(text, dice, play.Cards); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func TestAMistypedLineAsksAgain(t *testing.T) {
	out := typed(t, "7", "\ufeffhint\r\n\x1b[2J\n\n"+strings.Repeat("1", 1<<20)+"\n STAND ", "")
	if strings.Count(out, "Keep (2 rolls left)>") != 5 || !strings.Contains(out, "Best: ") || !strings.Contains(out, "Ann scored") {
		t.Errorf("got\n%.3000s", out)
	}
	if strings.Contains(out, "\x1b") || len(out) > 3000 {
		t.Errorf("the input is echoed as it came: %.3000q", out)
	}
}

func TestLeavingRecordsNothing(t *testing.T) {
	path := filepath.Join(t.TempDir(), "records.json")
	for _, input := range []string{"", "none\n", "quit\nstand\n"} {
		if out := typed(t, "7", input, path); !strings.Contains(out, "unfinished") {
			t.Errorf("%q: got\n%s", input, out)
		}
	}
	silent, keyboard := io.Pipe()
	defer keyboard.Close()
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := solitaire(ctx, t, "7", silent, path); !errors.Is(err, context.Canceled) {
		t.Errorf("an interruption at the prompt gives %v", err)
	}
	if _, err := os.Stat(path); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("the records: %v", err)
	}
}

func TestGamesThatEndAtOnceAreAllRecorded(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new", "records.json")
	var games sync.WaitGroup
	points := make([]int, 20)
	for i := range points {
		seed := strings.Repeat("7", i+1)
		g, _ := play.New(sdktest.Rules(t, "pointy,rounds=1"), seed, []play.Player{{}})
		points[i] = g.View().Hand().Points()
		games.Go(func() { typed(t, seed, "stand\n", path) })
	}
	games.Wait()
	all, err := readRecords(path)
	if err != nil || len(all.Records) != 1 || all.Records[0].Matches != len(points) || *all.Records[0].BestPoints != slices.Max(points) {
		t.Errorf("got %+v, %v after the scores %v", all, err, points)
	}
}

func TestDamagedRecordsAreLeftAlone(t *testing.T) {
	const damaged = `{"records": [`
	path := filepath.Join(t.TempDir(), "records.json")
	if err := os.WriteFile(path, []byte(damaged), 0o600); err != nil {
		t.Fatal(err)
	}
	out := typed(t, "7", "stand\n", path)
	if after, _ := os.ReadFile(path); string(after) != damaged || !strings.Contains(out, path+" is damaged") || !strings.Contains(out, "Ann scored") {
		t.Errorf("the file is %q after\n%s", after, out)
	}
}

func TestWhoSitsDown(t *testing.T) {
	for _, c := range [][3]string{
		{"", "", "me reference"},
		{"", "optimal", "me optimal"},
		{"", "optimal me", "optimal me"},
		{"", "me=Ann", "me=Ann reference"},
		{"players=3", "", "me reference reference"},
		{"players=3", "guide", "me guide"},
		{"pointy", "", "me reference"},
		{"pointy", "me", "me"},
		{"pointy,players=1", "", "me"},
	} {
		if got := strings.Join(complete(strings.Fields(c[1]), sdktest.Rules(t, c[0]), false), " "); got != c[2] {
			t.Errorf("%q under %q seats %q, want %q", c[1], c[0], got, c[2])
		}
	}
}
