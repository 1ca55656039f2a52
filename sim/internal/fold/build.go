package fold

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/oddsmith/oddsmith/sim/internal/name"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
)

// Trait returns an option's definition.
func (w *World) Trait(o rules.Option) *rules.Trait { return &w.Game.Groups[o.Group].Options[o.Index] }

// A Build is a unit on one side with its traits drawn.
type Build struct {
	Unit    *rules.Unit
	Monster bool
	Options []rules.Option // in the order of their definitions

	// Spawns holds each stat's value at spawn, within its bounds. Local 0 stands
	// for the base value of a stat under a quota.
	Spawns []*rules.Expr
	Rolled []int // the stats that are not constants, each after those it reads

	world  *World
	quotas []rules.Quota
	known  Known // while its stats are worked out
}

// Known holds the constant stats of some builds of one unit, by the options that bear on each. Most options leave
// most stats alone, so a thousand builds have few different values.
type Known map[string]*rules.Expr

// NewBuild works out a unit's stats with the given traits. known may be nil.
func (w *World) NewBuild(
	unit *rules.Unit, monster bool, options []rules.Option, quotas []rules.Quota, known Known,
) *Build {
	b := &Build{Unit: unit, Monster: monster, Options: options, world: w, quotas: quotas, known: known}
	b.Spawns = make([]*rules.Expr, len(w.Game.Stats))
	for stat := range b.Spawns {
		b.spawn(stat)
	}
	b.known = nil
	return b
}

// appendKey adds a stat's key in Known: the stat, and each option that modifies it or has a formula that it may use.
func (b *Build) appendKey(key []byte, stat int) []byte {
	key = binary.AppendUvarint(key, uint64(stat))
	for _, o := range b.Options {
		trait := b.world.Trait(o)
		if len(trait.Formulas) > 0 ||
			slices.ContainsFunc(trait.Modifiers, func(m rules.Modifier) bool { return m.Stat == stat }) {
			key = binary.AppendUvarint(binary.AppendUvarint(key, uint64(o.Group)), uint64(o.Index))
		}
	}
	return key
}

// AtSpawn is the scope of formulas that are evaluated as a unit of this build spawns.
func (b *Build) AtSpawn() Scope { return Scope{World: b.world, Self: b, spawning: true} }

// Base returns the formula of a stat before any trait changes it.
func (b *Build) Base(stat int) *rules.Expr { return b.world.Game.Base(b.Unit, stat) }

func (b *Build) spawn(stat int) *rules.Expr {
	if b.Spawns[stat] != nil {
		return b.Spawns[stat]
	}
	if b.known == nil {
		return b.workOut(stat, b.AtSpawn())
	}
	key := b.appendKey(make([]byte, 0, 32), stat)
	if b.Spawns[stat] = b.known[string(key)]; b.Spawns[stat] != nil {
		return b.Spawns[stat]
	}
	scope := b.AtSpawn()
	scope.asked = new(bool)
	value := b.workOut(stat, scope)
	if value.Op == rules.Number && !*scope.asked { // or it rests on more of its build than the key says
		b.known[string(key)] = value
	}
	return value
}

// workOut folds a stat's value at spawn, and notes it in Spawns.
func (b *Build) workOut(stat int, scope Scope) *rules.Expr {
	value := b.Base(stat)
	b.Spawns[stat] = &rules.Expr{Op: rules.SpawnValue, Index: stat} // ends a cycle, which the checker refuses
	if b.world.Game.Stats[stat].Shared {                            // its side rolls it
		if folded := scope.Expr(b.world.Bounded(stat, value)); folded.Op == rules.Number {
			b.Spawns[stat] = folded
		}
		return b.Spawns[stat]
	}
	join := func(op rules.Op, left, right *rules.Expr) *rules.Expr {
		return &rules.Expr{Op: op, Args: []*rules.Expr{left, right}, Pos: b.Base(stat).Pos}
	}
	if slices.ContainsFunc(b.quotas, func(q rules.Quota) bool { return q.Stat == stat }) {
		scope.Expr(value) // so that the stats it reads are rolled first
		value = &rules.Expr{Op: rules.Local, Pos: value.Pos}
	}
	percents := Number(0)
	for _, o := range b.Options {
		for _, m := range b.world.Trait(o).Modifiers {
			if m.Stat == stat && m.Percent {
				percents = join(rules.Add, percents, m.Value)
			} else if m.Stat == stat {
				value = join(rules.Add, value, m.Value)
			}
		}
	}
	if percents.Op != rules.Number {
		value = join(rules.Multiply, value, join(rules.Add, Number(1), percents))
	}
	value = scope.Expr(b.world.Bounded(stat, value))
	b.Spawns[stat] = value
	if value.Op != rules.Number {
		b.Rolled = append(b.Rolled, stat)
	}
	return value
}

// Bounded holds a formula to a stat's min and max, and hp to no less than 0.
func (w *World) Bounded(stat int, value *rules.Expr) *rules.Expr {
	hold := func(op rules.Op, bound *rules.Expr) {
		if bound != nil {
			value = &rules.Expr{Op: op, Args: []*rules.Expr{value, bound}, Pos: value.Pos}
		}
	}
	hold(rules.Max, w.Game.Stats[stat].Min)
	hold(rules.Min, w.Game.Stats[stat].Max)
	if stat == rules.HP {
		hold(rules.Max, Number(0))
	}
	return value
}

// Formula returns the build's version of a named formula.
func (b *Build) Formula(index int) *rules.Expr {
	for _, o := range slices.Backward(b.Options) {
		if body := b.world.Trait(o).Formulas[index]; body != nil {
			return body
		}
	}
	if body := b.Unit.Formulas[index]; body != nil {
		return body
	}
	return b.world.Game.Formulas[index].Body
}

// Is answers an Is or HasOption test as far as the build can: all but statuses and self.
func (b *Build) Is(test *rules.Expr) bool {
	called := func(def *rules.Def, tags []name.Key) bool {
		return def.Key == test.Word || slices.Contains(tags, test.Word)
	}
	inGroup := false
	for _, o := range b.Options {
		if test.Op == rules.Is || o.Group == test.Index {
			inGroup = true
			if t := b.world.Trait(o); called(&t.Def, t.Tags) {
				return true
			}
		}
	}
	switch {
	case test.Op == rules.HasOption:
		return test.Word == "none" && !inGroup
	case test.Word == "players" || test.Word == "monsters":
		return b.Monster == (test.Word == "monsters")
	default:
		return called(&b.Unit.Def, b.Unit.Tags)
	}
}

// Tactics returns the traits' entries, in group order, and then the unit's own.
func (b *Build) Tactics() []*rules.Tactic {
	var all []*rules.Tactic
	add := func(k *rules.Kit) {
		for i := range k.Tactics {
			all = append(all, &k.Tactics[i])
		}
	}
	for _, o := range b.Options {
		add(&b.world.Trait(o).Kit)
	}
	add(&b.Unit.Kit)
	return all
}

// Triggers returns the scripts for an event, in the order they run.
func (b *Build) Triggers(event rules.Event) []*rules.Script {
	var all []*rules.Script
	add := func(triggers *rules.Triggers) {
		if triggers[event] != nil {
			all = append(all, triggers[event])
		}
	}
	add(&b.world.Encounter.Fight.Triggers)
	add(&b.Unit.Triggers)
	for _, o := range b.Options {
		add(&b.world.Trait(o).Triggers)
	}
	return all
}

// Kits yields the unit's, and then those of its traits.
func (b *Build) Kits(yield func(*rules.Kit) bool) {
	for i, more := 0, yield(&b.Unit.Kit); more && i < len(b.Options); i++ {
		more = yield(&b.world.Trait(b.Options[i]).Kit)
	}
}

// Takes is the product of the build's factors on a type of damage.
func (b *Build) Takes(damageType name.Key) float64 {
	product := 1.0
	for kit := range b.Kits {
		if factor := kit.Takes[damageType]; factor != nil {
			product = min(product*max(Scope{World: b.world}.Expr(factor).Number, 0), math.MaxFloat64)
		}
	}
	return product
}
