package check

import (
	"github.com/oddsmith/oddsmith/sim/internal/name"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
)

// A view is a set of things that a formula reads, or that its place can see.
type view uint32

const (
	seesUnit view = 1 << iota // self's stats, traits and named formulas
	seesTables
	seesRound
	seesWave
	seesDice     // and chance
	seesSides    // groups, the time, and what a unit has only in a fight
	seesTarget   // by that name
	seesOther    // the target or else the attacker, as distance and named formulas do
	seesAttacker // by that name
	seesAction
	seesAmount
	seesSource
	seesOutcome // won, lost and the earlier measures
	seesPercent // only read: a percent stands in the formula

	seesSelf    = seesUnit | seesTables | seesRound
	atSpawn     = seesSelf | seesDice
	ofSides     = seesTables | seesRound | seesWave | seesSides
	inFight     = atSpawn | ofSides
	facing      = seesTarget | seesOther
	underAttack = seesAttacker | seesOther
)

// A scope is the place where a formula stands.
type scope struct {
	place  string // as a message names it
	sees   view
	locals *locals
}

var (
	inFormula = scope{place: "a named formula", sees: inFight | facing | seesAction | seesAmount}
	inStat    = scope{place: "a stat", sees: atSpawn}
	inTactic  = scope{place: "a tactic", sees: inFight | facing | seesAction}
)

var extraViews = map[rules.Extras]view{
	rules.SeesTarget: facing, rules.SeesAttacker: underAttack, rules.SeesAction: seesAction,
	rules.SeesAmount: seesAmount,
}

func inTrigger(event rules.Event) scope {
	s := scope{event.String(), inFight, &locals{}}
	for extra, v := range extraViews {
		if rules.TriggerKeys[event].Sees&extra != 0 {
			s.sees |= v
		}
	}
	return s
}

func (s scope) has(v view) bool { return s.sees&v == v }

// hasOnlySides reports whether the place sees the fight from outside, as measures and objectives do.
func (s scope) hasOnlySides() bool { return s.has(seesSides) && !s.has(seesUnit) }

// among is the scope inside a group or a for, where the target is each member.
func (s scope) among() scope {
	s.sees |= facing
	return s
}

// workarounds holds how to get more from a place that reads only params.
var workarounds = map[string]string{
	"turns": "; to roll them or read a stat, write apply(target, STATUS, 1..3) in a script",
	"max":   "; to cap each unit at its own value, write mana = min(max_mana, mana + 2) in a script",
	"a status's modifier": "; to scale with a stat, test for the status in a formula, as in if(self is STATUS, " +
		"level, 0)",
	"an action's field": "; a value that rolls or reads a unit belongs in let",
}

// lacks says why a place cannot read something, and what to write.
func (s scope) lacks(v view) string {
	switch {
	case v&seesOutcome != 0:
		return "only a measure can read won and lost"
	case v&seesSource != 0:
		return s.place + " has no source; only a status's triggers do, where it is the unit that applied the status"
	case s.hasOnlySides() && v&seesDice != 0:
		return s.place + " has no dice; roll into a stat in a script, and read that"
	case s.hasOnlySides() && v&(seesAction|seesAmount) != 0:
		return s.place + " has no action and no amount; count them in a stat, in a trigger, and read that"
	case s.hasOnlySides():
		return s.place + " belongs to no unit; read units through a group, as in sum(all players, target.hp)"
	case !s.has(seesSelf) && s.has(seesDice|seesTables):
		return s.place + " may read only numbers, params, tables and dice"
	case !s.has(seesSelf) && s.has(seesDice):
		return s.place + " may read only numbers, params and dice"
	case !s.has(seesSelf):
		return s.place + " may read only numbers and params" + workarounds[s.place]
	case s.place == ofOneUnit.place:
		return s.place + " has no dice, no target and no sides; it reads the unit's stats, is tests and params"
	case v&seesTarget != 0 && s.has(seesAttacker):
		return s.place + " has no target; the other unit there is attacker"
	case v&seesAttacker != 0 && s.has(seesTarget):
		return s.place + " has no attacker; the other unit there is target"
	case v&seesAttacker != 0:
		return s.place + " has no attacker; only on_attacked, on_would_hit, on_damage, on_hurt and on_death do"
	case v&facing != 0 && s.place == "once":
		return "once is evaluated before any target is attacked; a value that reads the target belongs in let"
	case v&facing != 0 && s.locals != nil && s.place != "times":
		return s.place + " has no target; write for enemies { ... } to visit each"
	case v&facing != 0 && s.place == "times":
		return `times has no target; to attack some targets again, ` +
			`write do: "if CONDITION { use(SECOND_ACTION, target) }"`
	case v&facing != 0 && s.has(seesSides):
		return s.place + " has no target; a group such as lowest(enemies, target.hp) can read other units"
	case v&facing != 0:
		return s.place + " is evaluated at spawn, when there is no target; define it under formulas to have it " +
			"evaluated at each use"
	case v&(seesSides|seesWave) != 0:
		return s.place + " is evaluated at spawn, before the sides stand; use a named formula, or set a stat in " +
			"on_start"
	case v&seesAction != 0:
		return s.place + " has no action; only actions, tactics, on_use, on_attacked, on_would_hit, on_damage, " +
			"on_hurt and on_hit do"
	default:
		return s.place + " has no amount; only on_damage, on_hurt and on_hit do"
	}
}

// A let is the value of a local, or nil once a statement changes it.
type let struct{ value *rules.Expr }

// locals holds the lets in force. A block's indexes are used again after its end.
type locals struct {
	names []name.Key
	lets  []*let
	index map[name.Key]int
	most  int

	once    int  // how many of the first are an action's once, which no statement may change
	formula *int // if they are the arguments of a named formula, its index
}

func (l *locals) find(key name.Key) (int, bool) {
	if l == nil {
		return 0, false
	}
	i, found := l.index[key]
	return i, found
}

func (l *locals) has(key name.Key) bool { return l != nil && isIn(key, l.index) }

func (l *locals) add(key name.Key, value *rules.Expr) int {
	i := len(l.names)
	set(&l.index, key, i)
	l.names, l.lets = append(l.names, key), append(l.lets, &let{value})
	l.most = max(l.most, i+1)
	return i
}

// onlyOnce returns the locals that are known before an action's attacks.
func (l *locals) onlyOnce() *locals {
	first := &locals{once: l.once}
	for i, key := range l.names[:l.once] {
		first.add(key, l.lets[i].value)
	}
	return first
}

// keep forgets all but the first n.
func (l *locals) keep(n int) {
	for _, key := range l.names[n:] {
		delete(l.index, key)
	}
	l.names, l.lets = l.names[:n], l.lets[:n]
}
