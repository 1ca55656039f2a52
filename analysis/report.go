package analysis

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/oddsmith/oddsmith/sim"
	"github.com/oddsmith/oddsmith/sim/inspect"
)

// ReportOptions are the options of [Report].
type ReportOptions struct{ Options }

// A ReportResult holds every study that fits a game. Those of one encounter are of the
// Origin's. A study that does not fit the game is nil or empty.
type ReportResult struct {
	Origin
	About   string `json:"about"`
	Partial bool   `json:"partial"`

	Findings []Finding `json:"findings"` // the worst first

	Goals      *CheckResult     `json:"goals"`
	Encounters []*RunResult     `json:"encounters"`
	Splits     []Split          `json:"splits"`
	Weights    []*WeightsResult `json:"weights"`
	Sweeps     []*SweepResult   `json:"sweeps"`
	Variants   []*CompareResult `json:"variants"`
	Matrix     *MatrixResult    `json:"matrix"`
	Analyze    *AnalyzeResult   `json:"-"`
	Explain    *ExplainResult   `json:"explain"`
	Fight      *ReplayResult    `json:"-"`

	Skipped []Skip `json:"skipped"` // what a limit or a failing rule kept out
}

// A Split is an encounter's results when one unit is given each option of a trait group in turn.
type Split struct {
	Encounter string   `json:"encounter"`
	Unit      string   `json:"unit"`
	Side      sim.Side `json:"side"`
	Group     string   `json:"group"`
	Axis      Axis     `json:"axis"`
	By        []Cell   `json:"by"`

	whatIf bool // of a monster that always has one option, so the others are in no fight of the game
}

// How much of a large game a report covers. It says what it leaves out.
const (
	reportEncounters = 20
	reportSplits     = 6
	reportWeights    = 4
	reportVariants   = 6
	reportUnits      = 100
)

// A gathering is a report in the making.
type gathering struct {
	*ReportResult
	scenario sim.Scenario
	outline  *sim.Outline
	options  Options
}

// Report runs the studies that fit a game, and draws findings from them. If the scenario names
// no encounter, it runs each, and studies the first in depth. Unless the options give a number of
// fights or a precision, all of it takes at most about 100 seconds of counted work on one core.
func Report(ctx context.Context, s sim.Scenario, o ReportOptions) (*ReportResult, error) {
	outline, err := s.Outline()
	if err != nil {
		return nil, err
	}
	g := gathering{&ReportResult{Origin: originOf(outline, o.Seed), About: outline.About}, s, outline, o.Options}
	for _, gather := range []func(context.Context) error{
		g.runs, g.fight, g.goals, g.explain, g.analyze, g.splits, g.weights, g.sweeps, g.variants, g.matrix,
	} {
		if err = gather(ctx); err != nil {
			break
		}
	}
	if err != nil && !(stopped(err) && len(g.Encounters) > 0) {
		return nil, err
	}
	g.Partial, g.Findings = err != nil, g.findings()
	return g.ReportResult, err
}

// allow returns the options for one of so many studies of a kind, which together get
// seconds of counted work in place of the usual, and most fights for an estimate.
func (g gathering) allow(seconds float64, usual budget, studies int, most int64) Options {
	o := g.options.share(seconds / usual.seconds / float64(studies))
	o.most = most
	return o
}

// passOver notes a study that a rule fails in, or that is too large, and returns any other error.
func (g gathering) passOver(what string, err error) error {
	if problems, inRules := errors.AsType[sim.Problems](err); inRules {
		g.Skipped = append(g.Skipped, Skip{what, problems[0].Message})
		return nil
	}
	if errors.Is(err, sim.ErrTooLarge) {
		g.Skipped = append(g.Skipped, Skip{what, err.Error()})
		return nil
	}
	return err
}

// firstOf cuts a list to what a report covers.
func firstOf[T any](g gathering, list []T, most int, what string) []T {
	if len(list) > most {
		g.Skipped = append(g.Skipped, Skip{fmt.Sprintf("%d of the %d %s", len(list)-most, len(list), what), fmt.Sprintf("a report covers the first %d", most)})
	}
	return list[:min(len(list), most)]
}

// runs fails if a rule does, since these are the game as its designer wrote it.
func (g gathering) runs(ctx context.Context) error {
	names := []string{g.scenario.Encounter}
	if coversAll(g.scenario, g.outline) {
		names = firstOf(g, g.outline.Encounters, reportEncounters, "encounters")
	}
	for _, name := range names {
		s := g.scenario
		s.Encounter = name
		r, err := Run(ctx, s, RunOptions{Options: g.allow(18, runBudget, len(names), 50_000)})
		if r != nil {
			g.Encounters = append(g.Encounters, r)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (g gathering) fight(ctx context.Context) (err error) {
	g.Fight, err = Replay(ctx, g.scenario, ReplayOptions{Seed: g.Seed})
	return g.passOver("the sample fight", err)
}

func (g gathering) goals(ctx context.Context) (err error) {
	if !slices.ContainsFunc(g.outline.Goals, func(goal sim.Goal) bool { return g.scenario.Encounter == "" || goal.Encounter == g.Encounter }) {
		return nil
	}
	g.Goals, err = Check(ctx, g.scenario, CheckOptions{g.options.share(10.0 / checkSeconds)})
	return g.passOver("the goals", err)
}

func (g gathering) explain(ctx context.Context) (err error) {
	g.Explain, err = Explain(ctx, g.scenario, ExplainOptions{g.options})
	return g.passOver("the rules as they were understood", err)
}

// analyze is left out of a duel, which has no parties to pair.
func (g gathering) analyze(ctx context.Context) (err error) {
	members := slices.Concat(g.outline.Players, g.outline.Waves[0])
	if len(members) == 2 && members[0].Count == 1 && members[1].Count == 1 {
		return nil
	}
	g.Analyze, err = Analyze(ctx, g.scenario, AnalyzeOptions{g.allow(2, analyzeBudget, 1, 20_000)})
	return g.passOver("the analysis of two drawn parties", err)
}

// splits gives each unit that has a choice in a group each of its options.
func (g gathering) splits(ctx context.Context) error {
	places, err := inspect.Places(g.scenario)
	if err != nil {
		return err
	}
	// Where only a trait chooses, as a humanoid does its weapon, giving it to all would be another game.
	own := func(unit, group string) bool {
		chosenIn := func(prefix string) bool {
			return slices.ContainsFunc(places, func(p inspect.Place) bool {
				return strings.HasPrefix(p.Path, prefix) && strings.HasSuffix(p.Path, "."+group)
			})
		}
		return !chosenIn("traits.") || chosenIn("units."+unit+".")
	}
	var splits []Split
	for side, members := range [][]sim.Member{sim.Players: g.outline.Players, sim.Monsters: slices.Concat(g.outline.Waves...)} {
		for _, member := range members {
			for _, group := range member.Groups {
				for _, unit := range member.Units {
					if own(unit, group) && !slices.ContainsFunc(splits, func(s Split) bool { return s.Unit == unit && s.Group == group }) {
						splits = append(splits, Split{Encounter: g.Encounter, Unit: unit, Side: sim.Side(side), Group: group})
					}
				}
			}
		}
	}
	splits = firstOf(g, splits, reportSplits, "splits by trait")
	for _, split := range splits {
		err := split.measure(ctx, g.scenario, g.allow(14, sweepBudget, len(splits), 10_000))
		if err == nil {
			g.Splits = append(g.Splits, split)
		}
		if err := g.passOver("the split by "+split.Unit+"."+split.Group, err); err != nil {
			return err
		}
	}
	return nil
}

func (split *Split) measure(ctx context.Context, s sim.Scenario, o Options) error {
	axes, cells, err := combine(s, []string{split.Unit + "." + split.Group})
	if err != nil {
		return err
	}
	var trials []*trial
	for _, cell := range cells {
		trials = append(trials, &trial{scenario: cell.scenario})
	}
	err = measure(ctx, o, trials, sweepBudget)
	split.Axis = axes[0]
	if place, unknown := inspect.Locate(s, "units."+split.Unit+"."+split.Group); unknown == nil && split.Side == sim.Monsters {
		_, several := inspect.FindName("option", place.Value, split.Axis.Values)
		split.whatIf = several == nil
	}
	for i, t := range trials {
		split.By = append(split.By, Cell{cells[i].values, t.result()})
	}
	return err
}

func (g gathering) weights(ctx context.Context) error {
	units := firstOf(g, unitsIn(g.outline.Players), reportWeights, "players' stat weights")
	for _, unit := range units {
		r, err := Weights(ctx, g.scenario, WeightsOptions{Options: g.allow(28, weightsBudget, len(units), 10_000), Unit: unit})
		if r != nil {
			g.Weights = append(g.Weights, r)
		}
		if err := g.passOver("the weights of "+unit, err); err != nil {
			return err
		}
	}
	return nil
}

func (g gathering) sweeps(ctx context.Context) error {
	axes := g.worthSweeping()
	for _, axis := range axes {
		r, err := Sweep(ctx, g.scenario, SweepOptions{Options: g.allow(24, sweepBudget, len(axes), 5000), Vary: []Axis{axis}})
		if r != nil {
			g.Sweeps = append(g.Sweeps, r)
		}
		if err := g.passOver("the sweep of "+axis.Path, err); err != nil {
			return err
		}
	}
	return nil
}

func (g gathering) variants(ctx context.Context) error {
	names := slices.DeleteFunc(slices.Clone(g.outline.Variants), func(name string) bool {
		_, err := inspect.FindName("variant", name, g.scenario.Variants)
		return err == nil
	})
	names = firstOf(g, names, reportVariants, "variants")
	for _, name := range names {
		base := g.scenario
		if len(g.outline.Encounters) > reportEncounters {
			base.Encounter = g.Encounter
		}
		changed := base
		changed.Variants = append(slices.Clone(base.Variants), name)
		r, err := Compare(ctx, base, changed, CompareOptions{g.allow(8, compareBudget, len(names), 10_000)})
		if r != nil {
			g.Variants = append(g.Variants, r)
		}
		if err := g.passOver("the variant "+name, err); err != nil {
			return err
		}
	}
	return nil
}

// matrix is of the whole roster if that is small enough, and else of the encounter's units.
func (g gathering) matrix(ctx context.Context) (err error) {
	units := g.outline.Units
	if len(units) > reportUnits {
		own := unitsIn(slices.Concat(g.outline.Players, slices.Concat(g.outline.Waves...)))
		units = firstOf(g, own, reportUnits, "units of the encounter, in the matrix")
		g.Skipped = append(g.Skipped, Skip{"the matrix of the whole roster", fmt.Sprintf("a report covers %d units", reportUnits)})
	}
	if len(units) < 2 {
		return nil
	}
	s := g.scenario
	s.Players, s.Monsters = "", ""
	g.Matrix, err = Matrix(ctx, s, MatrixOptions{Options: g.allow(6, matrixBudget, 1, 20_000), Units: units})
	return g.passOver("the matrix", err)
}

// unitsIn names each unit that some members can be, once.
func unitsIn(members []sim.Member) []string {
	var units []string
	for _, member := range members {
		units = append(units, member.Units...)
	}
	return unique(units)
}
