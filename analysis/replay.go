package analysis

import (
	"context"
	"slices"

	"github.com/oddsmith/oddsmith/sim"
	"github.com/oddsmith/oddsmith/sim/inspect"
)

// Find names a kind of fight to look for.
type Find string

// The kinds of fight. For an outcome, the first such fight is taken.
const (
	FindWin     Find = "win"
	FindLoss    Find = "loss"
	FindDraw    Find = "draw"
	FindTimeout Find = "timeout"
	FindLongest Find = "longest" // the most rounds
	FindClosest Find = "closest" // the win or loss that leaves the winners the least of their hp
)

// ReplayOptions are the options of [Replay].
type ReplayOptions struct {
	Seed uint64

	// Index picks that fight of a run with the same seed, from 0.
	Index int64

	// Find, unless empty, picks the fight in place of Index.
	Find Find

	// Fights is how many Find may look through. 0 is a million, or as many as take a few seconds.
	Fights int64

	// Name, unless empty, replaces the first player's.
	Name string

	noTide bool // leave out the tide, which is slow for large parties
}

// A ReplayResult is one fight, event by event.
type ReplayResult struct {
	Origin

	Find     Find
	Searched int64 // the fights that Find looked through
	Found    bool  // false only if Find found nothing; all below but Partial is then empty
	Partial  bool  // the search or the fight was stopped

	Ending sim.Ending // only its Index and Rounds are set unless Over
	Over   bool
	Events []sim.Event
	Stats  []sim.Stat // what Unit.Stats holds
	Waves  int

	// Start holds each unit as it spawned, those of later waves too, and End as it ended.
	Start, End []sim.Unit
	Board      *sim.Board // nil if the fight has none

	// Tides holds, on a board, the tide of battle at the start and after each round but the last.
	Tides []RoundTide
}

// mostEvents bounds the memory of a log, far above what anyone reads.
const mostEvents = 2_000_000

// Replay fights one fight and keeps all that happens in it.
func Replay(ctx context.Context, s sim.Scenario, o ReplayOptions) (*ReplayResult, error) {
	if err := o.check(); err != nil {
		return nil, err
	}
	outline, err := s.Outline()
	if err != nil {
		return nil, err
	}
	r := &ReplayResult{Origin: originOf(outline, o.Seed), Find: o.Find, Found: true}
	r.Ending.Index = o.Index
	if o.Find != "" {
		if err = r.search(ctx, s, o); err != nil && !(stopped(err) && r.Searched > 0) {
			return nil, err
		}
		r.Partial = err != nil
		if !r.Found {
			return r, err
		}
		if r.Partial { // the best so far is still worth showing
			ctx = context.WithoutCancel(ctx)
		}
	}
	r.Stats, r.Waves = outline.Stats, len(outline.Waves)
	if failed := r.fight(ctx, s, o); stopped(failed) {
		r.Partial, err = true, failed
	} else if failed != nil {
		return nil, failed
	}
	if o.Name != "" && len(r.Start) > 0 && r.Start[0].Side == sim.Players {
		r.Start[0].Name, r.End[0].Name = o.Name, o.Name
	}
	return r, err
}

func (o ReplayOptions) check() error {
	switch {
	case o.Index < 0:
		return refuse("a fight's index is 0 or more, not %d", o.Index)
	case o.Find != "" && o.Index != 0:
		return refuse("give a fight's index or a kind of fight to find, not both")
	case !slices.Contains([]Find{"", FindWin, FindLoss, FindDraw, FindTimeout, FindLongest, FindClosest}, o.Find):
		return refuse(
			"cannot find a fight of the kind %q: the kinds are win, loss, draw, timeout, longest and closest", o.Find)
	}
	return Options{Fights: o.Fights}.check()
}

// fight plays the fight of r.Ending.Index.
func (r *ReplayResult) fight(ctx context.Context, s sim.Scenario, o ReplayOptions) error {
	f, err := s.Start(r.Seed, r.Ending.Index)
	if err != nil {
		return err
	}
	r.Start, r.Board = f.Units(), f.Board()
	for ctx.Err() == nil {
		if ending, over := f.Ending(); over {
			r.Ending, r.Over = ending, true
			watcherOf(ctx).tallied(&sim.Tally{Fights: 1, Stranded: ending.Stranded})
			break
		}
		events, err := f.Step()
		if err != nil {
			return err
		}
		r.Events = append(r.Events, events...)
		if len(r.Events) > mostEvents {
			return refuse("fight %d is too long to tell: it passed %d events in round %d; lower fight.max_rounds",
				r.Ending.Index, mostEvents, f.Round())
		}
		if slices.ContainsFunc(events, func(e sim.Event) bool { return e.Kind == sim.WaveBegan }) {
			r.Start = append(r.Start, f.Units()[len(r.Start):]...)
		}
		if !o.noTide {
			r.noteTide(ctx, f, events)
		}
	}
	r.End = f.Units()
	r.Start = append(r.Start, r.End[len(r.Start):]...)
	if r.Over {
		return nil
	}
	r.Ending.Rounds = f.Round()
	return ctx.Err()
}

// search sets the index of the fight that the options ask for, if it finds one.
func (r *ReplayResult) search(ctx context.Context, s sim.Scenario, o ReplayOptions) error {
	r.Found = false
	limit, err := searchLimit(ctx, s, o)
	if err != nil {
		return err
	}
	var best float64
	for ending, err := range inspect.Endings(ctx, s, o.Seed) {
		if err != nil {
			return err
		}
		r.Searched++
		if merit, fits := o.Find.merit(ending); fits && (!r.Found || merit > best) {
			r.Found, r.Ending.Index, best = true, ending.Index, merit
		}
		if r.Searched == limit || r.Found && o.Find != FindLongest && o.Find != FindClosest {
			return nil
		}
	}
	return ctx.Err()
}

// searchLimit is as many fights as a run would take, so that what a run counted can be found.
func searchLimit(ctx context.Context, s sim.Scenario, o ReplayOptions) (int64, error) {
	if o.Fights > 0 {
		return o.Fights, nil
	}
	trials := trialsOf(s)
	_, err := pilot(ctx, Options{Seed: o.Seed}, trials, pilotFights, runBudget.ceiling(Options{}))
	return runBudget.fights(Options{}, trials), err
}

// merit says whether a fight is of this kind, and how good an example.
func (f Find) merit(e sim.Ending) (merit float64, fits bool) {
	switch {
	case f == FindLongest:
		return float64(e.Rounds), true
	case f == FindClosest && e.Outcome == sim.Win:
		return -e.HPLeft[sim.Players], true
	case f == FindClosest && e.Outcome == sim.Loss:
		return -e.HPLeft[sim.Monsters], true
	}
	return 0, string(f) == e.Outcome.String()
}
