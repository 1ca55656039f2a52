package engine

import (
	"errors"
	"fmt"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/oddsmith/oddsmith/sim/internal/board"
	"github.com/oddsmith/oddsmith/sim/internal/combat"
	"github.com/oddsmith/oddsmith/sim/internal/diag"
	"github.com/oddsmith/oddsmith/sim/internal/dist"
	"github.com/oddsmith/oddsmith/sim/internal/ir"
	"github.com/oddsmith/oddsmith/sim/internal/lower"
	"github.com/oddsmith/oddsmith/sim/internal/plan"
	"github.com/oddsmith/oddsmith/sim/internal/vm"
	"github.com/oddsmith/oddsmith/sim/internal/wasm"
)

// A program is a lower.Program that can be run, and the machines that are free to run it.
type program struct {
	*lower.Program
	tree   *vm.Program
	code   func() (*wasm.Program, error) // compiles it, once
	runner Runner
	steps  atomic.Int64 // that it has been walked, or soon would be

	mutex sync.Mutex
	idle  []*Machine
}

// compile is called with the variant's shelf locked, so that workers wait for one compile and do not repeat it.
func (ps *Programs) compile(shape *lower.Shape, variant lower.Variant) *program {
	ps.shelves[variant].compiled++
	p := &program{Program: lower.Lower(shape, variant, ps.Passes), runner: ps.Runner}
	p.tree = vm.New(p.Module)
	p.code = sync.OnceValues(func() (*wasm.Program, error) { return wasm.Compile(p.Module) })
	return p
}

// The walker's steps in the time that compiling takes for one instruction, and in one step of work.
const (
	stepsPerInstruction = 700
	stepsPerWork        = 50

	plenty = 1 << 60
)

// repaysCompiling reports whether walking has cost as much as compiling will. Both give the same bits.
func (p *program) repaysCompiling() bool {
	return p.runner == MachineCode ||
		p.runner == Quickest && (p.Long || p.steps.Load() > stepsPerInstruction*int64(p.tree.Size))
}

// expect counts work that is sure to come, if that settles it.
func (p *program) expect(work float64) {
	if work*stepsPerWork > stepsPerInstruction*float64(p.tree.Size) {
		p.wanted()
	}
}

// wanted marks a program that is made because much work has come, or will.
func (p *program) wanted() *program {
	p.steps.Store(plenty)
	return p
}

func (p *program) isFolded() bool { return len(p.Plans) == 1 && p.Breadth == lower.Tight }

// A Machine is an instance of a program, with a plan in its memory. It serves one goroutine.
type Machine struct {
	*lower.Binding
	*lower.Registers
	Memory []byte // a call may move it
	Ground board.Board

	// Watch, unless nil, hears the events of a call.
	Watch func(Event)

	encounter *Encounter
	program   *program
	instance  ir.Instance
	walker    *vm.Instance // the same, until it is compiled

	cause  error // that the host has found, for the failure that follows
	halted error
	host   hostSpace

	decision Decision // the latest
}

// machine binds the encounter to a free machine of a program.
func (e *Encounter) machine(p *program) (*Machine, error) {
	m := p.take()
	var room []byte
	if m.Binding != nil {
		room = m.Image
	}
	m.Binding, m.encounter, m.host = p.Bind(e.Plan, room), e, hostSpace{}
	m.decision.number = 0
	if err := m.findMemory(); err != nil {
		return nil, err
	}
	copy(m.Memory[m.Origin:], m.Image)
	clear(m.Memory[:m.Stack])
	return m, nil
}

func (m *Machine) findMemory() (err error) {
	m.Memory, err = m.instance.Memory(m.Origin + len(m.Image))
	if err != nil {
		return err
	}
	m.Registers = (*lower.Registers)(unsafe.Pointer(&m.Memory[0]))
	if m.Ground.Layout != m.Floor {
		m.Ground = board.Board{Layout: m.Floor}
	}
	m.Ground.Bytes = m.Memory[m.Board:][:m.Floor.Size]
	if g := m.Plan.Ground; g != nil && m.Variant != lower.ProbeListed && m.Variant != lower.ProbeSampled {
		m.Ground.Surface = g.Bare.Surface
	}
	return nil
}

// speedUp moves the machine from the tree-walker to machine code, if the time has come.
func (m *Machine) speedUp() error {
	m.program.steps.Add(m.walker.Steps)
	m.walker.Steps = 0
	if !m.program.repaysCompiling() {
		return nil
	}
	code, err := m.program.code()
	if err != nil {
		return err
	}
	instance, err := code.Instantiate(m.answer)
	if err != nil {
		return err
	}
	before := m.Memory
	m.instance, m.walker = instance, nil
	err = m.findMemory()
	copy(m.Memory, before)
	return err
}

func (p *program) take() (m *Machine) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if n := len(p.idle); n > 0 {
		m, p.idle = p.idle[n-1], p.idle[:n-1]
		return m
	}
	m = &Machine{program: p}
	m.walker = p.tree.Instantiate(m.answer)
	m.instance, m.walker.Check = m.walker, p.runner == TreeWalker
	return m
}

// Release gives the machine back, for another plan. It may be nil.
func (m *Machine) Release() {
	if m == nil {
		return
	}
	p := m.program
	m.encounter, m.Watch = nil, nil
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if len(p.idle) < 2*runtime.GOMAXPROCS(0) {
		p.idle = append(p.idle, m)
	} else {
		m.instance.Close()
	}
}

// Canonical returns a machine of Listed or of a probe.
func (e *Encounter) Canonical(variant lower.Variant) (*Machine, error) {
	const spare = 40 // a fight with more summons is too large to list
	e.Plan = e.Roomier(spare)
	return e.machine(e.canonical(variant))
}

// noIndex is for a failure outside any numbered fight.
const noIndex = -1

// Run makes a call that is in no numbered fight, and returns its work.
func (m *Machine) Run() (work int64, err error) {
	m.Ticks.SetBits(m.Memory, 0, 0)
	m.RoundBegan.SetBits(m.Memory, 0, 0)
	m.Alarm.SetBits(m.Memory, 0, lower.PollTicks)
	if m.Variant == lower.Listed && m.Plan.Ground != nil {
		m.redraw()
		m.Ticks.SetBits(m.Memory, 0, uint64(40+m.Floor.Size/16))
	}
	err = m.call(func() int64 { return noIndex })
	return int64(m.Ticks.Bits(m.Memory, 0) >> lower.TickShift), err
}

// ErrNoRoom stops a fight that summons more units than its plan has room for. With plan.Roomier it plays the same.
var ErrNoRoom = errors.New("no room for another summoned unit")

// call calls the program. The error is a diag.List, ErrNoRoom, or what Halt returned.
func (m *Machine) call(index func() int64) error {
	if m.walker != nil {
		if err := m.speedUp(); err != nil {
			return err
		}
	}
	m.Failure.Site, m.Listening, m.cause, m.halted = 0, 0, nil, nil
	if m.Watch != nil {
		m.Listening = 1
	}
	err := m.instance.Run()
	switch {
	case err == nil || errors.Is(m.cause, dist.ErrTooWide):
		return nil
	case m.halted != nil:
		return m.halted
	case m.Failure.Site > 0 && m.Sites[m.Failure.Site-1].NoRoom:
		return ErrNoRoom
	default:
		return m.failure(err, index())
	}
}

// failure words a trap.
func (m *Machine) failure(trap error, index int64) error {
	f := m.Failure
	self, target := m.BuildAt(int(f.Self)), m.BuildAt(int(f.Target))
	pos, cause := m.Plan.Encounter.Pos, m.cause
	if list, placed := errors.AsType[diag.List](cause); placed {
		pos, cause = list[0].Pos, errors.New(list[0].Message)
	} else if f.Site > 0 {
		site := m.Sites[f.Site-1]
		pos = site.Where(m.Plan, self, f.X)
		if site.Cause != nil {
			cause = site.Cause(m.Plan, self, f.X, f.Y)
		}
	} else {
		self, cause = nil, fmt.Errorf("the fight could not go on: %s", strings.SplitN(trap.Error(), "\n", 2)[0])
	}
	var where []string
	if self != nil {
		where = append(where, self.Unit.Name)
		if target != nil && f.Target != f.Self {
			where[0] += " against " + target.Unit.Name
		}
	}
	if index != noIndex {
		where = append(where, fmt.Sprintf("in fight %d", index))
	}
	if len(where) == 0 {
		return diag.Errorf(pos, "%v", cause)
	}
	return diag.Errorf(pos, "%v (%s)", cause, strings.Join(where, ", "))
}

// BuildAt returns the build of the unit at an address, or nil for 0.
func (m *Machine) BuildAt(unit int) *plan.Build {
	if unit == 0 {
		return nil
	}
	return m.encounter.Drawer.Build(m.Build.Int(m.Memory, unit))
}

// Results are those of the last call.
func (m *Machine) Results(n int) []combat.Result {
	return unsafe.Slice((*combat.Result)(unsafe.Pointer(&m.Memory[m.Layout.Results])), n)
}

// Measures holds those of each of the last call's fights in turn: NaN where a when failed.
func (m *Machine) Measures(n int) []float64 {
	return unsafe.Slice((*float64)(unsafe.Pointer(&m.Memory[m.Layout.Measures])), n*m.MeasureCount())
}

// Side yields the address of each of a side's units: of all its waves, or of just the present one.
func (m *Machine) Side(side combat.Side, all bool) func(yield func(int) bool) {
	return func(yield func(int) bool) {
		unit, end := m.Records[side], m.End[side].Int(m.Memory, 0)
		if !all {
			unit = m.View.First[side].Int(m.Memory, 0)
		}
		for unit < end && yield(unit) {
			unit += m.RecordSize
		}
	}
}
