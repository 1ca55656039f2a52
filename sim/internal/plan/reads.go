package plan

import (
	"slices"

	"github.com/oddsmith/oddsmith/sim/internal/rules"
)

// Reads is what a formula depends on, in any version of the named formulas that it reads.
type Reads struct{ Target, Action, Rolls bool }

func (r Reads) and(s Reads) Reads {
	return Reads{r.Target || s.Target, r.Action || s.Action, r.Rolls || s.Rolls}
}

func (p *Plan) reads(formulas ...*rules.Expr) Reads {
	var all Reads
	for _, e := range formulas {
		if e == nil {
			continue
		}
		r := p.reads(e.Args...)
		if e.Op == rules.Named { // its arguments are read where it stands
			all, r = all.and(r), p.readsNamed(e.Index)
		}
		if e.Op.IsGroup() || e.Who != rules.Self {
			r.Target = e.Who == rules.Target
		}
		action := e.Op == rules.ActionField || e.Op == rules.ActionIs
		all = all.and(r).and(Reads{e.Op == rules.Distance, action, e.Op.Rolls()})
	}
	return all
}

func (p *Plan) readsNamed(formula int) Reads {
	r, known := p.reading[formula]
	if !known {
		r = p.reads(p.versions(formula)...)
		p.reading[formula] = r
	}
	return r
}

// versions lists the bodies that a named formula has within reach.
func (p *Plan) versions(formula int) []*rules.Expr {
	all := []*rules.Expr{p.Game.Formulas[formula].Body}
	if p.Reached.Redefined[formula] {
		for unit := range p.Reached.Units {
			all = append(all, unit.Formulas[formula])
		}
		for trait := range p.Reached.Traits {
			all = append(all, trait.Formulas[formula])
		}
	}
	return slices.DeleteFunc(all, func(e *rules.Expr) bool { return e == nil })
}

// LargeFormula is the size from which a named formula is called, and not written out where it is read.
const LargeFormula = 200

// Size counts a formula's nodes, with each named formula as its game-wide version, up to LargeFormula.
// It is the same in every encounter, so work that is counted by it does not depend on the program.
func Size(e *rules.Expr, named func(formula int) int) int {
	size := 0
	rules.Walk(e, func(e *rules.Expr) {
		size++
		if e.Op == rules.Named {
			size += named(e.Index)
		}
	})
	return size
}

func (p *Plan) formulaSizes() []int {
	sizes := make([]int, len(p.Game.Formulas))
	var named func(formula int) int
	named = func(formula int) int {
		if sizes[formula] == 0 {
			sizes[formula] = min(Size(p.settle(p.Game.Formulas[formula].Body), named), LargeFormula)
		}
		return sizes[formula]
	}
	for formula := range sizes {
		named(formula)
	}
	return sizes
}
