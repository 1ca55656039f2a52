package wasm

import (
	"context"
	"errors"
	"runtime"
	"slices"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"

	"github.com/oddsmith/oddsmith/sim/internal/ir"
)

// A Program is a module as machine code. It has a runtime of its own, so its code is
// freed when the collector finds it and its instances unused.
type Program struct {
	runtime  wazero.Runtime
	compiled wazero.CompiledModule
}

// hostKey finds an instance's host in the context of its calls.
type hostKey struct{}

// Compile compiles a module.
func Compile(m *ir.Module) (*Program, error) {
	ctx := context.Background()
	r := wazero.NewRuntimeWithConfig(ctx, wazero.NewRuntimeConfig().WithDebugInfoEnabled(false))
	host := api.GoFunc(func(ctx context.Context, stack []uint64) {
		stack[0] = ctx.Value(hostKey{}).(ir.HostFunc)(int(stack[0]), [ir.HostArgs]uint64(stack[1:]))
	})
	ints := slices.Repeat([]api.ValueType{api.ValueTypeI64}, 1+ir.HostArgs)
	env := r.NewHostModuleBuilder("env").NewFunctionBuilder().WithGoFunction(host, ints, ints[:1]).Export("host")
	if _, err := env.Instantiate(ctx); err != nil {
		return nil, err
	}
	workers := min(runtime.GOMAXPROCS(0), 4) // the other cores would only wait for the code
	compiled, err := r.CompileModule(experimental.WithCompilationWorkers(ctx, workers), Encode(m))
	return &Program{r, compiled}, err
}

// An Instance is a program with a memory of its own. Unless closed, it lives as long as its program.
type Instance struct {
	ctx    context.Context
	run    api.Function
	module api.Module
}

// Instantiate makes an instance whose Host calls go to host.
func (p *Program) Instantiate(host ir.HostFunc) (*Instance, error) {
	ctx := context.WithValue(context.Background(), hostKey{}, host)
	m, err := p.runtime.InstantiateModule(ctx, p.compiled, wazero.NewModuleConfig().WithName(""))
	if err != nil {
		return nil, err
	}
	return &Instance{ctx, m.ExportedFunction("run"), m}, nil
}

var errMemory = errors.New("the fight needs more than 4 GB of memory")

// Memory implements [ir.Instance].
func (in *Instance) Memory(size int) ([]byte, error) {
	if more := pages(size) - pages(int(in.module.Memory().Size())); more > 0 {
		if _, ok := in.module.Memory().Grow(uint32(more)); !ok {
			return nil, errMemory
		}
	}
	memory, _ := in.module.Memory().Read(0, in.module.Memory().Size())
	return memory, nil
}

// Run implements [ir.Instance].
func (in *Instance) Run() error { return in.run.CallWithStack(in.ctx, nil) }

// Close implements [ir.Instance].
func (in *Instance) Close() { in.module.Close(in.ctx) }
