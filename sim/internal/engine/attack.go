package engine

import (
	"github.com/oddsmith/oddsmith/sim/internal/combat"
	"github.com/oddsmith/oddsmith/sim/internal/fold"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
)

// A blow is what one attack does, compiled for the builds of both units.
type blow struct {
	table        *table // stands for let, hit and the first of damage and heal
	lets         []value
	hit          test
	damage, heal value
	apply        []*status
	do, miss     step
	locals       int
	more         bool // a hit does more than damage
	justMoves    bool
	work         int64
}

func (f *Fight) blow(a *action, target *build) *blow {
	if !f.paired {
		if a.anyBlow == nil {
			a.anyBlow = f.compileBlow(a, nil)
		}
		return a.anyBlow
	}
	if a.blows[target.id] == nil {
		a.blows[target.id] = f.compileBlow(a, target)
	}
	return a.blows[target.id]
}

func (f *Fight) compileBlow(a *action, target *build) *blow {
	def := a.def
	s := f.scope(a.owner, target, def)
	b := &blow{locals: len(def.Let), work: 6}
	var rolled []*rules.Expr
	for _, let := range def.Let {
		let = s.Expr(let)
		b.lets, rolled = append(b.lets, s.checked(let)), append(rolled, let)
	}
	hit := s.Expr(def.Hit)
	if hit != nil {
		if !fold.IsCondition(hit) {
			hit = &rules.Expr{Op: rules.Chance, Args: []*rules.Expr{hit}, Pos: hit.Pos}
		}
		b.hit, rolled = s.test(hit), append(rolled, hit)
	}
	damage, heal := s.Expr(def.Damage), s.Expr(def.Heal)
	b.damage, b.heal = s.checked(damage), s.checked(heal)
	for _, i := range def.Apply {
		b.apply = append(b.apply, f.status(i))
	}
	for _, script := range []*rules.Script{def.Do, def.Miss} {
		if script != nil {
			b.locals = max(b.locals, script.Locals)
		}
	}
	b.do, b.miss = s.body(def.Do), s.body(def.Miss)
	b.more = b.heal != nil || len(b.apply) > 0 || b.do != nil || a.move != rules.Stay

	b.justMoves = a.move != rules.Stay && len(rolled)+len(b.apply) == 0 && damage == nil && heal == nil && b.do == nil

	reads := fold.ReadsOf(append(rolled, damage, heal)...)
	letsSeenLater := len(def.Let) > 0 && (b.do != nil || b.miss != nil)
	if reads.Fixed() && !letsSeenLater && (damage == nil || heal == nil) && !f.options.NoTables {
		b.table = f.options.Shelf.table(append(rolled[:len(b.lets):len(b.lets)], hit, damage, heal), func() *table { return f.tabulate(b) })
	}
	if b.table == nil {
		b.work += effort(reads)
	} else if b.do == nil && b.miss == nil {
		b.locals = 0
	}
	return b
}

// roll evaluates let and hit.
func (f *Fight) roll(b *blow, u, t *unit) bool {
	for i, let := range b.lets {
		x := let(u, t)
		f.locals[f.base+i] = x
	}
	return b.hit == nil || b.hit(u, t)
}

func (f *Fight) attack(u, t *unit, a *action) {
	var b *blow
	if id := t.build.id; id < len(a.blows) && a.blows[id] != nil {
		b = a.blows[id]
	} else {
		b = f.blow(a, t.build)
	}
	f.spend(b.work, &a.def.Pos, u)
	if b.justMoves {
		f.step(u, t, a)
		return
	}
	hostile := t.allies != u.allies && a.move == rules.Stay
	if t.hooks.has(rules.OnAttacked) && hostile && !f.survivesOnAttacked(u, t, a) {
		f.tellAttack(combat.AttackCancelled, u, t, a)
		return
	}
	var outer window
	if b.locals > 0 {
		outer = f.enter(b.locals)
	}
	var hit bool
	var amount float64
	if b.table != nil {
		hit, amount = f.lookUpBlow(b.table, u)
	} else {
		hit = f.roll(b, u, t)
	}
	if hit {
		f.tellAttack(combat.AttackHit, u, t, a)
		dealt := 0.0
		if b.damage != nil {
			if b.table == nil {
				amount = b.damage(u, t)
			}
			dealt = f.damage(t, u, a.def, amount)
		}
		if b.more {
			f.otherEffects(u, t, a, b, amount)
		}
		if u.hooks.has(rules.OnHit) && hostile {
			f.fireSeeing(rules.OnHit, u, t, sight{action: a.def, amount: dealt})
		}
	} else {
		f.tellAttack(combat.AttackMissed, u, t, a)
		if b.miss != nil {
			b.miss(u, t)
		}
	}
	if b.locals > 0 {
		f.exit(outer)
	}
}

func (f *Fight) survivesOnAttacked(u, t *unit, a *action) bool {
	state := u.state
	seen := f.fireSeeing(rules.OnAttacked, t, u, sight{attacker: u, action: a.def})
	return !seen.cancelled && t.state == combat.Standing && u.state == state
}

// otherEffects takes the amount that the table gave, if there is one.
func (f *Fight) otherEffects(u, t *unit, a *action, b *blow, amount float64) {
	if a.move != rules.Stay {
		f.step(u, t, a)
	}
	if b.heal != nil {
		if b.table == nil {
			amount = b.heal(u, t)
		}
		f.heal(t, u, amount)
	}
	for _, s := range b.apply {
		f.apply(t, u, s, s.turns)
	}
	if b.do != nil {
		b.do(u, t)
	}
}

func (f *Fight) tellAttack(kind combat.EventKind, u, t *unit, a *action) {
	if f.Watch != nil {
		f.tellOfAttack(kind, u, t, a)
	}
}

func (f *Fight) tellOfAttack(kind combat.EventKind, u, t *unit, a *action) {
	if a.move == rules.Stay || kind != combat.AttackHit {
		f.tell(Event{Kind: kind, Name: a.def.Name, Action: a.id}, u, t)
	}
}
