package cli

import (
	"context"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/oddsmith/oddsmith/sim"
)

// pollEvery is the time between looks at the files. Looking works alike on every
// system and file system, and with editors that save by replacing the file.
const pollEvery = 150 * time.Millisecond

// watch runs a command, and again whenever one of the game's files changes, until
// ctx ends. A change during a run cuts it short.
func (c *Call) watch(ctx context.Context, action Action) error {
	name, err := findGame(c.Args[0])
	if err != nil {
		return err
	}
	if name != "" {
		return Usagef("--watch needs a rules file; copy this game to one with: %s init game.yaml --from %s", c.program.Name, name)
	}
	var files watched
	files.add(c.Args[0])
	for {
		running, stale := context.WithCancelCause(ctx)
		var poller sync.WaitGroup
		poller.Go(func() {
			files.awaitChange(running)
			stale(errStale)
		})
		err := c.once(running, func(ctx context.Context, c *Call) error {
			files.keep(c.ownFiles())
			return action(ctx, c)
		})
		if _, ok := errors.AsType[usageError](err); ok || c.unread {
			stale(nil) // no edit can mend the command line, and nobody reads a closed pipe
			poller.Wait()
			return err
		}
		if running.Err() == nil {
			files.add(c.suspects(err)...)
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

// suspects lists the files whose saving may mend a failed run. An include that is
// missing has no name that the error gives, so these are the folders too.
func (c *Call) suspects(err error) []string {
	problems, _ := errors.AsType[sim.Problems](err)
	files := c.ownFiles()
	for _, p := range problems {
		if p.File == "" {
			continue
		}
		files = append(files, p.File)
		if c.scenario.Game == nil {
			files = append(files, filepath.Dir(p.File))
		}
	}
	return files
}

// A stamp is what shows that a file was saved. It is zero for one that is missing.
type stamp struct{ size, modified int64 }

func stampOf(file string) stamp {
	info, err := os.Stat(file)
	if err != nil {
		return stamp{}
	}
	return stamp{info.Size(), info.ModTime().UnixNano()}
}

// watched holds files with their stamps from when they were last read.
type watched struct {
	mu     sync.Mutex
	stamps map[string]stamp
}

func (w *watched) add(files ...string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.stamps == nil {
		w.stamps = map[string]stamp{}
	}
	for _, file := range files {
		if _, ok := w.stamps[filepath.Clean(file)]; !ok {
			w.stamps[filepath.Clean(file)] = stampOf(file)
		}
	}
}

// keep watches just these files.
func (w *watched) keep(files []string) {
	w.add(files...)
	w.mu.Lock()
	defer w.mu.Unlock()
	maps.DeleteFunc(w.stamps, func(known string, _ stamp) bool {
		return !slices.ContainsFunc(files, func(file string) bool { return filepath.Clean(file) == known })
	})
}

// changed takes new stamps, and reports whether any differs.
func (w *watched) changed() bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	changed := false
	for file, old := range w.stamps {
		w.stamps[file] = stampOf(file)
		changed = changed || w.stamps[file] != old
	}
	return changed
}

// awaitChange returns once a file has changed and all have then kept still, as a
// save can take several writes, or when ctx ends.
func (w *watched) awaitChange(ctx context.Context) {
	tick := time.NewTicker(pollEvery)
	defer tick.Stop()
	for saved := false; ; {
		select {
		case <-ctx.Done():
			return
		case <-tick.C:
		}
		changed := w.changed()
		if saved && !changed {
			return
		}
		saved = changed
	}
}
