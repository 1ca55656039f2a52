package cli

import (
	"context"
	"errors"
	"sync"

	"github.com/oddsmith/oddsmith/cmd/internal/workspace"
)

// watch runs a command, and again whenever one of the game's files changes, until
// ctx ends. A change during a run cuts it short.
func (c *Call) watch(ctx context.Context, action Action) error {
	name, err := workspace.FindBuiltIn(c.Args[0])
	if err != nil {
		return err
	}
	if name != "" {
		return Usagef("--watch needs a rules file; copy this game to one with: %s", c.copyCommand(name))
	}
	var files workspace.Watcher
	files.Add(c.Args[0])
	for {
		running, stale := context.WithCancelCause(ctx)
		var poller sync.WaitGroup
		poller.Go(func() {
			files.AwaitChange(running)
			stale(errStale)
		})
		err := c.once(running, func(ctx context.Context, c *Call) error {
			files.Keep(c.work.Files)
			return action(ctx, c)
		})
		if _, ok := errors.AsType[usageError](err); ok || c.unread {
			stale(nil) // no edit can mend the command line, and nobody reads a closed pipe
			poller.Wait()
			return err
		}
		if running.Err() == nil {
			files.Add(c.work.Suspects(err)...)
			c.finish(err)
			c.Notef("Watching %s; Ctrl-C stops.", c.Args[0])
		}
		poller.Wait()
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if _, ok := terminal(c.Out); ok {
			const clearScreen = "\x1b[H\x1b[2J"
			_ = c.print(clearScreen) // the result's own write reports a failure
		}
	}
}

// errStale is the cause with which a save ends a run, whose partial result is then of no use.
var errStale = errors.New("the game has changed")
