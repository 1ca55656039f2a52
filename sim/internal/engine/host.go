package engine

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/oddsmith/oddsmith/sim/internal/combat"
	"github.com/oddsmith/oddsmith/sim/internal/dist"
	"github.com/oddsmith/oddsmith/sim/internal/fold"
	"github.com/oddsmith/oddsmith/sim/internal/ir"
	"github.com/oddsmith/oddsmith/sim/internal/lower"
	"github.com/oddsmith/oddsmith/sim/internal/plan"
	"github.com/oddsmith/oddsmith/sim/internal/random"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
)

// hostSpace is what the host keeps from call to call, so that a fight allocates nothing.
type hostSpace struct {
	stream    random.Stream
	members   []*plan.Member
	kinds     []*plan.Kind
	faces     []int
	sorter    sorter
	squares   []square
	key       []byte
	rolls     map[string]dist.Dist
	templates map[*plan.Build][]byte
}

// answer is the machine's ir.HostFunc.
func (m *Machine) answer(function int, x [ir.HostArgs]uint64) uint64 {
	a, b, c := int(x[0]), int(x[1]), int(x[2])
	switch function {
	case lower.HostToward:
		from, goal := lower.PackedSquare(x[0]), lower.PackedSquare(x[1])
		steps, work := m.Ground.Toward(from, goal, c != 0)
		return searched(steps, steps == 0 && from.Distance(goal) > 1, work)
	case lower.HostRoute:
		return searched(m.Ground.Route(lower.PackedWalk(x[0], x[1], x[2])))
	case lower.HostAway:
		from := lower.PackedSquare(x[0])
		return uint64(m.Ground.Affordable(m.Ground.Away(from, lower.PackedSquare(x[1])), from, c))
	case lower.HostPoll:
		return m.whole(m.poll(a, b))
	case lower.HostEvent:
		m.tell(combat.EventKind(a), b, c, int(x[3]))
	case lower.HostMath:
		return m.number(fold.Apply(rules.Op(a), m.Operands[:b]))
	case lower.HostLookup:
		return m.number(m.lookUp(m.Sites[a-1].Lookup))
	case lower.HostKeep:
		return uint64(m.keep(m.seeded(x[0]), b, c, int(x[3])))
	case lower.HostRoll:
		return m.number(m.roll(a))
	case lower.HostOutside:
		return m.number(m.outside(a, b))
	case lower.HostDrawBuild:
		return m.whole(m.drawBuild(a, m.source(x[1]), c&0xffff, int(x[3]), c>>16))
	case lower.HostEquip:
		return m.whole(m.equip(a, m.Sites[b-1].Equip, m.source(x[2]), int(x[3])))
	case lower.HostSort:
		m.sortOrder(a, b)
	case lower.HostDeploy:
		return m.whole(m.deploy(m.source(x[0]), b))
	case lower.HostPlace:
		return m.whole(m.enter(m.source(x[0]), b, c))
	case lower.HostRoom:
		return uint64(m.Ground.FreeCount())
	}
	return 0
}

func (m *Machine) whole(n int, err error) uint64 {
	if err != nil {
		m.cause, n = err, -1
	}
	return uint64(n)
}

func (m *Machine) number(x float64, err error) uint64 {
	if errors.Is(err, dist.ErrTooWide) {
		m.Paths.TooWide = 1
	}
	if err != nil {
		m.cause, x = err, math.NaN()
	}
	return math.Float64bits(x)
}

func (m *Machine) seeded(bits uint64) *random.Stream {
	m.host.stream = random.Stream(bits)
	return &m.host.stream
}

var errRunaway = fmt.Errorf(
	"this rule was running when one round passed the limit of %d million steps; look for a loop that is too long",
	lower.RoundWork/1_000_000)

// poll ends a fight that runs away, or that is no longer wanted.
func (m *Machine) poll(ticks, roundBegan int) (alarm int, err error) {
	limit := roundBegan + lower.RoundWork<<lower.TickShift
	if ticks > limit {
		return 0, errRunaway
	}
	if halt := m.encounter.Halt; halt != nil {
		m.halted = halt()
	}
	return min(ticks+lower.PollTicks, limit), m.halted
}

func (m *Machine) lookUp(e *rules.Expr) (float64, error) {
	var keys [2]rules.TableKey
	for i, arg := range e.Args {
		var err error
		switch x := m.Operands[i]; arg.Op { //nolint:exhaustive // the rest are numbers
		case rules.ActionField:
			keys[i] = m.Plan.FieldKey(m.actionNumbered(int(x)), arg)
		case rules.OptionOf:
			keys[i], err = m.BuildAt(int(x)).OptionKey(arg.Index)
		default:
			keys[i].Number = x
		}
		if err != nil {
			return 0, err
		}
	}
	entry, err := fold.Entry(&m.Plan.Game.Tables[e.Index], keys[:len(e.Args)])
	if err != nil {
		return 0, err
	}
	return m.Plan.Value(entry, 0)
}

// actionNumbered takes 1 + the program's number of an action, or 0 for none.
func (m *Machine) actionNumbered(n int) *rules.Action {
	if n == 0 {
		return nil
	}
	return m.actionRanked(m.RankOf(n - 1))
}

func (m *Machine) actionRanked(rank int) *rules.Action {
	index, _ := m.Plan.ActionIndex(rank)
	return &m.Plan.Game.Actions[index]
}

func (m *Machine) statusRanked(rank int) *rules.Status {
	index, _ := m.Plan.StatusIndex(rank)
	return &m.Plan.Game.Statuses[index]
}

// keep adds up the highest of some dice, or the lowest if their count is below 0.
func (m *Machine) keep(from *random.Stream, count, sides, kept int) int {
	faces := m.host.faces[:0]
	for range max(count, -count) {
		faces = append(faces, 1+from.Below(sides))
	}
	m.host.faces = faces
	slices.Sort(faces)
	if count > 0 {
		faces = faces[count-kept:]
	}
	total := 0
	for _, face := range faces[:kept] {
		total += face
	}
	return total
}

// roll takes a path through the distribution of some dice.
func (m *Machine) roll(number int) (float64, error) {
	const maxKnown = 10_000
	h, roll := &m.host, &m.Rolls[number]
	h.key = binary.AppendUvarint(h.key[:0], uint64(number))
	for _, x := range m.Operands[:roll.Operands] {
		h.key = binary.LittleEndian.AppendUint64(h.key, math.Float64bits(x))
	}
	d, known := h.rolls[string(h.key)]
	work := 8
	if !known {
		ev := dist.Evaluator{Budget: plan.DistributionBudget, Locals: m.Operands[:roll.Operands]}
		d, work = ev.Of(roll.Formula), 200
		if failure, failed := errors.AsType[dist.Failure](ev.Err); failed {
			m.Failure.Site = int64(roll.Sites[failure.Node])
		}
		if ev.Err != nil {
			return 0, ev.Err
		}
		if h.rolls == nil || len(h.rolls) == maxKnown {
			h.rolls = map[string]dist.Dist{}
		}
		h.rolls[string(h.key)], work = d, work+4*(plan.DistributionBudget-ev.Budget)
	}
	if m.Variant == lower.Listed { // a probe's work may not depend on what was tried before it
		m.Ticks.SetBits(m.Memory, 0, m.Ticks.Bits(m.Memory, 0)+uint64(work<<lower.TickShift))
	}
	return d.Values[m.Paths.Weighted(d.Chances)], nil
}

var errNoneOutside = errors.New("no roll lies outside the quota")

// outside takes a path through the rolls of a stat that its quota would keep.
func (m *Machine) outside(unit, stat int) (float64, error) {
	b := m.BuildAt(unit)
	all, err := b.Distribution(b.Base(stat), func(stat int) float64 { return m.Stats[stat].Spawn.Get(m.Memory, unit) })
	if err != nil {
		return 0, err
	}
	var kept dist.Mix
	for i, x := range all.Values {
		if lower.IsOutside(m.Plan, b.Kind.Quota(stat), x) {
			kept.Add(x, all.Chances[i])
		}
	}
	if len(kept) == 0 {
		return 0, errNoneOutside
	}
	m.Ticks.SetBits(m.Memory, 0, m.Ticks.Bits(m.Memory, 0)+uint64((200+10*len(all.Values))<<lower.TickShift))
	d := kept.Dist()
	return d.Values[m.Paths.Weighted(d.Chances)], nil
}
