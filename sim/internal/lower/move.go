package lower

import (
	"github.com/oddsmith/oddsmith/sim/internal/board"
	"github.com/oddsmith/oddsmith/sim/internal/combat"
	"github.com/oddsmith/oddsmith/sim/internal/ir"
	"github.com/oddsmith/oddsmith/sim/internal/plan"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
)

var allSteps = ir.Between(0, 2*ledStep-1)

const (
	// ledStep marks the first steps to the square that a human chose, which is in Registers.Reach.
	ledStep = 1 << 9

	// Stranded marks the host's answer for a target that no route leads to.
	Stranded = ledStep
)

// HostRoute takes a board.Walk's budget, and above that its within and its flags.
const (
	withinShift = 32
	queuesBit   = 1 << 48
	onwardBit   = 1 << 49
)

// PackedWalk takes the arguments of HostRoute.
func PackedWalk(from, goal, pace uint64) board.Walk {
	return board.Walk{
		From: PackedSquare(from), Goal: PackedSquare(goal),
		Budget: int(uint32(pace)), Within: int(uint16(pace >> withinShift)),
		Queues: pace&queuesBit != 0, Onward: pace&onwardBit != 0,
	}
}

// PackedSquare is the inverse of PackSquare.
func PackedSquare(packed uint64) board.Square {
	return board.Square{X: int(packed&0xffff) - 1, Y: int(packed>>16) - 1}
}

// PackSquare is how the host and a program give each other a square.
func PackSquare(s board.Square) int64 { return int64(s.X + 1 | (s.Y+1)<<16) }

func (c *compiler) packedSquare(u unit) *ir.Value {
	x, y := c.square(u)
	return c.Or(x, c.Shl(y, 16))
}

// pace evaluates a move's steps and within, which then hold for the whole use. Unless rolling, it
// leaves those that roll as they were.
func (c *compiler) pace(s scope, rolling bool) {
	for _, e := range [...]*rules.Expr{s.piece.Action.Steps, s.piece.Action.Within} {
		if e != nil && e.Op != rules.Number && c.terms.Grid && (rolling || !c.mayRoll(e)) {
			c.store(s.self, c.paceCell(e), c.count(c.value(s, e)))
		}
	}
}

func (c *compiler) paceCell(e *rules.Expr) *cell {
	return c.counter(cellKey{name: "pace", of: e}, counts)
}

// paced is a use's steps or within.
func (c *compiler) paced(s scope, e *rules.Expr) *ir.Value {
	switch {
	case e == nil:
		return ir.I(1)
	case e.Op == rules.Number:
		return c.count(c.value(s, e))
	default:
		return c.load(s.self, c.paceCell(e))
	}
}

// route returns the first steps that a move could take for a target. again says that the last search failed.
func (c *compiler) route(s scope, t unit, again *ir.Value) *ir.Value {
	return c.nextSteps(s, t, c.paced(s, s.piece.Action.Steps), again, ir.B(false))
}

// nextSteps is route for a budget. onward says that the last search was for the step just taken.
func (c *compiler) nextSteps(s scope, t unit, budget, again, onward *ir.Value) *ir.Value {
	a, from, goal := s.piece.Action, c.packedSquare(s.self), c.packedSquare(t)
	if c.Variant.lists() { // other paths may have searched since
		again = ir.I(0)
	}
	stays := c.Or(c.Or(c.same(s.self, t), c.Eq(goal, ir.I(0))), c.Eq(budget, ir.I(0)))
	return c.Choose(stays, 0, just(ir.I(0)), func() *ir.Value {
		switch {
		case a.Move == rules.Away:
			return c.search(s, HostAway, from, goal, budget)
		case a.Within == nil && !c.terms.Orthogonal && len(c.terms.Terrain) == 0:
			return c.search(s, HostToward, from, goal, again)
		}
		within := c.Min(c.Max(c.paced(s, a.Within), ir.I(1)), ir.I(2*rules.MaxBoardSide))
		flags := c.Or(ir.I(queuesBit*int(truth(a.Within != nil))), c.Select(onward, ir.I(onwardBit), ir.I(0)))
		return c.search(s, HostRoute, from, goal, c.Or(c.Or(budget, c.Shl(within, withinShift)), flags))
	})
}

func (c *compiler) search(s scope, function int, args ...*ir.Value) *ir.Value {
	found := c.Host(function, false, ir.Between(0, 1<<50), args...)
	c.spend(c.Add(c.Shr(found, 16), ir.I(hostTicks)), s, &s.piece.Action.Pos)
	if function != HostAway {
		c.set(c.routeless(), c.Or(c.get(c.routeless()), c.Ne(c.And(found, ir.I(Stranded)), ir.I(0))))
	}
	return c.And(found, ir.I(ledStep-1))
}

// routeless says that a search has failed since the present unit began to try its tactics.
func (c *compiler) routeless() *cell { return c.scalar("routeless", inState, ir.Flag) }

// stranded counts the times in this fight that a unit has then found nothing to do, and tries all the
// times that one tried. A listed fight only keeps whether it has happened.
func (c *compiler) stranded() *cell { return c.scalar("stranded", inState, counts) }
func (c *compiler) tries() *cell    { return c.scalar("tries", inState, counts) }

// noteRoutes is told whether a unit has tried all its tactics in vain, or is about to try them.
func (c *compiler) noteRoutes(inVain bool) {
	add := func(f *cell, n *ir.Value) {
		most := counts.High
		if c.Variant == Listed {
			most = 1
		}
		c.set(f, c.Min(c.Add(c.get(f), n), ir.I(int(most))))
	}
	switch {
	case !c.terms.Grid:
		return
	case inVain:
		add(c.stranded(), c.get(c.routeless()))
	default:
		add(c.tries(), ir.I(1))
	}
	c.set(c.routeless(), ir.I(0))
}

// strandedShare is combat.Result.Stranded.
func (c *compiler) strandedShare() *ir.Value {
	share := c.Div(c.As(ir.Float, c.get(c.stranded())), c.Max(c.get(c.tries()), ir.I(1)))
	return c.count(c.arith(ir.Mul, share, ir.I(1_000_000)))
}

// move takes steps for as long as they can be paid. known holds the first, or is 0.
func (c *compiler) move(s scope, known *ir.Value) {
	u, a := s.self, s.piece.Action
	led := c.Le(ir.I(ledStep), known)
	budget := c.NewVar(c.paced(s, a.Steps), ir.Point(0))
	c.If(c.stands(u), func() {
		steps := c.NewVar(c.Choose(c.Eq(known, ir.I(0)), 0, func() *ir.Value { return c.route(s, s.target, ir.I(0)) },
			func() *ir.Value { return c.And(known, ir.I(ledStep-1)) }), allSteps)
		c.Block(func(stopped *ir.Value) {
			c.Loop(func(again *ir.Value) {
				c.BranchIf(c.Eq(c.Get(steps), ir.I(0)), stopped)
				cost := c.takeOneStep(s, c.Get(steps), led, stopped)
				if a.Steps == nil {
					return
				}
				left := c.Max(c.Sub(c.Get(budget), cost), ir.I(0))
				c.Set(budget, left)
				c.BranchIf(c.Not(c.stands(u)), stopped)
				c.Set(steps, c.Choose(led, 0, func() *ir.Value {
					return c.search(s, HostRoute, c.packedSquare(u), c.registerIn(regReach, addresses), left)
				}, func() *ir.Value { return c.nextSteps(s, s.target, left, ir.I(0), ir.B(true)) }))
				c.Branch(again)
			})
		})
	})
}

// takeOneStep takes one of some equally good steps, and returns its cost. If it cannot, it leaves by stopped.
func (c *compiler) takeOneStep(s scope, steps, led, stopped *ir.Value) *ir.Value {
	u := s.self
	c.charge(ir.I(stepTicks))
	bit := c.drawStep(u, steps)
	x, y := c.square(u)
	row := c.Shr(c.Mul(bit, ir.I(11)), 5) // bit / 3
	toX := c.Narrow(c.Add(c.Sub(c.Add(x, bit), c.times(row, 3)), ir.I(-1)), coordinates)
	toY := c.Narrow(c.Add(c.Add(y, row), ir.I(-1)), coordinates)
	answered := c.anyHears(rules.OnEnemyLeave)
	c.If(answered, func() { c.disengage(u, toX, toY, stopped) })
	c.If(c.Or(led, answered), func() {
		c.BranchIf(c.Ne(c.Load(boardByte, c.cellAt(toX, toY), 0, boardByte.Range()), ir.I(int(board.Free))), stopped)
	})
	c.vacate(u)
	c.put(toX, toY, c.Select(c.isPlayer(u), ir.I(int(board.Player)), ir.I(int(board.Monster))))
	c.store(u, c.x(), toX)
	c.store(u, c.y(), toY)
	c.occupy(u, true)
	toward := unit{c.Select(led, u.at, s.target.at), s.target.classes}
	c.tell(event{kind: combat.UnitMoved, unit: u, other: toward, index: s.blamed})
	terrain, cost := c.tileAt(toX, toY)
	left, _ := c.tileAt(x, y)
	c.changeTerrain(u, left, terrain)
	return cost
}

// disengage runs on_enemy_leave for each enemy that a unit is about to step away from. It leaves
// by stopped once the unit no longer stands where it did.
func (c *compiler) disengage(u unit, toX, toY, stopped *ir.Value) {
	side, from := 1-u.side(), c.packedSquare(u)
	c.charge(c.times(c.size(side), 2))
	c.eachHearing(rules.OnEnemyLeave, side, c.end(side), func(enemy unit) {
		x, y := c.square(enemy)
		c.If(c.And(c.Eq(c.distance(u, enemy), ir.I(1)), c.Lt(ir.I(1), c.apart(x, y, toX, toY))), func() {
			c.fire(rules.OnEnemyLeave, enemy, seen{other: u})
			c.BranchIf(c.Or(c.Not(c.stands(u)), c.Ne(c.packedSquare(u), from)), stopped)
		})
	})
}

// stepList holds, for each set of steps, their number and then each of them, in 4 bits apiece.
func stepList(b *Binding, _ *plan.Build) int {
	at := b.allocate(8 * ledStep)
	for steps := range ledStep {
		packed, count := uint64(0), uint64(0)
		for bit := range uint64(9) {
			if steps>>bit&1 != 0 {
				count++
				packed |= bit << (4 * count)
			}
		}
		b.put(at+8*steps, dataInt, packed|count)
	}
	return at
}

// drawStep returns the bit of one of some steps.
func (c *compiler) drawStep(u unit, steps *ir.Value) *ir.Value {
	lists := c.get(c.pointer(cellKey{name: "steps"}, inData, stepList))
	list := c.Load(dataInt, c.Add(lists, c.times(steps, 8)), 0, ir.Between(0, 1<<40))
	k := c.below(c.streamOf(u), c.And(list, ir.I(15)))
	return c.And(c.Binary(ir.Shr, list, c.times(c.Add(k, ir.I(1)), 4)), ir.I(15))
}

// tiles writes each square's board.Tile as a word. A probe's board has none.
func tiles(b *Binding, _ *plan.Build) int {
	at := b.allocate(4 * b.Floor.Stride * (b.Floor.Height + 2))
	for i := 0; !b.Variant.probes() && i < len(b.Plan.Ground.Bare.Tiles); i++ {
		tile := b.Plan.Ground.Bare.Tiles[i]
		b.put(at+4*i, dataHalf, uint64(tile.Terrain)|uint64(tile.Extra)<<16)
	}
	return at
}

// tileAt returns a square's terrain, from 1 or 0 for none, and the cost of entering it.
func (c *compiler) tileAt(x, y *ir.Value) (terrain, cost *ir.Value) {
	if len(c.terms.Terrain) == 0 {
		return ir.I(0), ir.I(1)
	}
	at := c.Add(c.get(c.pointer(cellKey{name: "tiles"}, inData, tiles)), c.times(c.Add(c.Mul(y, c.stride()), x), 4))
	tile := c.Load(dataHalf, c.Narrow(at, addresses), 0, dataHalf.Range())
	return c.Narrow(c.And(tile, ir.I(0xffff)), ir.Between(0, len(c.terms.Terrain))), c.Add(c.Shr(tile, 16), ir.I(1))
}

// changeTerrain takes the status of one terrain from a unit, and gives it that of another, for as long as it stays.
func (c *compiler) changeTerrain(u unit, from, to *ir.Value) {
	byTerrain := func(terrain *ir.Value, build func(status int)) {
		c.cases(terrain, 1+len(c.terms.Terrain), func(i int) {
			if i > 0 && c.terms.Terrain[i-1] != rules.NoStatus {
				build(c.StatusNumber(c.terms.Terrain[i-1]))
			}
		})
	}
	c.If(c.Ne(from, to), func() {
		c.do(routine{name: "change terrain"}, []unit{u}, []*ir.Value{from, to}, func(us []unit, x []*ir.Value) {
			u := us[0]
			byTerrain(x[0], func(status int) { c.remove(u, status) })
			byTerrain(x[1], func(status int) { c.bestow(u, u, status, c.stands(u), ir.I(0), ir.I(1)) })
		})
	})
}

// arrive gives a unit that has been placed the status of its square.
func (c *compiler) arrive(u unit) {
	if len(c.terms.Terrain) > 0 {
		terrain, _ := c.tileAt(c.square(u))
		c.changeTerrain(u, ir.I(0), terrain)
	}
}

// arriveAll does so for the present wave and, with the first, the players.
func (c *compiler) arriveAll(ends [2]*ir.Value) {
	for i := 0; len(c.terms.Terrain) > 0 && i < len(sides); i++ {
		side := sides[i]
		c.If(c.Or(ir.B(side == combat.Monsters), c.Eq(c.presentWave(), ir.I(0))), func() {
			c.eachBetween(side, 20, c.first(side), ends[side], c.arrive)
		})
	}
}

// useOnArea is use for an action that also takes the units around its target.
func (c *compiler) useOnArea(x use, t unit) {
	radius, caught := c.count(c.value(x.scope, x.Action.Area)), only(t.side())
	if x.Action.FriendlyFire {
		caught = bothSides
	}
	l := list{c: c, classes: c.ofSides(caught), first: c.registerIn(regTop, addresses), stride: strideFor(0)}
	c.stack += 2 * c.listSize(0)
	c.Store(stackInt, l.first, 0, t.at)
	end := c.NewVar(c.Narrow(c.Add(l.first, ir.I(l.stride)), addresses), addresses)
	for _, side := range sides {
		if !caught.has(side) {
			continue
		}
		c.spend(c.times(c.size(side), 2), x.scope, &x.Action.Pos)
		c.each(side, 16, func(other unit) {
			near := c.And(c.Not(c.same(other, t)), c.Le(c.distance(other, t), radius))
			c.Store(stackInt, c.Get(end), 0, other.at)
			taken := c.And(near, c.accepts(x.Action, other))
			c.Set(end, c.Narrow(c.Add(c.Get(end), c.times(taken, l.stride)), addresses))
		})
	}
	l.end = c.Get(end)
	c.setRegister(regTop, l.end)
	c.useOnList(x, l, ir.B(false))
}
