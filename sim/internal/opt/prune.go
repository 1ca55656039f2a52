package opt

import (
	"slices"

	"github.com/oddsmith/oddsmith/sim/internal/ir"
)

// A pruner marks what is needed, starting from what the host can see, and then sweeps the rest.
// A write is needed only once something needed reads its field or variable.
type pruner struct {
	needed  map[*ir.Value]bool
	waiting map[any][]*ir.Value // writes, by field or variable; arguments, by parameter
	read    map[any]bool
	parent  map[*ir.Value]*ir.Value
	queue   []*ir.Value
}

func prune(m *ir.Module) {
	p := &pruner{
		needed: map[*ir.Value]bool{}, waiting: map[any][]*ir.Value{},
		read: map[any]bool{}, parent: map[*ir.Value]*ir.Value{},
	}
	funcs := m.Funcs()
	for _, fn := range funcs {
		p.survey(fn.Body, nil)
		p.need(fn.Result)
	}
	for len(p.queue) > 0 {
		v := p.queue[len(p.queue)-1]
		p.queue = p.queue[:len(p.queue)-1]
		p.follow(v)
	}
	for _, fn := range funcs {
		fn.Body = p.sweep(fn.Body)
	}
	for _, fn := range funcs {
		fn.Params = slices.DeleteFunc(fn.Params, func(param *ir.Value) bool { return !p.needed[param] })
	}
}

func (p *pruner) survey(code []*ir.Value, parent *ir.Value) {
	for _, v := range code {
		p.parent[v] = parent
		switch {
		case v.Op == ir.Set:
			p.waiting[v.Var] = append(p.waiting[v.Var], v)
		case v.Op == ir.Store && !v.Field.Shared:
			p.waiting[v.Field] = append(p.waiting[v.Field], v)
		case v.Op == ir.Branch:
			p.waiting[v.Target] = append(p.waiting[v.Target], v)
		case v.Op == ir.Call:
			for i, param := range v.Func.Params {
				p.waiting[param] = append(p.waiting[param], v.Args[i])
			}
			p.need(v)
		case !v.Pure() && len(v.Bodies) == 0:
			p.need(v)
		}
		for _, body := range v.Bodies {
			p.survey(body, v)
		}
	}
}

func (p *pruner) need(v *ir.Value) {
	if v != nil && !v.IsConst() && !p.needed[v] {
		p.needed[v], p.queue = true, append(p.queue, v)
	}
}

func (p *pruner) follow(v *ir.Value) {
	p.need(p.parent[v])
	if v.Op != ir.Call {
		for _, arg := range v.Args {
			p.need(arg)
		}
	}
	switch v.Op { //nolint:exhaustive // nothing waits for the rest
	case ir.Get:
		p.release(v.Var)
	case ir.Load:
		p.release(v.Field)
	case ir.Param, ir.Block, ir.Loop:
		p.release(v)
	}
}

func (p *pruner) release(what any) {
	if !p.read[what] {
		p.read[what] = true
		for _, v := range p.waiting[what] {
			p.need(v)
		}
	}
}

func (p *pruner) sweep(code []*ir.Value) []*ir.Value {
	code = slices.DeleteFunc(code, func(v *ir.Value) bool { return !p.needed[v] })
	for _, v := range code {
		for i, body := range v.Bodies {
			v.Bodies[i] = p.sweep(body)
		}
		if v.Op == ir.Call {
			args := v.Args[:0]
			for i, param := range v.Func.Params {
				if p.needed[param] {
					args = append(args, v.Args[i])
				}
			}
			v.Args = args
		}
	}
	return code
}
