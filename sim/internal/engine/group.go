package engine

import (
	"github.com/oddsmith/oddsmith/sim/internal/combat"
	"github.com/oddsmith/oddsmith/sim/internal/fold"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
)

// group compiles count, sum, highest or lowest.
func (s scope) group(e *rules.Expr) value {
	f, op, which, work := s.f, e.Op, e.Index, 1+effort(fold.ReadsOf(e.Args...))
	var where test
	if x, settled := fold.Constant(e.Args[0]); !settled || x == 0 {
		where = s.test(e.Args[0])
	}
	each := constant(1)
	if op != rules.Count {
		each = s.value(e.Args[1])
	}
	reach, near := nearness(e.Args[0])
	adjacent := near && f.board != nil && reach == 1 && which == rules.Enemies
	justAdjacent := adjacent && (e.Args[0].Op == rules.Equal || e.Args[0].Op == rules.LessOrEqual) && fold.IsConstant(e.Args[0].Args[1], 1)
	var buffer []*unit
	return func(u, _ *unit) float64 {
		members, where := u.side(which).standing, where
		if adjacent {
			if members = f.adjacentEnemies(u); len(members) == 0 {
				return 0
			} else if justAdjacent && u.state == combat.Standing {
				where = nil
			}
		} else if near && f.board != nil {
			buffer = f.within(buffer[:0], u, members, reach)
			members = buffer
		}
		if f.spend(work*int64(len(members)), &e.Pos, u); f.err != nil {
			return 0
		}
		result, empty := 0.0, true
		for _, t := range members {
			if where != nil && !where(u, t) {
				continue
			}
			switch x := each(u, t); {
			case empty:
				result, empty = x, false
			case op == rules.Highest:
				result = max(result, x)
			case op == rules.Lowest:
				result = min(result, x)
			default:
				result += x
			}
		}
		return result
	}
}

// nearness finds a where that begins by bounding the distance, so that the far need not be asked.
func nearness(where *rules.Expr) (reach int, bounded bool) {
	switch where.Op {
	case rules.And:
		return nearness(where.Args[0])
	case rules.Equal, rules.Less, rules.LessOrEqual:
		return count(where.Args[1].Number), where.Args[0].Op == rules.Distance && where.Args[1].Op == rules.Number
	default:
		return 0, false
	}
}
