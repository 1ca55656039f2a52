package analysis

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/oddsmith/oddsmith/sim"
)

// A tuner is the state of one call of Tune.
//
// It turns each dial alone, then in rounds fits a model to all that it has seen and
// fights the settings that the model likes best. Once one meets the goals, it looks
// only at smaller changes.
type tuner struct {
	ctx     context.Context //nolint:containedctx // it lives for that one call
	options Options
	plan    *plan
	gauge   *gauge
	dials   []*dial
	random  *rand.Rand

	all    []*setting // the first is the file as it is
	byKey  map[string]*setting
	faults faults

	first, most int64 // fights for a cell of a setting
	solveFrom   int64 // the fights from which solving a cell is cheaper; 0 if it cannot be solved
}

const tuneSeconds = 40 // of counted work on one core

func (t *tuner) home() []int {
	at := make([]int, len(t.dials))
	for i, d := range t.dials {
		at[i] = d.home
	}
	return at
}

func (t *tuner) costOf(at []int) (cost float64) {
	for i, d := range t.dials {
		cost += d.stops[at[i]].cost
	}
	return cost
}

func (t *tuner) changes(at []int) []sim.Setting {
	var set []sim.Setting
	for i, d := range t.dials {
		if at[i] != d.home {
			set = append(set, sim.Setting{Path: d.path, Value: d.stops[at[i]].text})
		}
	}
	return set
}

func settingKey(at []int) string { return fmt.Sprint(at) }

func turned(at []int, dial, to int) []int {
	at = slices.Clone(at)
	at[dial] = to
	return at
}

func (t *tuner) fought() []*setting {
	return filter(t.all, func(s *setting) bool { return s.figures != nil })
}

// nearest returns the settings that were fought, by how far they are from some goals.
func (t *tuner) nearest(goals []int) []*setting {
	settings := t.fought()
	sortBy(settings, func(s *setting) float64 { return s.miss(goals) + float64(0.002*s.cost) })
	return settings
}

// cheapest returns the least change that meets some goals, or nil.
func (t *tuner) cheapest(goals []int) (best *setting) {
	for _, s := range t.all {
		if s.verdict(goals) == Pass && !s.refuted && (best == nil || s.cost < best.cost) {
			best = s
		}
	}
	return best
}

func (t *tuner) spent() float64 {
	var work int64
	for _, s := range t.all {
		for _, trial := range s.trials {
			if work += trial.tally.Work; trial.solved() {
				work += trial.solution.Work
			}
		}
	}
	return float64(work) / sim.WorkPerSecond
}

// try fights the settings that are new, then races those that may be the best for some goals.
func (t *tuner) try(points [][]int, goals []int) error {
	var added []*setting
	for _, at := range points {
		if key := settingKey(at); t.byKey[key] == nil {
			t.byKey[key] = t.newSetting(at)
			added = append(added, t.byKey[key])
		}
	}
	t.all = append(t.all, added...)
	if err := t.measure(added, t.first); err != nil {
		return err
	}
	return t.race(goals, func(s *setting) bool { return s.hopeful(goals) })
}

// race gives more and more fights to fewer and fewer of the settings that could be the best for some goals.
func (t *tuner) race(goals []int, worthIt func(*setting) bool) error {
	for n, width := t.first, 8; n < t.most; width = max(width/2, 1) {
		n = min(4*n, t.most)
		best := t.cheapest(goals)
		open := filter(t.nearest(goals), func(s *setting) bool {
			return s.verdict(goals) == Undecided && fewestFights(s.open) < n && (best == nil || s.cost < best.cost) && worthIt(s)
		})
		if err := t.measure(open[:min(len(open), width)], n); err != nil {
			return err
		}
	}
	return nil
}

// measure brings the open cells of some settings up to n fights, or solves them if that is cheaper.
func (t *tuner) measure(settings []*setting, n int64) error {
	var trials []*trial
	for _, s := range settings {
		trials = append(trials, s.open...)
	}
	err := t.faults.spare(trials, func(some []*trial) error {
		if t.solveFrom > 0 && n >= t.solveFrom {
			if err := t.solve(some); err != nil {
				return err
			}
		}
		return sample(t.ctx, t.options, some, n)
	})
	if err != nil {
		return err
	}
	for _, s := range settings {
		t.read(s)
	}
	return nil
}

// begin fights the file as it is, which shows what a setting costs and whether it can be solved.
func (t *tuner) begin() error {
	home := t.newSetting(t.home())
	t.all, t.byKey = []*setting{home}, map[string]*setting{settingKey(home.at): home}
	const pilot = 100
	if err := sample(t.ctx, t.options, home.trials, pilot); err != nil {
		return err
	}
	var work float64
	for _, trial := range home.trials {
		work += trial.workPerFight()
	}
	fightsIn := func(seconds float64) int64 { return roundUp(seconds * sim.WorkPerSecond / work) }
	t.first = min(max(fightsIn(0.003), pilot), 500)
	// A setting that needs more than this lies so near a bound that check would leave it undecided.
	t.most = min(max(fightsIn(checkSeconds/40.0), 4*t.first), 100_000)
	if t.options.Fights == 0 {
		if err := solveCheaper(t.ctx, t.options, home.trials, t.most); err != nil {
			return err
		}
	}
	if len(unsolved(home.trials)) == 0 {
		var solving float64
		for _, trial := range home.trials {
			solving += float64(trial.solution.Work)
		}
		t.solveFrom = int64(2*solving/work) + 1 // twice, as a changed game is often the larger chain
	}
	return t.measure(t.all, t.first)
}

// solve solves each trial that takes no more than a few times the work of the file as it is.
func (t *tuner) solve(trials []*trial) error {
	var allowance int64
	for _, trial := range t.all[0].trials {
		allowance = max(allowance, 8*trial.solution.Work)
	}
	return inParallel(t.options.cores(), len(trials), func(i int) error {
		err := solve(t.ctx, t.options, trials[i:i+1], func(*trial) int64 { return allowance }, false)
		if errors.Is(err, sim.ErrTooLarge) {
			return nil
		}
		return err
	})
}

// scan turns each dial alone: a step, half the way and all the way, in both directions.
func (t *tuner) scan() [][]int {
	var points [][]int
	for i, d := range t.dials {
		last := len(d.stops) - 1
		for _, to := range []int{0, d.home / 2, d.home - 1, d.home + 1, (d.home + last + 1) / 2, last} {
			if to >= 0 && to <= last {
				points = append(points, turned(t.home(), i, to))
			}
		}
	}
	return points
}

// search looks for a setting that meets some goals and, if thrifty, for the least such
// change. It gives up after so many settings without headway, or so much work in all.
func (t *tuner) search(goals []int, thrifty bool, patience int, seconds float64) error {
	record, recordAt := math.Inf(1), len(t.all)
	for {
		best := t.cheapest(goals)
		score, wait, bound := 1000+t.nearest(goals)[0].miss(goals), patience, math.Inf(1)
		if best != nil {
			score, wait, bound = best.cost, patience/3, best.cost
		}
		if score < record-0.002 {
			record, recordAt = score, len(t.all)
		}
		if best != nil && !thrifty || len(t.all)-recordAt >= wait || t.spent() > seconds || len(t.all) >= mostSettings {
			break
		}
		points := t.propose(goals, bound)
		if best != nil {
			points = append(points, t.trims(best)...)
		}
		before := len(t.all)
		if err := t.try(points, goals); err != nil {
			return err
		}
		if len(t.all) == before {
			break
		}
	}
	// Before giving up, those that were unlucky in their first fights get their turn.
	const turns = 4
	for turn := 0; turn < turns && t.cheapest(goals) == nil; turn++ {
		if err := t.race(goals, func(*setting) bool { return true }); err != nil {
			return err
		}
	}
	return nil
}

const mostSettings = 4000

// trims are the settings that take back some or all of one change.
func (t *tuner) trims(s *setting) [][]int {
	var points [][]int
	for i, d := range t.dials {
		if away := s.at[i] - d.home; away != 0 {
			for _, to := range []int{d.home, d.home + away/2, s.at[i] - away/max(away, -away)} {
				if at := turned(s.at, i, to); t.costOf(at) < s.cost {
					points = append(points, at)
				}
			}
		}
	}
	return points
}
