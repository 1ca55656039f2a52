package unitset

import (
	"cmp"
	"errors"
	"maps"
	"slices"

	"github.com/oddsmith/oddsmith/sim/internal/diag"
	"github.com/oddsmith/oddsmith/sim/internal/dist"
	"github.com/oddsmith/oddsmith/sim/internal/fold"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
)

// Always returns the options that a unit has in every draw, in the order of their definitions.
func Always(g *rules.Game, u *rules.Unit) []rules.Option { return With(g, u, nil) }

// With is Always for a unit that is given its options in some groups, by their indexes.
func With(g *rules.Game, u *rules.Unit, given map[int][]int) []rules.Option {
	var options []rules.Option // the last first, since a trait chooses in the groups above its own
	for group := len(g.Groups) - 1; group >= 0; group-- {
		indexes, isGiven := given[group]
		choices, chosen := u.Choices[group]
		for i := 0; !chosen && i < len(options); i++ {
			choices, chosen = g.Groups[options[i].Group].Options[options[i].Index].Choices[group]
		}
		for _, choice := range choices {
			for i := 0; !isGiven && choice.IsSure() && i < len(choice.Among); i++ {
				indexes = append(indexes, choice.Among[i].Option)
			}
		}
		for _, index := range slices.Backward(slices.Compact(slices.Sorted(slices.Values(indexes)))) {
			if index != rules.None {
				options = append(options, rules.Option{Group: group, Index: index})
			}
		}
	}
	slices.Reverse(options)
	return options
}

// A Profile is a unit with some options, as it spawns, with each rolled stat at its mean.
type Profile struct {
	world *fold.World
	build *fold.Build
}

// NewProfile takes the options in the order of their definitions.
func NewProfile(g *rules.Game, enc *rules.Encounter, u *rules.Unit, monster bool, options []rules.Option) Profile {
	w := &fold.World{Game: g, Encounter: enc, Reached: &rules.Reached{}}
	b := w.NewBuild(u, monster, options, nil, nil)
	// A build leaves a shared stat's roll to its side. It reads no other stat, so it can come first.
	for stat, s := range g.Stats {
		if s.Shared && b.Spawns[stat].Op != rules.Number {
			b.Spawns[stat] = b.AtSpawn().Expr(w.Bounded(stat, s.Default))
			b.Rolled = slices.Insert(b.Rolled, 0, stat)
		}
	}
	return Profile{w, b}
}

// budget is the outcomes that may be listed for one mean.
const budget = 2_000_000

// Value evaluates a formula that reads the unit, and has no dice. The error is a diag.List.
func (p Profile) Value(formula *rules.Expr) (float64, error) {
	ev := &dist.Evaluator{World: p.world, Budget: budget}
	x := ev.Of(replaced(p.build.AtSpawn().Expr(formula), func(e *rules.Expr) *rules.Expr {
		if e.Op != rules.SpawnValue {
			return nil
		}
		mean, err := p.mean(e.Index)
		ev.Err = cmp.Or(ev.Err, err)
		return fold.Number(mean)
	})).Mean()
	if ev.Err == nil {
		return x, nil
	}
	pos := formula.Pos
	if failure, failed := errors.AsType[dist.Failure](ev.Err); failed {
		pos = failure.Node.Pos
	}
	return 0, diag.Errorf(pos, "for %s: %v", p.build.Unit.Name, ev.Err)
}

// replaced copies a formula. Where with returns a node, that stands for the one it was given.
func replaced(e *rules.Expr, with func(*rules.Expr) *rules.Expr) *rules.Expr {
	if other := with(e); other != nil {
		return other
	}
	out := new(*e)
	out.Args = make([]*rules.Expr, len(e.Args))
	for i, arg := range e.Args {
		out.Args[i] = replaced(arg, with)
	}
	return out
}

// mean is exact, unless the stat can roll in too many ways to list. Then each roll counts at its own mean.
func (p Profile) mean(stat int) (float64, error) {
	ev := &dist.Evaluator{World: p.world, Budget: budget}
	x := p.meanGiven(ev, stat, p.rereads(stat), map[int]float64{})
	if !errors.Is(ev.Err, dist.ErrTooWide) {
		return x, ev.Err
	}
	ev = &dist.Evaluator{World: p.world, Budget: budget}
	means := map[int]float64{}
	for _, rolled := range p.build.Rolled[:slices.Index(p.build.Rolled, stat)+1] {
		means[rolled] = ev.Of(atMeans(ev, p.written(rolled, means))).Mean()
	}
	return means[stat], ev.Err
}

// rereads lists the rolled stats that a stat depends on in more than one way, each after those that it reads.
func (p Profile) rereads(stat int) []int {
	ways := map[int]int{stat: 1}
	for _, reader := range slices.Backward(p.build.Rolled) {
		count := func(e *rules.Expr) {
			if e.Op == rules.SpawnValue {
				ways[e.Index] = min(2, ways[e.Index]+ways[reader])
			}
		}
		rules.Walk(p.build.Spawns[reader], func(e *rules.Expr) {
			count(e)
			switch e.Op { //nolint:exhaustive // no other kind evaluates an argument more than once
			case rules.Total:
				rules.Walk(e.Args[1], count)
			case rules.Reroll:
				rules.Walk(e.Args[0], count)
			}
		})
	}
	return slices.DeleteFunc(slices.Clone(p.build.Rolled), func(rolled int) bool { return ways[rolled] < 2 })
}

// meanGiven is the law of total expectation, over each value of the open stats in turn.
func (p Profile) meanGiven(ev *dist.Evaluator, stat int, open []int, given map[int]float64) (mean float64) {
	if len(open) == 0 {
		return ev.Of(p.written(stat, given)).Mean()
	}
	d, given := ev.Of(p.written(open[0], given)), maps.Clone(given)
	for i := 0; i < len(d.Values) && ev.Err == nil; i++ {
		given[open[0]] = d.Values[i]
		mean += float64(d.Chances[i] * p.meanGiven(ev, stat, open[1:], given))
	}
	return mean
}

// written returns a stat's formula with the given stats as numbers, and the others written out.
func (p Profile) written(stat int, given map[int]float64) *rules.Expr {
	return replaced(p.build.Spawns[stat], func(e *rules.Expr) *rules.Expr {
		if e.Op != rules.SpawnValue {
			return nil
		}
		if x, isGiven := given[e.Index]; isGiven {
			return fold.Number(x)
		}
		return p.written(e.Index, given)
	})
}

// atMeans replaces each roll by its mean.
func atMeans(ev *dist.Evaluator, formula *rules.Expr) *rules.Expr {
	return replaced(formula, func(e *rules.Expr) *rules.Expr {
		arg := func(i int) float64 { return ev.Of(atMeans(ev, e.Args[i])).Mean() }
		switch {
		case e.Op == rules.Dice:
			return fold.Number(arg(0) * (arg(1) + 1) / 2)
		case e.Op == rules.Between:
			return fold.Number((arg(0) + arg(1)) / 2)
		case e.Op == rules.Total:
			return fold.Number(arg(0) * arg(1))
		case e.Op.Rolls():
			return fold.Number(ev.Of(e).Mean())
		}
		return nil
	})
}
