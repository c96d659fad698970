package manual

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"testing"
)

func TestReadme(t *testing.T) {
	t.Parallel()
	r := newReader(t, "python3")
	r.open("README.md")
	r.followAll()
}

func TestAuthorsGuide(t *testing.T) {
	t.Parallel()
	r := newReader(t)
	r.open("docs/author.md", "--against optimal", "--against optimal --max-time 1h") // tune ends when it has tried all
	starter := r.blocks[1].code
	r.followUpTo("Ask the coach")
	if !strings.Contains(read(t, r.Dir, "mybot/main.go"), starter) {
		t.Errorf("a new bot does not decide as the guide says:\n%s", starter)
	}
	r.followAll()
}

var boldMark = regexp.MustCompile(`\*\*(\d+\.\d\d)\*\*`)

// TestStudentsGuide sends each bot where the button Try does, and wants the mark that the guide next prints in bold.
func TestStudentsGuide(t *testing.T) {
	t.Parallel()
	r := newReader(t, "python3", "curl")
	r.Run("contest", "new", "spring", "--move-time", "1m", "--start-time", "1m").Expect(0)
	invited := r.Run("contest", "invite", "spring", "Ana Ruiz", "--format", "csv").Expect(0).Stdout
	_, address := r.serve("--contest", "spring")
	link := address + regexp.MustCompile(`/contests/spring/entry/\w+`).FindString(invited)
	r.Env = []string{"no_proxy=*"}

	r.open("docs/student.md", "YOUR_LINK", link)
	if starter := r.sh("curl "+link+"/starter", 0); starter != r.blocks[0].code {
		t.Errorf("the guide does not show the starter, which is\n%s", starter)
	}
	for _, b := range r.blocks[:r.first("On your own computer")] {
		r.save(b)
		answer := r.sh("curl -F bot=@bot.py -H 'Accept: application/json' "+link+"/try", 0)
		var trial struct{ Mark float64 }
		must(t, json.Unmarshal([]byte(answer), &trial))
		want := boldMark.FindStringSubmatch(b.after)[1]
		if fmt.Sprintf("%.2f", trial.Mark) != want {
			t.Errorf("the guide gives %s to\n%s\nand its trial is %s", want, b.code, answer)
		}
	}
	r.followAll()
}
