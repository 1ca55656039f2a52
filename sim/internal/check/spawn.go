package check

import (
	"cmp"
	"slices"

	"github.com/oddsmith/oddsmith/sim/internal/rules"
)

// tangled returns the stats and formulas that lead into a cycle when every
// unit's and trait's values are taken together, or nil. Only then need each unit
// be looked at, since one unit's hp may follow from its size and another's size from its hp.
func (c *checker) tangled() map[rules.Symbol]bool {
	reads, added := map[rules.Symbol][]rules.Symbol{}, map[*rules.Expr]bool{}
	add := func(kind rules.SymbolKind, index int, e *rules.Expr) {
		if e.Op == rules.Number || added[e] {
			return
		}
		added[e] = true
		reader := rules.Symbol{Kind: kind, Index: index}
		spawnReads(e, func(read rules.Symbol, _ *rules.Expr) { reads[reader] = append(reads[reader], read) })
	}
	for i, s := range c.game.Stats {
		add(rules.AStat, i, s.Default)
	}
	for _, u := range c.units {
		for i, base := range u.Stats {
			add(rules.AStat, i, base)
		}
	}
	for _, g := range c.game.Groups {
		for i := range g.Options {
			for _, m := range g.Options[i].Modifiers {
				add(rules.AStat, m.Stat, m.Value)
			}
		}
	}
	if len(reads) == 0 {
		return nil
	}
	for i := range c.facts {
		for _, body := range c.facts[i].bodies {
			add(rules.AFormula, i, body)
		}
	}
	return intoCycles(reads)
}

// intoCycles returns the nodes of a graph from which a cycle can be reached, or nil, by a depth-first search.
func intoCycles(edges map[rules.Symbol][]rules.Symbol) (found map[rules.Symbol]bool) {
	leads := map[rules.Symbol]bool{}
	var visit func(rules.Symbol) bool
	visit = func(s rules.Symbol) bool {
		if !isIn(s, leads) {
			leads[s] = true // to come back here during the search is to close a cycle
			leads[s] = slices.ContainsFunc(edges[s], visit)
		}
		return leads[s]
	}
	for s := range edges {
		if visit(s) {
			set(&found, s, true)
		}
	}
	return found
}

// spawnReads visits the unit's own stats and formulas that a formula reads.
func spawnReads(e *rules.Expr, visit func(rules.Symbol, *rules.Expr)) {
	rules.Walk(e, func(e *rules.Expr) {
		if s := symbolOf(e); e.Who == rules.Self && (s.Kind == rules.AStat || s.Kind == rules.AFormula) {
			visit(s, e)
		}
	})
}

func (c *checker) checkSpawns() {
	if c.game.Index.Tangled == nil {
		return
	}
	units := c.units
	if len(units) == 0 && c.facts != nil {
		units = []*rules.Unit{{}} // the defaults alone
	}
	for _, u := range units {
		if c.spend(u.Pos, len(c.game.Groups)) {
			c.checkSpawn(u)
		}
	}
}

// checkSpawn refuses a unit that can spawn with stats that depend on each other.
// It follows every way through the tangled stats, taking on a trait where it
// passes through one, unless the unit cannot hold that with those it has taken.
func (c *checker) checkSpawn(u *rules.Unit) {
	s := spawnSearch{checker: c, unit: u, held: map[int]*rules.Trait{}, clear: map[rules.Symbol]bool{}}
	s.traits, s.several = Traits(c.game, u)
	for _, st := range c.pending.equips {
		s.traits[st.Index] = append(s.traits[st.Index], c.offered(st)...)
	}
	for i := range c.game.Stats {
		if stat := (rules.Symbol{Kind: rules.AStat, Index: i}); !c.spend(u.Pos, 1) ||
			c.game.Index.Tangled[stat] && s.visit(stat, nil) {
			return
		}
	}
}

type spawnSearch struct {
	*checker
	unit    *rules.Unit
	traits  map[int][]*rules.Trait // by group
	several map[int]bool
	held    map[int]*rules.Trait // by group, along the path
	path    []rules.Symbol
	clear   map[rules.Symbol]bool // known to lead into no cycle
}

// visit reports whether the search is over.
func (s *spawnSearch) visit(symbol rules.Symbol, reading *rules.Expr) bool {
	if i := slices.Index(s.path, symbol); i >= 0 {
		s.cycle(s.path[i:], reading)
		return true
	}
	if !s.game.Index.Tangled[symbol] || s.clear[symbol] {
		return false
	}
	s.path = append(s.path, symbol)
	if !s.spend(s.unit.Pos, len(s.path)) || s.follow(s.own(symbol)) {
		return true
	}
	for _, group := range inOrder(s.traits) {
		for _, t := range s.traits[group] {
			if !s.spend(s.unit.Pos, 1+len(t.Modifiers)) || s.through(group, t, symbol) {
				return true
			}
		}
	}
	s.path, s.clear[symbol] = s.path[:len(s.path)-1], len(s.held) == 0
	return false
}

func (s *spawnSearch) own(symbol rules.Symbol) *rules.Expr {
	if symbol.Kind == rules.AFormula {
		return cmp.Or(s.unit.Formulas[symbol.Index], s.game.Formulas[symbol.Index].Body)
	}
	return s.game.Base(s.unit, symbol.Index)
}

func (s *spawnSearch) through(group int, t *rules.Trait, symbol rules.Symbol) bool {
	var value *rules.Expr
	if symbol.Kind == rules.AFormula {
		value = t.Formulas[symbol.Index]
	} else if i := slices.IndexFunc(t.Modifiers,
		func(m rules.Modifier) bool { return m.Stat == symbol.Index }); i >= 0 {
		value = t.Modifiers[i].Value
	}
	switch held := s.held[group]; {
	case value == nil || held != nil && held != t:
		return false
	case held == nil && !s.several[group]:
		s.held[group] = t
		defer delete(s.held, group)
	}
	return s.follow(value)
}

func (s *spawnSearch) follow(e *rules.Expr) (over bool) {
	spawnReads(e, func(read rules.Symbol, at *rules.Expr) { over = over || s.visit(read, at) })
	return over
}

func (s *spawnSearch) cycle(cycle []rules.Symbol, closing *rules.Expr) {
	var names []string
	for _, symbol := range cycle {
		if symbol.Kind == rules.AStat {
			names = append(names, s.game.Stats[symbol.Index].Name)
		} else {
			names = append(names, s.game.Formulas[symbol.Index].Name)
		}
	}
	advice := "a stat cannot depend on itself, so give one of them a number"
	if len(cycle) == 1 {
		advice = "a stat's name means its final value, so write a modifier such as +2 or +50% in a trait"
	}
	s.fail(closing.Pos, "%s; %s", circle(names), advice)
}

// Traits returns the traits that a unit can spawn with, by group, and the groups
// in which it can have more than one at once.
func Traits(g *rules.Game, u *rules.Unit) (traits map[int][]*rules.Trait, several map[int]bool) {
	o := optionsOf(g, u)
	return o.traits, o.several
}

// options are what a unit can draw, by group.
type options struct {
	offered map[int][]rules.Alternative
	traits  map[int][]*rules.Trait
	several map[int]bool
	counted map[int]bool // some choice there has a count
}

func optionsOf(g *rules.Game, u *rules.Unit) options {
	o := options{map[int][]rules.Alternative{}, map[int][]*rules.Trait{}, map[int]bool{}, map[int]bool{}}
	offer := func(group int, choices []rules.Choice, twice bool) {
		for _, choice := range choices {
			o.offered[group] = append(o.offered[group], choice.Among...)
			o.counted[group] = o.counted[group] || choice.IsCounted()
		}
		o.several[group] = o.several[group] || twice || len(choices) > 1 || o.counted[group]
	}
	for group, given := range u.Given {
		for _, option := range given {
			offer(group, []rules.Choice{rules.Just(option)}, true)
		}
	}
	for group, choices := range u.Choices {
		offer(group, choices, false)
	}
	// A trait chooses only in groups above its own, so one pass upward finds them all.
	for group := len(g.Groups) - 1; group >= 0; group-- {
		seen := map[int]bool{rules.None: true}
		for _, alternative := range o.offered[group] {
			if !seen[alternative.Option] {
				seen[alternative.Option] = true
				o.traits[group] = append(o.traits[group], &g.Groups[group].Options[alternative.Option])
			}
		}
		for _, t := range o.traits[group] {
			for above, choices := range t.Choices {
				if u.Choices[above] == nil {
					offer(above, choices, o.several[group])
				}
			}
		}
	}
	return o
}
