package analysis

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/oddsmith/oddsmith/analysis/internal/lists"
	"github.com/oddsmith/oddsmith/sim"
	"github.com/oddsmith/oddsmith/sim/inspect"
)

// ReportOptions are the options of [Report].
type ReportOptions struct {
	Options

	// Overview leaves out all but the encounters and the goals, for a page that has studies of its own.
	Overview bool
}

// A ReportResult holds every study that fits a game. Those of one encounter are of the Origin's, and
// splits and weights also of the others in Studied. A study that does not fit the game is nil or empty.
type ReportResult struct {
	Origin
	About   string `json:"about"`
	Partial bool   `json:"partial"`

	Overview bool `json:"-"` // as in the options

	// Studied are the encounters that were studied in depth, the Origin's first.
	Studied []string `json:"studied"`

	// WinGoals are the bounds that goals set on the win rate of each encounter as it is written.
	WinGoals map[string][]Span `json:"-"`

	Findings []Finding `json:"findings"` // the worst first

	Goals      *CheckResult     `json:"goals"`
	Encounters []*RunResult     `json:"encounters"`
	Splits     []Split          `json:"splits"`
	Ladder     *SkillResult     `json:"skill"` // without mistakes or actions
	Weights    []*WeightsResult `json:"weights"`
	Builds     []*BuildsResult  `json:"builds"`
	Ratings    *RankResult      `json:"ratings"`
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
	Ranking
	Goals []SweepGoal `json:"goals,omitempty"` // the bounds that the game's goals set on By

	whatIf bool // of a monster that always has one option, so the others are in no fight of the game
}

// How much of a large game a report covers. It says what it leaves out.
const (
	reportEncounters = 200
	reportStudied    = 3
	reportCompared   = 20 // encounters, under each variant
	reportSplits     = 6
	reportBuilds     = 3
	reportWeights    = 4
	reportVariants   = 6
	reportUnits      = 100
	reportCrowd      = 50 // units in one fight
	reportFewest     = 10 // fights for an estimate; a study that cannot afford them is left out
)

// A reportBuilder is a report in the making, at one encounter.
type reportBuilder struct {
	*ReportResult
	whole    sim.Scenario // as it was asked for, which may be every encounter
	scenario sim.Scenario
	outline  *sim.Outline
	options  Options
}

// Report runs the studies that fit a game, and draws findings from them. If the scenario names no encounter,
// it runs each, and studies up to three contested ones in depth. Unless the options give a number of
// fights or a precision, all of it takes at most about 45 seconds of counted work on one core.
func Report(ctx context.Context, s sim.Scenario, o ReportOptions) (*ReportResult, error) {
	outline, err := s.Outline()
	if err != nil {
		return nil, err
	}
	r := &ReportResult{Origin: originOf(outline, o.Seed), About: outline.About, Overview: o.Overview}
	r.WinGoals = winGoals(s, outline)
	g := reportBuilder{r, s, s, outline, o.Options}
	defer tell(ctx, "")
	err = runStages(ctx, listenerOf(ctx), stage{"the encounters", g.runs}, stage{"the goals", g.goals})
	if err == nil && !o.Overview {
		g, err = g.study(ctx)
	}
	if err != nil && !(stopped(err) && len(g.Encounters) > 0) {
		return nil, err
	}
	g.Partial, g.Findings = err != nil, g.findings()
	return r, err
}

// study goes into the encounters that are worth it, and returns the builder at the first of those.
func (g reportBuilder) study(ctx context.Context) (reportBuilder, error) {
	g.Studied = worthStudying(g.Encounters)
	first, err := g.at(g.Studied[0])
	if err != nil {
		return g, err
	}
	g, g.Encounter = first, first.outline.Encounter
	err = runStages(ctx, listenerOf(ctx), []stage{
		{"a sample fight", g.fight}, {"the rules", g.explain}, {"two drawn parties", g.analyze}, {"traits", g.splits},
		{"builds", g.builds}, {"weights", g.weights}, {"sweeps", g.sweeps}, {"variants", g.variants},
		{"ratings", g.ratings}, {"one on one", g.matrix}, {"skill", g.ladder},
	}...)
	for _, name := range g.Studied[1:] {
		var other reportBuilder
		if err == nil {
			other, err = g.at(name)
		}
		if err == nil {
			other.options = g.options.withPortion(0.4)
			err = runStages(ctx, listenerOf(ctx), stage{"traits", other.splits}, stage{"weights", other.weights})
		}
	}
	return g, err
}

// at returns the builder for one of the encounters that were run.
func (g reportBuilder) at(encounter string) (_ reportBuilder, err error) {
	if len(g.Encounters) > 1 {
		g.scenario.Encounter = encounter
		g.outline, err = g.scenario.Outline()
	}
	return g, err
}

func (g reportBuilder) runOf(encounter string) *RunResult {
	i := slices.IndexFunc(g.Encounters, func(r *RunResult) bool { return r.Encounter == encounter })
	return g.Encounters[max(i, 0)]
}

// allow returns the options for one of so many studies of a kind, which together get
// seconds of counted work in place of the usual, and most fights for an estimate.
func (g reportBuilder) allow(seconds float64, usual budget, studies int, most int64) Options {
	o := g.options.withPortion(seconds / usual.seconds / float64(studies))
	o.fewest, o.most = reportFewest, most
	return o
}

func (g reportBuilder) skip(what, why string) {
	if g.outline.Encounter != g.Encounter {
		what += " in " + g.outline.Encounter
	}
	g.Skipped = append(g.Skipped, Skip{what, why})
}

// passOver notes a study that a rule fails in, or that is too large, and returns any other error.
func (g reportBuilder) passOver(what string, err error) error {
	if problems, inRules := errors.AsType[sim.Problems](err); inRules {
		g.skip(what, problems[0].Message)
		return nil
	}
	if errors.Is(err, sim.ErrTooLarge) || errors.Is(err, errTooSlow) {
		g.skip(what, err.Error())
		return nil
	}
	return err
}

// studyEach keeps the result of a study of each subject, even a partial one, and passes over those that fail.
func studyEach[R any](g reportBuilder, kept *[]*R, what string, subjects []string, of func(string) (*R, error)) error {
	for _, subject := range subjects {
		r, err := of(subject)
		if r != nil {
			*kept = append(*kept, r)
		}
		if err := g.passOver(what+" "+subject, err); err != nil {
			return err
		}
	}
	return nil
}

// firstOf cuts a list to what a report covers.
func firstOf[T any](g reportBuilder, list []T, most int, what string) []T {
	if len(list) > most {
		rest := fmt.Sprintf("%d of the %d %s", len(list)-most, len(list), what)
		g.skip(rest, fmt.Sprintf("a report covers the first %d", most))
	}
	return list[:min(len(list), most)]
}

// runs fails if a rule does, since these are the game as its designer wrote it.
func (g reportBuilder) runs(ctx context.Context) error {
	names := []string{g.scenario.Encounter}
	if coversAll(g.scenario, g.outline) {
		names = firstOf(g, g.outline.Encounters, reportEncounters, "encounters")
	}
	for _, name := range names {
		s := g.scenario
		s.Encounter = name
		o := g.allow(4, runBudget, len(names), 50_000)
		o.fewest = 0
		r, err := Run(ctx, s, RunOptions{Options: o})
		if r != nil {
			g.Encounters = append(g.Encounters, r)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (g reportBuilder) fight(ctx context.Context) (err error) {
	g.Fight, err = Replay(ctx, g.scenario, ReplayOptions{Seed: g.Seed, noTide: g.crowded()})
	return g.passOver("the sample fight", err)
}

func (g reportBuilder) goals(ctx context.Context) (err error) {
	covered := func(goal sim.Goal) bool {
		return g.scenario.Encounter == "" || slices.Contains(goal.Encounters, g.Encounter)
	}
	if !slices.ContainsFunc(g.outline.Goals, covered) {
		return nil
	}
	g.Goals, err = Check(ctx, g.scenario, CheckOptions{g.options.withPortion(3.0 / checkSeconds)})
	return g.passOver("the goals", err)
}

func (g reportBuilder) explain(ctx context.Context) (err error) {
	g.Explain, err = Explain(ctx, g.scenario, ExplainOptions{g.options.withPortion(0.5)})
	return g.passOver("the rules as they were understood", err)
}

// crowded reports whether the encounter has too many units to try each pair, which is not counted work.
func (g reportBuilder) crowded() bool {
	var units float64
	if detail := g.runOf(g.Encounter).Detail; detail != nil {
		for _, u := range detail.Units {
			units += u.Count.Value
		}
	}
	return units > reportCrowd*float64(len(g.outline.Waves))
}

// analyze is left out of a duel, which has no parties to pair.
func (g reportBuilder) analyze(ctx context.Context) (err error) {
	members := slices.Concat(g.outline.Players, g.outline.Waves[0])
	if len(members) == 2 && members[0].Count == 1 && members[1].Count == 1 {
		return nil
	}
	if g.crowded() {
		why := fmt.Sprintf("a report pairs up to %d units", reportCrowd)
		g.skip("the analysis of two drawn parties, and the tide of battle", why)
		return nil
	}
	g.Analyze, err = Analyze(ctx, g.scenario, AnalyzeOptions{g.allow(1, analyzeBudget, 1, 20_000)})
	return g.passOver("the analysis of two drawn parties", err)
}

// splits gives each unit that has a choice in a group each of its options.
func (g reportBuilder) splits(ctx context.Context) error {
	splits, err := g.worthSplitting()
	if err != nil {
		return err
	}
	splits = firstOf(g, splits, reportSplits, "splits by trait")
	for _, split := range splits {
		err := split.measure(ctx, g.scenario, g.allow(4, sweepBudget, len(splits), 10_000))
		if err == nil {
			split.Goals = goalsOn(split.By, g.scenario, g.outline, nil)
			g.Splits = append(g.Splits, split)
		}
		if err := g.passOver("the split by "+split.Axis.Path, err); err != nil {
			return err
		}
	}
	return nil
}

func (split *Split) measure(ctx context.Context, s sim.Scenario, o Options) error {
	axes, cells, err := combine(s, []string{split.Axis.Path})
	if err != nil {
		return err
	}
	var trials []*trial
	split.By, trials = cellsOf(cells)
	if err := measure(ctx, o, trials, sweepBudget); err != nil {
		return err
	}
	split.Axis = axes[0]
	if split.Axis.Path != split.Unit+"."+split.Group { // the unit is a player too, whose split has that label
		split.Axis.labelByPath()
	}
	place, unknown := inspect.Locate(s, "units."+split.Unit+"."+split.Group)
	split.whatIf = unknown == nil && split.Side == sim.Monsters && hasName(split.Axis.Values, place.Value)
	split.Ranking, err = rankCells(ctx, o, "", split.By, trials)
	return err
}

func (g reportBuilder) builds(ctx context.Context) error {
	units := firstOf(g, g.worthBuilding(ctx), reportBuilds, "players' builds")
	return studyEach(g, &g.Builds, "the builds of", units, func(unit string) (*BuildsResult, error) {
		o := BuildsOptions{Unit: "players." + unit}
		o.Options = g.allow(3, buildsBudget, len(units), 5000)
		return Builds(ctx, g.scenario, o)
	})
}

func (g reportBuilder) ratings(ctx context.Context) (err error) {
	by := g.worthRanking()
	if by == "" {
		return nil
	}
	s := g.scenario
	s.Monsters = ""
	g.Ratings, err = Rank(ctx, s, RankOptions{Options: g.allow(2, rankBudget, 1, 5000), By: by})
	return g.passOver("the ranking by "+by, err)
}

func (g reportBuilder) weights(ctx context.Context) error {
	units := firstOf(g, unitsIn(g.outline.Players), reportWeights, "players' stat weights")
	return studyEach(g, &g.Weights, "the weights of", units, func(unit string) (*WeightsResult, error) {
		o := g.allow(8, weightsBudget, len(units), 10_000)
		return Weights(ctx, g.scenario, WeightsOptions{Options: o, Unit: unit})
	})
}

func (g reportBuilder) sweeps(ctx context.Context) error {
	paths, values := g.worthSweeping()
	return studyEach(g, &g.Sweeps, "the sweep of", paths, func(path string) (*SweepResult, error) {
		o := g.allow(5, sweepBudget, len(paths), 5000)
		return Sweep(ctx, g.scenario, SweepOptions{Options: o, Vary: []Axis{{Path: path, Values: values[path]}}})
	})
}

func (g reportBuilder) variants(ctx context.Context) error {
	names := lists.Filter(g.outline.Variants, func(name string) bool { return !hasName(g.scenario.Variants, name) })
	names = firstOf(g, names, reportVariants, "variants")
	base := g.whole
	if len(g.outline.Encounters) > reportCompared {
		base.Encounter = g.Encounter
	}
	return studyEach(g, &g.Variants, "the variant", names, func(name string) (*CompareResult, error) {
		changed := base
		changed.Variants = append(slices.Clone(base.Variants), name)
		return Compare(ctx, base, changed, CompareOptions{Options: g.allow(3, compareBudget, len(names), 10_000)})
	})
}

// matrix is of the whole roster if that is small enough, and else of the encounter's units.
func (g reportBuilder) matrix(ctx context.Context) error {
	units, templates, err := unitSet(g.scenario, []string{everyUnit}, false)
	if err != nil {
		return err
	}
	if len(units) > reportUnits {
		own := unitsIn(slices.Concat(g.outline.Players, slices.Concat(g.outline.Waves...)))
		units = firstOf(g, own, reportUnits, "units of the encounter, in the matrix")
		g.skip("the matrix of the whole roster", fmt.Sprintf("a report covers %d units", reportUnits))
	}
	if len(units) < 2 {
		return nil
	}
	s := g.scenario
	s.Players, s.Monsters = "", ""
	g.Matrix, err = Matrix(ctx, s, MatrixOptions{Options: g.allow(3, matrixBudget, 1, 20_000), Units: units})
	if g.Matrix != nil {
		g.Matrix.Templates = templates
	}
	return g.passOver("the matrix", err)
}

// unitsIn names each unit that some members can be, once.
func unitsIn(members []sim.Member) []string {
	var units []string
	for _, member := range members {
		units = append(units, member.Units...)
	}
	return lists.Unique(units)
}

// ladder is left out of a report if the players have no choices. A search costs thousands of fights
// for each, so a number of fights or a precision that was meant for the other studies is only a limit here.
func (g reportBuilder) ladder(ctx context.Context) error {
	o := g.options.withPortion(0.1)
	o.fewest, o.most = reportFewest, min(cmp.Or(o.Fights, o.fightsForPrecision(), 20_000), 20_000)
	o.fewest, o.Fights, o.Precision = min(o.fewest, o.most), 0, 0
	k, err := newSkillStudy(ctx, g.scenario, o)
	if err == nil && k.Choices > 0 {
		g.Ladder, err = k.run(ctx, nil, k.rungs())
	}
	return g.passOver("the skill ladder", err)
}
