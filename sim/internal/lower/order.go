package lower

import (
	"math"
	mathbits "math/bits"

	"github.com/oddsmith/oddsmith/sim/internal/combat"
	"github.com/oddsmith/oddsmith/sim/internal/ir"
	"github.com/oddsmith/oddsmith/sim/internal/plan"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
)

// An order is a way of taking turns, for one wave.
type order interface {
	// round gives a turn to each unit whose record lies before its side's end.
	round(ends [2]*ir.Value, decided *ir.Value)

	// endRound runs the round's last triggers, and readies the next.
	endRound(triggers func())
}

func (c *compiler) newOrder() order {
	c.set(c.ordered(), ir.I(0))
	switch c.terms.Order {
	case rules.Listed, rules.Coin:
		if c.terms.Order == rules.Coin && c.Variant != Listed {
			c.flipCoin()
		}
		return bySides{compiler: c, byCoin: c.terms.Order == rules.Coin}
	case rules.Timeline:
		return c.newTimeline()
	case rules.Shuffle, rules.Initiative:
	}
	return byList{c}
}

// ordered says that what is drawn once for a wave has been.
func (c *compiler) ordered() *cell { return c.scalar("ordered", inState, ir.Flag) }

func (c *compiler) firstSide() *cell { return c.scalar("first side", inState, ir.Flag) }

func (c *compiler) once(draw func()) {
	c.If(c.Eq(c.get(c.ordered()), ir.I(0)), func() {
		draw()
		c.set(c.ordered(), ir.I(1))
	})
}

func (c *compiler) flipCoin() { c.set(c.firstSide(), c.below(c.fightStream(), ir.I(2))) }

// joinOrder finds a place for a unit that has been summoned.
func (c *compiler) joinOrder(u unit) {
	switch c.terms.Order {
	case rules.Timeline:
		c.If(c.Ne(c.get(c.ordered()), ir.I(0)), func() { c.scheduleFromNow(u) })
	case rules.Initiative:
		c.set(c.ordered(), ir.I(0))
	case rules.Listed, rules.Coin, rules.Shuffle:
	}
}

// bySides is listed order, with or without a coin.
type bySides struct {
	*compiler
	byCoin bool
	begins combat.Side // if not
}

// unswitch builds the rounds of one unit against another for each face of a coin, so that no round tests it.
func (c *compiler) unswitch(drawn order, rounds func(order)) {
	o, _ := drawn.(bySides)
	if !o.byCoin || !c.unrolled(combat.Players, math.MaxInt16) || !c.unrolled(combat.Monsters, math.MaxInt16) {
		rounds(drawn)
		return
	}
	c.IfElse(c.Eq(c.get(c.firstSide()), ir.I(int(combat.Players))),
		func() { rounds(bySides{compiler: c, begins: combat.Players}) },
		func() { rounds(bySides{compiler: c, begins: combat.Monsters}) })
}

func (o bySides) endRound(triggers func()) { triggers() }

func (o bySides) round(ends [2]*ir.Value, decided *ir.Value) {
	turns := func(side combat.Side) { o.turnsOf(side, ends[side], decided) }
	if !o.byCoin {
		turns(o.begins)
		turns(1 - o.begins)
		return
	}
	if o.Variant == Listed { // not before it matters, so that states merge
		o.once(o.flipCoin)
	}
	playersNext := func(half *ir.Value) *ir.Value { return o.Eq(o.get(o.firstSide()), half) }
	if o.unrolled(combat.Players, math.MaxInt16) { // one unit's turn is worth writing twice
		o.If(playersNext(ir.I(0)), func() { turns(combat.Players) })
		turns(combat.Monsters)
		o.If(playersNext(ir.I(1)), func() { turns(combat.Players) })
		return
	}
	o.For(ir.I(0), ir.I(2), 1, func(half *ir.Value) {
		o.IfElse(playersNext(half), func() { turns(combat.Players) }, func() { turns(combat.Monsters) })
	})
}

// turnsOf has a loop for each run of units that share their code.
func (o bySides) turnsOf(side combat.Side, end, decided *ir.Value) {
	loop := func(first, end *ir.Value, of *classes) {
		o.For(first, end, o.RecordSize, func(at *ir.Value) { o.offerTurn(unit{at, of}, decided) })
	}
	const maxRuns = 12
	slots := o.slots(side)
	if !o.Unroll || slots == nil || len(o.rosters[side].fixed) > maxRuns {
		loop(o.first(side), end, o.ofSides(only(side)))
		return
	}
	for len(slots) > 0 {
		run := 1
		for run < len(slots) && slots[run].classes == slots[0].classes {
			run++
		}
		loop(slots[0].at, o.Add(slots[run-1].at, ir.I(o.RecordSize)), slots[0].classes)
		slots = slots[run:]
	}
}

// byList is a list that is shuffled as it goes, or sorted by initiative.
type byList struct{ *compiler }

// OrderStride is the size of an entry of the list.
const OrderStride = 8

func (c *compiler) orderRoom() int {
	return c.rosters[combat.Players].atOnce + c.rosters[combat.Monsters].atOnce
}

func (c *compiler) orderList() *cell {
	return c.array(cellKey{name: "order"}, inState, addresses, c.orderRoom()+1, OrderStride)
}

func (c *compiler) orderKeys() *cell {
	return c.array(cellKey{name: "order keys"}, inState, ir.Bits, c.orderRoom()+1, OrderStride)
}

func (o byList) bytes() ir.Range { return ir.Between(0, o.orderRoom()*OrderStride) }

// orderEnd is the bytes of the list that are in use.
func (o byList) orderEnd() *cell { return o.scalar("order end", inState, o.bytes()) }

func (o byList) perRound() bool { return o.terms.Order == rules.Shuffle || o.terms.EachRound }

func (o byList) fallenAreOut() *ir.Value { return o.holds("fallen are out", (*plan.Plan).FallenAreOut) }

func (o byList) isIn(u unit) *ir.Value { return o.Or(o.Not(o.fallenAreOut()), o.stands(u)) }

func (o byList) round(ends [2]*ir.Value, decided *ir.Value) {
	if o.perRound() {
		o.lineUp(ends)
	} else {
		o.once(func() { o.lineUp(ends) })
		if o.grows { // one that on_round_start has summoned is yet to be placed
			now := o.ends()
			o.set(o.ordered(), o.And(o.Eq(ends[0], now[0]), o.Eq(ends[1], now[1])))
		}
	}
	if o.Variant != Listed && o.terms.Order == rules.Initiative {
		o.inOrder(decided)
		return
	}
	list, next := o.orderList(), o.NewVar(ir.I(0), o.bytes())
	o.While(func() *ir.Value {
		o.tidy(next)
		return o.Lt(o.Get(next), o.get(o.orderEnd()))
	}, func(*ir.Value) {
		var at *ir.Value
		if o.terms.Order == rules.Shuffle {
			at = o.drawNext(next)
		} else {
			at = o.element(list, o.Get(next))
		}
		o.Set(next, o.Narrow(o.Add(o.Get(next), ir.I(OrderStride)), o.bytes()))
		o.offerTurn(unit{at, o.ofSides(bothSides)}, decided)
	})
}

// inOrder reads each unit a turn ahead, so that a branch on it that was guessed wrong is found out sooner.
func (o byList) inOrder(decided *ir.Value) {
	coming := o.NewVar(o.element(o.orderList(), ir.I(0)), addresses)
	o.For(ir.I(0), o.get(o.orderEnd()), OrderStride, func(i *ir.Value) {
		at := o.Get(coming)
		o.Set(coming, o.element(o.orderList(), o.Add(i, ir.I(OrderStride))))
		o.offerTurn(unit{at, o.ofSides(bothSides)}, decided)
	})
}

func (o byList) endRound(triggers func()) {
	triggers()
	if !o.perRound() {
		o.tidy(o.NewVar(ir.I(0), o.bytes()))
	}
}

// drawNext is one step of a Fisher-Yates shuffle. A listed fight keeps the rest in order, so that its states merge.
func (o byList) drawNext(next *ir.Var) *ir.Value {
	list, left := o.orderList(), o.Shr(o.Sub(o.get(o.orderEnd()), o.Get(next)), 3)
	skipped := o.times(o.below(o.fightStream(), o.Narrow(left, ir.Between(1, o.orderRoom()))), OrderStride)
	from := o.Get(next)
	place := o.Add(from, skipped)
	at := o.element(list, place)
	if o.Variant == Listed {
		start := o.Add(from, ir.I(list.offset))
		o.Copy(o.Add(start, ir.I(OrderStride)), start, skipped, &list.Field)
	} else {
		o.setElement(list, place, o.element(list, from))
	}
	if o.Variant.pauses() { // so that the list holds just those who are yet to act
		o.setElement(list, from, ir.I(0))
	}
	return at
}

// tidy drops from a listed fight's order all that cannot bear on the rest of it, and lets paths merge.
func (o byList) tidy(next *ir.Var) {
	if o.Variant != Listed {
		return
	}
	list, taken, kept := o.orderList(), o.Get(next), o.NewVar(ir.I(0), o.bytes())
	o.Set(next, ir.I(0))
	o.For(ir.I(0), o.get(o.orderEnd()), OrderStride, func(i *ir.Value) {
		at, done := o.element(list, i), o.Lt(i, taken)
		o.setElement(list, i, ir.I(0))
		o.If(o.Not(o.And(done, ir.B(o.perRound()))), func() {
			o.If(o.isIn(unit{at, o.ofSides(bothSides)}), func() {
				o.setElement(list, o.Get(kept), at)
				o.Set(kept, o.Narrow(o.Add(o.Get(kept), ir.I(OrderStride)), o.bytes()))
				o.Set(next, o.Select(done, o.Get(kept), o.Get(next)))
			})
		})
	})
	o.set(o.orderEnd(), o.Get(kept))
	o.merge()
}

// lineUp makes the list: in listed order for a shuffle, and else by initiative, highest first.
func (o byList) lineUp(ends [2]*ir.Value) {
	size, shuffled := 2+o.nodes(o.terms.OrderValue), o.terms.Order == rules.Shuffle
	units := o.Add(o.size(combat.Players), o.size(combat.Monsters))
	o.charge(o.times(units, 4+8*int(truth(!shuffled))+size/3))
	if !shuffled && o.unrolled(combat.Players, size) && o.unrolled(combat.Monsters, size) && o.sortFixed() {
		return
	}
	byHost := o.And(ir.B(!shuffled && o.orderRoom() > 2*fewUnits), o.Lt(ir.I(2*fewUnits), units))
	end := o.NewVar(ir.I(0), o.bytes())
	for _, side := range sides {
		o.eachBetween(side, math.MaxInt16, o.first(side), ends[side], func(u unit) {
			o.If(o.isIn(u), func() {
				if shuffled {
					o.setElement(o.orderList(), o.Get(end), u.at)
				} else {
					o.insert(u, o.initiative(u), end, o.Not(byHost))
				}
				o.Set(end, o.Narrow(o.Add(o.Get(end), ir.I(OrderStride)), o.bytes()))
			})
		})
	}
	o.set(o.orderEnd(), o.Get(end))
	o.If(byHost, func() {
		o.View.Order, o.View.OrderKeys = Place{o.share(o.orderList())}, Place{o.share(o.orderKeys())}
		o.Host(HostSort, true, ir.Bits, o.Get(end), ir.I(OrderStride))
	})
	if o.Variant == Listed && !shuffled {
		o.For(ir.I(0), o.Get(end), OrderStride, func(i *ir.Value) { o.setElement(o.orderKeys(), i, ir.I(0)) })
	}
}

// initiative is a key that is lowest for the unit that goes first. Where the roster grows, a unit keeps its roll.
func (o byList) initiative(u unit) *ir.Value {
	roll := func() *ir.Value {
		x := o.value(o.scope(o.piece(plan.FightTerms, 0), u), o.terms.OrderValue)
		return o.sortKey(o.terms.OrderValue, o.negate(x))
	}
	if !o.grows || o.terms.EachRound {
		return roll()
	}
	kept, rolledIn := o.field("initiative", ir.Bits), o.field("rolled in wave", ir.Between(0, 1+rules.MaxWaves))
	wave := o.Add(o.presentWave(), ir.I(1))
	o.If(o.Ne(o.load(u, rolledIn), wave), func() {
		o.store(u, kept, roll())
		o.store(u, rolledIn, wave)
	})
	return o.load(u, kept)
}

// insert is one step of an insertion sort, which keeps ties in listed order. Without sorted, it appends.
func (o byList) insert(u unit, key *ir.Value, end *ir.Var, sorted *ir.Value) {
	list, keys, hole := o.orderList(), o.orderKeys(), o.NewVar(o.Get(end), o.bytes())
	o.While(func() *ir.Value { return o.And(sorted, o.Lt(ir.I(0), o.Get(hole))) }, func(found *ir.Value) {
		before := o.Narrow(o.Sub(o.Get(hole), ir.I(OrderStride)), o.bytes())
		other := o.element(keys, before)
		o.BranchIf(o.Le(other, key), found)
		o.setElement(keys, o.Add(before, ir.I(OrderStride)), other)
		o.setElement(list, o.Add(before, ir.I(OrderStride)), o.element(list, before))
		o.Set(hole, before)
	})
	at := o.Get(hole)
	o.setElement(keys, at, key)
	o.setElement(list, at, u.at)
}

// sortFixed sorts a fixed roster in registers, unless its keys leave no room for an address.
func (o byList) sortFixed() (sorted bool) {
	var keys []*ir.Value
	sorted = true
	code := o.Capture(func() {
		for _, u := range append(o.slots(combat.Players), o.slots(combat.Monsters)...) {
			key := o.Choose(o.isIn(u), 0, func() *ir.Value { return o.initiative(u) }, func() *ir.Value {
				return ir.I(0)
			})
			keys, sorted = append(keys, o.pack(key, u.at)), sorted && o.packs(key)
		}
	})
	if !sorted {
		return false
	}
	o.Append(code)
	network(len(keys), func(i, j int) {
		least := o.Min(keys[i], keys[j])
		keys[i], keys[j] = least, o.Xor(o.Xor(keys[i], keys[j]), least)
	})
	for i, key := range keys {
		o.setElement(o.orderList(), ir.I(i*OrderStride), o.unpack(key))
	}
	o.set(o.orderEnd(), ir.I(len(keys)*OrderStride))
	return true
}

// A key with a unit's address in its low bits breaks ties by listed order, and needs no second register.

func (c *compiler) addressBits() int { return mathbits.Len(uint(c.Stack)) }

func (c *compiler) packs(key *ir.Value) bool {
	return key.Range.Size() < math.Ldexp(1, 61-c.addressBits())
}

func (c *compiler) pack(key, at *ir.Value) *ir.Value { return c.Add(c.Shl(key, c.addressBits()), at) }

func (c *compiler) unpack(packed *ir.Value) *ir.Value {
	return c.And(packed, ir.I(1<<c.addressBits()-1))
}
