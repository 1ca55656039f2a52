package engine

import (
	"encoding/binary"
	"math"
	"runtime"
	"slices"

	"github.com/oddsmith/oddsmith/sim/internal/board"
	"github.com/oddsmith/oddsmith/sim/internal/combat"
	"github.com/oddsmith/oddsmith/sim/internal/lower"
	"github.com/oddsmith/oddsmith/sim/internal/opt"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
)

// A Menu is what a player may do with its next action, when a human stands in for its tactics.
type Menu struct {
	Unit, Actions int
	Offers        []Offer
	Steps         []board.Square // that the unit can walk to

	stride *Offer    // the move that a free step uses
	rolled *Snapshot // with the streams as the rolls behind the offers left them
}

// An Offer is one of the actions that a unit's tactics name.
type Offer struct {
	Def       *rules.Action
	Hindrance combat.Hindrance
	Targets   []int
	Most      int       // targets in one use
	Costs     []float64 // as Def.Cost
	Uses      int       // left, or -1
	Cooldown  int       // turns left, this one included
	Seconds   float64   // left, of a cooldown that is counted in them
	Steps     int       // that a move may spend
	Area      int       // around the target, where Def has one

	number, reach int64
	addresses     []int // of the Targets
	nearest       int   // of the candidates, with or without a route
}

// inquire runs one rule for a unit, beside the paused fight, and reports whether it did not fail.
func (f *Fight) inquire(entry lower.Entry, unit int, index int64) (float64, bool) {
	m := f.m
	ticks, alarm, began := m.Ticks.Bits(m.Memory, 0), m.Alarm.Bits(m.Memory, 0), m.RoundBegan.Bits(m.Memory, 0)
	mode := m.Mode
	m.Entry, m.Unit, m.Index, m.Mode = entry, int64(unit), index, opt.Running
	_, err := m.Run()
	m.Mode = mode
	m.Ticks.SetBits(m.Memory, 0, ticks)
	m.Alarm.SetBits(m.Memory, 0, alarm)
	m.RoundBegan.SetBits(m.Memory, 0, began)
	return m.Answer, err == nil
}

// choices lists the indexes of the actions that a unit's tactics name.
func (f *Fight) choices(unit int) []int {
	var all []int
	for _, t := range f.m.BuildAt(unit).Tactics() {
		for _, action := range t.Actions {
			if !slices.Contains(all, action) {
				all = append(all, action)
			}
		}
	}
	return all
}

func (f *Fight) numberOf(action int) int64 { return int64(f.m.Action(f.ActionRank(action))) }

// Menu returns nil unless the next step is a player's action. It leaves the fight as it was.
func (f *Fight) Menu() *Menu {
	m, actor := f.m, f.read(f.m.Actor)
	if f.Ended() || m.Phase != lower.Choosing || m.sideOf(actor) != combat.Players {
		return nil
	}
	defer f.restore(f.Save())
	c, u := &Menu{Unit: f.indexOf(actor), Actions: f.read(m.ActionsLeft)}, m.UnitAt(actor)
	for _, action := range f.choices(actor) {
		c.Offers = append(c.Offers, f.offer(actor, u, action))
	}
	c.rolled = f.Save()
	for i := range c.Offers {
		o := &c.Offers[i]
		if o.Def.Area != nil {
			o.Area = f.ask(lower.EntryArea, actor, o.number)
		}
		if o.Def.Move == rules.Stay || o.nearest == 0 {
			continue
		}
		o.Steps = f.ask(lower.EntrySteps, actor, o.number)
		if c.stride == nil || o.walksBetter(c.stride) {
			c.stride = o
		}
	}
	if c.stride != nil {
		c.Steps = m.Ground.Reachable(u.Square, c.stride.Steps)
	}
	return c
}

// walksBetter prefers a move that spends nothing, and then one with more steps.
func (o *Offer) walksBetter(than *Offer) bool {
	limited := func(o *Offer) bool { return len(o.Def.Cost) > 0 || o.Def.Uses != nil || o.Def.Cooldown != nil }
	if limited(o) != limited(than) {
		return limited(than)
	}
	return o.Steps > than.Steps
}

// ask is inquire for a count, which is 0 if the rule fails.
func (f *Fight) ask(entry lower.Entry, unit int, index int64) int {
	if x, ok := f.inquire(entry, unit, index); ok {
		return int(x)
	}
	return 0
}

func (f *Fight) restore(s *Snapshot) {
	f.m.Load(s)
	runtime.KeepAlive(f)
}

// offer rolls, once, whatever decides if an action is usable. A rule that fails only
// bars its action, since the tactics might never have run it.
func (f *Fight) offer(actor int, u Unit, action int) Offer {
	m, def, rank := f.m, &f.Game.Actions[action], f.ActionRank(action)
	o := Offer{Def: def, Most: 1, Uses: -1, Cooldown: (u.Cooldowns[rank] + 1) / 2, number: f.numberOf(action)}
	o.Seconds = u.Cooling[rank]
	if def.Uses != nil {
		o.Uses = max(u.Uses[rank], 0)
	}
	clear(m.Costs[:])
	m.Most = 1
	hindrance, ok := f.inquire(lower.EntryOffer, actor, o.number)
	o.Hindrance, o.Costs = combat.Hindrance(hindrance), slices.Clone(m.Costs[:min(len(def.Cost), len(m.Costs))])
	if !ok {
		o.Hindrance = combat.Faulty
	}
	if o.Hindrance != combat.Usable {
		return o
	}
	o.Most, o.reach = int(m.Most), m.Reach
	for i := range m.Steps {
		entry := m.Memory[m.Top+i*lower.OfferStride:]
		t, reachable := int(binary.LittleEndian.Uint64(entry)), entry[8] != 0
		if o.nearest == 0 || f.Distance(u.Square, m.Square(t)) < f.Distance(u.Square, m.Square(o.nearest)) {
			o.nearest = t
		}
		if o.Most > 0 && reachable {
			o.Targets, o.addresses = append(o.Targets, f.indexOf(t)), append(o.addresses, t)
		}
	}
	if len(o.Targets) == 0 {
		o.Hindrance = combat.NoTarget
	}
	return o
}

// Allows reports whether a move is one of the menu's.
func (c *Menu) Allows(m combat.Move) bool {
	switch {
	case c == nil:
		return false
	case m.Kind == combat.UseAction:
		o := c.offerOf(m.Action)
		return o != nil && o.Hindrance == combat.Usable && (m.Target == -1 || slices.Contains(o.Targets, m.Target))
	case m.Kind == combat.StepTo:
		return slices.Contains(c.Steps, m.Square)
	}
	return m.Kind == combat.EndTurn
}

func (c *Menu) offerOf(action string) *Offer {
	if i := slices.IndexFunc(c.Offers, func(o Offer) bool { return o.Def.Name == action }); i >= 0 {
		return &c.Offers[i]
	}
	return nil
}

// Play makes a human's move, or reports false and changes nothing if the rules forbid it.
func (f *Fight) Play(move combat.Move) bool {
	defer runtime.KeepAlive(f)
	if move.Kind == combat.RemoveObstacle {
		_, _, obstacles := f.Board()
		if !slices.Contains(obstacles, move.Square) {
			return false
		}
		f.m.Ground.Put(move.Square, board.Free)
		f.m.Eventful.SetBits(f.m.Memory, 0, 1)
		return true
	}
	c := f.Menu()
	if !c.Allows(move) {
		return false
	}
	f.restore(c.rolled) // so that no later roll repeats one that the human has seen
	f.Take(c, move)
	return true
}

// Take is Step, with a move that the present position's menu allows in place of the tactics.
func (f *Fight) Take(c *Menu, move combat.Move) {
	m := f.m
	m.Move = lower.EndTurn
	switch move.Kind {
	case combat.UseAction:
		o := c.offerOf(move.Action)
		m.Move, m.Index, m.Other, m.Most, m.Reach = lower.UseAction, o.number, 0, int64(o.Most), o.reach
		if i := slices.Index(o.Targets, move.Target); i >= 0 && o.Most != math.MaxInt32 {
			m.Other = int64(o.addresses[i])
		}
	case combat.StepTo:
		from := m.Square(f.read(m.Actor))
		m.Move, m.Index, m.Other = lower.TakeStep, c.stride.number, int64(c.stride.nearest)
		first, _, _ := m.Ground.Route(board.Walk{From: from, Goal: move.Square, Budget: c.stride.Steps})
		m.Steps, m.Reach = int64(first), lower.PackSquare(move.Square)
	case combat.EndTurn, combat.RemoveObstacle:
	}
	f.Step()
}

// Reaches reports whether a unit can come within range of an enemy in so many turns, were all others to stand still.
func (f *Fight) Reaches(index, enemy, turns int) bool {
	if f.Ground == nil {
		return true
	}
	defer f.restore(f.Save())
	units := f.addresses()
	ask := func(entry lower.Entry, number int64) int { return f.ask(entry, units[index], number) }
	reach, moves, steps := 0, 0, 0
	for _, action := range f.choices(units[index]) {
		def, number := &f.Game.Actions[action], f.numberOf(action)
		if def.Move == rules.Toward {
			moves, steps = max(moves, ask(lower.EntryTimes, number)), max(steps, ask(lower.EntrySteps, number))
		} else if def.Move == rules.Stay && def.Target.IsHostile() {
			reach = max(reach, ask(lower.EntryReach, number))
		}
	}
	ground := &f.m.Ground
	walk := board.Walk{From: f.m.Square(units[index]), Goal: f.m.Square(units[enemy]), Within: 1}
	for left := turns * moves * ask(lower.EntryActions, 0); left > 0; left-- {
		for walk.Budget = steps; ground.Distance(walk.From, walk.Goal) > reach; {
			next, _, _ := ground.Route(walk)
			if next == 0 {
				break
			}
			walk.From = next.From(walk.From, 0)
			walk.Budget -= ground.Cost(walk.From)
		}
		if walk.Budget == steps {
			break
		}
	}
	return ground.Distance(walk.From, walk.Goal) <= reach
}
