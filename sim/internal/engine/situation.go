package engine

import (
	"math"
	"slices"

	"github.com/oddsmith/oddsmith/sim/internal/combat"
	"github.com/oddsmith/oddsmith/sim/internal/lower"
	"github.com/oddsmith/oddsmith/sim/internal/random"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
)

// A Viewer plays whole fights in which the Choosers can look at every unit. It must be released.
type Viewer struct{ *Machine }

// Viewer returns one for an encounter in which some side looks ahead.
func (e *Encounter) Viewer() (Viewer, error) {
	e.Plan = e.Roomier(math.MaxInt) // a Chooser may keep what it sees, so no fight can be played again
	p, _ := e.sampling(lower.Told)
	m, err := e.machine(p)
	return Viewer{m}, err
}

// Fight plays the fight with an index, and returns its result, its measures and its work.
func (v Viewer) Fight(seed random.Seed, index int64) (r Result, measures []float64, work int64, err error) {
	m := v.Machine
	m.encounter.Drawer.Forget()
	m.Seed, m.Registers.First, m.Done, m.Top = seed, index, 0, int64(m.Stack)
	err = m.fightDeciding()
	return m.Results(1)[0], m.Measures(1), m.Registers.Work, err
}

// Work is that of the fight so far, its rollouts included.
func (d *Decision) Work() int64 { return int64(d.m.Ticks.Bits(d.m.Memory, 0) >> lower.TickShift) }

// Situation is a hash of what the players can know at a decision. It is the same in a told program as in a listed
// one, whose bytes differ, and so lets a fight that is told follow a policy that was solved. solved is the reach
// of the listed plan, since a told one also reaches formulas that are only shown.
func (m *Machine) Situation(solved *rules.Reached) uint64 {
	var sum random.Seed
	add := func(numbers ...int) {
		for _, n := range numbers {
			sum = random.NewSeed(uint64(sum) + uint64(n))
		}
	}
	near := func(x float64) int { return int(math.Round(x*0x1p20 + 0.1234)) } // no simple fraction lies on an edge
	add(m.placeOf(int(m.Decision.Unit)), max(m.ActionsLeft.Int(m.Memory, 0), 1), m.Wave.Int(m.Memory, 0))
	add(m.FirstSide.Int(m.Memory, 0))
	add(m.waiting()...)
	if solved.ReadsRound {
		add(m.Round.Int(m.Memory, 0))
	}
	for _, c := range m.Choices() {
		add(m.RankOf(int(c.Action)), m.placeOf(int(c.Target)))
	}
	for _, side := range [2]combat.Side{combat.Players, combat.Monsters} {
		for at := range m.Side(side, false) {
			b := m.BuildAt(at)
			add(b.Kind.Index, int(m.StateAt(at)), m.X.Int(m.Memory, at), m.Y.Int(m.Memory, at))
			add(near(min(m.NextTurn.Get(m.Memory, at), rules.MaxRounds)))
			for _, o := range b.Options {
				add(o.Group, o.Index)
			}
			for _, stat := range m.Stats {
				add(near(stat.Spawn.Get(m.Memory, at)), near(stat.Stored.Get(m.Memory, at)))
			}
			for which, total := range m.Totals {
				if solved.Totals[which] {
					add(near(total.Get(m.Memory, at)))
				}
			}
			for _, s := range m.StatusesAt(at, nil) {
				if s.Fresh && s.Turns > 0 {
					add(-1)
				}
				add(s.Rank, s.Turns, s.Stacks, near(s.Seconds))
				if s.Triggers != (rules.Triggers{}) { // only they can tell who applied it, or when
					view := &m.Statuses[m.StatusNumber(s.Rank)]
					add(m.placeOf(view.Source.Int(m.Memory, at)), near(m.secondsTo(view.TicksAt, at)))
				}
			}
			for _, a := range m.Actions {
				if action, reached := m.Plan.ActionIndex(a.Rank); !reached || !b.MayUse(action) {
					continue
				}
				add(a.Uses.Int(m.Memory, at), a.Cooldown.Int(m.Memory, at), near(m.secondsTo(a.ReadyAt, at)))
				for _, pile := range a.Cards {
					add(pile.Int(m.Memory, at))
				}
			}
		}
	}
	return uint64(sum)
}

// placeOf numbers a unit in a way that does not depend on the layout. Nobody is 0.
func (m *Machine) placeOf(unit int) int {
	if unit == 0 {
		return 0
	}
	side := m.sideOf(unit)
	return 1 + int(side) + 2*(unit-m.Records[side])/m.RecordSize
}

// waiting lists the standing units of an order that is shuffled or sorted: all, if it lasts, and else those yet to act.
func (m *Machine) waiting() (places []int) {
	fight := &m.Plan.Encounter.Fight
	for at := 0; at < m.OrderEnd.Int(m.Memory, 0); at += lower.OrderStride {
		switch unit := m.Order.Int(m.Memory, at); {
		case unit == int(m.Decision.Unit) && fight.EachRound:
			places = places[:0]
		case unit != 0 && m.StateAt(unit) == combat.Standing:
			places = append(places, m.placeOf(unit))
		}
	}
	if fight.Order == rules.Shuffle {
		slices.Sort(places)
	}
	return places
}
