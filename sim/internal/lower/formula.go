package lower

import (
	"slices"

	"github.com/oddsmith/oddsmith/sim/internal/combat"
	"github.com/oddsmith/oddsmith/sim/internal/fold"
	"github.com/oddsmith/oddsmith/sim/internal/ir"
	"github.com/oddsmith/oddsmith/sim/internal/name"
	"github.com/oddsmith/oddsmith/sim/internal/plan"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
)

// A scope is what a formula or a script can see.
type scope struct {
	piece                  *plan.Piece // that it stands in. If that is a build's own, it is self's
	self, target, attacker unit
	action                 *ir.Value // 1 + its number, or 0 for none
	spawning               bool      // a stat reads as its spawn value
	equipping              int       // 1 + the group whose options are new, as stats are worked out again

	locals    []local
	arguments []*ir.Value // of the named formula
	attack    []*ir.Value // in on_would_hit, each of Shape.attackValues
	outcome   *ir.Value   // in a measure
	amount    local
	cancelled *ir.Var
	dealer    unit // of the damage that a script deals
	blamed    int  // how events name that damage: see Blame

	scan    *scan // that it is evaluated in, for each candidate
	guarded bool  // only units with a certain version of a formula get here
	depth   int   // of named formulas
}

// A local is a value or, if a script changes it, a variable.
type local struct {
	value    *ir.Value
	variable variable
}

func (c *compiler) scope(piece *plan.Piece, self unit) scope {
	s := scope{piece: piece, self: self, dealer: self, action: ir.I(0)}
	if piece.Role == plan.Action {
		s.action, s.blamed = ir.I(1+c.Action(piece.Index)), 1+piece.Index
	}
	return s
}

func (s scope) in(piece *plan.Piece) scope {
	s.piece = piece
	return s
}

func (s scope) at(target unit) scope {
	s.target = target
	return s
}

// other is the target, or nobody.
func (s scope) other(c *compiler) unit {
	if s.target.at == nil {
		return c.nobody()
	}
	return s.target
}

// who returns a unit. One that is not there is named only by code that no plan runs here.
func (s scope) who(who rules.Who) unit {
	units := [...]unit{rules.Self: s.self, rules.Target: s.target, rules.Attacker: s.attacker, rules.Source: s.dealer}
	if u := units[who]; u.at != nil {
		return u
	}
	return s.self
}

// holder is who for a stat, which may be a side's.
func (c *compiler) holder(s scope, who rules.Who) unit {
	if who >= rules.ThePlayers {
		return c.wholeSide(sides[who-rules.ThePlayers])
	}
	return s.who(who)
}

func (c *compiler) valueOf(l local) *ir.Value {
	switch {
	case l.variable.Var != nil:
		return c.Get(l.variable.Var)
	case l.value != nil:
		return l.value
	default:
		return ir.I(0)
	}
}

// cheap is how many instructions are worth computing in vain, to spare a branch.
const cheap = 14

func (c *compiler) test(s scope, e *rules.Expr) *ir.Value { return c.As(ir.Bool, c.value(s, e)) }

func (c *compiler) value(s scope, e *rules.Expr) *ir.Value {
	if c.Ended() {
		return ir.I(0)
	}
	if c.Variant.lists() && rollsTogether(e) {
		return c.listRoll(s, e)
	}
	return c.tidy(c.node(s, e))
}

func (c *compiler) node(s scope, e *rules.Expr) *ir.Value {
	arg := func(i int) func() *ir.Value { return func() *ir.Value { return c.value(s, e.Args[i]) } }
	holds := func() *ir.Value { return c.test(s, e.Args[1]) }
	switch e.Op {
	case rules.Number, rules.ParamValue:
		return c.number(s, e.Index)
	case rules.StatValue, rules.SpawnValue:
		if s.spawning || e.Op == rules.SpawnValue {
			return c.load(c.holder(s, e.Who), c.spawnValue(e.Index))
		}
		return c.load(c.holder(s, e.Who), c.now(e.Index))
	case rules.Named, rules.Call, rules.Swapped:
		return c.named(s, e, false)
	case rules.Argument:
		if e.Index >= len(s.arguments) { // a probe gives none
			return ir.I(0)
		}
		return s.arguments[e.Index]
	case rules.Local, rules.MeasureValue:
		return c.valueOf(s.locals[e.Index])
	case rules.UnitTotal:
		return c.load(s.who(e.Who), c.totalCell(e.Index))
	case rules.Coordinate:
		return c.coordinate(s.who(e.Who), e.Index)
	case rules.WaveNumber:
		return c.Add(c.presentWave(), ir.I(1))
	case rules.Time:
		return c.time()
	case rules.Won:
		return c.Eq(s.outcome, ir.I(int(combat.Win)))
	case rules.Lost:
		return c.Eq(s.outcome, ir.I(int(combat.Loss)))
	case rules.InState:
		return c.inState(s.who(e.Who), e.Index)
	case rules.Stacks:
		if c.piece(plan.Status, e.Index) == nil { // nothing applies it
			return ir.I(0)
		}
		return c.stacks(s.who(e.Who), c.StatusNumber(e.Index))
	case rules.Takes:
		return c.takes(s, e)
	case rules.AttackValue:
		return s.attack[slices.Index(c.attackValues, e.Word)]
	case rules.Hand:
		return c.pileSize(s.who(e.Who), inHand)
	case rules.InHand:
		if card := c.piece(plan.Action, e.Index); card != nil && card.Action.Card {
			return c.load(s.who(e.Who), c.copies(inHand, card))
		}
		return ir.I(0)
	case rules.Amount:
		return c.valueOf(s.amount)
	case rules.RoundNumber:
		return c.get(c.roundCell())
	case rules.Distance:
		return c.distance(s.self, s.who(rules.Target))
	case rules.ActionField, rules.OptionOf:
		field := func(p *plan.Plan, a *rules.Action) float64 { return p.FieldKey(a, e).Number }
		return c.ofAction(s, "field", e.Word, ir.Finite, field)
	case rules.ActionIs:
		is := func(_ *plan.Plan, a *rules.Action) float64 { return truth(fold.ActionIs(a, e.Word)) }
		return c.As(ir.Bool, c.ofAction(s, "action is", e.Word, ir.Flag, is))
	case rules.Is, rules.HasOption:
		return c.isCalled(s, e)
	case rules.Lookup:
		return c.lookUp(s, e)
	case rules.Dice, rules.KeepHighest, rules.KeepLowest, rules.Explode,
		rules.Between, rules.Chance, rules.OneOf, rules.Reroll, rules.Total:
		return c.roll(s, e)
	case rules.Count, rules.Sum, rules.Highest, rules.Lowest:
		return c.group(s, e)
	case rules.If:
		return c.Choose(c.test(s, e.Args[0]), cheap, arg(1), arg(2))
	case rules.And:
		return c.Choose(c.test(s, e.Args[0]), cheap, holds, func() *ir.Value { return ir.B(false) })
	case rules.Or:
		return c.Choose(c.test(s, e.Args[0]), cheap, func() *ir.Value { return ir.B(true) }, holds)
	case rules.Equal, rules.NotEqual, rules.Less, rules.LessOrEqual, rules.Greater, rules.GreaterOrEqual,
		rules.Add, rules.Subtract, rules.Multiply, rules.Divide, rules.Power, rules.Not, rules.Negate,
		rules.Min, rules.Max, rules.Clamp, rules.Abs, rules.Floor, rules.Ceil, rules.Round,
		rules.Sqrt, rules.Log, rules.Exp, rules.Mod, rules.Large:
	}
	return c.arithmetic(s, e, c.values(s, e.Args))
}

func (c *compiler) values(s scope, formulas []*rules.Expr) []*ir.Value {
	values := make([]*ir.Value, len(formulas))
	for i, e := range formulas {
		values[i] = c.value(s, e)
	}
	return values
}

// number is one of the numbers that were taken out of the piece.
func (c *compiler) number(s scope, index int) *ir.Value {
	key := s.piece.Key
	of := func(piece *plan.Piece) float64 {
		if piece == nil {
			return none
		}
		return piece.Numbers[index]
	}
	cell := cellKey{"number", index, s.piece}
	if key.Owner != plan.OfBuild {
		return c.input(cell, ir.Finite, func(p *plan.Plan) float64 { return of(p.Pieces[key]) })
	}
	ofBuild := func(b *plan.Build) float64 { return of(b.Piece(key)) }
	return c.load(s.self, c.column(cell, source{ofBuild: ofBuild, domain: ir.Finite, traitless: traitless(key.Slot)}))
}

// traitless says whether a build's piece in a slot is its unit's, whatever its traits.
func traitless(slot plan.Slot) func(*plan.Plan) bool {
	return func(p *plan.Plan) bool { return slot.Role != plan.Formula || !p.Reached.Redefined[slot.Index] }
}

// versions returns the pieces that builds have in a slot, and 1 + the index of a unit's, or 0 if it has none.
func (c *compiler) versions(u unit, slot plan.Slot) ([]*plan.Piece, *ir.Value) {
	pieces := slices.DeleteFunc(slices.Clone(c.bySlot[slot]), func(p *plan.Piece) bool {
		return p.Owner != plan.OfBuild
	})
	domain := ir.Between(0, len(pieces))
	if slot.Role == plan.Formula {
		domain.Low = min(1, domain.High)
	}
	return pieces, c.load(u, c.column(cellKey{"version", slot.Index, slot.Role}, source{
		domain: domain, structural: true, traitless: traitless(slot),
		ofBuild: func(b *plan.Build) float64 {
			own := b.Own(slot)
			if own == nil && slot.Role == plan.Formula {
				return none
			}
			return float64(1 + slices.IndexFunc(pieces, func(p *plan.Piece) bool {
				return own != nil && p.Form == own.Form
			}))
		},
	}))
}

// maxDepth is how many named formulas are written out within one another.
const maxDepth = 4

// named evaluates a unit's version of a named formula: for its value, or as an action's hit.
func (c *compiler) named(s scope, e *rules.Expr, asHit bool) *ir.Value {
	s.arguments = c.values(s, e.Args)
	if len(e.Args) > 0 { // a group in the body may read them, and so the unit that is scanned
		s.scan = nil
	}
	if e.Who != rules.Self {
		s.self, s.target, s.scan = s.who(e.Who), s.self, nil
		if s.target.isNobody() {
			s.target = s.self
		}
	}
	pieces, version := c.versions(s.self, plan.Slot{Role: plan.Formula, Index: e.Index})
	s.depth, s.guarded = s.depth+1, s.guarded || !version.IsConst()
	return c.casesOf(version, 1+len(pieces), func(i int) *ir.Value {
		if i == 0 {
			return ir.I(0)
		}
		inner, body := s.in(pieces[i-1]), pieces[i-1].Formula
		switch large := s.depth > maxDepth || c.nodes(body) >= plan.LargeFormula; {
		case large && asHit:
			return c.chanceOf(inner, c.callFormula(inner))
		case large:
			return c.callFormula(inner)
		case asHit:
			return c.hits(inner, body)
		default:
			return c.value(inner, body)
		}
	})
}

func (c *compiler) callFormula(s scope) *ir.Value {
	c.Long = c.Long || c.nodes(s.piece.Formula) >= plan.LargeFormula
	r := routine{name: "formula", piece: s.piece, index: int(truth(s.spawning))}
	units := []unit{s.self, s.who(rules.Target)}
	r.index += 2 * len(s.arguments)
	return c.call(r, units, append([]*ir.Value{s.action}, s.arguments...), func(u []unit, x []*ir.Value) *ir.Value {
		inner := scope{piece: s.piece, self: u[0], target: u[1], action: x[0], arguments: x[1:], spawning: s.spawning}
		c.spend(ir.I(2+c.effort(s.piece.Formula)), inner, &s.piece.Formula.Pos)
		return c.value(inner, s.piece.Formula)
	})
}

// ofAction is a number that depends on the action in use, which is nil for none.
func (c *compiler) ofAction(
	s scope, name string, about any, domain ir.Range, of func(*plan.Plan, *rules.Action) float64,
) *ir.Value {
	actions, key := c.actions, cellKey{name: name, of: about} // at index 0 for all actions, and from 1 for each
	ofNumber := func(p *plan.Plan, n int) float64 {
		if n == 0 {
			return of(p, nil)
		}
		if index, reached := p.ActionIndex(actions[n-1].Index); reached {
			return of(p, &p.Game.Actions[index])
		}
		return none
	}
	if n := int(s.action.Number()); s.action.IsConst() {
		key.index = 1 + n
		return c.input(key, domain, func(p *plan.Plan) float64 { return ofNumber(p, n) })
	}
	return c.indexed(c.inputs(key, 1+len(actions), source{domain: domain, ofPlan: func(p *plan.Plan) []float64 {
		all := make([]float64, 1+len(actions))
		for n := range all {
			all[n] = ofNumber(p, n)
		}
		return all
	}}), s.action)
}

// isCalled answers "is": by the unit's build, and then by its statuses.
func (c *compiler) isCalled(s scope, e *rules.Expr) *ir.Value {
	u := s.who(e.Who)
	if e.Op == rules.Is && e.Word == "self" {
		return c.same(u, s.self)
	}
	key := cellKey{name: "has option", index: e.Index, of: e.Word}
	if e.Op == rules.Is {
		key = cellKey{name: "is", of: e.Word}
	}
	byBuild := c.flag(u, key, func(b *plan.Build) bool { return b.Is(e) })
	if e.Op != rules.Is || s.spawning {
		return byBuild
	}
	isNamed := func(status *rules.Status) bool { return fold.Names([]name.Key{e.Word}, status) }
	return c.Or(byBuild, c.bearsAny(u, isNamed))
}

// hits evaluates an action's hit: a condition, or else a probability.
func (c *compiler) hits(s scope, e *rules.Expr) *ir.Value {
	arm := func(i int) func() *ir.Value { return func() *ir.Value { return c.hits(s, e.Args[i]) } }
	switch {
	case e.Op == rules.Named:
		return c.As(ir.Bool, c.named(s, e, true))
	case e.Op == rules.If:
		return c.Choose(c.test(s, e.Args[0]), cheap, arm(1), arm(2))
	case e.Op != rules.Number && fold.IsCondition(e):
		return c.test(s, e)
	default:
		return c.chanceOf(s, c.value(s, e))
	}
}

func (c *compiler) chanceOf(s scope, p *ir.Value) *ir.Value { return c.chance(c.streamOf(s.self), p) }
