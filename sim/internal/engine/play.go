package engine

import (
	"math"
	"slices"

	"github.com/oddsmith/oddsmith/sim/internal/board"
	"github.com/oddsmith/oddsmith/sim/internal/combat"
	"github.com/oddsmith/oddsmith/sim/internal/random"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
)

// A Menu is what a player may do with its next action, when a human stands in for its tactics.
type Menu struct {
	Unit, Actions int
	Offers        []Offer
	Steps         []board.Square

	stride  *Offer          // the move that a free step uses
	streams []random.Stream // as the rolls behind the offers left them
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

	option  *option
	reach   float64
	nearest *unit // of the candidates, with or without a route
}

// aside runs look, and takes back its draws, its work and any failure, which it reports.
// It returns the streams as look left them.
func (f *Fight) aside(look func()) (streams []random.Stream, failed bool) {
	before, err, decided, work, dog, route := f.streams(), f.err, f.decided, f.Work, f.watchdog, f.route
	f.newRoundOfWork()
	look()
	streams, failed = f.streams(), f.err != nil
	f.setStreams(before)
	f.err, f.decided, f.Work, f.watchdog, f.route = err, decided, work, dog, route
	return streams, failed
}

func (f *Fight) streams() []random.Stream {
	streams := []random.Stream{f.rng}
	for _, u := range f.units {
		streams = append(streams, u.rng)
	}
	return streams
}

func (f *Fight) setStreams(streams []random.Stream) {
	f.rng = streams[0]
	for i, u := range f.units {
		u.rng = streams[i+1]
	}
}

// Menu returns nil unless the next step is a player's action. It leaves the fight as it was.
func (f *Fight) Menu() *Menu {
	u := f.actor
	if f.phase != inTurn || f.decided || u.build.side != players || !f.mayAct(u) {
		return nil
	}
	c := &Menu{Unit: u.index, Actions: f.actions}
	c.streams, _ = f.aside(func() {
		for _, t := range u.build.tactics {
			for _, o := range t.options {
				if !slices.ContainsFunc(c.Offers, func(known Offer) bool { return known.Def == o.def }) {
					c.Offers = append(c.Offers, f.offer(u, &o.plain))
				}
			}
		}
	})
	for i := range c.Offers {
		o := &c.Offers[i]
		if o.Def.Move != rules.Stay && o.nearest != nil && (c.stride == nil || c.stride.option.limited && !o.option.limited) {
			c.stride = o
		}
	}
	if c.stride != nil {
		around := f.board.Around(u.square)
		for i := range around.Count() {
			c.Steps = append(c.Steps, around.From(u.square, i))
		}
	}
	return c
}

// offer rolls, once, whatever decides if an action is usable. A rule that fails only
// bars its action, since the tactics might never have run it.
func (f *Fight) offer(u *unit, o *option) Offer {
	offer := Offer{Def: o.def, Most: 1, Uses: -1, option: o}
	streams, failed := f.aside(func() {
		for _, c := range o.costs {
			offer.Costs = append(offer.Costs, c.amount(u, nil))
		}
		if o.uses != 0 {
			offer.Uses = count(u.values[o.uses])
		}
		if o.cooldown != 0 {
			offer.Cooldown = int(math.Abs(u.values[o.cooldown]))
		}
		switch {
		case offer.Uses == 0:
			offer.Hindrance = combat.UsedUp
		case offer.Cooldown != 0:
			offer.Hindrance = combat.Cooling
		case !o.affordable(u):
			offer.Hindrance = combat.TooDear
		case o.gate != nil && !o.gate(u, nil):
			offer.Hindrance = combat.Forbidden
		default:
			f.findTargets(u, &offer)
		}
	})
	if f.setStreams(streams); failed {
		offer.Hindrance, offer.Targets, offer.nearest = combat.Faulty, nil, nil
	}
	return offer
}

func (f *Fight) findTargets(u *unit, offer *Offer) {
	o := offer.option
	if o.targets != nil {
		offer.Most = count(o.targets(u, nil))
	} else if o.aim == rules.AtEnemies || o.aim == rules.AtAllies {
		offer.Most = math.MaxInt
	}
	if o.reach != nil {
		offer.reach = o.reach(u, nil)
	}
	unpin := pin(&o.reach, offer.reach)
	defer unpin()
	for _, t := range f.candidates(u, o) {
		if offer.nearest == nil || u.square.Distance(t.square) < u.square.Distance(offer.nearest.square) {
			offer.nearest = t
		}
		if offer.Most > 0 && (o.move == rules.Stay || f.findRoute(u, t, o.action)) {
			offer.Targets = append(offer.Targets, t.index)
		}
	}
	if len(offer.Targets) == 0 {
		offer.Hindrance = combat.NoTarget
	}
}

// pin makes a formula, if there is one, give x the next time that it is read.
func pin(formula *value, x float64) (unpin func()) {
	own := *formula
	if own != nil {
		*formula = func(_, _ *unit) float64 {
			*formula = own
			return x
		}
	}
	return func() { *formula = own }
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
func (f *Fight) Play(m combat.Move) bool {
	if m.Kind == combat.RemoveObstacle {
		_, _, obstacles := f.Board()
		if !slices.Contains(obstacles, m.Square) {
			return false
		}
		f.board.Release(m.Square)
		f.stirred = true
		return true
	}
	c := f.Menu()
	if !c.Allows(m) {
		return false
	}
	f.setStreams(c.streams) // so that no later roll repeats one that the human has seen
	f.Take(c, m)
	return true
}

// Take is act, for a move that the present position's menu allows.
func (f *Fight) Take(c *Menu, m combat.Move) {
	u := f.actor
	f.actions--
	f.stirred = true // a human who does nothing now may yet do something next round
	switch m.Kind {
	case combat.UseAction:
		offer := c.offerOf(m.Action)
		var wanted *unit
		if m.Target >= 0 && offer.Most != math.MaxInt {
			wanted = f.units[m.Target]
		}
		o := offer.option
		unpinReach, unpinTargets := pin(&o.reach, offer.reach), pin(&o.targets, float64(offer.Most))
		if o.touches { // its reach is never read
			unpinReach()
		}
		f.use(u, o, wanted)
		unpinReach()
		unpinTargets()
	case combat.StepTo:
		o, t := c.stride.option, c.stride.nearest
		f.beginUse(u, o, t)
		if f.led = &m.Square; u.able() && o.accepts(t) {
			f.attack(u, t, o.action)
		}
		f.led = nil
		f.endUse(o)
	default:
		f.actions = 0
	}
	f.judge()
}

// follow takes the step that a human chose, in place of a move's own.
func (f *Fight) follow(u *unit, a *action) {
	to := *f.led
	if f.led = nil; f.board.Free(to) {
		f.walk(u, u, a, to)
	}
}

// Branch is Reseed, for the waves still to come as well.
func (f *Fight) Branch(seed random.Seed, index int64) {
	f.key, f.index = seed.Fight(index), -1
	f.Reseed(seed, index)
}

// Toll is the share of the monsters that have fallen, less that of the players.
func (f *Fight) Toll() float64 {
	split := len(f.sides[players].units)
	all, survivors := [2]int{split, len(f.units) - split}, f.Standing().Survivors
	fallen := func(which int) float64 { return share(float64(all[which]-survivors[which]), float64(all[which])) }
	return fallen(monsters) - fallen(players)
}

// Reaches reports whether a unit can come within range of an enemy in so many turns, were all others to stand still.
func (f *Fight) Reaches(index, enemy, turns int) (reaches bool) {
	if f.board == nil {
		return true
	}
	u, t := f.units[index], f.units[enemy]
	f.aside(func() {
		reach, steps := 0, 0
		for _, tactic := range u.build.tactics {
			for _, o := range tactic.options {
				switch {
				case o.move == rules.Toward && o.times != nil:
					steps = max(steps, count(o.times(u, nil)))
				case o.move == rules.Toward:
					steps = max(steps, 1)
				case o.move == rules.Stay && (o.aim == rules.AtEnemy || o.aim == rules.AtEnemies):
					reach = max(reach, count(o.reach(u, nil)))
				}
			}
		}
		if u.build.actionsPerTurn != nil {
			steps *= count(u.build.actionsPerTurn(u, nil))
		}
		at := u.square
		for left := turns * steps; left > 0 && at.Distance(t.square) > reach; left-- {
			next, _ := f.board.Toward(at, t.square)
			if next == 0 {
				break
			}
			at = next.From(at, 0)
		}
		reaches = at.Distance(t.square) <= reach
	})
	return reaches
}
