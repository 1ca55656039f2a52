package builds

import (
	"context"
	"math"
	"slices"

	"github.com/oddsmith/oddsmith/analysis/internal/lists"
)

// A guide predicts any build from a model, to choose the ones that are worth fighting.
type guide struct {
	*model
	bonus [][]float64 // by two options: their synergy, if it stands out from noise
	trust float64
}

func newGuide(m *model) *guide {
	g := &guide{model: m, bonus: make([][]float64, len(m.groups)), trust: m.trust()}
	for o := range g.bonus {
		g.bonus[o] = make([]float64, len(m.groups))
	}
	const standsOut = 3 // standard errors
	for _, p := range m.synergies(m.candidates()) {
		if slices.Contains(m.terms, p.pair) || math.Abs(p.z) > standsOut && !m.thin(p.pair) {
			g.bonus[p.pair[0]][p.pair[1]], g.bonus[p.pair[1]][p.pair[0]] = p.value, p.value
		}
	}
	return g
}

// worth is what an option adds to the rest of a build, in place of one of its own.
func (g *guide) worth(option int, b Build, replaced int) float64 {
	sum := g.coefficients[option]
	for _, o := range b {
		if o != replaced {
			sum += g.bonus[option][o]
		}
	}
	return sum
}

// predict is on the scale of the regression, where builds that always win still differ.
func (g *guide) predict(b Build) float64 {
	sum := g.coefficients[len(g.groups)]
	for i, o := range b {
		sum += g.worth(o, b[:i], -1)
	}
	return settled(sum)
}

// promise is how extreme a surveyed build is likely to be. Its own fights can speak for it against the
// model, which knows nothing of three options together.
func (g *guide) promise(e *entry, sign float64) float64 {
	const tieBreak = 1e-6
	predicted := g.predict(e.build)
	likely := g.figure(predicted) + g.trust*(e.Mean-g.figure(predicted))
	own := g.bounds(e, 1)
	return max(sign*likely, min(sign*own.Low, sign*own.High)) + sign*tieBreak*predicted
}

// surveyed returns each build of the rows once.
func (g *guide) surveyed() []*entry {
	entries := make([]*entry, len(g.rows))
	for i, row := range g.rows {
		entries[i] = g.entry(row.build)
	}
	return lists.Unique(entries)
}

// climb swaps each option but one for the best that may take its place, until none gains (coordinate ascent).
func (g *guide) climb(b Build, sign float64, kept int) Build {
	const mostSweeps = 8
	for sweep, moved := 0, true; moved && sweep < mostSweeps; sweep++ {
		moved = false
		for _, out := range b {
			if out == kept {
				continue
			}
			loss := func(o int) float64 { return -sign * settled(g.worth(o, b, out)) }
			now := loss(out)
			better := lists.Filter(g.members[g.groups[out]], func(o int) bool { return loss(o) < now })
			lists.SortBy(better, loss)
			for _, in := range better {
				if next := swapped(b, out, in); next != nil && g.space.Allows(next) {
					b, moved = next, true
					break
				}
			}
		}
	}
	return b
}

// peaks climbs from some leaders and from some builds at random, and returns up to n builds at or beside the tops.
func (g *guide) peaks(ctx context.Context, leaders []*entry, sign float64, n int) []*entry {
	const starts = 100
	var tops []*entry
	for i := 0; i < starts && ctx.Err() == nil; i++ {
		tops = append(tops, g.entry(g.climb(leaders[i%len(leaders)].build, sign, -1)),
			g.entry(g.climb(g.Builds[i%len(g.Builds)], sign, -1)))
	}
	tops = lists.Unique(tops)
	lists.SortBy(tops, func(e *entry) float64 { return -sign * g.predict(e.build) })
	tops = tops[:min(len(tops), n/4)]
	return slices.Concat(tops, g.untried(tops, sign, n-len(tops)))
}

// untried returns the n most promising builds that differ from one of some entries by one option, and have not raced.
func (g *guide) untried(entries []*entry, sign float64, n int) []*entry {
	var near []Build
	for _, e := range entries {
		for _, out := range e.build {
			for _, in := range g.members[g.groups[out]] {
				if b := swapped(e.build, out, in); b != nil {
					near = append(near, b)
				}
			}
		}
	}
	lists.SortBy(near, func(b Build) float64 { return -sign * g.predict(b) })
	var found []*entry
	for i := 0; i < len(near) && len(found) < n; i++ {
		if !g.space.Allows(near[i]) {
			continue
		}
		if e := g.entry(near[i]); e.shared == 0 && !slices.Contains(found, e) {
			found = append(found, e)
		}
	}
	return found
}

// contenders lists, for each option, the builds that might be its best. If not all were fought, those are its most
// promising ones, and the tops of climbs from them. An option that the model puts in a good build gets none.
func (g *guide) contenders(ctx context.Context, good float64) [][]*entry {
	const starts = 4
	field := g.surveyed()
	lists.SortBy(field, func(e *entry) float64 { return -g.promise(e, 1) })
	contenders := make([][]*entry, len(g.groups))
	for _, e := range field {
		for _, o := range e.build {
			if g.Complete || len(contenders[o]) < starts {
				contenders[o] = append(contenders[o], e)
			}
		}
	}
	for o := 0; !g.Complete && o < len(contenders) && ctx.Err() == nil; o++ {
		for _, e := range contenders[o] {
			top := g.entry(g.climb(e.build, 1, o))
			contenders[o] = lists.Unique(append(contenders[o], top))
			if g.figure(g.predict(top.build)) >= good {
				contenders[o] = nil
				break
			}
		}
	}
	return contenders
}
