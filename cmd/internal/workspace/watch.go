package workspace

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

// Suspects lists the files whose saving may mend a failure. An include that is
// missing has no name that the error gives, so these are the folders too.
func (w *Workspace) Suspects(err error) []string {
	problems, _ := errors.AsType[sim.Problems](err)
	files := slices.Clone(w.Files)
	for _, p := range problems {
		if p.File == "" {
			continue
		}
		files = append(files, p.File)
		if w.Scenario.Game == nil {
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

// A Watcher holds files with their stamps from when they were last read. The zero Watcher is ready.
type Watcher struct {
	mu     sync.Mutex
	stamps map[string]stamp
}

// Add watches more files.
func (w *Watcher) Add(files ...string) {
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

// Keep watches just these files.
func (w *Watcher) Keep(files []string) {
	w.Add(files...)
	w.mu.Lock()
	defer w.mu.Unlock()
	maps.DeleteFunc(w.stamps, func(known string, _ stamp) bool {
		return !slices.ContainsFunc(files, func(file string) bool { return filepath.Clean(file) == known })
	})
}

// changed takes new stamps, and reports whether any differs.
func (w *Watcher) changed() bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	changed := false
	for file, old := range w.stamps {
		w.stamps[file] = stampOf(file)
		changed = changed || w.stamps[file] != old
	}
	return changed
}

// AwaitChange returns once a file has changed and all have then kept still, as a
// save can take several writes, or when ctx ends.
func (w *Watcher) AwaitChange(ctx context.Context) {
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
