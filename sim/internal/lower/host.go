package lower

import (
	"cmp"
	"slices"
	"unsafe"

	"github.com/oddsmith/oddsmith/sim/internal/combat"
	"github.com/oddsmith/oddsmith/sim/internal/ir"
	"github.com/oddsmith/oddsmith/sim/internal/name"
	"github.com/oddsmith/oddsmith/sim/internal/opt"
	"github.com/oddsmith/oddsmith/sim/internal/plan"
	"github.com/oddsmith/oddsmith/sim/internal/random"
)

// Registers lie at the start of the memory. The host and the program talk through them.
type Registers struct {
	Null int64 // no unit lies at address 0

	// What the host asks for.
	Entry         Entry
	Unit, Other   int64 // addresses
	Index         int64 // of an action, an event, a stat or a formula
	Part          int64
	Seed          random.Seed
	First, Fights int64
	TimeUp        int64 // under Listed, where the host counts the rounds
	Measuring     int64 // likewise: the fight pauses when it has Ended, and then takes its measures
	Rounds        int64 // of that fight
	Listening     int64 // events are wanted
	Stepping      int64 // and so are the pauses of a told fight
	Move          Move
	Most, Reach   int64 // of the move or the offer
	Steps         int64

	// What the program answers.
	Done   int64 // fights
	Work   int64 // in steps of ten nanoseconds, of the fights that are done
	Answer float64
	Phase  Phase

	Mode, Top int64 // see opt.Frames

	Decision Decision
	Failure  Failure
	Operands [MaxOperands]float64
	Costs    [MaxOperands]float64 // of an offer
	Paths    random.Paths
}

// MaxOperands is the most numbers that go to the host at once.
const MaxOperands = 64

// A Failure is the rule that failed, with the addresses of its units and up to two numbers.
type Failure struct {
	Site         int64 // from 1
	Self, Target int64
	X, Y         float64
}

// An Entry is what a call of the program does.
type Entry int64

// The entries. Those after the first set Registers.Answer, and leave the fight's place alone.
const (
	EntryFight   Entry = iota // begins a fight, or goes on with one
	EntryTimes                // of the Unit's action Index
	EntryReach                //
	EntrySteps                //
	EntryArea                 //
	EntryActions              // the Unit's actions in a turn
	// its action Index: the Hindrance, Most, Reach and costs, and Steps candidates on the stack
	EntryOffer

	// These are the probes'.
	EntryArrange // works out all that follows from the two units that the host has written
	EntryFormula // the Unit's named formula Index, against Other
	EntryPasses  // whether its action Index has a candidate, whatever it costs
	EntryGate    // whether the if of tactic Index lets its actions be tried
	EntryUsable  // whether action Part of tactic Index is
	EntryStrike  // pays for action Index, if it can, and attacks Other once
	EntryFire    // runs the Unit's triggers for event Index
	EntryStatus  // runs just that of its status Part
	EntryRoll    // rolls its stat Index, as the first of Part units
	EntryStart   // finishes its spawn
	EntryMerit   // the weight of action Part of tactic Index, or else its rank against Other, with the best highest
	EntryDelay   // the time from one of its turns to the next
	EntryTurn    // takes the actions of a turn, where Shape.HasIntricateTurns
	entries
)

// A Move is what takes the place of a player's tactics, for one action.
type Move int64

// The moves.
const (
	ByTactics Move = iota
	EndTurn
	UseAction // Index, on Other unless that is 0, with the Most and Reach of its offer
	TakeStep  // by the action Index at Other, by the first Steps to the square in Reach
	moves
)

// A Phase is what a paused fight will do next.
type Phase int64

// The phases.
const (
	Going    Phase = iota
	Spawned        // run on_start
	NewRound       // begin a round, or time out
	Choosing       // have Actor take an action
	Ended          // take its measures
	Deciding       // take the option that the host names; see Decision
)

// The host's functions, with their arguments. One that fails returns NaN or -1, and keeps the cause.
const (
	HostPoll      = iota // ticks, and those at the round's start; gives the ticks at which to ask again
	HostEvent            // kind, unit, other, index; its numbers are in Operands
	HostMath             // a rules.Op, and how many Operands
	HostLookup           // a Site; its keys are in Operands
	HostKeep             // random bits, count (below 0 for the lowest), sides, kept
	HostRoll             // a Roll, whose leaves are in Operands; takes a path
	HostOutside          // unit, stat: a roll far enough from its quota's value; takes a path
	HostDrawBuild        // member, random bits, wave + its units so far << 16, unit; gives a template + ticks << 32
	HostEquip            // unit, a Site, random bits, wave; gives 0, or a template + (1 + the option) << 32
	HostSort             // the bytes of the order, and of each entry
	HostDeploy           // random bits, wave; gives ticks, as does the next
	HostPlace            // random bits, unit, and the unit to be near, or 0 for its own square
	HostRoom             // gives the number of free squares
	HostToward           // from, goal, again; gives the steps, and the ticks above them
	HostRoute            // from, goal and the rest of a walk: see PackedWalk; gives the same
	HostAway             // from, threat, budget
)

// A register is the address of one of the Registers.
type register uintptr

const (
	regEntry     = register(unsafe.Offsetof(Registers{}.Entry))
	regUnit      = register(unsafe.Offsetof(Registers{}.Unit))
	regOther     = register(unsafe.Offsetof(Registers{}.Other))
	regIndex     = register(unsafe.Offsetof(Registers{}.Index))
	regPart      = register(unsafe.Offsetof(Registers{}.Part))
	regSeed      = register(unsafe.Offsetof(Registers{}.Seed))
	regFirst     = register(unsafe.Offsetof(Registers{}.First))
	regFights    = register(unsafe.Offsetof(Registers{}.Fights))
	regTimeUp    = register(unsafe.Offsetof(Registers{}.TimeUp))
	regMeasuring = register(unsafe.Offsetof(Registers{}.Measuring))
	regRounds    = register(unsafe.Offsetof(Registers{}.Rounds))
	regListening = register(unsafe.Offsetof(Registers{}.Listening))
	regStepping  = register(unsafe.Offsetof(Registers{}.Stepping))
	regMove      = register(unsafe.Offsetof(Registers{}.Move))
	regMost      = register(unsafe.Offsetof(Registers{}.Most))
	regReach     = register(unsafe.Offsetof(Registers{}.Reach))
	regSteps     = register(unsafe.Offsetof(Registers{}.Steps))
	regDone      = register(unsafe.Offsetof(Registers{}.Done))
	regWork      = register(unsafe.Offsetof(Registers{}.Work))
	regAnswer    = register(unsafe.Offsetof(Registers{}.Answer))
	regPhase     = register(unsafe.Offsetof(Registers{}.Phase))
	regMode      = register(unsafe.Offsetof(Registers{}.Mode))
	regTop       = register(unsafe.Offsetof(Registers{}.Top))
	regOperands  = register(unsafe.Offsetof(Registers{}.Operands))
	regCosts     = register(unsafe.Offsetof(Registers{}.Costs))

	regFailure = register(unsafe.Offsetof(Registers{}.Failure))
	regSite    = regFailure + register(unsafe.Offsetof(Failure{}.Site))
	regSelf    = regFailure + register(unsafe.Offsetof(Failure{}.Self))
	regTarget  = regFailure + register(unsafe.Offsetof(Failure{}.Target))
	regX       = regFailure + register(unsafe.Offsetof(Failure{}.X))

	regPaths   = register(unsafe.Offsetof(Registers{}.Paths))
	regMass    = regPaths + register(unsafe.Offsetof(random.Paths{}.Mass))
	regWidth   = regPaths + register(unsafe.Offsetof(random.Paths{}.Width))
	regDepth   = regPaths + register(unsafe.Offsetof(random.Paths{}.Depth))
	regLength  = regPaths + register(unsafe.Offsetof(random.Paths{}.Length))
	regTooWide = regPaths + register(unsafe.Offsetof(random.Paths{}.TooWide))
	regDraws   = regPaths + register(unsafe.Offsetof(random.Paths{}.Draws))
)

// Fields that lie outside any cell.
var (
	sharedByte  = &ir.Field{Name: "shared byte", Type: ir.Int, Width: 1, Shared: true}
	sharedHalf  = &ir.Field{Name: "shared half", Type: ir.Int, Width: 4, Shared: true}
	registerInt = &ir.Field{Name: "register", Type: ir.Int, Width: 8, Shared: true}
	sharedInt   = &ir.Field{Name: "shared", Type: ir.Int, Width: 8, Shared: true}
	sharedFloat = &ir.Field{Name: "shared float", Type: ir.Float, Width: 8, Shared: true}
	stackInt    = &ir.Field{Name: "stack", Type: ir.Int, Width: 8, Shared: true}
	dataHalf    = &ir.Field{Name: "data half", Type: ir.Int, Width: 4, ReadOnly: true}
	dataInt     = &ir.Field{Name: "data", Type: ir.Int, Width: 8, ReadOnly: true}
	dataFloat   = &ir.Field{Name: "data float", Type: ir.Float, Width: 8, ReadOnly: true}
)

func (c *compiler) register(r register) *ir.Value { return c.registerIn(r, ir.Bits) }

func (c *compiler) registerIn(r register, within ir.Range) *ir.Value {
	return c.Load(registerInt, ir.I(0), int(r), within)
}

func (c *compiler) setRegister(r register, x *ir.Value) { c.Store(registerInt, ir.I(0), int(r), x) }

func (c *compiler) setFloats(first register, numbers ...*ir.Value) {
	for i, x := range numbers {
		c.Store(sharedFloat, ir.I(0), int(first)+8*i, x)
	}
}

func (c *compiler) frames() opt.Frames {
	return opt.Frames{Word: registerInt, Mode: int(regMode), Top: int(regTop)}
}

// pause lets the host look, and says what comes next.
func (c *compiler) pause(next Phase) {
	c.setRegister(regPhase, ir.I(int(next)))
	c.Pause()
}

// step ends one step of a told fight.
func (c *compiler) step(next Phase) {
	if c.Variant == Told {
		c.If(c.Ne(c.register(regStepping), ir.I(0)), func() { c.pause(next) })
	}
}

// An event is one thing that happens. Package sim says what each kind tells.
type event struct {
	kind        combat.EventKind
	unit, other unit

	// The host names it by index, or by named where that is not nil: a stat's index, a status's rank,
	// or 1 + an action's rank. For damage it may also be 0, for nothing, or -1 - a status's rank.
	// A script's damage adds its typeNumber, shifted by TypeShift.
	index int
	named *ir.Value

	amount, value, lost *ir.Value
	tactic              *entry // that chose the action
}

// TypeShift is where the index of a Damaged event has 1 + its place in Program.Types, or 0 for an action's own damage.
const TypeShift = 32

// typeNumber takes the type of a script's damage, which may be empty.
func (c *compiler) typeNumber(damageType name.Key) int {
	if !slices.Contains(c.Types, damageType) {
		c.Types = append(c.Types, damageType)
	}
	return 1 + slices.Index(c.Types, damageType)
}

func (c *compiler) tell(e event) {
	switch {
	case c.Variant == Counted:
		c.tally(e)
	case c.Variant.tells():
		zero := ir.I(0)
		c.If(c.Ne(c.register(regListening), zero), func() {
			c.setFloats(regOperands, cmp.Or(e.amount, zero), cmp.Or(e.value, zero), cmp.Or(e.lost, zero))
			c.Host(HostEvent, c.Variant.probes(), ir.Bits,
				ir.I(int(e.kind)), cmp.Or(e.unit.at, zero), cmp.Or(e.other.at, zero), cmp.Or(e.named, ir.I(e.index)))
		})
	}
}

// Each kind of unit has a row of counts, which the host clears after each fight.
const (
	CountDealt    = 0 // a Float, as are the next three
	CountTaken    = 8
	CountHealed   = 16
	CountRegained = 24

	countsOfHP = 32

	// For each action, from ActionCounts on.
	CountUses    = 0
	CountAttacks = 8
	CountHits    = 16
)

// ActionCounts is where a row counts the action of a rank.
func (s *Shape) ActionCounts(rank int) int { return countsOfHP + 24*s.Action(rank) }

// TacticMark is where it has a byte that says whether the tactic with a number was ever taken.
func (s *Shape) TacticMark(tactic int) int { return countsOfHP + 24*len(s.actions) + tactic }

// CountsSize is the size of a row.
func (s *Shape) CountsSize() int { return align(s.TacticMark(len(s.entries))) }

func (c *compiler) tally(e event) {
	row := func(u unit) *ir.Value {
		return c.load(u, c.pointer(cellKey{name: "counts"}, inRecord, func(b *Binding, build *plan.Build) int {
			return b.Counts + build.Kind.Index*b.CountsSize()
		}))
	}
	add := func(u unit, field *ir.Field, offset int, x *ir.Value) {
		at := row(u)
		c.Store(field, at, offset, c.Add(c.Load(field, at, offset, field.Range()), x))
	}
	ofAction := func(count int) { add(e.unit, sharedInt, c.ActionCounts(e.index-1)+count, ir.I(1)) }
	restore := func(hp *ir.Value) {
		add(e.other, sharedFloat, CountHealed, hp)
		add(e.unit, sharedFloat, CountRegained, hp)
	}
	switch e.kind { //nolint:exhaustive // the rest are not counted
	case combat.ActionUsed:
		ofAction(CountUses)
		if e.tactic != nil {
			c.Store(sharedByte, row(e.unit), c.TacticMark(c.Tactic(e.tactic.piece.Key)+e.tactic.index), ir.I(1))
		}
	case combat.AttackHit:
		ofAction(CountHits)
		ofAction(CountAttacks)
	case combat.AttackMissed, combat.AttackCancelled:
		ofAction(CountAttacks)
	case combat.Damaged, combat.StatChanged:
		add(e.unit, sharedFloat, CountTaken, e.lost)
		add(e.other, sharedFloat, CountDealt, c.Select(c.same(e.unit, e.other), ir.I(0), e.lost))
		if e.kind == combat.StatChanged {
			restore(c.arith(ir.Max, e.amount, ir.I(0)))
		}
	case combat.Healed:
		restore(e.amount)
	case combat.UnitRevived:
		restore(e.value)
	}
}
