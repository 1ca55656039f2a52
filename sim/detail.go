package sim

import (
	"maps"
	"slices"
	"strings"

	"github.com/oddsmith/oddsmith/sim/internal/diag"
	"github.com/oddsmith/oddsmith/sim/internal/engine"
	"github.com/oddsmith/oddsmith/sim/internal/plan"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
	"github.com/oddsmith/oddsmith/sim/internal/scenario"
)

// A detailCounter tallies each kind of unit over the fights that a sampler counts.
type detailCounter struct {
	sampler *engine.Sampler
	fights  int64
	rows    []*unitCounter
	byKind  []*unitCounter // by Kind.Index
	present []*unitCounter // in this fight
}

// A unitCounter covers the kinds of one name and side.
type unitCounter struct {
	name    string
	side    Side
	kinds   []*plan.Kind
	actions []actionCounter

	now                struct{ spawned, fell float64 } // in this fight
	fell, dealt, taken ratioSums
	healed, regained   ratioSums
}

type actionCounter struct {
	index      int
	foreign    bool
	uses, hits ratioSums
}

func newDetailCounter(s *engine.Sampler) *detailCounter {
	d := &detailCounter{sampler: s}
	type key struct {
		name string
		side Side
	}
	rows := map[key]*unitCounter{}
	for _, k := range s.Kinds {
		at := key{k.Unit.Name, k.Class.Side}
		if rows[at] == nil {
			rows[at] = &unitCounter{name: at.name, side: at.side}
			d.rows = append(d.rows, rows[at])
		}
		rows[at].kinds, d.byKind = append(rows[at].kinds, k), append(d.byKind, rows[at])
	}
	for _, row := range d.rows {
		foreign := maps.Clone(s.Reached.Called)
		for _, k := range row.kinds {
			for _, action := range s.Repertoire(k) {
				foreign[action] = false
			}
		}
		for _, action := range slices.Sorted(maps.Keys(foreign)) {
			row.actions = append(row.actions, actionCounter{index: action, foreign: foreign[action]})
		}
	}
	return d
}

// add takes in the fight that was counted last.
func (d *detailCounter) add() {
	d.fights++
	for kind, state := range d.sampler.Units {
		row := d.byKind[kind.Index]
		if row.now.spawned == 0 {
			d.present = append(d.present, row)
		}
		row.now.spawned++
		if state == Fallen {
			row.now.fell++
		}
	}
	for _, row := range d.present {
		row.add(d.sampler)
	}
	d.present = d.present[:0]
}

func (c *unitCounter) add(s *engine.Sampler) {
	var dealt, taken, healed, regained float64
	for _, k := range c.kinds {
		out, in := s.Counts(k).Damage()
		dealt, taken = dealt+out, taken+in
		out, in = s.Counts(k).Healing()
		healed, regained = healed+out, regained+in
	}
	c.fell.add(c.now.fell, c.now.spawned)
	c.dealt.add(dealt, c.now.spawned)
	c.taken.add(taken, c.now.spawned)
	c.healed.add(healed, c.now.spawned)
	c.regained.add(regained, c.now.spawned)
	for i := range c.actions {
		var uses, attacks, hits int
		a := &c.actions[i]
		for _, k := range c.kinds {
			used, attacked, hit := s.Counts(k).Action(a.index)
			uses, attacks, hits = uses+used, attacks+attacked, hits+hit
		}
		a.uses.add(float64(uses), c.now.spawned)
		a.hits.add(float64(hits), float64(attacks))
	}
	c.now.spawned, c.now.fell = 0, 0
}

func (d *detailCounter) detail() *Detail {
	detail, n := &Detail{Fights: d.fights, Unused: d.unused()}, d.fights
	for _, c := range d.rows {
		u := UnitTally{
			Name: c.name, Side: c.side, Fell: c.fell.ratio(n), Dealt: c.dealt.ratio(n), Taken: c.taken.ratio(n),
			Healed: c.healed.ratio(n), Regained: c.regained.ratio(n),
		}
		for _, a := range c.actions {
			name := d.sampler.Game.Actions[a.index].Name
			u.Actions = append(u.Actions, ActionTally{name, a.uses.ratio(n), a.hits.ratio(n), a.foreign})
		}
		detail.Units = append(detail.Units, u)
	}
	return detail
}

// unused tells tactics apart by their place, since like copies them.
func (d *detailCounter) unused() Problems {
	if play := d.sampler.Plan.Encounter.Play; slices.ContainsFunc(play.Skills[:], Skill.Overrules) || play.Bans != nil {
		return nil // the tactics were not what chose
	}
	warning := func(t *rules.Tactic) diag.Problem {
		return diag.Problem{Pos: t.Pos, Message: `no fight used the tactic "` + t.Text + `"`}
	}
	unused := map[diag.Problem]bool{}
	note := func(tactics []rules.Tactic) {
		for i := range tactics {
			unused[warning(&tactics[i])] = true
		}
	}
	for unit := range d.sampler.Reached.Units {
		note(unit.Tactics)
	}
	for trait := range d.sampler.Reached.Traits {
		note(trait.Tactics)
	}
	for t := range d.sampler.Taken {
		delete(unused, warning(t))
	}
	byMessage := func(a, b diag.Problem) int { return strings.Compare(a.Message, b.Message) }
	return scenario.Flatten(slices.SortedFunc(maps.Keys(unused), byMessage))
}
