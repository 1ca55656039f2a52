package engine

import (
	"math"
	"slices"

	"github.com/oddsmith/oddsmith/sim/internal/diag"
	"github.com/oddsmith/oddsmith/sim/internal/fold"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
)

// quotaTries is how often a stat is rolled again before its quota is called impossible.
const quotaTries = 100_000

type quota struct {
	stat         int
	value, share float64
	margin       float64 // the rest lie farther than this from value
	pos          diag.Pos

	owed, left int // in this spawn: values still to give, and units still to come
}

func (f *Fight) compileQuotas(defs []rules.Quota) []quota {
	quotas := make([]quota, len(defs))
	for i, def := range defs {
		q := quota{stat: def.Stat, value: f.setting(def.Value, 0), share: f.shareSetting(def.Share, "the share"), pos: def.Value.Pos}
		if span := f.stats[q.stat].max - f.stats[q.stat].min; fold.Finite(span) {
			q.margin = span / 10
		}
		quotas[i] = q
	}
	return quotas
}

func (q *quota) begin(count int) {
	q.owed, q.left = int(fold.Round(float64(float64(count)*q.share))), count
}

// underQuota rolls a stat that has a quota. Giving each unit the value with the
// chance owed/left makes every set of units equally likely.
func (f *Fight) underQuota(u *unit, m *member, r *roll) float64 {
	q := &m.quotas[slices.IndexFunc(m.quotas, func(q quota) bool { return q.stat == r.stat })]
	base := q.value
	switch {
	case q.share == 0:
		base = r.base(u, nil)
	case f.chance(&f.rng, float64(q.owed)/float64(q.left)):
		q.owed--
	default:
		base = f.avoid(u, q, r.base)
	}
	q.left--
	outer := f.enter(1)
	defer f.exit(outer)
	f.locals[f.base] = base
	return r.value(u, nil)
}

// avoid rolls until the result is far enough from the quota's value.
func (f *Fight) avoid(u *unit, q *quota, roll value) float64 {
	var x float64
	draw := func() { x = roll(u, nil) }
	far := func() bool {
		return math.Abs(min(max(x, f.stats[q.stat].min), f.stats[q.stat].max)-q.value) > q.margin+rules.Epsilon
	}
	if f.paths == nil {
		for range quotaTries {
			if draw(); far() || f.err != nil {
				return x
			}
		}
	} else if values, chances := f.listFar(draw, far, &x); len(values) > 0 || f.paths.TooWide {
		return append(values, 0)[f.paths.Among(chances)]
	}
	f.fail(q.pos, u, nil, "the units outside this quota cannot roll a %s more than %v away from %v; widen the roll, or make the share 100%%",
		f.world.Game.Stats[q.stat].Name, q.margin, q.value)
	return x
}

// listFar returns the rolls that would be kept, and their chances given that one is.
func (f *Fight) listFar(draw func(), far func() bool, x *float64) (values, chances []float64) {
	total := 0.0
	if !f.list(maxTabled, draw, func(mass float64) {
		if far() {
			values, chances, total = append(values, *x), append(chances, mass), total+mass
		}
	}) {
		f.paths.TooWide = true
		return nil, []float64{1}
	}
	for i := range chances {
		chances[i] /= total
	}
	return values, chances
}
