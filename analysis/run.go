package analysis

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/oddsmith/oddsmith/sim"
)

// RunOptions are the options of [Run].
type RunOptions struct {
	Options

	// By holds up to two paths such as "player.weapon". That unit is given each
	// option of the group in turn, on the same seeds.
	By []string
}

// A RunResult says who wins an encounter, how surely, and at what cost. Its own
// figures are those of the encounter as written, with or without By. Its Partial
// is also set if only a cell of By is.
type RunResult struct {
	Origin
	Result

	Histogram []LengthRate `json:"histogram"`        // each length that occurred, shortest first
	Detail    *Detail      `json:"detail,omitempty"` // nil when exact

	Axes []Axis `json:"axes,omitempty"` // one for each path of RunOptions.By
	By   []Cell `json:"by,omitempty"`   // each combination; the last axis changes fastest

	// Warnings are what only fighting shows: the tactics that no fight of Detail used.
	Warnings []sim.Problem `json:"-"`
}

// A LengthRate is the share of fights that last so many rounds.
type LengthRate struct {
	Rounds int `json:"rounds"`
	Rate
}

// A Cell is the result for one value of each [Axis].
type Cell struct {
	Values map[string]string `json:"values"` // by Axis.Path
	Result
}

// runBudget is a million fights, unless they take more than a few seconds.
var runBudget = budget{seconds: 5}

// Run measures one encounter. It samples, unless the options ask for exact figures.
func Run(ctx context.Context, s sim.Scenario, o RunOptions) (*RunResult, error) {
	if len(o.By) > 2 {
		return nil, refuse("a run can be split by one or two paths, not %d", len(o.By))
	}
	outline, err := s.Outline()
	if err != nil {
		return nil, err
	}
	r := &RunResult{Origin: originOf(outline, o.Seed)}
	whole := &trial{scenario: s, detail: true}
	trials := []*trial{whole}
	var cells []combination
	if len(o.By) > 0 {
		if r.Axes, cells, err = combine(s, o.By); err != nil {
			return nil, err
		}
	}
	for _, cell := range cells {
		trials = append(trials, &trial{scenario: cell.scenario})
	}

	err = measure(ctx, o.Options, trials, runBudget)
	if err != nil && !(stopped(err) && whole.begun()) {
		return nil, err
	}
	r.Result, r.Histogram = whole.result(), whole.histogram()
	for i, cell := range cells {
		r.By = append(r.By, Cell{cell.values, trials[i+1].result()})
		r.Partial = r.Partial || r.By[i].Partial
	}
	if detail := whole.tally.Detail; detail != nil && detail.Fights > 0 {
		r.Detail = detailOf(detail)
		if !r.Partial {
			for _, unused := range detail.Unused {
				unused.Message += fmt.Sprintf(", of the %d that were followed in detail", detail.Fights)
				r.Warnings = append(r.Warnings, unused)
			}
		}
	}
	return r, err
}

func (t *trial) histogram() []LengthRate {
	var lengths []LengthRate
	if t.solved() {
		for _, rounds := range slices.Sorted(maps.Keys(t.solution.Rounds)) {
			lengths = append(lengths, LengthRate{rounds, exactRate(t.solution.Rounds[rounds])})
		}
		return lengths
	}
	for _, rounds := range slices.Sorted(maps.Keys(t.tally.Rounds)) {
		lengths = append(lengths, LengthRate{rounds, rateOf(t.tally.Rounds[rounds], t.tally.Fights)})
	}
	return lengths
}
