package engine

import (
	"github.com/oddsmith/oddsmith/sim/internal/fold"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
)

// maxRemembered is how many units' pairs are remembered: the memory grows with its square.
const maxRemembered = 256

// A memo is a formula's value for a pair of units. Versions only rise, so their
// sum is unchanged only if both are.
type memo struct {
	versions uint64
	value    float64
}

func (s scope) named(e *rules.Expr) value {
	f, who := s.f, e.Who
	var body value
	switch e.Op {
	case rules.Remembered:
		return s.remember(e)
	case rules.Swapped:
		body = s.value(e.Args[0])
	default:
		body = s.redefined(e.Index)
	}
	switch who {
	case rules.Self:
		return body
	case rules.Target:
		return func(u, t *unit) float64 { return body(t, u) }
	default:
		return func(u, _ *unit) float64 { return body(f.attacker, u) }
	}
}

// redefined evaluates whichever version of a formula self has.
func (s scope) redefined(index int) value {
	s.Self, s.Target = nil, nil
	versions := map[*rules.Expr]value{}
	return func(u, t *unit) float64 {
		body := u.build.Formula(index)
		version := versions[body]
		if version == nil {
			version = s.value(s.Expr(body))
			versions[body] = version
		}
		return version(u, t)
	}
}

// remember keeps a costly formula's value until either unit changes. Tactics ask
// the same of every enemy, action after action.
func (s scope) remember(e *rules.Expr) value {
	f, within := s.f, s.remembered
	s.remembered = true
	body := s.value(e.Args[0])
	if within || f.options.NoShortcuts {
		return body
	}
	first := maxRemembered * numberOf(f.remembered, e.Index)
	return func(u, t *unit) float64 {
		if at := uint(first + t.index); at < uint(len(u.memory)) && t.index < maxRemembered && u.memory[at].versions == u.version+t.version {
			return u.memory[at].value
		}
		return u.learn(first, t, body(u, t))
	}
}

func (u *unit) learn(first int, t *unit, x float64) float64 {
	if t.index < maxRemembered {
		for len(u.memory) <= first+t.index {
			u.memory = append(u.memory, memo{})
		}
		u.memory[first+t.index] = memo{u.version + t.version, x}
	}
	return x
}

func (s scope) lookup(e *rules.Expr) value {
	f, table := s.f, &s.Game.Tables[e.Index]
	keys, buffer := make([]key, len(e.Args)), make([]rules.TableKey, len(e.Args))
	for i, arg := range e.Args {
		keys[i] = s.key(arg)
	}
	entries := map[*rules.Expr]value{}
	return func(u, t *unit) float64 {
		for i, key := range keys {
			buffer[i] = key(u, t)
		}
		entry, err := fold.Entry(table, buffer)
		switch {
		case err != nil:
			return f.failed(e.Pos, u, t, err)
		case entry.Op == rules.Number:
			return entry.Number
		case entries[entry] == nil:
			entries[entry] = s.formula(entry)
		}
		return entries[entry](u, t)
	}
}

type key func(self, target *unit) rules.TableKey

func (s scope) key(e *rules.Expr) key {
	f := s.f
	if settled, ok := fold.SettledKey(e); ok {
		return func(_, _ *unit) rules.TableKey { return settled }
	}
	switch e.Op {
	case rules.ActionField:
		return func(_, _ *unit) rules.TableKey { return f.world.FieldKey(f.action, e) }
	case rules.OptionOf:
		return func(u, t *unit) rules.TableKey {
			key, err := f.whom(e.Who, u, t).build.OptionKey(e.Index)
			if err != nil {
				f.failed(e.Pos, u, t, err)
			}
			return key
		}
	default:
		x := s.value(e)
		return func(u, t *unit) rules.TableKey { return rules.TableKey{Number: x(u, t)} }
	}
}
