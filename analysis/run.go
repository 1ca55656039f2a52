package analysis

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/oddsmith/oddsmith/analysis/internal/stats"
	"github.com/oddsmith/oddsmith/sim"
	"github.com/oddsmith/oddsmith/sim/option"
)

// RunOptions are the options of [Run].
type RunOptions struct {
	Options

	// By holds up to three paths such as "player.weapon". That unit is given each
	// option of the group in turn, on the same seeds.
	By []string

	// Figure, unless empty, is the [Criterion] of By.
	Figure sim.Figure
}

// A RunResult says who wins an encounter, how surely, and at what cost. Its own
// figures are those of the encounter as written, with or without By. Its Partial
// is also set if only a cell of By is.
type RunResult struct {
	Origin
	Result

	Histogram []LengthRate `json:"histogram"`        // each length that occurred, shortest first
	Detail    *Detail      `json:"detail,omitempty"` // nil when exact

	// MeasureHistograms holds the bars of each measure that is a number and has a value, from the lowest.
	MeasureHistograms map[sim.Figure][]ValueRate `json:"measure_histograms"`

	// LongestFight is the index of the first fight that lasted Rounds.Max, to replay it. It is nil when exact.
	LongestFight *int64 `json:"longest_fight,omitempty"`

	Axes    []Axis `json:"axes,omitempty"` // one for each path of RunOptions.By
	By      []Cell `json:"by,omitempty"`   // each combination; the last axis changes fastest
	Ranking        // of By

	// Goals are the bounds that the game's goals set on the cells of By.
	Goals []SweepGoal `json:"goals,omitempty"`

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

	// RuledOut marks a build that no unit can have, as one of its options overrides a choice that
	// another makes, or lacks what it requires. It is left out of every conclusion.
	RuledOut bool `json:"ruled_out,omitempty"`
}

// runBudget is a million fights, unless they take more than a few seconds.
var runBudget = budget{seconds: 5}

// Run measures one encounter. It samples, unless the options ask for exact figures.
func Run(ctx context.Context, s sim.Scenario, o RunOptions) (*RunResult, error) {
	if len(o.By) > mostAxes {
		return nil, refuse("a run can be split by one, two or three paths, not %d", len(o.By))
	}
	outline, err := s.Outline()
	if err != nil {
		return nil, err
	}
	figure, err := askedFigure(outline.Figures, o.Figure)
	if err != nil {
		return nil, err
	}
	if o.Figure != "" && len(o.By) == 0 {
		return nil, option.Suggest(refuse("a figure is for judging a split; say what to split by"), option.By)
	}
	r := &RunResult{Origin: originOf(outline, o.Seed)}
	whole := &trial{scenario: s, detail: true}
	var cells []combination
	if len(o.By) > 0 {
		if r.Axes, cells, err = combine(s, o.By); err != nil {
			return nil, err
		}
	}
	var trials []*trial
	r.By, trials = cellsOf(cells)

	err = measure(ctx, o.Options, append([]*trial{whole}, trials...), runBudget)
	if err != nil && !(stopped(err) && whole.begun()) {
		return nil, err
	}
	r.Result, r.Histogram, r.MeasureHistograms = whole.result(), whole.histogram(), whole.histograms()
	if !r.Exact {
		r.LongestFight = &whole.tally.Longest.Index
	}
	var ranking error
	r.Ranking, ranking = rankCells(ctx, o.Options, figure, r.By, trials)
	r.Goals = goalsOn(r.By, s, outline, nil)
	err = cmp.Or(err, ranking)
	r.Partial = r.Partial || err != nil || slices.ContainsFunc(r.By, func(c Cell) bool { return c.Partial })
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

// A Detail describes each kind of unit, from some of a run's fights: the first
// twentieth, but at least 1,000 and at most 5,000 or one in 4,000, whichever is more.
type Detail struct {
	Fights int64        `json:"fights"`
	Units  []UnitResult `json:"units"` // those that spawned, players first
}

// A UnitResult describes one kind of unit on one side. Each figure is for one such unit in one fight.
type UnitResult struct {
	Name    string         `json:"name"`
	Side    sim.Side       `json:"side"`
	Count   Estimate       `json:"count"` // how many of them spawn in a fight
	Falls   Estimate       `json:"falls"` // the chance of being fallen at the end
	Dealt   Estimate       `json:"damage_dealt"`
	Taken   Estimate       `json:"damage_taken"`
	Actions []ActionResult `json:"actions"`

	// Heals is the hp that it restores to itself and others, and Regains the hp that anything restores to it.
	// Both count healing, reviving and raising hp by a script, between waves too.
	Heals   Estimate `json:"healing_done"`
	Regains Estimate `json:"healing_received"`
}

// An ActionResult describes one action of a kind of unit.
type ActionResult struct {
	Name    string    `json:"name"`
	Uses    Estimate  `json:"uses"`
	HitRate *Estimate `json:"hit_rate,omitempty"` // nil if it made no attack
}

func detailOf(tally *sim.Detail) *Detail {
	d := &Detail{Fights: tally.Fights, Units: []UnitResult{}}
	for _, u := range tally.Units {
		falls, spawned := ratioOf(u.Fell)
		if !spawned {
			continue
		}
		unit := UnitResult{
			Name: u.Name, Side: u.Side,
			Count: sampleOf(u.Fell.Bottom).Positive(), Falls: stats.Clamp(falls, 0, 1), Actions: []ActionResult{},
		}
		unit.Dealt, _ = ratioOf(u.Dealt)
		unit.Taken, _ = ratioOf(u.Taken)
		unit.Heals, _ = ratioOf(u.Healed)
		unit.Regains, _ = ratioOf(u.Regained)
		for _, a := range u.Actions {
			action := ActionResult{Name: a.Name}
			action.Uses, _ = ratioOf(a.Uses)
			if a.Foreign && action.Uses.Value == 0 {
				continue
			}
			if hits, attacked := ratioOf(a.Hits); attacked {
				action.HitRate = new(stats.Clamp(hits, 0, 1))
			}
			unit.Actions = append(unit.Actions, action)
		}
		d.Units = append(d.Units, unit)
	}
	return d
}

func ratioOf(r sim.RatioMoments) (Estimate, bool) {
	return stats.Ratio(sampleOf(r.Top), sampleOf(r.Bottom), sampleOf(r.Sum))
}
