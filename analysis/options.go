package analysis

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"strings"

	"github.com/oddsmith/oddsmith/analysis/internal/lists"
	"github.com/oddsmith/oddsmith/analysis/internal/stats"
	"github.com/oddsmith/oddsmith/sim"
	"github.com/oddsmith/oddsmith/sim/inspect"
	"github.com/oddsmith/oddsmith/sim/option"
)

// Options say how a study measures. With neither Fights nor Precision, it picks a
// round number of fights that answers in seconds. It judges by counted work, never
// by the clock, so the choice is the same on every machine.
type Options struct {
	// Runner fights the fights. Nil is a [sim.Pool] of Workers.
	Runner sim.Runner

	// Workers is the number of this machine's cores to use, for exact solving too.
	// 0 is all of them. It never changes a result.
	Workers int

	Seed uint64

	// Fights is the number of fights behind each estimate. A study that is given
	// one samples, even where solving would be cheaper.
	Fights int64

	// Precision asks for enough fights that no win rate, or paired difference of
	// win rates, has a larger [Estimate.Margin]: 0.001 is a tenth of a point.
	Precision float64

	// Exact solves every scenario. One that is too large is an error that wraps [sim.ErrTooLarge].
	Exact bool

	// A study that is part of a larger one gets only a portion of its usual counted
	// work, and at most so many fights for an estimate. If it cannot afford the fewest, it
	// fails with errTooSlow. 0 leaves each as usual.
	portion      float64
	fewest, most int64

	effort float64 // scales the most fights that a study takes by default. 0 is 1
}

// WithEffort returns the options with a fraction of a study's usual fights, for a page that holds several studies.
// A number of fights or a precision is left as it is.
func (o Options) WithEffort(fraction float64) Options {
	o.effort = cmp.Or(o.effort, 1) * fraction
	return o.withPortion(fraction)
}

// withPortion returns the options for a part of a study, with that fraction of its counted work.
func (o Options) withPortion(fraction float64) Options {
	o.portion = cmp.Or(o.portion, 1) * fraction
	return o
}

const (
	mostFights      = 1_000_000_000_000
	finestPrecision = 1e-6 // needs about mostFights
)

func (o Options) check() error {
	switch {
	case o.Fights < 0 || o.Fights > mostFights:
		return refuse("the number of fights must be from 1 to 1e12, not %d", o.Fights)
	case o.Precision != 0 && !(o.Precision >= finestPrecision && o.Precision <= 0.5):
		return refuse("the precision must be from 0.0001%% to 50%%, not %.6g%%", 100*o.Precision)
	case o.Fights != 0 && o.Precision != 0:
		return refuse("give a number of fights or a precision, not both")
	}
	return nil
}

// usualEffort reports whether the study is left to choose how many fights it takes.
func (o Options) usualEffort() bool { return !o.Exact && o.Fights == 0 && o.Precision == 0 }

func (o Options) runner() sim.Runner {
	if o.Runner == nil {
		return sim.Pool{Workers: o.Workers}
	}
	return o.Runner
}

func (o Options) cores() int {
	if o.Workers > 0 {
		return min(o.Workers, runtime.GOMAXPROCS(0))
	}
	return runtime.GOMAXPROCS(0)
}

// fresh returns the options with a seed that the search has not seen, to confirm
// what it found. Each attempt, from 0, gets another.
func (o Options) fresh(attempt int) Options {
	const oddStride = 0xd1342543de82ef95 // far from any seed that a person would also try
	o.Seed += uint64(attempt+1) * oddStride
	return o
}

// refuse is the error for bad input that has no place in a file.
func refuse(format string, args ...any) error {
	return sim.Problems{{Message: fmt.Sprintf(format, args...)}}
}

// fightsForPrecision is enough for Options.Precision at any win rate, or 0 without it.
func (o Options) fightsForPrecision() int64 {
	if o.Precision == 0 {
		return 0
	}
	return min(stats.RoundUp(stats.SampleSize(o.Precision)), mostFights)
}

// An Origin says what a study was made of, which is what it takes to repeat it.
// Every study's result embeds one.
type Origin struct {
	Game      string `json:"game"` // the name that the rules give themselves, if any
	Encounter string `json:"encounter"`
	Seed      uint64 `json:"seed"`
	RulesHash string `json:"rules_hash"`

	// How the sides chose, where that was not by their tactics. Rollouts is 0 unless one searched.
	Skill        sim.Skill `json:"skill,omitempty"`
	MonsterSkill sim.Skill `json:"monster_skill,omitempty"`
	Rollouts     int       `json:"rollouts,omitempty"`

	Figures      sim.Figures   `json:"-"` // describe the game's measures
	Files        []string      `json:"-"` // those on disk that were read, which no report replaces
	RuleWarnings []sim.Problem `json:"-"` // about the rules as they are written
}

func originOf(outline *sim.Outline, seed uint64) Origin {
	o := Origin{
		Game: outline.Name, Encounter: outline.Encounter, Seed: seed, RulesHash: outline.Hash,
		Figures: outline.Figures, Files: outline.Files, RuleWarnings: lists.Without(outline.Warnings, outline.Idle),
	}
	if outline.Skill.Overrules() {
		o.Skill = outline.Skill
	}
	if outline.MonsterSkill.Overrules() {
		o.MonsterSkill = outline.MonsterSkill
	}
	if o.Skill == sim.SkillSearch || o.MonsterSkill == sim.SkillSearch {
		o.Rollouts = outline.Rollouts
	}
	return o
}

// bothSeats gives the monsters the players' skill, for a study in which each unit takes both seats.
func bothSeats(s sim.Scenario) (sim.Scenario, error) {
	switch {
	case s.Skill == sim.SkillBest:
		return s, option.Suggest(refuse("both sides play with one skill here, and best is for the players only; "+
			"use search"), option.Skill)
	case s.MonsterSkill != "" && s.MonsterSkill != cmp.Or(s.Skill, sim.SkillTactics):
		return s, option.Suggest(refuse("both sides play with one skill here, so give only the players'"), option.Skill)
	}
	s.MonsterSkill = s.Skill
	return s, nil
}

const everyUnit = "all"

// unitSet reads a set of units, such as "undead, beast where rating <= 5", which may have been split at its
// commas. It returns the templates that were left out, so that the study can say so. An empty set is an error.
func unitSet(s sim.Scenario, written []string, forMonsters bool) (units, templates []string, err error) {
	from := option.Units
	if forMonsters {
		from = option.From
	}
	return unitsFrom(s, from, written, forMonsters)
}

// unitsFrom is unitSet for faults that point to a given option.
func unitsFrom(s sim.Scenario, from option.Name, written []string, forMonsters bool) (units, left []string, err error) {
	set := strings.Join(written, ", ")
	units, left, err = inspect.Units(s, from, set, forMonsters)
	if err == nil && len(units) == 0 && set != everyUnit {
		err = option.Suggest(fmt.Errorf("no unit is in the set %q; widen it", set), from)
	}
	return units, left, err
}

type progressKey struct{}

// WithProgress returns a context under which a long study tells hear, in a few words, what it is working on.
// It may do so from several goroutines. The empty text says that it has nothing to tell.
func WithProgress(ctx context.Context, hear func(step string)) context.Context {
	return context.WithValue(ctx, progressKey{}, hear)
}

func listenerOf(ctx context.Context) func(step string) {
	hear, _ := ctx.Value(progressKey{}).(func(string))
	return hear
}

func tell(ctx context.Context, step string) {
	if hear := listenerOf(ctx); hear != nil {
		hear(step)
	}
}

// A stage is one part of a long study.
type stage struct {
	name string
	run  func(context.Context) error
}

// runStages ends at the first stage that fails. hear, unless nil, is given the name of each as it begins.
func runStages(ctx context.Context, hear func(string), stages ...stage) error {
	for _, s := range stages {
		if err := ctx.Err(); err != nil {
			return err
		}
		if hear != nil {
			hear(s.name)
		}
		if err := s.run(ctx); err != nil {
			return err
		}
	}
	return nil
}
