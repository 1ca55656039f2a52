package check

import (
	"slices"
	"strings"

	"github.com/oddsmith/oddsmith/sim/internal/name"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
)

// facts are what holds for a formula, with the named formulas in it written out in all their versions.
type facts struct {
	reads view
	size  int // in nodes, held to just above the limit
	chain int // named formulas, each inside the last

	bodies []*rules.Expr // of a named formula: the file's, then the redefinitions
	span   span
	state  progress
}

type progress uint8

const (
	unvisited progress = iota
	visiting
	visited
)

// learnFormulas works out the facts of each named formula, and reports whether none depends on itself.
// Any two units can meet, so a cycle through any mix of versions counts.
func (c *checker) learnFormulas() bool {
	c.facts = make([]facts, len(c.game.Formulas))
	for i, f := range c.game.Formulas {
		c.facts[i].bodies = []*rules.Expr{f.Body}
	}
	for _, v := range c.pending.versions {
		c.facts[v.formula].bodies = append(c.facts[v.formula].bodies, v.body)
	}
	faults := len(c.errors)
	for i := range c.facts {
		if c.facts[i].state == unvisited {
			c.learn(i, nil)
		}
	}
	return len(c.errors) == faults && !c.stopped()
}

func (c *checker) learn(i int, path []int) {
	f, def := &c.facts[i], c.game.Formulas[i].Def
	f.state, path = visiting, append(path, i)
	for n, body := range f.bodies {
		rules.Walk(body, func(e *rules.Expr) {
			switch {
			case e.Op != rules.Named || c.stopped():
			case c.facts[e.Index].state == visiting:
				c.formulaCycle(e, path[slices.Index(path, e.Index):])
			case c.facts[e.Index].state == unvisited && len(path) > MaxChain:
				f.chain = MaxChain
			case c.facts[e.Index].state == unvisited:
				c.learn(e.Index, path)
			}
		})
		own := c.factsOf(body)
		f.reads, f.size, f.chain = f.reads|own.reads, max(f.size, own.size), max(f.chain, own.chain)
		if s := c.spanOf(body); n == 0 {
			f.span = s
		} else {
			f.span = f.span.join(s)
		}
	}
	if f.chain >= MaxChain {
		c.fail(def.Pos, "%s leads through more than %d formulas, each inside the last, which is the limit",
			def.Name, MaxChain)
		f.chain = 0
	}
	f.state = visited
}

func (c *checker) formulaCycle(closing *rules.Expr, cycle []int) {
	var names []string
	for _, i := range cycle {
		names = append(names, c.game.Formulas[i].Name)
	}
	advice := "a formula cannot depend on itself"
	if len(cycle) == 1 && len(c.facts[cycle[0]].bodies) > 1 {
		advice = "a redefinition replaces a formula and cannot build on it, so move the shared part to a formula of " +
			"another name"
	}
	c.fail(closing.Pos, "%s; %s", circle(names), advice)
}

func circle(names []string) string {
	if len(names) == 1 {
		return names[0] + " reads itself"
	}
	return names[0] + " reads " + strings.Join(slices.Concat(names[1:], names[:1]), ", which reads ")
}

var ownViews = map[rules.Op]view{
	rules.Distance: seesOther, rules.Amount: seesAmount, rules.ActionField: seesAction, rules.ActionIs: seesAction,
	rules.UnitTotal: seesSides, rules.Time: seesSides, rules.InState: seesSides, rules.Stacks: seesSides,
	rules.Hand: seesSides, rules.InHand: seesSides, rules.WaveNumber: seesWave, rules.Coordinate: seesSides,
}

// factsOf returns what a formula reads and how large it is. Reading the target counts as seesOther.
func (c *checker) factsOf(e *rules.Expr) (f facts) {
	c.spend(e.Pos, 1)
	f.size = 1
	for _, arg := range e.Args {
		part := c.factsOf(arg)
		f.reads, f.size, f.chain = f.reads|part.reads, min(f.size+part.size, MaxInlined+1), max(f.chain, part.chain)
	}
	switch {
	case e.Op == rules.Named:
		named := &c.facts[e.Index]
		reads := named.reads
		if e.Who != rules.Self {
			reads &^= seesOther // its target is self
		}
		f.reads, f.size = f.reads|reads, min(f.size-1+max(named.size, 1), MaxInlined+1)
		f.chain = max(f.chain, named.chain+1)
	case e.Op.IsGroup():
		f.reads = f.reads&^seesOther | seesSides
	case e.Op.Rolls():
		f.reads |= seesDice
	case e.Op != rules.Negate && c.isPercent(e):
		f.reads |= seesPercent
	case len(e.Args) == 0:
		f.reads |= ownViews[e.Op]
	}
	if e.Who == rules.Target {
		f.reads |= seesOther
	}
	return f
}

// checkCalls refuses a named formula where some version of it reads what cannot be seen.
func (c *checker) checkCalls() {
	for _, call := range c.pending.calls {
		needs := c.facts[call.Index].reads &^ seesPercent
		if call.scope.hasOnlySides() && needs&seesOther != 0 { // its target would be self, and there is none
			c.fail(call.Pos, "the formula %s reads its target, and %s has no second unit to be that; keep its value "+
				"in a stat, in a script, and read that", c.game.Formulas[call.Index].Name, call.scope.place)
			continue
		}
		if call.Who != rules.Self {
			needs &^= seesOther
		}
		if missing := needs &^ call.scope.sees; missing != 0 {
			c.fail(call.Pos, "the formula %s cannot be used here: %s", c.game.Formulas[call.Index].Name,
				call.scope.lacks(missing))
		}
	}
	// A formula that is too large only because one that it names already is draws no error of its own.
	isOversized := func(e *rules.Expr) bool { return e.Op == rules.Named && c.facts[e.Index].size > MaxInlined }
	for _, e := range c.pending.inlined {
		if c.factsOf(e).size > MaxInlined && e.Find(isOversized) == nil {
			c.fail(e.Pos, "with its named formulas written out, this has more than %d parts, which is the limit; "+
				"keep a shared value in a let or a stat", MaxInlined)
		}
	}
}

// everyVersion reports whether a formula passes a test or, if it is a named one, whether all its versions do.
func (c *checker) everyVersion(e *rules.Expr, test func(*rules.Expr) bool) bool {
	if e.Op != rules.Named {
		return test(e)
	}
	return c.spend(e.Pos, 1) && !slices.ContainsFunc(c.versionsOf(e), func(body *rules.Expr) bool {
		return !c.everyVersion(body, test)
	})
}

// A term is a written value that reaches a formula's result in the result's own units: as all of it,
// or through sums, bounds and branches. In hit: aim - 10%, the terms are 10% and every unit's aim.
type term struct {
	*rules.Expr        // a Number, or a stat that is a percent
	holder      string // the name that it came by, if any
	alone       bool   // nothing is added to it on the way

	product *rules.Expr // the outermost multiplication on the way, if any
	scale   float64     // what it is multiplied by
}

// A tracer follows formulas back to their terms. It follows each name only once, however many formulas read it.
type tracer struct {
	*checker
	role     rules.Roles // noted for each stat that is followed
	followed map[traced]bool
	visit    func(term)
}

type traced struct {
	op    rules.Op
	index int
	word  name.Key
	alone bool
	scale float64
}

func (c *checker) tracer(role rules.Roles) *tracer {
	return &tracer{checker: c, role: role, followed: map[traced]bool{}}
}

func (t *tracer) trace(e *rules.Expr, visit func(term)) {
	t.visit = visit
	t.follow(term{alone: true, scale: 1}, e)
}

func (t *tracer) follow(way term, formulas ...*rules.Expr) {
	for _, e := range formulas {
		way.Expr = e
		if e != nil && t.spend(e.Pos, 1) {
			t.step(way)
		}
	}
}

func (t *tracer) step(way term) {
	switch e := way.Expr; e.Op { //nolint:exhaustive // any other kind changes the units
	case rules.Number:
		t.visit(way)
	case rules.If:
		t.follow(way, e.Args[1:]...)
	case rules.Negate, rules.OneOf:
		t.follow(way, e.Args...)
	case rules.Add, rules.Subtract, rules.Min, rules.Max, rules.Clamp:
		// With a die among its terms, as in d20 - 10, a sum counts in the die's points.
		isRoll := way.alone && t.contains(e, t.isDie)
		way.alone = false
		if !isRoll {
			t.follow(way, e.Args...)
		}
	case rules.Multiply:
		way.alone = false
		if way.product == nil {
			way.product = e
		}
		for i, factor := range e.Args {
			if factor.Op == rules.Number && !factor.Percent && factor.Number >= 1 {
				way.scale *= factor.Number
				t.follow(way, e.Args[1-i])
				break
			}
		}
	case rules.Local:
		t.follow(way, t.pending.letValue(e))
	case rules.Argument:
		t.follow(way, t.passedAs(e)...)
	case rules.ParamValue, rules.StatValue, rules.SpawnValue, rules.Named, rules.Lookup, rules.ActionField:
		hasArguments := e.Op == rules.Named && len(e.Args) > 0
		if key := (traced{e.Op, e.Index, e.Word, way.alone, way.scale}); !t.followed[key] || hasArguments {
			t.followed[key] = true
			t.named(way)
		}
	default:
	}
}

// named follows a name to every value that it can have.
func (t *tracer) named(way term) {
	switch e := way.Expr; e.Op { //nolint:exhaustive // only names come here
	case rules.ParamValue:
		way.holder = t.game.Params[e.Index].Name
		t.follow(way, t.pending.params[e.Index]...)
	case rules.Named:
		bodies := t.versionsOf(e)
		way.holder, way.alone = t.game.Formulas[e.Index].Name, way.alone && len(bodies) == 1
		t.follow(way, bodies...)
	case rules.Lookup:
		way.holder = t.game.Tables[e.Index].Name
		t.follow(way, t.pending.tables[e.Index].values...)
	case rules.ActionField:
		way.holder = "action." + string(e.Word)
		t.spend(e.Pos, len(t.game.Actions))
		for i := range t.game.Actions {
			t.follow(way, t.game.Actions[i].Fields[e.Word].Value)
		}
	default:
		t.stat(way)
	}
}

func (t *tracer) stat(way term) {
	stat := t.game.Stats[way.Index]
	way.holder = stat.Name
	if stat.Percent {
		t.visit(way)
		return
	}
	for _, w := range t.pending.writes {
		if !t.spend(w.Pos, 1) || w.Index == way.Index && (w.Assign == rules.Times || w.Assign == rules.Over) {
			return // a script may change its units
		}
	}
	t.note(t.role, stat.Key)
	t.follow(way, t.bases(way.Index)...)
	way.alone = false
	t.follow(way, t.pending.additions[way.Index]...)
}

// bases returns the base values that units have in a stat.
func (c *checker) bases(stat int) (values []*rules.Expr) {
	c.spend(c.game.Stats[stat].Pos, len(c.units))
	seen := map[*rules.Expr]bool{}
	for _, u := range c.units {
		if value := c.game.Base(u, stat); !seen[value] {
			seen[value], values = true, append(values, value)
		}
	}
	return values
}

func (t *tracer) isDie(e *rules.Expr) bool {
	if value := t.pending.letValue(e); value != nil {
		return t.contains(value, t.isDie)
	}
	return isDie(e) || e.Op == rules.Total
}
