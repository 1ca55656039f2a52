package plan

import (
	"iter"
	"slices"

	"github.com/oddsmith/oddsmith/sim/internal/combat"
	"github.com/oddsmith/oddsmith/sim/internal/dist"
	"github.com/oddsmith/oddsmith/sim/internal/fold"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
)

// A Build is a kind of unit with its traits drawn.
type Build struct {
	*fold.Build
	Plan *Plan
	Kind *Kind
	ID   int      // its place in Plan.Builds, or after them in a Drawer
	own  []*Piece // its tactics first

	// Depths holds 0 for a stat that is a constant. One that is rolled is deeper than all that it reads.
	Depths []int
}

func (p *Plan) ownTactics(unit *rules.Unit) *Piece {
	var first *rules.Tactic
	if len(unit.Tactics) > 0 {
		first = &unit.Tactics[0]
	}
	return p.own(Slot{Role: Tactics}, first, func(c *copier) { c.tactics(unit.Tactics) })
}

// newBuild adds no piece to the plan once a sample of its kind has been made.
func (p *Plan) newBuild(k *Kind, options []rules.Option, known fold.Known) *Build {
	b := &Build{
		Build: p.NewBuild(k.Unit, k.Class.Side == combat.Monsters, options, k.quotas, known),
		Plan:  p, Kind: k, own: append(make([]*Piece, 0, 2+len(p.Reached.Formulas)), p.ownTactics(k.Unit)),
		Depths: make([]int, len(p.Game.Stats)),
	}
	for event, script := range k.Unit.Triggers {
		if slot := (Slot{Trigger, event}); script != nil {
			b.own = append(b.own, p.own(slot, script, func(c *copier) { c.piece.Script = c.script(script) }))
		}
	}
	for formula := range p.Reached.Formulas {
		b.own = append(b.own, p.ownFormula(Slot{Formula, formula}, b.Formula(formula)))
	}
	if k.Sample == nil { // and so the plan is still being made
		p.checkCards(b)
	}
	for _, stat := range b.Rolled {
		b.Depths[stat] = 1
		for _, read := range b.Reads(stat) {
			b.Depths[stat] = max(b.Depths[stat], b.Depths[read]+1)
		}
	}
	for stat, depth := range b.Depths {
		if depth > 0 || k.Listed == nil && p.mayRoll(b, stat) {
			b.own = append(b.own, p.ownFormula(Slot{Base, stat}, b.Base(stat)))
		}
	}
	return b
}

// mayRoll reports whether a stat might not be a constant, with other traits than the build's.
func (p *Plan) mayRoll(b *Build, stat int) bool {
	for key, piece := range p.Pieces {
		if key.Role == Modifier && piece.Modifier.Stat == stat {
			return true
		}
	}
	return p.settle(b.Base(stat)).Op != rules.Number || b.Kind.Quota(stat) != nil
}

// Reads lists the rolled stats that a stat's value at spawn depends on directly.
func (b *Build) Reads(stat int) []int {
	var read []int
	for _, e := range []*rules.Expr{b.Spawns[stat], b.AtSpawn().Expr(b.Base(stat))} {
		rules.Walk(e, func(e *rules.Expr) {
			if e.Op == rules.SpawnValue {
				read = append(read, e.Index)
			}
		})
	}
	return read
}

// Constants adds up the traits' modifiers of a stat that read only params.
func (b *Build) Constants(stat int) (flat, percent float64) {
	for _, o := range b.Options {
		for _, m := range b.Plan.Trait(o).Modifiers {
			if m.Stat != stat {
				continue
			}
			if x, constant := fold.Constant(b.Plan.settle(m.Value)); constant && m.Percent {
				percent += x
			} else if constant {
				flat += x
			}
		}
	}
	return flat, percent
}

// Chooses reports whether an action is among the build's tactics.
func (b *Build) Chooses(action int) bool {
	return slices.ContainsFunc(b.Tactics(), func(t *rules.Tactic) bool { return slices.Contains(t.Actions, action) })
}

// MayUse reports whether the build's tactics, any script or an option that it equips can make it use an action.
func (b *Build) MayUse(action int) bool {
	return b.Plan.Reached.Called[action] || !b.Monster && b.Plan.Reached.Gained[action] || b.Chooses(action)
}

// Scope is what is known when the build uses an action. The target and the action may be nil.
func (b *Build) Scope(target *Build, action *rules.Action) fold.Scope {
	s := fold.Scope{World: b.Plan.World, Self: b.Build, Action: action}
	if target != nil {
		s.Target = target.Build
	}
	return s
}

// Uses returns how often the build may use an action that has a limit, if that is a constant.
func (b *Build) Uses(action int) (uses int, constant bool) {
	def := &b.Plan.Game.Actions[action]
	x, constant := fold.Constant(b.Scope(nil, def).Expr(def.Uses))
	return fold.Count(x), constant
}

// Piece returns the build's or the plan's piece with a key, or nil.
func (b *Build) Piece(key Key) *Piece {
	if key.Owner != OfBuild {
		return b.Plan.Pieces[key]
	}
	if own := b.Own(key.Slot); own != nil && own.Form == key.Own {
		return own
	}
	return nil
}

// Distribution is that of a formula which the build evaluates as it spawns, given the stats that it has rolled.
func (b *Build) Distribution(e *rules.Expr, rolled func(stat int) float64) (dist.Dist, error) {
	var given func(e *rules.Expr) *rules.Expr
	given = func(e *rules.Expr) *rules.Expr {
		if e.Op == rules.SpawnValue {
			return fold.Number(rolled(e.Index))
		}
		out := new(*e)
		out.Args = make([]*rules.Expr, len(e.Args))
		for i, arg := range e.Args {
			out.Args[i] = given(arg)
		}
		return out
	}
	return b.Plan.distribution(given(b.AtSpawn().Expr(e)))
}

// Repertoire lists the actions of the build's tactics, and then those that its scripts can come to use.
func (b *Build) Repertoire() []int {
	var all []int
	add := func(action int) {
		if !slices.Contains(all, action) {
			all = append(all, action)
		}
	}
	var follow func(body []rules.Statement)
	follow = func(body []rules.Statement) {
		for _, s := range body {
			if s.Verb == rules.Use || s.Verb == rules.UseOn {
				add(s.Index)
			}
			holds, settled := 1.0, false
			if s.Verb == rules.Branch {
				holds, settled = outcomeOf(b.Scope(nil, nil).Expr(s.Value))
			}
			if !settled || holds != 0 {
				follow(s.Body)
			}
			if !settled || holds == 0 {
				follow(s.Else)
			}
		}
	}
	scripts := func(scripts ...*rules.Script) {
		for _, script := range scripts {
			if script != nil {
				follow(script.Body)
			}
		}
	}
	for _, t := range b.Tactics() {
		for _, action := range t.Actions {
			add(action)
		}
	}
	for event := range rules.Events {
		scripts(b.Triggers(event)...)
	}
	for i := 0; i < len(all); i++ { //nolint:intrange // the list grows
		scripts(b.Plan.Game.Actions[all[i]].Do, b.Plan.Game.Actions[all[i]].Miss)
	}
	return all
}

// TacticLists yields the traits' tactics, in group order, and then the unit's own, each with the key of its piece.
func (b *Build) TacticLists() iter.Seq2[Key, []rules.Tactic] {
	return func(yield func(Key, []rules.Tactic) bool) {
		for _, o := range b.Options {
			key := Key{Slot: Slot{Role: Tactics}, Owner: OfTrait, Trait: b.Plan.TraitRank(o)}
			if !yield(key, b.Plan.Trait(o).Tactics) {
				return
			}
		}
		yield(b.own[0].Key, b.Unit.Tactics)
	}
}

// outcomeOf is fold.Constant for a condition of which only the outcome matters, not what it rolls or fails on.
func outcomeOf(e *rules.Expr) (holds float64, settled bool) {
	if e.Op == rules.Not {
		holds, settled = outcomeOf(e.Args[0])
		return fold.Truth(holds == 0), settled
	}
	if e.Op != rules.And && e.Op != rules.Or {
		return fold.Constant(e)
	}
	for _, arg := range e.Args {
		if x, known := outcomeOf(arg); known && (x != 0) == (e.Op == rules.Or) {
			return x, true
		}
	}
	return 0, false
}

// Own returns the piece that the build has in a slot, or nil.
func (b *Build) Own(slot Slot) *Piece {
	for _, piece := range b.own {
		if piece.Slot == slot {
			return piece
		}
	}
	return nil
}
