package check

import (
	"github.com/oddsmith/oddsmith/sim/internal/name"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
)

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
		t.follow(way, t.pending.charts[e.Index].values...)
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
		if value := base(c.game, u, stat); !seen[value] {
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
