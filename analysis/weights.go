package analysis

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"github.com/oddsmith/oddsmith/sim"
)

// WeightsOptions are the options of [Weights].
type WeightsOptions struct {
	Options

	// Unit is whose stats and traits are weighed. Empty is the first of the players.
	Unit string

	// Steps replaces the step of some stats. A step is otherwise 1, or 1% for a
	// percent, or a power of ten that suits a fraction or a value from 1,000 up.
	Steps []StatStep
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

	Unit string `json:"unit"`
	Base Result `json:"base"` // the encounter as written

	Stats  []StatWeight  `json:"stats"`  // the largest effect on the win rate first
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
	Real Significance `json:"real"`

	// HP is the unit's hp that would move the win rate as far, at [WeightsResult.PerHP].
	// It is nil without that rate, for hp itself, and beyond all the unit's hp, where the rate says nothing.
	HP *Estimate `json:"hp"`
}

// A StatWeight is the worth of a step up in a stat, and of a step down.
type StatWeight struct {
	Stat    string  `json:"stat"`
	Step    float64 `json:"step"`
	Percent bool    `json:"percent"` // the file writes the stat as a percent

	*Weight         // of the step up; nil if that was skipped
	Down    *Weight `json:"down"` // likewise
}

// A TraitWeight is the worth of an option, against having none of its group.
type TraitWeight struct {
	Trait string `json:"trait"`
	Group string `json:"group"`
	Weight
}

// A Skip is something that a study left out, and why.
type Skip struct {
	What string `json:"what"`
	Why  string `json:"why"`
}

var weightsBudget = budget{seconds: 8, maySolve: true}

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
	plan, err := planWeights(s, outline, o)
	if err != nil {
		return nil, err
	}
	err = plan.measure(ctx, o.Options)
	if err != nil && !(stopped(err) && plan.whole.begun()) {
		return nil, err
	}
	r := &WeightsResult{Origin: originOf(outline, o.Seed), Partial: err != nil, Unit: plan.unit, Base: plan.whole.result()}
	plan.fill(r)
	return r, err
}

// measure measures every change that the rules can bear, and notes why they cannot bear the rest.
func (p *weightsPlan) measure(ctx context.Context, o Options) error {
	trials := []*trial{p.whole}
	for _, c := range p.sound() {
		trials = append(trials, c.trial)
	}
	// Most faults show in the pilot, which leaves the others to be measured together.
	var faulty faults
	err := faulty.spare(trials, func(some []*trial) error {
		return sample(ctx, o, some, min(cmp.Or(o.Fights, pilotFights), pilotFights))
	})
	if err == nil && !faulty.has(p.whole) {
		err = faulty.spare(trials, func(some []*trial) error {
			return measure(ctx, o.share(float64(len(some))/float64(len(trials))), some, weightsBudget)
		})
	}
	for _, c := range p.changes {
		if problems, failed := errors.AsType[sim.Problems](faulty.of[c.trial]); failed {
			c.skipped = problems[0].Message
		}
	}
	return cmp.Or(faulty.of[p.whole], err) // the encounter's own fault is no change's
}

// sound returns the changes that have not been skipped.
func (p *weightsPlan) sound() []*change {
	return slices.DeleteFunc(slices.Clone(p.changes), func(c *change) bool { return c.skipped != "" })
}

func (p *weightsPlan) fill(r *WeightsResult) {
	const figures = 3 // of a Difference
	r.Tests, r.HPSpan = figures*len(p.sound()), p.hpSpan
	if p.exchange.skipped == "" && p.exchange.trial.real(r.Tests).Win {
		r.PerHP = new(p.exchange.trial.difference().Win.over(exactly(2 * p.hpSpan)))
	}
	weigh := func(c *change, inHP bool) *Weight {
		if c.skipped != "" {
			r.Skipped = append(r.Skipped, Skip{c.name, c.skipped})
		}
		if c.skipped != "" || !c.trial.begun() {
			return nil
		}
		result := c.trial.result()
		w := &Weight{Fights: result.Fights, Exact: result.Exact, Difference: c.trial.difference(), Real: c.trial.real(r.Tests)}
		if inHP && r.PerHP != nil {
			if worth := w.Win.over(*r.PerHP); math.Abs(worth.Value) <= p.hp {
				w.HP = &worth
			}
		}
		return w
	}
	for i, stat := range p.stats {
		stat.Weight, stat.Down = weigh(stat.up, i > 0), weigh(stat.down, i > 0) // hp is the first
		if stat.Weight != nil || stat.Down != nil {
			r.Stats = append(r.Stats, stat.StatWeight)
		}
	}
	slices.SortStableFunc(r.Stats, func(a, b StatWeight) int { return cmp.Compare(b.swing(), a.swing()) })
	for _, group := range p.groups {
		first := len(r.Traits)
		for _, option := range group {
			if w := weigh(option.change, true); w != nil {
				r.Traits = append(r.Traits, TraitWeight{option.Option, option.Group, *w})
			}
		}
		slices.SortStableFunc(r.Traits[first:], func(a, b TraitWeight) int { return cmp.Compare(ranked(b.Win.Value), ranked(a.Win.Value)) })
	}
}

// swing is how far a step up and a step down move the win rate, together.
func (w StatWeight) swing() float64 {
	var sum float64
	for _, way := range []*Weight{w.Weight, w.Down} {
		if way != nil {
			sum += math.Abs(way.Win.Value)
		}
	}
	return ranked(sum)
}
