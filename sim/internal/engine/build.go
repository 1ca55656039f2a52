package engine

import (
	"maps"
	"math"
	"slices"

	"github.com/oddsmith/oddsmith/sim/internal/fold"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
)

// A build is a fold.Build with its code.
type build struct {
	*fold.Build
	id   int
	side int
	kind *kind

	ready   bool      // the fields below are compiled
	values  []float64 // a fresh unit's, but for what is rolled
	rolls   []roll
	starts  []start
	varying []int // the slots in which two units of this build can differ

	tactics        []tactic
	actions        map[int]*action
	triggers       [rules.Events][]step
	hooks          events
	orderValue     value
	actionsPerTurn value // nil for one
	answers        []answer
	restless       bool // luck decides whether it acts
}

// A roll sets a stat at spawn.
type roll struct {
	stat  int
	value value
	base  value // only under a quota
}

// A start sets another slot at spawn, once the stats are known.
type start struct {
	slot  int
	value value
}

func (f *Fight) newBuild(k *kind, options []fold.Option) *build {
	b := &build{Build: f.world.NewBuild(k.def, k.side == monsters, options, k.quotas), id: len(f.builds), side: k.side, kind: k}
	f.builds = append(f.builds, b)
	return b
}

// prepare compiles a build when it first spawns.
func (f *Fight) prepare(b *build) {
	b.ready, b.actions = true, map[int]*action{}
	s, fight := f.scope(b, nil, nil), &f.world.Encounter.Fight
	for _, def := range b.Tactics() {
		b.tactics = append(b.tactics, f.compileTactic(b, def))
	}
	for event := range rules.Events {
		for _, script := range b.Triggers(event) {
			b.triggers[event] = append(b.triggers[event], s.script(script))
			b.hooks |= 1 << event
		}
	}
	f.hooks |= b.hooks
	b.orderValue = s.formula(fight.OrderValue)
	if actions := s.Expr(fight.ActionsPerTurn); actions != nil && (actions.Op != rules.Number || actions.Number != 1) {
		b.actionsPerTurn = s.decisive(actions)
	}
	f.prepareValues(b)
}

func (f *Fight) prepareValues(b *build) {
	s, stats := scope{Scope: b.AtSpawn(), f: f}, len(f.stats)
	b.values, b.varying = make([]float64, f.slots), slices.Clone(f.changing)
	for stat, spawn := range b.Spawns {
		f.setSpawn(b.values, stat, spawn.Number)
	}
	for _, stat := range b.Rolled {
		r := roll{stat: stat, value: s.checked(b.Spawns[stat])}
		if slices.ContainsFunc(b.kind.quotas, func(q rules.Quota) bool { return q.Stat == stat }) {
			r.base = s.formula(b.Base(stat))
		}
		b.rolls, b.varying = append(b.rolls, r), append(b.varying, stats+stat)
		if !f.world.Changes(stat) {
			b.varying = append(b.varying, stat)
		}
	}
	begin := func(slot int, e *rules.Expr) {
		if e.Op == rules.Number && !slices.Contains(b.Rolled, slot) {
			b.values[slot] = e.Number
		} else {
			b.starts = append(b.starts, start{slot, s.checked(e)})
		}
	}
	for stat, def := range f.world.Game.Stats {
		if def.Start != nil {
			begin(stat, s.Expr(f.world.Bounded(stat, def.Start)))
		}
		if stored := f.stats[stat].stored; stored != stat && def.Start == nil && !slices.Contains(b.Rolled, stat) {
			b.values[stored] = b.values[stat]
		} else if stored != stat {
			begin(stored, &rules.Expr{Op: rules.StatValue, Index: stat})
		}
	}
	f.prepareUses(b)
}

// unreadable stands for uses whose formula failed at spawn.
var unreadable = math.Inf(-1)

// prepareUses counts the uses of a build's own actions, and of all that some script
// uses. One of those may be only for other units, and make no sense for this
// one, so its failure waits until the unit is told to use it.
func (f *Fight) prepareUses(b *build) {
	own := maps.Clone(b.actions)
	for _, i := range sorted(f.world.Reached.Called) {
		f.actionOf(b, i)
	}
	for _, i := range slices.Sorted(maps.Keys(b.actions)) {
		a := b.actions[i]
		if a.uses == 0 {
			continue
		}
		s := f.scope(b, nil, a.def)
		uses := s.Expr(&rules.Expr{Op: rules.Floor, Args: []*rules.Expr{a.def.Uses}, Pos: a.def.Uses.Pos})
		switch a.allowance = s.checked(uses); {
		case uses.Op == rules.Number:
			b.values[a.uses] = uses.Number
		case own[i] != nil:
			b.starts = append(b.starts, start{a.uses, a.allowance})
		default:
			b.starts = append(b.starts, start{a.uses, func(u, _ *unit) float64 {
				if x, ok := f.attempt(a.allowance, u); ok {
					return x
				}
				return unreadable
			}})
		}
	}
}

func (f *Fight) setSpawn(values []float64, stat int, x float64) {
	values[stat], values[len(f.stats)+stat] = x, x
}
