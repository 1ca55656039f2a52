package engine

import (
	"slices"

	"github.com/oddsmith/oddsmith/sim/internal/combat"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
)

// A rank scores a candidate. The lowest score wins, so highest X has the sign -1.
type rank struct {
	value value
	sign  float64
	stat  int // if the value is just this stat of the target, else -1
}

func (s scope) rank(e *rules.Expr, highest bool) rank {
	r := rank{value: s.value(e), sign: 1, stat: -1}
	if highest {
		r.sign = -1
	}
	if slot, ok := s.slot(e, rules.Target); ok {
		r.stat = slot
	}
	return r
}

// candidates lists, in listed order, the units that an option could be used on,
// a move's route aside. The list is good until the next call, and is not to be changed.
func (f *Fight) candidates(u *unit, o *option) []*unit {
	var all []*unit
	switch o.aim {
	case rules.AtEnemy, rules.AtEnemies:
		all = u.enemies.standing
	case rules.AtAlly, rules.AtAllies:
		all = u.allies.standing
	case rules.AtSelf:
		if u.state == combat.Standing {
			all = f.units[u.index : u.index+1]
		}
	case rules.AtFallen:
		all = f.found[:0]
		for _, t := range u.allies.units {
			if t.state == combat.Fallen {
				all = append(all, t)
			}
		}
		f.found = all
	}
	switch {
	case o.touches:
		all = f.adjacentEnemies(u)
	case o.reach != nil:
		f.found = f.within(f.found[:0], u, all, count(o.reach(u, nil)))
		all = f.found
	}
	f.spend(2+o.work*int64(len(all)), &o.def.Pos, u)
	if o.threshold != nil {
		f.found = o.threshold.sift(f.found[:0], u, all)
		return f.found
	}
	if o.filter != nil {
		passed := f.found[:0]
		for _, t := range all {
			if o.filter(u, t) {
				passed = append(passed, t)
			}
		}
		f.found, all = passed, passed
	}
	return all
}

// aim returns an option's one target, or nil.
func (f *Fight) aim(u *unit, o *option, wanted *unit) *unit {
	all := f.candidates(u, o)
	switch {
	case len(all) == 0:
		return nil
	case len(all) == 1 && o.move == rules.Stay:
		return all[0]
	case o.move != rules.Stay || wanted != nil:
		f.beginPicking(u, o, all)
		return f.pickNext(u, o, wanted)
	default:
		return f.pick(u, o, all)
	}
}

// pick chooses among one candidate or more.
func (f *Fight) pick(u *unit, o *option, all []*unit) *unit {
	switch {
	case len(all) == 1 || o.first:
		return all[0]
	case len(o.ranks) == 0:
		return all[f.below(&u.rng, len(all))]
	case len(o.ranks) == 1 && o.ranks[0].stat >= 0:
		f.Work += int64(len(all) / 4)
		return lowest(all, o.ranks[0].stat, o.ranks[0].sign)
	default:
		f.score(u, o, all)
		return all[f.best(u, o, len(all))]
	}
}

// lowest is the commonest pick, lowest target.hp and its like, without a closure.
func lowest(all []*unit, slot int, sign float64) *unit {
	best := all[0]
	score := sign * best.values[slot]
	for _, t := range all[1:] {
		if x := float64(sign * t.values[slot]); x < score-rules.Epsilon {
			best, score = t, x
		}
	}
	return best
}

// aimAtSeveral pushes up to most targets onto f.targets.
func (f *Fight) aimAtSeveral(u *unit, o *option, wanted *unit, most int) {
	all := f.candidates(u, o)
	if o.inListedOrder() && o.move == rules.Stay {
		first := len(f.targets)
		f.targets = append(f.targets, all...)
		if i := slices.Index(all, wanted); i > 0 {
			copy(f.targets[first+1:], all[:i])
			f.targets[first] = wanted
		}
		f.targets = f.targets[:first+min(most, len(all))]
		return
	}
	f.beginPicking(u, o, all)
	for ; most > 0; most-- {
		t := f.pickNext(u, o, wanted)
		if t == nil {
			return
		}
		f.targets = append(f.targets, t)
	}
}

func (a *action) inListedOrder() bool {
	return a.first || a.aim == rules.AtEnemies || a.aim == rules.AtAllies
}

// beginPicking scores each candidate once, for pickNext.
func (f *Fight) beginPicking(u *unit, o *option, all []*unit) {
	f.unpicked = append(f.unpicked[:0], all...)
	f.score(u, o, all)
}

func (f *Fight) score(u *unit, o *option, all []*unit) {
	scores := f.scores[:0]
	if n := len(all); n > 1 && !o.inListedOrder() {
		scores = slices.Grow(scores, n*len(o.ranks))[:n*len(o.ranks)]
		for r := range o.ranks {
			rank := &o.ranks[r]
			for i, t := range all {
				scores[i*len(o.ranks)+r] = rank.sign * rank.value(u, t)
			}
		}
	}
	f.scores = scores
}

// pickNext returns the best candidate not yet picked, or nil. A move's routes
// are searched best first, because the search costs more than all the scores.
func (f *Fight) pickNext(u *unit, o *option, wanted *unit) *unit {
	for len(f.unpicked) > 0 {
		i := -1
		if wanted != nil {
			i = slices.Index(f.unpicked, wanted)
		}
		if i < 0 {
			i = f.best(u, o, len(f.unpicked))
		}
		t := f.unpicked[i]
		if o.move != rules.Stay && f.findRoute(u, t, o.action) && o.targets == nil && !o.inListedOrder() {
			return t // the only one that will be asked for
		}
		f.unpicked = slices.Delete(f.unpicked, i, i+1)
		if n := len(o.ranks); len(f.scores) > 0 {
			f.scores = slices.Delete(f.scores, i*n, (i+1)*n)
		}
		if o.move == rules.Stay || f.route.steps != 0 {
			return t
		}
	}
	return nil
}

// best returns the place of the best of the candidates that were scored.
func (f *Fight) best(u *unit, o *option, candidates int) int {
	n, scores := len(o.ranks), f.scores
	switch {
	case candidates == 1 || o.inListedOrder():
		return 0
	case n == 0:
		return f.below(&u.rng, candidates)
	}
	f.Work += int64(candidates / 2)
	best := 0
	for i := 1; i < candidates; i++ {
		for r := range n {
			if gap := scores[i*n+r] - scores[best*n+r]; gap > rules.Epsilon {
				break
			} else if gap < -rules.Epsilon {
				best = i
				break
			}
		}
	}
	return best
}
