package sim

import (
	"maps"
	"slices"
	"strings"

	"github.com/oddsmith/oddsmith/sim/internal/combat"
	"github.com/oddsmith/oddsmith/sim/internal/diag"
	"github.com/oddsmith/oddsmith/sim/internal/engine"
	"github.com/oddsmith/oddsmith/sim/internal/fold"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
	"github.com/oddsmith/oddsmith/sim/internal/scenario"
)

// A detailCounter watches fights, and tallies each kind of unit.
type detailCounter struct {
	fight  *engine.Fight
	fights int64
	kinds  []*kindCounter
	byUnit [2]map[*rules.Unit]*kindCounter // by Side
	used   map[*rules.Tactic]bool

	units   []*kindCounter // of this fight, by index
	present []*kindCounter // the same, once each
}

type kindCounter struct {
	name    string
	side    Side
	actions []*actionCounter // by index in the game; nil where it cannot use one
	ids     []int            // of those it can

	now                struct{ spawned, fell, dealt, taken float64 } // in this fight
	fell, dealt, taken ratioSums
}

type actionCounter struct {
	now        struct{ uses, attacks, hits float64 }
	uses, hits ratioSums
	tactic     *rules.Tactic // the latest to choose it
}

func newDetailCounter(f *engine.Fight) *detailCounter {
	d := &detailCounter{fight: f, used: map[*rules.Tactic]bool{}}
	encounter := f.World().Encounter
	granted := usedByStatuses(f.World())
	for side, members := range [2][]rules.Member{encounter.Players, slices.Concat(encounter.Waves...)} {
		d.byUnit[side] = map[*rules.Unit]*kindCounter{}
		byName := map[string]*kindCounter{}
		for _, m := range members {
			for _, unit := range m.Units {
				k := byName[unit.Name]
				if k == nil {
					k = &kindCounter{name: unit.Name, side: Side(side), actions: make([]*actionCounter, len(f.World().Game.Actions))}
					byName[unit.Name], d.kinds = k, append(d.kinds, k)
				}
				d.byUnit[side][unit] = k
				alone := &rules.Encounter{Fight: encounter.Fight, Players: []rules.Member{{Units: []*rules.Unit{unit}}}}
				for _, id := range slices.AppendSeq(slices.Clone(granted), maps.Keys(rules.Reach(f.World().Game, alone).Actions)) {
					if k.actions[id] == nil {
						k.actions[id], k.ids = new(actionCounter), append(k.ids, id)
					}
				}
			}
		}
	}
	return d
}

// usedByStatuses returns the actions that any unit might be made to use, and those that they lead to.
func usedByStatuses(w *fold.World) []int {
	var all rules.Script
	for id := range w.Reached.Statuses {
		for _, script := range w.Game.Statuses[id].Triggers {
			if script != nil {
				all.Body = append(all.Body, script.Body...)
			}
		}
	}
	return slices.Collect(maps.Keys(rules.Reach(w.Game, &rules.Encounter{Fight: rules.Fight{Triggers: rules.Triggers{&all}}}).Actions))
}

// kind returns the counter of a unit of this fight, noting any that have spawned since the last call.
func (d *detailCounter) kind(index int) *kindCounter {
	if index >= len(d.units) {
		d.meet(index)
	}
	return d.units[index]
}

func (d *detailCounter) meet(index int) {
	for len(d.units) <= index {
		build, side := d.fight.Unit(len(d.units)).Build(), Players
		if build.Monster {
			side = Monsters
		}
		k := d.byUnit[side][build.Unit]
		if k.now.spawned++; k.now.spawned == 1 {
			d.present = append(d.present, k)
		}
		d.units = append(d.units, k)
	}
}

func (d *detailCounter) watch(e engine.Event) {
	switch e.Kind {
	case combat.ActionUsed:
		a := d.kind(e.Unit).actions[e.Action]
		if a.now.uses++; a.tactic != e.Tactic {
			a.tactic, d.used[e.Tactic] = e.Tactic, true
		}
	case combat.AttackHit, combat.AttackMissed, combat.AttackCancelled:
		a := d.kind(e.Unit).actions[e.Action]
		if a.now.attacks++; e.Kind == combat.AttackHit {
			a.now.hits++
		}
	case combat.Damaged, combat.StatChanged:
		if d.kind(e.Unit).now.taken += e.Lost; e.Other != e.Unit {
			d.kind(e.Other).now.dealt += e.Lost
		}
	default:
	}
}

// add counts the fight that was watched.
func (d *detailCounter) add() {
	d.fights++
	for i := range d.fight.UnitCount() {
		if k := d.kind(i); d.fight.Unit(i).State() == combat.Fallen {
			k.now.fell++
		}
	}
	for _, k := range d.present {
		k.fell.add(k.now.fell, k.now.spawned)
		k.dealt.add(k.now.dealt, k.now.spawned)
		k.taken.add(k.now.taken, k.now.spawned)
		for _, id := range k.ids {
			a := k.actions[id]
			a.uses.add(a.now.uses, k.now.spawned)
			a.hits.add(a.now.hits, a.now.attacks)
			a.now = actionCounter{}.now
		}
		k.now = kindCounter{}.now
	}
	d.units, d.present = d.units[:0], d.present[:0]
}

func (d *detailCounter) detail() *Detail {
	detail := &Detail{Fights: d.fights, Unused: d.unused()}
	for _, k := range d.kinds {
		u := UnitTally{Name: k.name, Side: k.side, Fell: k.fell.ratio(d.fights), Dealt: k.dealt.ratio(d.fights), Taken: k.taken.ratio(d.fights)}
		for _, id := range slices.Sorted(slices.Values(k.ids)) {
			a := k.actions[id]
			u.Actions = append(u.Actions, ActionTally{d.fight.World().Game.Actions[id].Name, a.uses.ratio(d.fights), a.hits.ratio(d.fights)})
		}
		detail.Units = append(detail.Units, u)
	}
	return detail
}

// unused tells tactics apart by their place, since like copies them.
func (d *detailCounter) unused() Problems {
	warning := func(t *rules.Tactic) diag.Problem {
		return diag.Problem{Pos: t.Pos, Message: `no fight used the tactic "` + t.Text + `"`}
	}
	unused := map[diag.Problem]bool{}
	note := func(tactics []rules.Tactic) {
		for i := range tactics {
			unused[warning(&tactics[i])] = true
		}
	}
	for unit := range d.fight.World().Reached.Units {
		note(unit.Tactics)
	}
	for trait := range d.fight.World().Reached.Traits {
		note(trait.Tactics)
	}
	for t := range d.used {
		if t != nil {
			delete(unused, warning(t))
		}
	}
	return scenario.Flatten(slices.SortedFunc(maps.Keys(unused), func(a, b diag.Problem) int { return strings.Compare(a.Message, b.Message) }))
}
