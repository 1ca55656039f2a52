package analysis

import (
	"cmp"
	"context"
	"errors"
	"math"

	"github.com/oddsmith/oddsmith/analysis/internal/lists"
	"github.com/oddsmith/oddsmith/analysis/internal/stats"
	"github.com/oddsmith/oddsmith/sim"
)

// WeightsOptions are the options of [Weights].
type WeightsOptions struct {
	Options

	// Unit is whose stats and traits are weighed, on one side: the players', if it is on both, unless
	// it is written as "monsters.orc". Empty is the first of the players.
	Unit string

	// Stats, unless empty, are the only stats to weigh.
	Stats []string

	// Steps replaces the step of some stats. A step is otherwise 1, or 1% for a
	// percent, or a power of ten that suits a fraction or a value from 1,000 up.
	Steps []StatStep

	// Figure, unless empty, is the [Criterion].
	Figure sim.Figure
}

// A StatStep is the amount by which a stat is moved.
type StatStep struct {
	Stat string
	By   float64
}

// A WeightsResult says what each stat and trait option of a unit is worth. Every figure
// is the players', even if the unit is a monster.
type WeightsResult struct {
	Origin
	Partial bool `json:"partial"`
	Criterion

	Unit string `json:"unit"`
	Base Result `json:"base"` // the encounter as written

	Stats  []StatWeight  `json:"stats"`  // the largest effect on the figure first
	Traits []TraitWeight `json:"traits"` // by group, and within one the best for the players first
	Tests  int           `json:"tests"`  // the differences that were judged

	// PerHP is the change in win rate for each hp of the unit, on average from HPSpan
	// below its hp to HPSpan above. It is nil if that cannot be told from zero.
	PerHP  *Estimate `json:"win_per_hp"`
	HPSpan float64   `json:"hp_span"`

	Skipped []Skip `json:"skipped"`
}

// A Weight is what one change is worth.
type Weight struct {
	Fights int64 `json:"fights"` // as in a Result
	Exact  bool  `json:"exact"`
	Difference
	Real   Significance `json:"real"`
	Unsure Significance `json:"unsure"` // as in a Comparison

	// HP is the unit's hp that would move the win rate as far, at [WeightsResult.PerHP].
	// It is nil without that rate, for hp itself, and beyond all the unit's hp, where the rate says nothing.
	HP *Estimate `json:"hp"`

	gain Estimate // in the study's figure, for the players, with an interval that holds together with the others
}

// A StatWeight is the worth of a step up in a stat, and of a step down.
type StatWeight struct {
	Stat    string  `json:"stat"`
	Step    float64 `json:"step"`
	Percent bool    `json:"percent"` // the file writes the stat as a percent

	*Weight         // of the step up; nil if that was skipped
	Down    *Weight `json:"down"` // likewise
}

// A TraitWeight is the worth of an option, against another of its group.
type TraitWeight struct {
	Trait string `json:"trait"`
	Group string `json:"group"`

	// Against is "none", unless the rules cannot be fought without an option. Then it is the first
	// option that can be, and for that one the second.
	Against string `json:"against"`
	Weight
}

// A Skip is something that a study left out, and why.
type Skip struct {
	What string `json:"what"`
	Why  string `json:"why"`
}

var weightsBudget = budget{seconds: 2.5, maySolve: true}

// Weights moves each stat of a unit a step up and a step down, and gives it each trait
// option in turn, all on the same seeds. It solves exactly where that is cheaper. A
// change that breaks a rule, as a defense of 0 can, is skipped.
func Weights(ctx context.Context, s sim.Scenario, o WeightsOptions) (*WeightsResult, error) {
	if err := o.check(); err != nil {
		return nil, err
	}
	outline, err := s.Outline()
	if err != nil {
		return nil, err
	}
	figure, err := askedFigure(outline.Figures, o.Figure)
	if err != nil {
		return nil, err
	}
	plan, err := planWeights(s, outline, o)
	if err != nil {
		return nil, err
	}
	err = plan.measure(ctx, o.Options)
	if err != nil && !(stopped(err) && plan.whole.begun()) {
		return nil, err
	}
	r := &WeightsResult{Origin: originOf(outline, o.Seed), Partial: err != nil, Unit: plan.unit}
	plan.fill(r, figure)
	return r, err
}

// measure measures every change that the rules can bear, and notes why they cannot bear the rest.
func (p *weightsPlan) measure(ctx context.Context, o Options) error {
	if err := sample(ctx, o, []*trial{p.whole}, 1); err != nil {
		return err // the encounter's own fault is no change's
	}
	// Most faults show in the first few fights, which leaves the others to be measured together.
	few := min(cmp.Or(o.Fights, pilotFights), pilotFights)
	if o.usualEffort() {
		affordable := weightsBudget.ceiling(o) / (p.whole.workPerFight() * float64(2*len(p.changes)))
		if affordable < float64(o.fewest) {
			return errTooSlow
		}
		few = int64(min(max(affordable/10, 1), pilotFights))
	}
	var faulty faults
	try := func(trials []*trial) error {
		return faulty.spare(trials, func(some []*trial) error { return sample(ctx, o, some, few) })
	}
	err := try(p.sound())
	for _, group := range p.groups {
		sound := lists.Filter(group, func(option plannedOption) bool { return !faulty.has(option.trial) })
		if err == nil && len(sound) == 0 {
			err = weighAgainstEachOther(group, &faulty, try)
		}
	}
	if err == nil {
		trials := lists.Filter(append(p.sound(), p.whole), func(t *trial) bool { return !faulty.has(t) })
		err = faulty.spare(trials, func(some []*trial) error {
			return measure(ctx, o.withPortion(float64(len(some))/float64(len(trials))), some, weightsBudget)
		})
	}
	for _, c := range p.changes {
		if problems, failed := errors.AsType[sim.Problems](faulty.of[c.trial]); failed {
			c.skipped = problems[0].Message
		}
	}
	if err == nil {
		err = referChanges(ctx, o, p.sound(), p.tests())
	}
	return cmp.Or(faulty.of[p.whole], err)
}

// weighAgainstEachOther is for a group whose every option failed beside none, as where bare hands
// have no swing time. Those that can be fought alone are paired with the first that can.
func weighAgainstEachOther(group []plannedOption, faulty *faults, try func([]*trial) error) error {
	alone := make([]*trial, len(group))
	for i, option := range group {
		alone[i] = &trial{scenario: option.trial.scenario}
	}
	if err := try(alone); err != nil {
		return err
	}
	var sound []*plannedOption
	for i := range group {
		if faulty.has(alone[i]) {
			group[i].trial = alone[i] // its own fault is the better reason
		} else {
			sound = append(sound, &group[i])
		}
	}
	if len(sound) < 2 {
		return nil
	}
	first, second := new(sound[0].trial.scenario), new(sound[1].trial.scenario)
	for i, option := range sound {
		option.trial, option.against = &trial{scenario: option.trial.scenario, base: first}, sound[0].Option
		if i == 0 {
			option.trial.base, option.against, option.isBase = second, sound[1].Option, true
		}
	}
	return nil
}

// sound returns the trials of the changes that have not been skipped.
func (p *weightsPlan) sound() (trials []*trial) {
	for _, c := range p.changes {
		if c.skipped == "" {
			trials = append(trials, c.trial)
		}
	}
	return trials
}

func (p *weightsPlan) tests() int { return len(p.whole.figures().Compared()) * len(p.sound()) }

func (p *weightsPlan) fill(r *WeightsResult, asked sim.Figure) {
	r.Base, r.Tests, r.HPSpan = p.whole.result(), p.tests(), p.hpSpan
	shown := lists.Filter(p.sound(), func(t *trial) bool { return t != p.exchange.trial })
	results := []Result{r.Base}
	for _, t := range shown {
		results = append(results, t.result(), t.baseResult())
	}
	moves := func(f sim.Figure) bool { return anyMoves(shown, f, r.Tests) }
	r.Criterion = criterionOf(r.Figures, asked, moves, results)
	if p.exchange.skipped == "" && stats.Nonzero(p.exchange.trial.change(sim.FigureWin, r.Tests).safe) {
		r.PerHP = new(stats.Quotient(p.exchange.trial.difference().Win, stats.Exactly(2*p.hpSpan)))
	}
	for _, stat := range p.stats {
		stat.Weight, stat.Down = p.weigh(r, stat.up, !stat.isHP), p.weigh(r, stat.down, !stat.isHP)
		if stat.Weight != nil || stat.Down != nil {
			r.Stats = append(r.Stats, stat.StatWeight)
		}
	}
	lists.SortBy(r.Stats, func(w StatWeight) float64 { return -w.swing() })
	for _, group := range p.groups {
		first, loss := len(r.Traits), map[string]float64{}
		for _, option := range group {
			w := p.weigh(r, option.change, true)
			if w == nil {
				continue
			}
			r.Traits = append(r.Traits, TraitWeight{option.Option, option.Group, option.against, *w})
			if !option.isBase {
				loss[option.Option] = -stats.Rounded(w.gain.Value)
			}
			if math.IsNaN(w.gain.Value) {
				loss[option.Option] = math.Inf(1)
			}
		}
		lists.SortBy(r.Traits[first:], func(w TraitWeight) float64 { return loss[w.Trait] })
	}
}

// weigh returns nil for a change that was skipped, or never fought.
func (p *weightsPlan) weigh(r *WeightsResult, c *change, inHP bool) *Weight {
	if c.skipped != "" {
		r.Skipped = append(r.Skipped, Skip{c.name, c.skipped})
	}
	if c.skipped != "" || !c.trial.begun() {
		return nil
	}
	result := c.trial.result()
	w := &Weight{Fights: result.Fights, Exact: result.Exact, Difference: c.trial.difference()}
	w.Real, w.Unsure = c.trial.significance(r.Tests)
	w.gain = r.gain(c.trial.change(r.Figure, r.Tests).safe)
	if inHP && r.PerHP != nil {
		if worth := stats.Quotient(w.Win, *r.PerHP); math.Abs(worth.Value) <= p.hp {
			w.HP = &worth
		}
	}
	return w
}

// swing is how far a step up and a step down move the study's figure, together.
func (w StatWeight) swing() float64 {
	var sum float64
	for _, way := range []*Weight{w.Weight, w.Down} {
		if way != nil && !math.IsNaN(way.gain.Value) {
			sum += math.Abs(way.gain.Value)
		}
	}
	return stats.Rounded(sum)
}
