package sdk

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestAProgramRunByHandAnswersLines(t *testing.T) {
	const first = `{"rules":"aces-wild","dice":[1,3,3,5,6],"rolls_used":2,"rolls_left":1,"round":4,"seat":1,"score":2,` +
		`"rivals":[{"seat":0,"score":1,"rolls_used":3,"dice":[2,2,4,6,6]}],"seed":77120}`
	for input, want := range map[string]string{
		first + "\r\n\n" + `{"dice":[6,4,3,2,1]}`: "[3,3]\n[]\n<nil>",
		first + "\nnonsense\n":                    "[3,3]\nline 2: \"nonsense\" is not a whole view",
		"\n":                                      errNoViews.Error(),
	} {
		var got strings.Builder
		err := answerLines(func(v View) Hold {
			const shown = "1 3 3 5 6 with 1 roll left (aces-wild, round 4, seat 1, score 2); seat 0 (score 1) has 2 2 4 6 6 after 3 rolls"
			if v.Round == 4 && (v.String() != shown || v.Seed != 77120) {
				t.Errorf("the bot sees %v, with the seed %d", v, v.Seed)
			}
			return v.Dice.Matching()
		}, strings.NewReader(input), &got)
		fmt.Fprint(&got, err)
		if !strings.HasPrefix(got.String(), want) {
			t.Errorf("%q gives %q, want %q", input, got.String(), want)
		}
	}
}

func TestAProgramWithNoViewsSaysWhatItIs(t *testing.T) {
	said, err := os.Create(filepath.Join(t.TempDir(), "said"))
	if err != nil {
		t.Fatal(err)
	}
	defer said.Close()
	defer func(in, out, errs *os.File) {
		os.Stdin = in
		os.Stdout = out
		os.Stderr = errs
	}(os.Stdin, os.Stdout, os.Stderr)
	os.Stdin = said
	os.Stderr = said // it is empty when it is read
	status := serveByHand(nil)
	if text, _ := os.ReadFile(said.Name()); status != 2 || !strings.HasPrefix(string(text), "This is a Dice Arena bot") {
		t.Errorf("status %d after %q", status, text)
	}
}
