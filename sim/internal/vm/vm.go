// Package vm runs the IR by walking its tree. It starts at once, so it serves until a program has run
// for long enough to repay compiling. It is also the oracle for the emitter and the passes.
// It may depend on ir.
package vm

import (
	"errors"
	"fmt"
	"math"

	"github.com/oddsmith/oddsmith/sim/internal/ir"
)

// An Instance is a program with a memory of its own.
type Instance struct {
	// Check makes it panic if a value leaves the range that it claims.
	Check bool

	// Steps counts the instructions that have run.
	Steps int64

	program *Program
	host    ir.HostFunc
	memory  []byte
	globals []uint64
	stack   []uint64
}

// Instantiate makes an instance whose Host calls go to host.
func (p *Program) Instantiate(host ir.HostFunc) *Instance {
	return &Instance{program: p, host: host, globals: make([]uint64, len(p.globals))}
}

// Memory implements [ir.Instance].
func (in *Instance) Memory(size int) ([]byte, error) {
	if size > len(in.memory) {
		in.memory = append(in.memory, make([]byte, size-len(in.memory))...)
	}
	return in.memory, nil
}

var errTrap = errors.New("vm: trap")

// Run implements [ir.Instance].
func (in *Instance) Run() error {
	if _, trapped := in.call(in.program.entry, nil, nil); trapped {
		return errTrap
	}
	return nil
}

// Close implements [ir.Instance].
func (in *Instance) Close() {}

// call runs a function on some slots of the caller's frame. A frame stays good if the stack moves.
func (in *Instance) call(fn *function, caller []uint64, args []int32) (result uint64, trapped bool) {
	base := len(in.stack)
	in.stack = append(in.stack, fn.frame...)
	frame := in.stack[base:]
	for i, arg := range args {
		frame[fn.params[i]] = caller[arg]
	}
	trapped = in.run(fn.body, frame) != nil
	in.stack = in.stack[:base]
	return frame[fn.result], trapped
}

// abort is a branch out of everything.
var abort = new(ir.Value)

// run returns the label that the code branches to, or nil if it comes to its end.
func (in *Instance) run(code []node, frame []uint64) *ir.Value {
	in.Steps += int64(len(code))
	for i := range code {
		n := &code[i]
		a, b := frame[n.args[0]], frame[n.args[1]]
		switch n.op { //nolint:exhaustive // ir.Eval has the rest
		case ir.Narrow:
			frame[n.to] = a
		case ir.Get:
			frame[n.to] = in.globals[n.offset]
		case ir.Set:
			in.globals[n.offset] = a
		case ir.Load:
			frame[n.to] = n.value.Field.Read(in.memory[int(a)+n.offset:])
		case ir.Store:
			n.value.Field.Write(in.memory[int(a)+n.offset:], b)
		case ir.Branch:
			return n.value.Target
		case ir.If, ir.Switch:
			if to := in.run(n.bodies[a], frame); to != nil {
				return to
			}
		case ir.Block, ir.Loop, ir.Copy, ir.Call, ir.Host, ir.Trap:
			if to := in.rare(n, frame); to != nil {
				return to
			}
		default:
			frame[n.to] = ir.Eval(n.op, n.from, n.result, a, b, frame[n.args[2]])
		}
		if in.Check && n.result != ir.Void {
			checkRange(n.value, ir.Decode(n.result, frame[n.to]))
		}
	}
	return nil
}

func (in *Instance) rare(n *node, frame []uint64) (branch *ir.Value) {
	switch n.op { //nolint:exhaustive // run has the rest
	case ir.Copy:
		size := frame[n.args[2]]
		copy(in.memory[frame[n.args[0]]:][:size], in.memory[frame[n.args[1]]:][:size])
	case ir.Call:
		result, trapped := in.call(n.callee, frame, n.more)
		if trapped {
			return abort
		}
		frame[n.to] = result
	case ir.Host:
		var args [ir.HostArgs]uint64
		for i, arg := range n.more {
			args[i] = frame[arg]
		}
		frame[n.to] = in.host(n.offset, args)
	case ir.Trap:
		return abort
	default:
		branch = in.run(n.bodies[0], frame)
		for branch == n.value && n.op == ir.Loop {
			branch = in.run(n.bodies[0], frame)
		}
		if branch != n.value {
			return branch
		}
	}
	return nil
}

func checkRange(v *ir.Value, x float64) {
	if !math.IsNaN(x) && !v.Range.Holds(ir.Point(x)) {
		panic(fmt.Sprintf("vm: operation %d on %v gave %v, outside %v", v.Op, v.Field, x, v.Range))
	}
}
