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

// maxOutput is the most that is kept of what a build or a trial prints.
const maxOutput = 256 << 10

// A runFailure is a confined program that did not succeed.
type runFailure struct {
	exit        string // such as "exit status 1"
	output      string
	outOfMemory bool
}

func (f *runFailure) Error() string { return strings.TrimSpace(f.exit + "\n" + f.output) }

// runConfined runs a program to its end, confined as the bot would be. Given
// folders to write in, it is a build: see [sandbox.Spec.Write]. The error is a
// [*runFailure] if the program fails or the context ends.
func (b *Bot) runConfined(ctx context.Context, p process.Program, memory int64, write ...string) error {
	r, w, err := os.Pipe()
	if err != nil {
		return err
	}
	defer r.Close()
	running, err := sandbox.Start(sandbox.Spec{
		Path: p.Path, Args: p.Args, Dir: p.Dir, Env: p.Env, Read: slices.Concat(p.Read, b.Limits.AllowRead),
		Write: write, Memory: memory, Mode: b.Limits.Sandbox, Stdout: w, Stderr: w,
	})
	w.Close()
	if errors.As(err, new(*sandbox.ExecError)) {
		return &runFailure{output: err.Error()}
	} else if err != nil {
		return err
	}
	defer context.AfterFunc(ctx, running.Kill)()
	printed := make(chan []byte, 1)
	go func() {
		output, _ := io.ReadAll(io.LimitReader(r, maxOutput))
		_, _ = io.Copy(io.Discard, r)
		printed <- output
	}()
	<-running.Done()
	_ = r.SetReadDeadline(time.Now().Add(time.Second)) // an unconfined child may hold the pipe open
	output := <-printed
	if running.Exit() == "exit status 0" {
		return nil
	}
	if err := running.MachineFailure(); err != nil {
		return err
	}
	return &runFailure{running.Exit(), strings.TrimSpace(strings.ToValidUTF8(string(output), "\uFFFD")), running.OutOfMemory()}
}

// trials holds the interpreters that have been seen to start under some limits.
var trials memo[struct{}]

// tryConfined runs an interpreter on none of the bot's code, under the bot's
// limits. If that fails, every bot in the language would, so none is to blame.
func (b *Bot) tryConfined(ctx context.Context, p process.Program) error {
	_, err := trials.get(fmt.Sprint(p, b.Limits), func() (struct{}, error) {
		ctx, cancel := context.WithTimeout(ctx, time.Minute)
		defer cancel()
		err := b.runConfined(ctx, p, b.Limits.Memory)
		switch {
		case !errors.As(err, new(*runFailure)):
		case b.Limits.Memory > 0 && b.runConfined(ctx, p, 0) == nil:
			err = fmt.Errorf("%s cannot start in %s of memory; raise --memory", p.Path, humanize.IBytes(uint64(b.Limits.Memory)))
		default:
			err = fmt.Errorf("%s does not start when it is confined; grant the folder that it needs with --allow-read. It failed with: %.1000w", p.Path, err)
		}
		return struct{}{}, err
	})
	return err
}
