package analysis

import (
	"maps"
	"math"
	"slices"
)

// ideas returns up to n mixes that have not been fought, the likeliest first.
func (p *pool) ideas(n int) []idea {
	parents := slices.Clone(p.tried)
	sortBy(parents, func(x *mix) float64 { return farFromOne(p.strength(x)) })
	mostDoubt := math.Inf(1)
	if !p.small() && len(p.tried) > 100+2*len(p.units) {
		// By now the weights are known well enough to rule out what is so far off.
		if mostDoubt = 1; len(p.found()) > 0 {
			mostDoubt = 0.6
		}
	}
	all, heard := filter(p.draws(n/2), func(i idea) bool { return i.doubt <= mostDoubt }), 0
	for _, x := range parents {
		if x.ideas == nil {
			x.ideas = p.changes(x)
		}
		x.ideas = slices.DeleteFunc(x.ideas, func(i idea) bool { return p.byKey[keyOf(i.counts)] != nil || i.doubt > mostDoubt })
		// A few from each of many parents, as their ideas are much alike.
		const each = 4
		all = append(all, x.ideas[:min(len(x.ideas), each)]...)
		if heard += min(len(x.ideas), each); heard >= 3*n {
			break
		}
	}
	sortBy(all, func(i idea) float64 { return i.doubt })
	seen := map[string]bool{}
	all = filter(all, func(i idea) bool {
		key := keyOf(i.counts)
		isNew := !seen[key] && p.byKey[key] == nil
		seen[key] = true
		return isNew
	})
	return all[:min(len(all), n)]
}

// small reports whether there are few enough parties to try them all.
func (p *pool) small() bool {
	const few = 500
	var parties float64
	ofSize := 1.0 // the ways to choose so many monsters
	for size := 0; size <= p.most && parties <= few; size++ {
		if size >= p.least {
			parties += ofSize
		}
		ofSize = ofSize * float64(size+len(p.units)) / float64(size+1)
	}
	return parties <= few
}

// load is the strength that the weights give a mix, and its number of monsters.
func (p *pool) load(counts map[int]int) (strength float64, size int) {
	strength = p.floor
	for _, unit := range slices.Sorted(maps.Keys(counts)) {
		strength += float64(float64(counts[unit]) * p.weights[unit])
		size += counts[unit]
	}
	return strength, size
}

// kindDoubt makes a party of few kinds, which is easier to run at a table, come first.
const kindDoubt = 0.01

// changes returns the mixes that take one monster from x, add some of one unit, or both.
func (p *pool) changes(x *mix) []idea {
	type change struct {
		out, in, count int // out is -1 for none
		doubt          float64
	}
	strength := p.strength(x)
	load, size := p.load(x.counts)
	scale := strength / max(load, 1e-6) // what the weights missed
	var all []change
	for _, out := range append(slices.Sorted(maps.Keys(x.counts)), -1) {
		rest, restSize := load, size
		if out >= 0 {
			rest, restSize = rest-p.weights[out], restSize-1
		}
		for in := range p.units {
			fitting := min(p.countFor(in, 1/scale-rest), p.most-restSize)
			for _, count := range unique([]int{1, max(fitting, 1), 0}) {
				if count == 0 && (in > 0 || out < 0) || count > 0 && in == out || restSize+count < p.least || restSize+count > p.most {
					continue
				}
				doubt := farFromOne(scale*(rest+float64(float64(count)*p.weights[in]))) + farFromOne(strength)/4
				if count > 0 && x.counts[in] == 0 {
					doubt += kindDoubt
				}
				all = append(all, change{out, in, count, doubt + float64(kindDoubt*float64(len(x.counts)))})
			}
		}
	}
	sortBy(all, func(c change) float64 { return c.doubt })
	const most = 64 // all of them, in a small pool
	ideas := []idea{}
	for _, c := range all[:min(len(all), most)] {
		counts := map[int]int{}
		maps.Copy(counts, x.counts)
		counts[c.in] += c.count
		counts[c.out]--
		maps.DeleteFunc(counts, func(_, count int) bool { return count <= 0 })
		ideas = append(ideas, idea{counts, c.doubt})
	}
	return ideas
}

// draws returns up to n mixes of two or three units at random, whose weights add up.
func (p *pool) draws(n int) []idea {
	var ideas []idea
	for range 20 * n {
		counts := map[int]int{}
		left := 1 - p.floor
		for kinds := 2 + p.random.IntN(2); kinds > 0; kinds-- {
			unit, part := p.random.IntN(len(p.units)), 1.0
			if kinds > 1 {
				part = p.random.Float64()
			}
			if count := p.countFor(unit, left*part); count > 0 {
				counts[unit] += count
				left -= float64(float64(count) * p.weights[unit])
			}
		}
		if strength, size := p.load(counts); size >= p.least && size <= p.most && p.byKey[keyOf(counts)] == nil {
			ideas = append(ideas, idea{counts, farFromOne(strength) + float64(kindDoubt*float64(len(counts)))})
		}
	}
	sortBy(ideas, func(i idea) float64 { return i.doubt })
	return ideas[:min(len(ideas), n)]
}
