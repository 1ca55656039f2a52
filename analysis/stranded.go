package analysis

import (
	"context"
	"sync/atomic"

	"github.com/oddsmith/oddsmith/sim"
)

// A watcher adds up what the fights of some studies show about the rules.
type watcher struct {
	fights, stranded atomic.Int64 // as in sim.Tally
	solvedStranded   atomic.Bool
}

type watcherKey struct{}

// jostling is the share of actions, in millionths, that any crowd loses for want of a route.
const jostling = 5_000

// WatchFights returns a context to run studies in, and a function that returns the warnings
// that their fights have given so far: that units on a board stood idle for want of a route.
func WatchFights(ctx context.Context) (context.Context, func() []sim.Problem) {
	w := new(watcher)
	return context.WithValue(ctx, watcherKey{}, w), func() []sim.Problem {
		if !w.solvedStranded.Load() && w.stranded.Load() <= jostling*w.fights.Load() {
			return nil
		}
		return []sim.Problem{{Message: "units stood idle for want of a route to their target; add within: 1 to a " +
			"move to have it go as far as other units allow, and see that the map leaves a way that its steps " +
			"can pay for"}}
	}
}

func watcherOf(ctx context.Context) *watcher {
	if w, ok := ctx.Value(watcherKey{}).(*watcher); ok {
		return w
	}
	return new(watcher)
}

func (w *watcher) tallied(t *sim.Tally) {
	w.fights.Add(t.Fights)
	w.stranded.Add(t.Stranded)
	if t.Pair != nil {
		w.tallied(&t.Pair.Base)
	}
}

func (w *watcher) solved(solutions ...*sim.Solution) {
	for _, s := range solutions {
		if s != nil && s.Stranded > 0 {
			w.solvedStranded.Store(true)
		}
	}
}
