package analysis

import (
	"context"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/oddsmith/oddsmith/analysis/internal/lists"
	"github.com/oddsmith/oddsmith/analysis/internal/stats"
	"github.com/oddsmith/oddsmith/sim"
	"github.com/oddsmith/oddsmith/sim/edit"
	"github.com/oddsmith/oddsmith/sim/inspect"
	"github.com/oddsmith/oddsmith/sim/option"
)

// MatrixOptions are the options of [Matrix].
type MatrixOptions struct {
	Options

	// Units is a set of from 2 to 500 units, as [MatchOptions] has it. Nil is "all": every unit of the game but
	// its templates. A lone path, such as "shooter.gun", is that unit with each option of the group.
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

	// Options, unless empty, is the UNIT.GROUP whose options stand in for units.
	// RuledOut are those of them that the unit cannot have, by their requires.
	Options  string   `json:"options,omitempty"`
	RuledOut []string `json:"ruled_out,omitempty"`

	// WithoutObjectives says that the encounter's win_if and lose_if, which speak of its own sides, were set aside.
	WithoutObjectives bool `json:"without_objectives,omitempty"`

	Units []string     `json:"units"`
	Win   [][]Estimate `json:"win"`   // the win rate of the row's unit, as the players, against the column's
	Cells [][]Result   `json:"-"`     // the results that Win is from
	Score [][]Estimate `json:"score"` // of the row's unit against the column's, over both seats

	// Templates are the units that were left out as such: others are like them, they have no hp
	// of their own, and no encounter names them.
	Templates []string `json:"templates"`

	// Opponents, unless 0, says that the fights took too long to settle any pair, and is how many others
	// each unit met. Then only Standings' scores and FirstMove follow, and a cell that was not fought is NaN.
	Opponents int `json:"opponents,omitempty"`

	Standings []Standing `json:"standings"` // the strongest first

	// FirstMove is by how much the players' seat scores above a half, as a mean over the pairs of
	// different units in both seats. That seat moves first in listed order, and wins ties of initiative.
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

const (
	mostMatrixUnits = 500
	setupWork       = sim.WorkPerSecond / 3000 // about what it takes to compile a duel, which a tally does not count
)

var matrixBudget = budget{seconds: 8, most: 200_000, maySolve: true}

// Matrix fights every unit against every other in both seats, under the fight
// settings of the scenario's encounter. It solves exactly where that is cheaper.
// It sets aside objectives and measures, which speak of the encounter's own sides.
func Matrix(ctx context.Context, s sim.Scenario, o MatrixOptions) (*MatrixResult, error) {
	if s.Players != "" || s.Monsters != "" {
		return nil, refuse("a matrix chooses both sides itself; name its units instead")
	}
	if err := o.check(); err != nil {
		return nil, err
	}
	s, err := bothSeats(s)
	if err != nil {
		return nil, err
	}
	outline, err := s.Outline()
	if err != nil {
		return nil, err
	}
	r := &MatrixResult{Origin: originOf(outline, o.Seed)}
	s, r.WithoutObjectives = edit.WithoutObjectives(s)
	s.Unmeasured = true
	duel, err := r.chooseUnits(s, o.Units)
	if err != nil {
		return nil, err
	}
	var all, mirrors []*trial
	for _, unit := range r.Units {
		for _, opponent := range r.Units {
			all = append(all, &trial{scenario: duel(unit, opponent), partial: true})
		}
		mirrors = append(mirrors, &trial{scenario: duel(unit, unit)})
	}
	// One fight of each unit with itself shows any that cannot spawn, and what a fight costs.
	if !o.Exact {
		err = sample(ctx, o.Options, mirrors, 1)
	}
	const fewestPerCell = 10
	each, cells := workPerFight(mirrors)/float64(len(mirrors)), float64(len(all))
	// Setting up the cells takes from the ceiling, but never so much that quick fights get only a survey.
	ceiling := matrixBudget.ceiling(o.Options)
	ceiling = max(ceiling-float64(cells*setupWork), ceiling/4)
	switch {
	case err != nil:
	case o.usualEffort() && each*fewestPerCell*cells > ceiling:
		err = r.survey(ctx, o.Options, all, each)
	default:
		fighting := matrixBudget
		fighting.seconds = max(fighting.seconds-float64(cells*setupWork)/sim.WorkPerSecond, fighting.seconds/2)
		err = measure(ctx, o.Options, all, fighting)
		r.fill(all)
		if !slices.ContainsFunc(all, func(t *trial) bool { return !t.begun() }) {
			r.conclude()
		}
		if err == nil {
			err = r.mix(ctx)
		}
	}
	if err != nil && !(stopped(err) && slices.ContainsFunc(all, (*trial).begun)) {
		return nil, err
	}
	r.Partial = err != nil
	return r, err
}

// A duelOf returns the scenario in which two of a matrix's units meet.
type duelOf func(player, monster string) sim.Scenario

func oneOnOne(s sim.Scenario, player, monster string) sim.Scenario {
	s.Players, s.Monsters = memberText(player), memberText(monster)
	return s
}

func (r *MatrixResult) chooseUnits(s sim.Scenario, written []string) (duel duelOf, err error) {
	if written == nil {
		written = []string{everyUnit}
	}
	duel = func(player, monster string) sim.Scenario { return oneOnOne(s, player, monster) }
	what := "units"
	r.Units, r.Templates, err = unitSet(s, written, false)
	if path := strings.Join(written, ", "); err != nil && strings.Contains(path, ".") {
		// A unit whose own name has a dot comes first.
		if units, _, _ := unitSet(s, []string{path[:strings.LastIndex(path, ".")]}, false); len(units) == 1 {
			what = "options"
			duel, err = r.chooseOptions(s, units[0], path[strings.LastIndex(path, ".")+1:])
		}
	}
	switch {
	case err != nil:
		return nil, err
	case len(r.Units) < 2 && len(r.Templates) > 0:
		return nil, refuse("a matrix needs at least two units, and there is %d beside the templates (%s)",
			len(r.Units), strings.Join(r.Templates, ", "))
	case len(r.Units) < 2:
		return nil, refuse("a matrix needs at least two %s, and there is %d", what, len(r.Units))
	case len(r.Units) > mostMatrixUnits:
		return nil, option.Suggest(refuse("a matrix of %d %s is past the limit of %d; name the ones to compare",
			len(r.Units), what, mostMatrixUnits), option.Units)
	}
	return duel, nil
}

// chooseOptions takes the options of a group that a unit, as it is defined, can have.
func (r *MatrixResult) chooseOptions(s sim.Scenario, unit, group string) (duelOf, error) {
	s = oneOnOne(s, unit, unit)
	gifts, err := inspect.Gifts(s, unit+"."+group)
	if err != nil {
		return nil, err
	}
	duel := func(player, monster string) sim.Scenario {
		return given(given(s, "players."+unit, group, player), "monsters."+unit, group, monster)
	}
	r.Options, r.Units, r.Templates = unit+"."+gifts[0].Group, nil, nil
	for _, gift := range gifts {
		legal, err := inspect.IsLegal(duel(gift.Option, gift.Option))
		switch {
		case err != nil:
			return nil, err
		case legal:
			r.Units = append(r.Units, gift.Option)
		default:
			r.RuledOut = append(r.RuledOut, gift.Option)
		}
	}
	return duel, nil
}

func (r *MatrixResult) fill(trials []*trial) {
	r.Exact = true
	for row := range slices.Chunk(trials, len(r.Units)) {
		cells, wins := make([]Result, len(row)), make([]Estimate, len(row))
		for j, t := range row {
			if !t.begun() {
				r.Exact, cells[j].Partial, wins[j] = false, true, noValue
				continue
			}
			cells[j] = t.result()
			wins[j] = cells[j].Outcomes.Win.Estimate
			if !t.solved() && (r.Fights == 0 || t.tally.Fights < r.Fights) {
				r.Exact, r.Fights = false, t.tally.Fights
			}
		}
		r.Cells, r.Win = append(r.Cells, cells), append(r.Win, wins)
	}
}

// survey is for a roster whose fights, of so much work each, are too long to settle any pair. The units
// stand in a ring, in random order, and each meets its nearest neighbours in both seats. Each cell
// has fights of its own, so a unit's fights pool into one score.
func (r *MatrixResult) survey(ctx context.Context, o Options, all []*trial, work float64) error {
	n := len(r.Units)
	ring := rand.New(rand.NewPCG(o.Seed, 0)).Perm(n)
	usual := matrixBudget.usual(o)
	reach := max(int(usual/(work+setupWork))/(2*n), 1)
	each := max(int64((usual/float64(n*(n-1))-setupWork)/work), 1)
	var met []*trial
	for place, i := range ring {
		for step := 1; step <= min(reach, n/2); step++ {
			j := ring[(place+step)%n]
			met = append(met, all[i*n+j], all[j*n+i])
		}
	}
	met = lists.Unique(met)
	for i, t := range met {
		t.first = int64(i) * each
	}
	err := sample(ctx, o, met, each)
	r.fill(all)
	if err != nil {
		return err
	}
	r.Opponents = len(met) / n
	// A pair's two seats are one draw from the roster, unless every pair has met.
	pooled := func(cells []Estimate) Estimate {
		draws := int64(len(cells) / 2)
		if r.Opponents == n-1 {
			draws = int64(len(cells)) * each
		}
		return stats.Share(stats.Average(cells...).Value, draws, stats.Z95)
	}
	var seats []Estimate
	for i, unit := range r.Units {
		var own []Estimate
		for j, cell := range r.Cells[i] {
			if cell.measured() {
				seats = append(seats, seatScore(cell, 0))
				own = append(own, seatScore(cell, 0), stats.Minus(stats.Exactly(1), seatScore(r.Cells[j][i], 0)))
			}
		}
		r.Standings = append(r.Standings, Standing{Unit: unit, Score: pooled(own)})
	}
	lists.SortBy(r.Standings, func(s Standing) float64 { return -stats.Rounded(s.Score.Value) })
	r.FirstMove = stats.Minus(pooled(seats), stats.Exactly(0.5))
	return nil
}
