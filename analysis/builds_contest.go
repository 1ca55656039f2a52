package analysis

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/oddsmith/oddsmith/analysis/internal/builds"
	"github.com/oddsmith/oddsmith/analysis/internal/lists"
	"github.com/oddsmith/oddsmith/analysis/internal/stats"
	"github.com/oddsmith/oddsmith/sim"
	"github.com/oddsmith/oddsmith/sim/inspect"
	"github.com/oddsmith/oddsmith/sim/option"
)

// A contest fights the builds of a study of builds or teams, and fills in its result.
type contest struct {
	*BuildsResult
	effort  Options
	outline *sim.Outline // of the first encounter
	asked   sim.Figure
	top     int

	space   builds.Space
	options []sim.Trait
	seats   []seat

	field     func(builds.Task, seat) sim.Scenario // the seat's scenario, with the task's build in it
	searching bool                                 // from a sample, and not yet measuring what was found
}

// A seat is one of the places in which every build fights.
type seat struct {
	encounter string
	scenario  sim.Scenario
	turned    bool // the build is the monsters there, and counts as the players
	number    int
}

// seed gives each seat one of its own, so that their errors are independent.
func (s seat) seed(study uint64) uint64 { return study + uint64(s.number)<<32 }

func newContest(s sim.Scenario, o RankingOptions) (*contest, error) {
	if err := o.check(); err != nil {
		return nil, err
	}
	if o.Top < 0 || o.Top > mostTop {
		return nil, option.Suggest(refuse("from 1 to %d can be listed at each end, not %d", mostTop, o.Top), option.Top)
	}
	o.Exact = o.Exact || s.Skill == sim.SkillBest
	c := &contest{effort: o.Options, top: cmp.Or(o.Top, 5)}
	if len(o.Encounters) == 0 {
		o.Encounters = []string{s.Encounter}
	}
	for _, s.Encounter = range o.Encounters {
		outline, err := s.Outline()
		if err != nil {
			return nil, err
		}
		c.outline = cmp.Or(c.outline, outline)
		if !slices.ContainsFunc(c.seats, func(other seat) bool { return other.encounter == outline.Encounter }) {
			c.seats = append(c.seats, seat{encounter: outline.Encounter, scenario: s})
		}
	}
	c.BuildsResult = &BuildsResult{Origin: originOf(c.outline, o.Seed), Exact: o.Exact}
	var err error
	c.asked, err = askedFigure(c.Figures, o.Figure)
	return c, err
}

func (c *contest) names(b builds.Build) []string {
	names := make([]string, len(b))
	for i, o := range b {
		names[i] = c.options[o].Option
		if c.Unit != "" && names[i] == none {
			names[i] = "no " + c.options[o].Group
		}
	}
	return names
}

// buildsBudget is for a few hundred builds. More get up to ten times as much.
var buildsBudget = budget{seconds: 2.5}

// plan shares out the effort. fresh is the fights of each reported build, in each seat.
func (c *contest) plan(ctx context.Context) (effort builds.Effort, fresh int64, err error) {
	const (
		alwaysListed, mostSampled = 5000, 24_000
		mostEach, mostFresh       = 20_000, 50_000
		surveyShare, freshShare   = 0.3, 0.18 // of all the work
	)
	o := c.effort
	effort = builds.Effort{Listed: alwaysListed, Most: 1, Exact: o.Exact, Seed: o.Seed}
	pilot := c.space.Draw(ctx, rand.New(rand.NewPCG(o.Seed, 1)), 8)
	picks := 0
	for _, b := range pilot {
		picks = max(picks, len(b))
	}
	switch {
	case ctx.Err() != nil:
		return effort, 0, ctx.Err()
	case len(pilot) == 0:
		return effort, 0, option.Suggest(refuse("too few builds are legal to draw any; loosen the condition"),
			option.Where)
	case picks > mostPicks:
		return effort, 0, refuse("a build of %d options is past the limit of %d; study fewer groups", picks, mostPicks)
	case o.Exact && c.space.List(alwaysListed) == nil:
		return effort, 0, option.Suggest(refuse("at most %d builds can each be solved, and there are %.0f; sample them",
			alwaysListed, c.Count), option.Exact)
	case o.Exact:
		return effort, 0, nil
	}

	usual := buildsBudget.usual(o)
	if o.most == 0 { // a part of a report gets no more than its share
		usual *= min(max(c.Count/600, 1), 10)
	}
	if fresh = cmp.Or(o.Fights, o.fightsForPrecision()); fresh > 0 {
		const mostShares = 200 // more builds than these share their fights
		effort.Most, effort.Fights = fresh, fresh*int64(min(c.Count, mostShares))
	} else {
		work, err := c.workOf(ctx, pilot)
		if err != nil {
			return effort, 0, err
		}
		effort.Most, effort.Fights = cmp.Or(o.most, mostEach), int64(surveyShare*usual/work)
		effort.Fights = min(effort.Fights, effort.Most*int64(min(c.Count, mostSampled)))
		fresh = roundDown(int64(freshShare * usual / work / min(float64(2*c.top), c.Count)))
		fresh = min(max(fresh, leastFights), cmp.Or(o.most, mostFresh))
	}
	// A sample is bounded by its fights, by the time to set its builds up, and by the memory for their pairs.
	const fightsEach, mostPairs, perOption = 20, 20_000_000, 10
	setups := int(usual / 2 / setupWork / float64(len(c.seats)))
	effort.Sampled = min(int(effort.Fights/fightsEach), setups, mostSampled, mostPairs/(1+picks*picks/2))
	effort.Sampled = max(effort.Sampled, perOption*len(c.options)/picks, 200)
	effort.Listed = max(effort.Sampled, int(min(cmp.Or(o.portion, 1), 1)*alwaysListed))
	if o.most > 0 {
		effort.Listed = max(effort.Sampled, min(setups, alwaysListed))
	}
	if o.fewest > 0 && float64(effort.Fights) < float64(o.fewest)*min(c.Count, float64(effort.Listed)) {
		return effort, 0, errTooSlow
	}
	return effort, fresh, nil
}

// workOf is the counted work of one fight in every seat, as a mean over some builds.
func (c *contest) workOf(ctx context.Context, some []builds.Build) (float64, error) {
	const fights = 4
	var tasks []builds.Task
	for i, b := range some {
		tasks = append(tasks, builds.Task{Build: b, First: int64(i * fights), Fights: fights})
	}
	fought, err := c.fight(ctx, c.effort, tasks)
	return workPerFight(slices.Concat(fought...)) / float64(len(some)), err
}

// fight is play, but adds to a fault of the rules the first of the tasks' builds that has it.
func (c *contest) fight(ctx context.Context, o Options, tasks []builds.Task) ([][]*trial, error) {
	fought, err := c.play(ctx, o, tasks)
	problems, inRules := errors.AsType[sim.Problems](err)
	for inRules && len(tasks) > 1 && ctx.Err() == nil {
		half := len(tasks) / 2
		if _, err := c.play(ctx, o, tasks[:half]); err != nil {
			tasks = tasks[:half]
		} else {
			tasks = tasks[half:]
		}
	}
	if !inRules || ctx.Err() != nil {
		return fought, err
	}
	problems = slices.Clone(problems)
	problems[0].Message += ", with " + strings.Join(c.names(tasks[0].Build), ", ")
	return nil, problems
}

// play returns the trials of each task, by seat. If ctx ends, it returns those of the first tasks that were finished.
func (c *contest) play(ctx context.Context, o Options, tasks []builds.Task) ([][]*trial, error) {
	var trials []*trial
	var jobs []sim.Job
	for _, task := range tasks {
		for _, seat := range c.seats {
			s := c.field(task, seat)
			jobs = append(jobs, sim.Job{Scenario: s, Seed: seat.seed(o.Seed), First: task.First, Fights: task.Fights})
			trials = append(trials, &trial{scenario: s})
		}
	}
	var tallies []sim.Tally
	var err error
	if o.Exact {
		err = solveAll(ctx, o, trials)
	} else if len(jobs) > 0 {
		tallies, err = o.runner().Run(ctx, jobs)
	}
	if err != nil && !stopped(err) {
		return nil, err
	}
	finished := 0
	for i, t := range trials {
		if i < len(tallies) {
			t.tally, c.Fights = tallies[i], c.Fights+tallies[i].Fights
			watcherOf(ctx).tallied(&t.tally)
		}
		if finished == i && (t.solved() || t.tally.Fights == jobs[i].Fights) {
			finished++
		}
		if c.seats[i%len(c.seats)].turned {
			t.turn()
		}
	}
	return slices.Collect(slices.Chunk(trials[:finished-finished%len(c.seats)], len(c.seats))), err
}

// turn gives the trial of a mirror's second seat the team's view.
func (t *trial) turn() {
	outcomes := &t.tally.Outcomes
	outcomes[sim.Win], outcomes[sim.Loss] = outcomes[sim.Loss], outcomes[sim.Win]
	t.tally.Figures = otherSide(t.tally.Figures)
	if t.solved() {
		t.solution.Figures = otherSide(t.solution.Figures)
	}
}

// A reading has these figures, then the asked one, and last the lead in hp of the builds' side.
var readFigures = []sim.Figure{sim.FigureWin, sim.FigureHPLeft, sim.FigureRounds}

// read is the arena of package builds. It keeps no tally past its batch, so memory stays flat.
func (c *contest) read(ctx context.Context, tasks []builds.Task) (readings []builds.Reading, err error) {
	const jobsAtOnce = 4000
	for batch := range slices.Chunk(tasks, max(jobsAtOnce/len(c.seats), 1)) {
		fought, err := c.fight(ctx, c.effort, batch)
		for _, trials := range fought {
			var r builds.Reading
			for _, f := range append(slices.Clip(readFigures), cmp.Or(c.asked, sim.FigureWin)) {
				r = append(r, overSeats(trials, func(t *trial) stats.Sample { return t.sampleOf(f) }))
			}
			lead := overSeats(trials, (*trial).threat)
			if c.Side == sim.Players {
				lead.Mean = -lead.Mean
			}
			readings = append(readings, append(r, lead))
		}
		if err != nil {
			return readings, err
		}
	}
	return readings, nil
}

// overSeats is the mean of a figure over some seats, as one sample. It is empty if any seat's is.
func overSeats(trials []*trial, of func(*trial) stats.Sample) (all stats.Sample) {
	seats := float64(len(trials))
	for _, t := range trials {
		s := of(t)
		if s.N == 0 {
			return stats.Sample{}
		}
		all.N, all.Mean, all.Variance = all.N+s.N, all.Mean+s.Mean/seats,
			all.Variance+s.Variance/float64(s.N)/seats/seats
	}
	all.Variance *= float64(all.N)
	return all
}

// chooseGoal settles the criterion, from the survey.
func (c *contest) chooseGoal(readings []builds.Reading) builds.Goal {
	column := func(place int) []stats.Sample {
		samples := make([]stats.Sample, len(readings))
		for i, r := range readings {
			samples[i] = r[place]
		}
		return samples
	}
	placeOf := func(f sim.Figure) int { return slices.Index(append(slices.Clip(readFigures), c.asked), f) }
	moves := func(f sim.Figure) bool { return stats.Differ(column(placeOf(f))) }

	// Builds have few fights each, so the win rate is stuck if it is so over all, and no one build surely is not.
	mean, least, most, z := 0.0, 1.0, 0.0, stats.Z(len(readings))
	for _, win := range column(0) {
		bounds := stats.Share(win.Mean, win.N, z)
		mean, least, most = mean+win.Mean/float64(len(readings)), min(least, bounds.High), max(most, bounds.Low)
	}
	var wins []Result
	for _, rate := range []float64{mean, min(least, mean), max(most, mean)} {
		wins = append(wins, Result{Exact: true, Outcomes: Outcomes{Win: exactRate(rate)}})
	}
	c.Criterion = criterionOf(c.Figures, c.asked, moves, wins)
	if usual := criterionOf(c.Figures, "", moves, wins); c.Favours == 0 && moves(usual.Figure) {
		c.Favours = usual.Favours * stats.GoesWith(column(placeOf(c.Figure)), column(placeOf(usual.Figure)))
		c.Inferred = c.Favours != 0
	}
	return builds.Goal{
		Figure: placeOf(c.Figure), Tie: len(readFigures) + 1, Top: c.top,
		Rate: c.Figures.Of(c.Figure).Kind == inspect.Condition,
		Less: c.Favours != 0 && (c.Favours < 0) == (c.Side == sim.Players),
	}
}

// confirm measures the best and the worst on fresh seeds.
func (c *contest) confirm(ctx context.Context, found *builds.Findings, goal builds.Goal, fights int64) error {
	var tasks []builds.Task
	placeOf := func(b builds.Build) int {
		return slices.IndexFunc(tasks, func(t builds.Task) bool { return slices.Equal(t.Build, b) })
	}
	for _, b := range slices.Concat(found.Best, found.Worst) {
		if placeOf(b) < 0 {
			tasks = append(tasks, builds.Task{Build: b, Fights: fights})
		}
	}
	fought, err := c.fight(ctx, c.effort.fresh(0), tasks)
	if err != nil {
		return err
	}
	for _, b := range found.Best {
		c.Best = append(c.Best, c.build(b, fought[placeOf(b)], goal.Less))
	}
	for _, b := range found.Worst {
		c.Worst = append(c.Worst, c.build(b, fought[placeOf(b)], goal.Less))
	}
	return nil
}

func (c *contest) build(b builds.Build, trials []*trial, less bool) RankedBuild {
	out := RankedBuild{Names: c.names(b), Result: pooledResult(trials)}
	if c.Unit == "" {
		out.Units = out.Names
	} else {
		out.Traits, out.Groups = c.traits(b)
	}
	out.Score = out.Of(c.Figure)
	if len(c.Encounters) == 1 {
		return out
	}
	var scores []Estimate
	for seats := range slices.Chunk(trials, len(trials)/len(c.Encounters)) {
		r := pooledResult(seats)
		out.Encounters = append(out.Encounters, EncounterScore{c.Encounters[len(scores)], r.Of(c.Figure), r.Fights})
		scores = append(scores, r.Of(c.Figure))
	}
	if c.Figures.Of(c.Figure).Conditional { // its fights that count are not as many in each
		out.Score = stats.Average(scores...)
	}
	out.Worst = new(slices.MinFunc(out.Encounters, func(a, b EncounterScore) int {
		if less {
			a.Score.Value, b.Score.Value = -a.Score.Value, -b.Score.Value
		}
		return cmp.Compare(a.Score.Value, b.Score.Value)
	}))
	return out
}

// traits gives a build's options by group, with those that are fixed, and its own groups in order.
func (c *contest) traits(b builds.Build) (traits map[string][]string, groups []string) {
	own := map[string][]string{}
	for _, o := range b {
		t := c.options[o]
		groups, own[t.Group] = append(groups, t.Group), append(own[t.Group], t.Option)
	}
	traits = maps.Clone(c.Fixed)
	maps.Copy(traits, own)
	for group, options := range traits {
		traits[group] = lists.Filter(options, func(o string) bool { return o != none })
	}
	return traits, lists.Unique(groups)
}

// run is the study, once the contest has its builds.
func (c *contest) run(ctx context.Context) (*BuildsResult, error) {
	if len(c.options) > mostOptions {
		return nil, refuse("a study of %d options or units is past the limit of %d; study fewer at a time",
			len(c.options), mostOptions)
	}
	for i, seat := range c.seats {
		c.seats[i].number = i
		c.Encounters = lists.Unique(append(c.Encounters, seat.encounter))
	}
	c.Encounter = strings.Join(c.Encounters, ", ")
	effort, fresh, err := c.plan(ctx)
	if err != nil {
		return nil, err
	}
	c.searching = c.Count > float64(effort.Listed)
	study, err := builds.Survey(ctx, c.space, c.read, effort)
	if err != nil && (!stopped(err) || len(study.Builds) < 2) {
		return nil, err
	}
	c.Complete, c.Surveyed = study.Complete, len(study.Builds)
	c.Each = c.counted(study.Each * int64(len(c.seats)))
	goal := c.chooseGoal(study.Readings)
	found, err := study.Conclude(ctx, goal)
	switch {
	case err != nil && (!stopped(err) || found == nil):
		return nil, err
	case found == nil && len(c.Encounters) > 1:
		return nil, option.Suggest(refuse("no build had fights that counted towards %s in each of these encounters; "+
			"study fewer of them, or judge by another figure", c.Figure), option.Figure)
	case found == nil:
		return nil, option.Suggest(refuse("no fight of any build counted towards %s; judge by another figure",
			c.Figure), option.Figure)
	}
	c.describe(found, goal)
	c.searching = false
	if err == nil {
		err = c.confirm(ctx, found, goal, fresh)
	}
	if err != nil && !stopped(err) {
		return nil, err
	}
	c.Partial = err != nil
	return c.BuildsResult, err
}
