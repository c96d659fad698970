package manual

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/dicearena/dicearena/internal/dev/clitest"
	"github.com/dicearena/dicearena/internal/dev/dirtest"
)

func TestMain(m *testing.M) { clitest.Main(m) }

// A reader follows pages of the manual.
type reader struct {
	*clitest.User
	t      *testing.T
	path   []string // folders to put before PATH
	blocks []block  // those that are still ahead
}

// newReader skips the test if one of these programs is missing.
func newReader(t *testing.T, needs ...string) *reader {
	t.Helper()
	for _, program := range append(needs, "sh") {
		if _, err := exec.LookPath(program); err != nil {
			t.Skip(err)
		}
	}
	user := clitest.NewUser(t)
	user.Dir = dirtest.Dir(t)
	user.Cache = clitest.SharedCache()
	program := clitest.Build(t, "github.com/dicearena/dicearena/cmd/dicearena")
	return &reader{User: user, t: t, path: []string{filepath.Dir(program)}}
}

// open turns to a page. In its code, the first text of each pair stands for the second.
func (r *reader) open(path string, pairs ...string) {
	r.t.Helper()
	r.blocks = readPage(r.t, path).blocks
	if len(r.blocks) == 0 {
		r.t.Fatalf("%s has no code", path)
	}
	ours := strings.NewReplacer(pairs...)
	for i := range r.blocks {
		r.blocks[i].code = ours.Replace(r.blocks[i].code)
	}
}

// first gives the index of the next block under a heading.
func (r *reader) first(heading string) int {
	r.t.Helper()
	i := slices.IndexFunc(r.blocks, func(b block) bool { return b.heading == heading })
	if i < 0 {
		r.t.Fatalf("the page has no more code under %q", heading)
	}
	return i
}

// take leaves the next block under a heading to the caller.
func (r *reader) take(heading string) block {
	r.t.Helper()
	i := r.first(heading)
	taken := r.blocks[i]
	r.blocks = slices.Delete(r.blocks, i, i+1)
	return taken
}

// followUpTo stops before a heading, and gives what the blocks of sh printed.
func (r *reader) followUpTo(heading string) string {
	r.t.Helper()
	return r.followNext(r.first(heading))
}

func (r *reader) followAll() {
	r.t.Helper()
	r.followNext(len(r.blocks))
}

func (r *reader) followNext(count int) (printed string) {
	r.t.Helper()
	for _, b := range r.blocks[:count] {
		switch {
		case b.file != "":
			r.save(b)
		case b.language == "console":
			r.converse(b.code)
		case b.language == "sh" && strings.HasPrefix(b.code, "dicearena serve "):
			server, _ := r.serve(strings.Fields(b.code)[2:]...)
			server.Signal(os.Interrupt)
			server.Wait()
		case b.language == "sh":
			printed += r.sh(b.code, 0)
		}
	}
	r.blocks = r.blocks[count:]
	return printed
}

var goFunction = regexp.MustCompile(`^func \w+\(`)

func (r *reader) save(b block) {
	r.t.Helper()
	start := goFunction.FindString(b.code)
	if start == "" {
		r.Write(b.file, b.code)
		return
	}
	content := read(r.t, r.Dir, b.file)
	old := regexp.MustCompile(`(?ms)^` + regexp.QuoteMeta(start) + `.*?^}\n`)
	r.Write(b.file, old.ReplaceAllString(content, "")+"\n"+b.code)
}

// serve starts the server on a free port, and gives its address.
func (r *reader) serve(args ...string) (*clitest.Command, string) {
	r.t.Helper()
	server := r.Start(slices.Concat([]string{"serve", "--addr", "0"}, args)...)
	server.Until("it listens", func() bool { return strings.HasSuffix(server.Stdout(), "\n") })
	return server, strings.TrimSpace(server.Stdout())
}

// command is a script that runs in the reader's folder, with the program on its path.
func (r *reader) command(script string) *exec.Cmd {
	path := strings.Join(append(r.path, os.Getenv("PATH")), string(os.PathListSeparator))
	cmd := exec.CommandContext(r.t.Context(), "sh", "-ec", script)
	cmd.Dir = r.Dir
	cmd.Env = append(cmd.Environ(), "DICEARENA_DB=", "DICEARENA_CACHE="+r.Cache, "PATH="+path)
	cmd.Env = append(cmd.Env, r.Env...)
	return cmd
}

// sh runs a script that must end with this status, and gives its standard output.
func (r *reader) sh(script string, status int) string {
	r.t.Helper()
	var stderr strings.Builder
	cmd := r.command(script)
	cmd.Stderr = &stderr
	output, err := cmd.Output()
	if cmd.ProcessState.ExitCode() != status {
		r.t.Fatalf("%s\nwant status %d, got %v:\n%s%s", script, status, err, output, &stderr)
	}
	return string(output)
}

var exitsWith = regexp.MustCompile(`# exits with (\d+)|$`)

// converse types the commands of a block of console.
func (r *reader) converse(session string) {
	r.t.Helper()
	for _, step := range strings.Split("\n"+session, "\n$ ")[1:] {
		command, want, _ := strings.Cut(step, "\n")
		status, err := strconv.Atoi(cmp.Or(exitsWith.FindStringSubmatch(command)[1], "0"))
		must(r.t, err)
		got := r.sh(command, status)
		if !matches(want, got) {
			r.t.Errorf("%s printed\n%s\nand the manual has\n%s", command, got, want)
		}
	}
}

var ellipsis = regexp.MustCompile(" ?… ?")

// matches compares text word by word, however it is wrapped.
func matches(want, got string) bool {
	words := func(text string) string { return strings.Join(strings.Fields(text), " ") }
	pattern := ellipsis.ReplaceAllString(regexp.QuoteMeta(words(want)), ".*")
	return regexp.MustCompile("^" + pattern + "$").MatchString(words(got))
}
