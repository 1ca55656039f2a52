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
	var choosers []chooser     // likewise
	for group := range slices.Backward(g.Groups) {
		sure, isGiven := given[group]
		possible := sure
		if !isGiven {
			sure, possible = drawn(listsOf(u, choosers, group), g.Groups[group].Options)
		}
		for _, index := range slices.Backward(slices.Compact(slices.Sorted(slices.Values(possible)))) {
			if index == rules.None {
				continue
			}
			isSure := slices.Contains(sure, index)
			if isSure {
				options = append(options, rules.Option{Group: group, Index: index})
			}
			if choices := g.Groups[group].Options[index].Choices; choices != nil {
				choosers = append(choosers, chooser{choices, isSure})
			}
		}
	}
	slices.Reverse(options)
	return options
}

// A chooser is a trait that a unit can have, and that makes choices of its own.
type chooser struct {
	choices map[int][]rules.Choice
	isSure  bool
}

// listsOf returns the lists of choices in a group, of which one applies in each draw.
func listsOf(u *rules.Unit, choosers []chooser, group int) (lists [][]rules.Choice) {
	if own, found := u.Choices[group]; found {
		return append(lists, own)
	}
	for _, c := range choosers {
		if choices, found := c.choices[group]; found && c.isSure {
			return append(lists, choices)
		} else if found {
			lists = append(lists, choices)
		}
	}
	return append(lists, nil)
}

// drawn returns the options that each of some lists is sure to give, and of those that any can give, all that
// may be sure or that make choices of their own.
func drawn(lists [][]rules.Choice, traits []rules.Trait) (sure, possible []int) {
	for i, choices := range lists {
		var here []int
		for _, choice := range choices {
			for _, a := range choice.Among {
				if choice.IsSure() || a.Option != rules.None && traits[a.Option].Choices != nil {
					possible = append(possible, a.Option)
				}
				if choice.IsSure() && (i == 0 || slices.Contains(sure, a.Option)) {
					here = append(here, a.Option)
				}
			}
		}
		sure = here
	}
	return sure, possible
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
