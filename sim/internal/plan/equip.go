package plan

import (
	"slices"

	"github.com/oddsmith/oddsmith/sim/internal/combat"
	"github.com/oddsmith/oddsmith/sim/internal/random"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
)

// swapped returns some options with one, or None, in place of all those of its group.
func swapped(options []rules.Option, o rules.Option) []rules.Option {
	options = slices.DeleteFunc(slices.Clone(options), func(old rules.Option) bool { return old.Group == o.Group })
	if o.Index != rules.None {
		options = append(options, o)
		slices.SortFunc(options, compareOptions)
	}
	return options
}

// equips lists the equip statements that a unit with some options can run.
func (p *Plan) equips(u *rules.Unit, options []rules.Option) (found []*rules.Statement) {
	scripts := p.Sketch(u, false, options).Triggers(rules.OnWaveEnd)
	for _, status := range sorted(p.Reached.Statuses) {
		scripts = append(scripts, p.Game.Statuses[status].Triggers[rules.OnWaveEnd])
	}
	for _, script := range scripts {
		script.Walk(func(st *rules.Statement) {
			if st.Verb == rules.Equip {
				found = append(found, st)
			}
		})
	}
	return found
}

// A stage is a unit's options within on_wave_end. The triggers that run are those of the options that it began with,
// though it may have lost them since.
type stage struct{ options, running []rules.Option }

// waveEnd is the stage at which on_wave_end begins.
func (p *Plan) waveEnd(options []rules.Option) stage {
	isIdle := func(o rules.Option) bool { return p.Trait(o).Triggers[rules.OnWaveEnd] == nil }
	return stage{options, slices.DeleteFunc(slices.Clone(options), isIdle)}
}

// later lists the builds that equip can lead to from those that a kind spawns with, and
// reports whether they are few enough in all.
func (m muster) later(k *Kind, spawned [][]rules.Option) ([][]rules.Option, bool) {
	if !m.Reached.Equips || k.Class.Side != combat.Players || len(m.Encounter.Waves) == 1 {
		return nil, true
	}
	var all [][]rules.Option
	var stages []stage
	isListed, isStaged := map[string]bool{}, map[[2]string]bool{}
	reach := func(s stage) {
		key := [2]string{string(pack(nil, s.options)), string(pack(nil, s.running))}
		if !isStaged[key] {
			stages, isStaged[key] = append(stages, s), true
		}
		if !isListed[key[0]] {
			all, isListed[key[0]] = append(all, s.options), true
		}
	}
	for _, options := range spawned {
		reach(m.waveEnd(options))
	}
	for i := 0; i < len(stages) && len(all) <= m.listed; i++ {
		for _, st := range m.equips(k.Unit, stages[i].running) {
			for _, a := range st.Choice.Among {
				next := swapped(stages[i].options, rules.Option{Group: st.Index, Index: a.Option})
				if isListed[string(pack(nil, next))] || m.Sketch(k.Unit, false, next).Unmet() == nil {
					reach(stage{next, stages[i].running})
					reach(m.waveEnd(next))
				}
			}
		}
	}
	return all[len(spawned):], len(all) <= m.listed
}

// equip copies the choice of an equip, with ranks for its options. Those of any are the plan's to say.
func (c *copier) equip(group int, def *rules.Choice) *rules.Choice {
	choice := &rules.Choice{Any: def.Any}
	for i := 0; !def.Any && i < len(def.Among); i++ {
		a := def.Among[i]
		if a.Option != rules.None {
			a.Option = c.options[group][a.Option]
		}
		choice.Among = append(choice.Among, a)
	}
	c.spell(len(choice.Among))
	for _, a := range choice.Among {
		c.spell(a.Option)
	}
	return choice
}

// loot is what one equip can give one build.
type loot struct {
	*random.Table          // of options; nil if there are none
	builds        []*Build // that each leads to, once it has been drawn
}

type lootKey struct {
	*Build
	*rules.Statement
	wave int
}

// Equip draws the option of a piece's equip statement, after a wave (from 1), and returns the
// build that it leads to. That is nil if no option can be drawn. The error is a diag.List.
func (d *Drawer) Equip(b *Build, st *rules.Statement, wave int, source random.Source) (*Build, int, error) {
	key := lootKey{b, st, 1}
	if d.plan.Reached.DrawsByWave {
		key.wave = wave
	}
	l := d.loot[key]
	if l == nil {
		l = new(loot)
		if err := d.weigh(l, key); err != nil {
			return nil, 0, err
		}
		d.loot[key] = l
	}
	if l.Table == nil {
		return nil, 0, nil
	}
	i := source.Among(l.Table)
	option := int(l.Values[i])
	if l.builds[i] == nil {
		d.options = swapped(b.Options, rules.Option{Group: st.Index, Index: option})
		l.builds[i] = d.intern(b.Kind)
	}
	return l.builds[i], option, nil
}

func (d *Drawer) weigh(l *loot, key lootKey) error {
	var options, weights []float64
	for _, a := range d.plan.alternatives(key.Statement) {
		weight, err := d.plan.weight(key.Index, *key.Choice, a, key.wave)
		if err != nil {
			return err
		}
		next := swapped(key.Options, rules.Option{Group: key.Index, Index: a.Option})
		if weight > 0 && d.plan.Sketch(key.Build.Unit, false, next).Unmet() == nil {
			options, weights = append(options, float64(a.Option)), append(weights, weight)
		}
	}
	if options != nil {
		l.Table, l.builds = random.NewTable(options, shares(nil, weights)), make([]*Build, len(options))
	}
	return nil
}

// alternatives is the inverse of copier.equip.
func (p *Plan) alternatives(st *rules.Statement) (among []rules.Alternative) {
	for _, a := range st.Choice.Among {
		if a.Option != rules.None {
			a.Option = p.TraitIndex(rules.Option{Group: st.Index, Index: a.Option}).Index
		}
		among = append(among, a)
	}
	for i := 0; st.Choice.Any && i < len(p.Game.Groups[st.Index].Options); i++ {
		among = append(among, rules.Alternative{Option: i})
	}
	return among
}
