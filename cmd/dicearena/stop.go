package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"time"
)

// How long a command has to stop by itself. A worker may have to wait twice for a silent database.
const (
	stopTime       = 3 * time.Second
	workerStopTime = 6 * time.Second
)

// stopOnSignal gives a context that ends at Ctrl-C or SIGTERM. A second signal ends the program at once.
func stopOnSignal() context.Context {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop)
	return ctx
}

// exitSoonAfter ends the program some time after the context, whatever it is doing: not every read,
// write or computation looks at a context. That is as safe as SIGKILL, which loses nothing that
// was stored and leaves no bot running.
func exitSoonAfter(ctx context.Context, patience time.Duration) {
	context.AfterFunc(ctx, func() {
		time.Sleep(patience)
		// Standard error may be the very pipe that nobody reads.
		time.AfterFunc(time.Second/4, func() { os.Exit(exitInterrupted) })
		fmt.Fprintln(os.Stderr, errorPrefix+"interrupted")
		os.Exit(exitInterrupted)
	})
}
