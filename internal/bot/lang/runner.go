package lang

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/dicearena/dicearena/internal/bot/process"
	"github.com/dicearena/dicearena/internal/bot/sandbox"
)

const (
	// maxOutput is the most that is kept of what a build or a trial prints.
	maxOutput = 256 << 10
	// trialTime is the longest that a tool may take to start and say what it is.
	trialTime = time.Minute
)

// A runner runs programs to their end, confined as a bot with these limits is.
type runner struct{ process.Limits }

// withMemory changes the limit on memory, where 0 is none.
func (r runner) withMemory(memory int64) runner {
	r.Memory = memory
	return r
}

// A runFailure is a confined program that did not succeed.
type runFailure struct {
	exit        string // such as "exit status 1"
	output      string
	outOfMemory bool
}

func (f *runFailure) Error() string { return strings.TrimSpace(f.exit + "\n" + f.output) }

func isRunFailure(err error) bool { return errors.As(err, new(*runFailure)) }

// run returns what a program prints. Given folders to write in, it is a build: see
// [sandbox.Spec.Write]. The error is a [*runFailure] if the program fails or the context ends.
func (r runner) run(ctx context.Context, p process.Program, write ...string) (string, error) {
	reader, writer, err := os.Pipe()
	if err != nil {
		return "", err
	}
	defer reader.Close()
	running, err := sandbox.Start(sandbox.Spec{
		Path: p.Path, Args: p.Args, Dir: p.Dir, Env: p.Env,
		Read: slices.Concat(p.Read, r.AllowRead), Write: write,
		Memory: r.Memory, Mode: r.Sandbox,
		Stdout: writer, Stderr: writer,
	})
	writer.Close()
	if errors.As(err, new(*sandbox.ExecError)) {
		return "", &runFailure{output: err.Error()}
	}
	if err != nil {
		return "", err
	}
	stop := context.AfterFunc(ctx, running.Kill)
	defer stop()

	printed := make(chan string, 1)
	go func() { printed <- readOutput(reader) }()
	<-running.Done()
	_ = reader.SetReadDeadline(time.Now().Add(time.Second)) // an unconfined child may hold the pipe open
	output := <-printed
	succeeded := running.Exit() == "exit status 0"
	isBuild := len(write) > 0
	if !succeeded || isBuild { // a build script may go on past a write that failed
		if err := running.MachineFailure(); err != nil {
			return "", err
		}
	}
	if !succeeded {
		return "", &runFailure{running.Exit(), output, running.OutOfMemory()}
	}
	return output, nil
}

// readOutput reads to the end, and returns the start as text.
func readOutput(r io.Reader) string {
	start, _ := io.ReadAll(io.LimitReader(r, maxOutput))
	_, _ = io.Copy(io.Discard, r)
	return strings.TrimSpace(strings.ToValidUTF8(string(start), "\uFFFD"))
}

// trials holds what each interpreter printed that has been seen to start under some limits.
var trials memo

// try runs an interpreter on none of the bot's code, and returns what it prints.
// If that fails, every bot in the language would, so none is to blame.
func (r runner) try(ctx context.Context, p process.Program) (string, error) {
	return trials.get(fmt.Sprint(p, r), func() (string, error) {
		ctx, cancel := context.WithTimeout(ctx, trialTime)
		defer cancel()
		output, err := r.run(ctx, p)
		if !isRunFailure(err) {
			return output, err
		}
		if r.Memory > 0 {
			if _, err := r.withMemory(0).run(ctx, p); err == nil {
				return "", fmt.Errorf("%s cannot start in %s of memory; raise --memory", p.Path, humanize.IBytes(uint64(r.Memory)))
			}
		}
		return "", fmt.Errorf("%s does not start when it is confined; grant the folder that it needs with --allow-read. "+
			"It failed with: %.1000w", p.Path, err)
	})
}
