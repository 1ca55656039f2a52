package analysis

import (
	"cmp"
	"context"
	"slices"

	"github.com/oddsmith/oddsmith/sim"
	"github.com/oddsmith/oddsmith/sim/inspect"
)

// MatrixOptions are the options of [Matrix].
type MatrixOptions struct {
	Options

	// Units are from 2 to 500 units. Nil is every unit of the game.
	Units []string
}

// A MatrixResult sets every unit against every other, one on one.
//
// A unit's score is its share of the fights, with a draw or a timeout as half a win.
// If the study was stopped before every pair had met, only Units, Win and Cells are set.
type MatrixResult struct {
	Origin
	Partial bool `json:"partial"`

	Fights int64 `json:"fights"` // the fewest behind any cell that was sampled
	Exact  bool  `json:"exact"`  // every cell was solved

	Units []string     `json:"units"`
	Win   [][]Estimate `json:"win"`   // the win rate of the row's unit, as the players, against the column's
	Cells [][]Result   `json:"-"`     // the results that Win is from
	Score [][]Estimate `json:"score"` // of the row's unit against the column's, over both seats

	Standings []Standing `json:"standings"` // the strongest first

	// FirstMove is by how much the players' seat scores above a half when a unit meets
	// itself, as a mean over the units. That seat moves first in listed order, and wins ties of initiative.
	FirstMove Estimate `json:"first_move"`

	Dominated []string `json:"dominated"` // in the order of Units; the standings say by whom

	// Cycles are the clearest counter cycles, up to 20. Each unit beats the next, and the last the first.
	Cycles    [][]string `json:"cycles"`
	Triangles int        `json:"triangles"` // how many cycles of three there are in all

	// Nash is a mix of units that no unit outscores. A game may have several such mixes.
	Nash map[string]float64 `json:"nash"`
	// NashRisk is the most that any unit may truly score against that mix, allowing for noise.
	NashRisk float64 `json:"nash_risk"`
}

// A Standing is how one unit does against the others. Beats and LosesTo count only
// the units for which that is more than noise.
type Standing struct {
	Unit    string   `json:"unit"`
	Score   Estimate `json:"score"` // its mean
	Beats   int      `json:"beats"`
	LosesTo int      `json:"loses_to"`

	// DominatedBy is the strongest unit that does clearly better against someone, and no
	// worse against anyone, if there is one. Noise leaves room for this unit to do
	// better than that one by at most Leeway.
	DominatedBy string  `json:"dominated_by,omitempty"`
	Leeway      float64 `json:"leeway,omitempty"`
}

const mostMatrixUnits = 500

var (
	matrixBudget = budget{seconds: 8, most: 200_000, maySolve: true}
	// The first move rests on the few mirror matches alone, so they get more fights each.
	mirrorBudget = budget{seconds: 1, most: 200_000, maySolve: true}
)

// Matrix fights every unit against every other in both seats, under the fight
// settings of the scenario's encounter. It solves exactly where that is cheaper.
func Matrix(ctx context.Context, s sim.Scenario, o MatrixOptions) (*MatrixResult, error) {
	if s.Players != "" || s.Monsters != "" {
		return nil, refuse("a matrix chooses both sides itself; name its units instead")
	}
	outline, err := s.Outline()
	if err != nil {
		return nil, err
	}
	r := &MatrixResult{Origin: originOf(outline, o.Seed)}
	if r.Units, err = matrixUnits(outline.Units, o.Units); err != nil {
		return nil, err
	}
	var all, pairs, mirrors []*trial
	for i, row := range r.Units {
		for j, column := range r.Units {
			t := &trial{scenario: s, partial: true}
			t.scenario.Players, t.scenario.Monsters = memberText(row), memberText(column)
			if all = append(all, t); i == j {
				mirrors = append(mirrors, t)
			} else {
				pairs = append(pairs, t)
			}
		}
	}
	// The mirrors are first, since they soonest show a unit that cannot spawn.
	if err = measure(ctx, o.Options, mirrors, mirrorBudget); err == nil {
		err = measure(ctx, o.Options, pairs, matrixBudget)
	}
	if err != nil && !(stopped(err) && slices.ContainsFunc(all, (*trial).begun)) {
		return nil, err
	}
	r.fill(all)
	if !slices.ContainsFunc(all, func(t *trial) bool { return !t.begun() }) {
		r.judge()
	}
	if err == nil {
		if err = r.mix(ctx); err != nil && !stopped(err) {
			return nil, err
		}
	}
	r.Partial = err != nil
	return r, err
}

func matrixUnits(all, written []string) ([]string, error) {
	units := all
	if written != nil {
		units = nil
	}
	for _, name := range written {
		unit, err := inspect.FindName("unit", name, all)
		if err != nil {
			return nil, err
		}
		if slices.Contains(units, unit) {
			return nil, refuse("the unit %s is named twice", unit)
		}
		units = append(units, unit)
	}
	switch {
	case len(units) < 2:
		return nil, refuse("a matrix needs at least two units, and there is %d", len(units))
	case len(units) > mostMatrixUnits:
		return nil, refuse("a matrix of %d units is past the limit of %d; name the ones to compare", len(units), mostMatrixUnits)
	}
	return units, nil
}

func (r *MatrixResult) fill(trials []*trial) {
	r.Exact = true
	for row := range slices.Chunk(trials, len(r.Units)) {
		cells, wins := make([]Result, len(row)), make([]Estimate, len(row))
		for j, t := range row {
			cells[j] = t.result()
			wins[j] = cells[j].Outcomes.Win.Estimate
			if !t.solved() && (r.Exact || t.tally.Fights < r.Fights) {
				r.Exact, r.Fights = false, t.tally.Fights
			}
		}
		r.Cells, r.Win = append(r.Cells, cells), append(r.Win, wins)
	}
}

// seatScore is the players' score in a cell, to z standard errors.
func seatScore(cell Result, z float64) Estimate {
	return shareBand(cell, (1+cell.Outcomes.Win.Value-cell.Outcomes.Loss.Value)/2, z)
}

// scores gives each unit's score against each other over both seats, to z standard errors.
func (r *MatrixResult) scores(z float64) [][]Estimate {
	scores := make([][]Estimate, len(r.Units))
	for i := range scores {
		scores[i] = make([]Estimate, len(r.Units))
		for j := range scores[i] {
			scores[i][j] = averaged(seatScore(r.Cells[i][j], z), exactly(1).minus(seatScore(r.Cells[j][i], z)))
		}
		scores[i][i] = exactly(0.5)
	}
	return scores
}

// sureScores are scores whose intervals all hold at once.
func (r *MatrixResult) sureScores() [][]Estimate {
	n := len(r.Units)
	return r.scores(zAmong(n * (n - 1) / 2))
}

// judge draws the conclusions that the cells allow.
func (r *MatrixResult) judge() {
	r.Score = r.scores(z95)
	sure := r.sureScores()
	mirrors := make([]Estimate, len(r.Units))
	standings := make([]Standing, len(r.Units))
	order := make([]int, len(r.Units))
	for i, unit := range r.Units {
		mirrors[i], order[i] = seatScore(r.Cells[i][i], z95), i
		standings[i] = Standing{Unit: unit, Score: averaged(slices.Concat(r.Score[i][:i], r.Score[i][i+1:])...)}
		for j := range r.Units {
			if beats(sure[i][j]) {
				standings[i].Beats++
			} else if beats(sure[j][i]) {
				standings[i].LosesTo++
			}
		}
	}
	r.FirstMove = averaged(mirrors...).minus(exactly(0.5))
	slices.SortStableFunc(order, func(a, b int) int {
		return cmp.Compare(ranked(standings[b].Score.Value), ranked(standings[a].Score.Value))
	})
	for i := range standings {
		for _, other := range order {
			if leeway, ok := dominates(sure[other], sure[i], r.Score[other], r.Score[i]); ok {
				standings[i].DominatedBy, standings[i].Leeway = r.Units[other], leeway
				r.Dominated = append(r.Dominated, r.Units[i])
				break
			}
		}
	}
	for _, i := range order {
		r.Standings = append(r.Standings, standings[i])
	}
	var cycles [][]int
	cycles, r.Triangles = counterCycles(sure)
	for _, cycle := range cycles {
		var names []string
		for _, i := range cycle {
			names = append(names, r.Units[i])
		}
		r.Cycles = append(r.Cycles, names)
	}
}
