package match

import (
	"maps"
	"math"
	"slices"

	"github.com/oddsmith/oddsmith/analysis/internal/lists"
)

// propose returns up to n new mixes that the weights favour, the likeliest first.
func (c *chooser) propose(n int) []Mix {
	parents := lists.Filter(c.all, func(x *candidate) bool { return x.Steps == nil && !x.probe })
	var mixes []Mix
	if c.goals.onlyWins() {
		lists.SortBy(parents, func(x *candidate) float64 { return farFromOne(c.strength(x)) })
	} else {
		// Those that resemble a match can only lead to more of the same.
		good := append(c.found(), c.reached()...)
		parents = c.ranked(lists.Filter(parents, func(x *candidate) bool { return !c.resemblesAny(x, good) }))
		parents = parents[:min(len(parents), n/2)]
		mixes = c.neighbours(parents, n/3)
	}
	farthest := math.Inf(1)
	if len(c.all) > 100+2*len(c.kinds) && len(c.found()) > 0 { // the weights are known well enough by now
		farthest = 0.6
	} else if len(c.all) > 100+2*len(c.kinds) {
		farthest = 1
	}
	worthIt := func(p proposal) bool { return p.distance <= farthest && c.isNew(p.mix) && !c.routs.covers(p.mix) }
	all := lists.Filter(c.draws(n/2), worthIt)
	for _, x := range parents[:min(len(parents), 4*n)] {
		left, known := c.changes[x]
		if !known {
			left = c.changesOf(x)
		}
		// A few from each of many parents, as the changes to one are much alike.
		var few []proposal
		for ; len(few) < 4 && len(left) > 0; left = left[1:] {
			if worthIt(left[0]) {
				few = append(few, left[0])
			}
		}
		c.changes[x], all = slices.Concat(few, left), append(all, few...)
		if len(all) >= 3*n {
			break
		}
	}
	lists.SortBy(all, func(p proposal) float64 { return p.distance })
	for _, p := range all {
		if len(mixes) < n && !slices.ContainsFunc(mixes, func(m Mix) bool { return maps.Equal(m, p.mix) }) {
			mixes = append(mixes, p.mix)
		}
	}
	return mixes
}

// neighbours returns up to n new mixes that are a small step from some parties, whatever the weights say of them.
func (c *chooser) neighbours(parents []*candidate, n int) (mixes []Mix) {
	for tries := 0; len(mixes) < n && tries < 10*n && len(parents) > 0; tries++ {
		mix := maps.Clone(parents[c.random.IntN(1+c.random.IntN(1+c.random.IntN(len(parents))))].Mix)
		other := c.kinds[c.random.IntN(len(c.kinds))]
		own := append(mix.kinds(), other)[c.random.IntN(max(len(mix), 1))]
		switch step := 1 + c.random.IntN(1+mix[own]/3); c.random.IntN(4) {
		case 0:
			mix[own] += step
		case 1:
			mix[own] -= step
		case 2:
			mix[other]++
		default:
			mix[own], mix[other] = mix[own]-1, mix[other]+1
		}
		mix = mixOf(mix)
		if c.Pool.holds(mix) && c.isNew(mix) && !c.routs.covers(mix) {
			mixes = append(mixes, mix)
		}
	}
	return mixes
}

// load is the strength that the weights give a mix.
func (c *chooser) load(m Mix) float64 { return c.floor + m.load(c.weight) }

// perKind makes a party of few kinds, which is easier to run at a table, come first.
const perKind = 0.01

// changesOf returns the mixes that take one monster from a party, add some of one kind, or both.
func (c *chooser) changesOf(x *candidate) []proposal {
	type change struct {
		out, in, count int // out is -1 for none
		distance       float64
	}
	strength, load := c.strength(x), c.load(x.Mix)
	scale := strength / max(load, 1e-6) // what the weights missed
	var all []change
	for _, out := range append(x.Mix.kinds(), -1) {
		rest, size := load, x.Mix.size()
		if out >= 0 {
			rest, size = rest-c.weight(out), size-1
		}
		consider := func(in, count int) {
			kinds := len(x.Mix)
			if count > 0 && x.Mix[in] == 0 {
				kinds++
			}
			distance := farFromOne(scale*(rest+float64(float64(count)*c.weight(in)))) + farFromOne(strength)/4
			if in != out && size+count >= c.Pool.Least && size+count <= c.Pool.Most &&
				x.Mix[in]+count <= c.Pool.mostOfAKind() {
				all = append(all, change{out, in, count, distance + float64(perKind*float64(kinds))})
			}
		}
		consider(-1, 0)
		for _, in := range c.kinds {
			consider(in, 1)
			if fitting := min(c.countFor(in, 1/scale-rest), c.Pool.Most-size); fitting > 1 {
				consider(in, fitting)
			}
		}
	}
	lists.SortBy(all, func(ch change) float64 { return ch.distance })
	var proposals []proposal
	for _, ch := range all[:min(len(all), 64)] {
		mix := maps.Clone(x.Mix)
		mix[ch.in] += ch.count
		mix[ch.out]--
		proposals = append(proposals, proposal{mixOf(mix), ch.distance})
	}
	return proposals
}

// draws returns up to n mixes at random whose weights add up: of two or three kinds, unless each comes once.
func (c *chooser) draws(n int) []proposal {
	var proposals []proposal
	for range 20 * n {
		mix, left := Mix{}, 1-c.floor
		kinds := 2 + c.random.IntN(2)
		if c.Pool.Unique {
			kinds = max(kinds, c.Pool.Least) + c.random.IntN(1+c.random.IntN(min(c.Pool.Most, 24)))
		}
		for ; kinds > 0; kinds-- {
			kind, part := c.kinds[c.random.IntN(len(c.kinds))], 1.0
			if kinds > 1 && !c.Pool.Unique {
				part = c.random.Float64()
			}
			// Where each comes once, leave strength for as many more as the party must have.
			for tries := 0; c.Pool.Unique && tries < 8 &&
				c.weight(kind)*float64(max(c.Pool.Least-len(mix), 1)) > 1.5*left; tries++ {
				kind = c.kinds[c.random.IntN(len(c.kinds))]
			}
			if count := min(c.countFor(kind, left*part), c.Pool.mostOfAKind()-mix[kind]); count > 0 {
				mix[kind] += count
				left -= float64(float64(count) * c.weight(kind))
			}
		}
		if c.Pool.holds(mix) && c.isNew(mix) {
			proposals = append(proposals, proposal{mix, farFromOne(c.load(mix)) + float64(perKind*float64(len(mix)))})
		}
	}
	lists.SortBy(proposals, func(p proposal) float64 { return p.distance })
	return proposals[:min(len(proposals), n)]
}

// unguided returns up to n new mixes at random, whatever their weights. Of those that hold a rout, it takes a few.
func (c *chooser) unguided(n int) (mixes []Mix) {
	const mostChecks = 24
	for tries := 0; c.routs.byKind != nil && c.routs.checks < mostChecks && len(mixes) < n && tries < 100; tries++ {
		if mix := c.anyMix(); c.isNew(mix) && c.routs.covers(mix) {
			mixes, c.routs.checks = append(mixes, mix), c.routs.checks+1
		}
	}
	if !c.listed {
		c.list()
	}
	for tries := 0; len(mixes) < n && (len(c.listing) > 0 || c.listing == nil && tries < 20*n); tries++ {
		var mix Mix
		if c.listing == nil {
			mix = c.anyMix()
		} else {
			mix, c.listing = c.listing[0], c.listing[1:]
		}
		if c.isNew(mix) && !c.routs.covers(mix) {
			mixes = append(mixes, mix)
		}
	}
	return mixes
}

// list lists the mixes that hold no rout, unless they are too many. The small ones come first, as they may be routs.
func (c *chooser) list() {
	c.listed, c.listing = true, []Mix{}
	steps := 0
	for mix := range c.Pool.mixes(func(m Mix) bool { steps++; return steps > 20*mostListed || c.routs.covers(m) }) {
		c.listing = append(c.listing, mix)
		if len(c.listing) > mostListed {
			break
		}
	}
	if len(c.listing) > mostListed || steps > 20*mostListed {
		c.listing = nil
	}
	c.random.Shuffle(len(c.listing), func(i, j int) { c.listing[i], c.listing[j] = c.listing[j], c.listing[i] })
	lists.SortBy(c.listing, func(m Mix) float64 { return math.Floor(2 * c.load(m)) })
}

// anyMix draws a mix of the pool. Small parties are the likelier, with up to six kinds, unless each comes once.
func (c *chooser) anyMix() Mix {
	mix, kinds := Mix{}, make([]int, 2+c.random.IntN(5))
	for i := range kinds {
		kinds[i] = c.random.IntN(c.Pool.Kinds)
	}
	room := c.Pool.Most - c.Pool.Least
	size := min(c.Pool.Least+len(kinds)+c.random.IntN(1+c.random.IntN(room+1)), c.Pool.Most)
	if c.Pool.Unique {
		most := len(kinds)
		kinds = c.random.Perm(c.Pool.Kinds)
		size = min(max(size-c.random.IntN(most+1), c.Pool.Least), c.Pool.Kinds)
	}
	for i := range size {
		mix[kinds[i%len(kinds)]]++
	}
	return mix
}
