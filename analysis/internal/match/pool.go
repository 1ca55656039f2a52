package match

import (
	"iter"
	"maps"
	"math"
	"slices"

	"github.com/oddsmith/oddsmith/analysis/internal/lists"
)

// A Pool is every mix of from Least to Most monsters, of the kinds from 0 to Kinds-1.
type Pool struct {
	Kinds, Least, Most int
	Usual              int // the number of monsters to try first
}

// Parties is the number of mixes in the pool.
func (p *Pool) Parties() (parties float64) {
	ofSize := 1.0 // the combinations, with repetition, of so many monsters
	for size := 0; size <= p.Most && !math.IsInf(ofSize, 0); size++ {
		if size >= p.Least {
			parties += ofSize
		}
		ofSize = ofSize * float64(size+p.Kinds) / float64(size+1)
	}
	if math.IsInf(ofSize, 0) {
		return ofSize
	}
	return parties
}

// mixes lists the pool.
func (p *Pool) mixes() iter.Seq[Mix] {
	return func(yield func(Mix) bool) {
		mix := Mix{}
		var extend func(from, size int) bool
		extend = func(from, size int) bool {
			going := size < p.Least || yield(maps.Clone(mix))
			for kind := from; going && size < p.Most && kind < p.Kinds; kind++ {
				for count := 1; going && size+count <= p.Most; count++ {
					mix[kind] = count
					going = extend(kind+1, size+count)
				}
				delete(mix, kind)
			}
			return going
		}
		extend(0, 0)
	}
}

// A chooser picks the kinds of a party, and how many of each.
//
// It first weighs each kind by fighting parties of that kind alone. The weights only order what is tried next:
// mixes that should add up, and small changes to the parties that came nearest. Monsters can be worth far more
// together than apart, so it goes on to mixes that the weights do not favour: all of them, if they are few enough.
type chooser struct {
	*search
	kinds []int // those that are weighed

	weights map[int]float64 // the strength that one more of each kind adds
	floor   float64         // the strength of the empty mix
	par     float64         // the pressure of a party that meets the target

	changes map[*candidate][]proposal // those of a party that are left to try
}

// A proposal is a mix that has not been fought.
type proposal struct {
	mix      Mix
	distance float64 // from the target, in strength, as the weights have it
}

// mostListed is the largest pool that is tried to the end, if the budget lasts.
const mostListed = 12_000

func (s *search) choose() error {
	c := &chooser{search: s, changes: map[*candidate][]proposal{}}
	if err := c.weighKinds(); err != nil {
		return err
	}
	content, limit := 300+4*s.Pool.Kinds, 5000+4*s.Pool.Kinds
	if s.Pool.Parties() <= mostListed {
		limit = math.MaxInt
	}
	for batch := 48; ; batch = min(batch*3/2, 600) {
		if err := s.race(c.contenders(), finalists); err != nil {
			return err
		}
		found := len(s.found())
		served := found > 0 || s.Adjust // adjusting can mend a near miss
		if found == MostMatches || served && (len(s.all) >= content || s.spent > patientSeconds) ||
			len(s.all) >= limit {
			return nil
		}
		n := min(batch, max(c.affordable(0.1), 4))
		mixes := c.propose(n)
		if found == 0 && len(s.all) >= content ||
			len(mixes) == 0 && (found == 0 || s.Pool.Parties() <= float64(content)) {
			mixes = append(mixes[:min(len(mixes), n/2)], c.unguided(n/2)...)
		}
		if len(mixes) == 0 {
			return s.race(c.contenders(), finalists)
		}
		if err := c.try(mixes); err != nil {
			return err
		}
	}
}

// affordable is the number of parties that get their first fights from a share of the budget.
func (c *chooser) affordable(share float64) int {
	return int(min(share*c.budget/(c.setup+float64(float64(c.first)*c.fightCost)), math.MaxInt32))
}

// contenders leaves out the candidates that could add nothing to those found.
func (c *chooser) contenders() []*candidate {
	good := lists.Filter(c.found(), func(f *candidate) bool { return c.miss(f) < c.reach/2 })
	return lists.Filter(c.all, func(x *candidate) bool { return x.open() && !x.resemblesAny(good) })
}

// weighKinds fights each kind alone, in the number that the fights before suggest.
// Where fights are too slow for that, it takes a random few of the kinds.
func (c *chooser) weighKinds() error {
	alone := func(kind, count int) Mix { return mixOf(Mix{kind: min(max(count, c.Pool.Least, 1), c.Pool.Most)}) }
	if c.Pool.Least == 0 {
		c.candidate(Party{Mix: Mix{}})
	}
	c.kinds = c.random.Perm(c.Pool.Kinds)
	for i := 0; c.first == 0 && i < len(c.kinds); i++ {
		if err := c.pilot([]*candidate{c.candidate(Party{Mix: alone(c.kinds[i], c.Pool.Usual)})}); err != nil {
			return err
		}
	}
	if c.first == 0 { // the rules fail in all of those, so the party may be too large
		c.plan(setupSeconds)
	}
	const rounds = 3
	if err := c.fight(c.all, 0); err != nil {
		return err
	}
	c.kinds = c.kinds[:min(len(c.kinds), max(c.affordable(0.4)/rounds, 2))]
	slices.Sort(c.kinds)
	for round := range rounds {
		var mixes []Mix
		for _, kind := range c.kinds {
			count := c.Pool.Usual
			if round > 0 {
				count = c.countFor(kind, 1-c.floor)
			}
			mixes = append(mixes, alone(kind, count))
		}
		if err := c.try(mixes); err != nil {
			return err
		}
	}
	return nil
}

// mixOf takes the zeros out of a mix.
func mixOf(m Mix) Mix {
	maps.DeleteFunc(m, func(_, count int) bool { return count <= 0 })
	return m
}

func (c *chooser) countFor(kind int, strength float64) int {
	return int(min(math.Round(strength/c.weight(kind)), float64(c.Pool.Most)))
}

func (c *chooser) weight(kind int) float64 { return max(c.weights[kind], 1e-9) }

func (c *chooser) isNew(m Mix) bool { return c.byKey[Party{Mix: m}.key()] == nil }

// try gives mixes their first fights, and weighs the kinds again.
func (c *chooser) try(mixes []Mix) error {
	var added []*candidate
	for _, mix := range mixes {
		added = append(added, c.candidate(Party{Mix: mix}))
	}
	err := c.fight(added, 0)
	c.weigh()
	return err
}

// pressure is the root of the players' share of hp lost over the monsters'. By
// Lanchester's square law, it grows about in step with the number of monsters.
func (s Score) pressure() float64 {
	const scratch = 0.002 // keeps it above 0, and finite
	return math.Sqrt((max(1-s.PlayersLeft, 0) + scratch) / (max(1-s.MonstersLeft, 0) + scratch))
}

// usualPressure goes with a win rate, if the winner keeps 45% of its hp.
func usualPressure(win float64) float64 {
	return math.Sqrt((1 - float64(0.45*win)) / (1 - float64(0.45*(1-win))))
}

// share is a party's share of wins. It reports false if that is stuck at an end, and so says little.
func (c *chooser) share(x *candidate) (share float64, telling bool) {
	share = c.Target.gap(x.Score) + c.Target.Share
	return share, x.fought() && share > 0.04 && share < 0.96
}

// strength is a party's pressure on the players, where 1 meets the target.
func (c *chooser) strength(x *candidate) float64 {
	share, telling := c.share(x)
	byShare := usualPressure(min(max(share, 0), 1)) / usualPressure(c.Target.Share)
	switch {
	case !x.fought():
		return 2 // it is most often too large
	case telling:
		return byShare
	case share > 0.5:
		return min(x.pressure()/c.par, byShare)
	}
	return max(x.pressure()/c.par, byShare)
}

// weigh takes each kind's weight from the party of it alone that came nearest.
func (c *chooser) weigh() {
	sum, n := 1.0, 1.0
	for _, x := range c.all {
		if share, telling := c.share(x); telling {
			sum, n = sum+x.pressure()/usualPressure(share), n+1
		}
	}
	c.par = usualPressure(c.Target.Share) * sum / n
	if c.Pool.Least == 0 {
		c.floor = min(c.strength(c.all[0]), 0.95)
	}
	c.weights = map[int]float64{}
	nearest := map[int]float64{}
	for _, x := range c.all {
		for kind, count := range x.Mix {
			if len(x.Mix) > 1 {
				break
			}
			strength := c.strength(x)
			if off, known := nearest[kind]; !known || farFromOne(strength) < off {
				nearest[kind], c.weights[kind] = farFromOne(strength), max(strength-c.floor, 0.01)/float64(count)
			}
		}
	}
}

func farFromOne(x float64) float64 { return max(x, 1/max(x, 1e-6)) - 1 }

// propose returns up to n new mixes that the weights favour, the likeliest first.
func (c *chooser) propose(n int) []Mix {
	parents := slices.Clone(c.all)
	lists.SortBy(parents, func(x *candidate) float64 { return farFromOne(c.strength(x)) })
	farthest := math.Inf(1)
	if len(c.all) > 100+2*len(c.kinds) && len(c.found()) > 0 { // the weights are known well enough by now
		farthest = 0.6
	} else if len(c.all) > 100+2*len(c.kinds) {
		farthest = 1
	}
	worthIt := func(p proposal) bool { return p.distance <= farthest && c.isNew(p.mix) }
	all := lists.Filter(c.draws(n/2), worthIt)
	for _, x := range parents[:min(len(parents), 4*n)] {
		left, known := c.changes[x]
		if !known {
			left = c.changesOf(x)
		}
		c.changes[x] = lists.Filter(left, worthIt)
		// A few from each of many parents, as the changes to one are much alike.
		all = append(all, c.changes[x][:min(len(c.changes[x]), 4)]...)
		if len(all) >= 3*n {
			break
		}
	}
	lists.SortBy(all, func(p proposal) float64 { return p.distance })
	var mixes []Mix
	for _, p := range all {
		if len(mixes) < n && !slices.ContainsFunc(mixes, func(m Mix) bool { return maps.Equal(m, p.mix) }) {
			mixes = append(mixes, p.mix)
		}
	}
	return mixes
}

// load is the strength that the weights give a mix.
func (c *chooser) load(m Mix) float64 {
	strength := c.floor
	for _, kind := range slices.Sorted(maps.Keys(m)) {
		strength += float64(float64(m[kind]) * c.weight(kind))
	}
	return strength
}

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
	for _, out := range append(slices.Sorted(maps.Keys(x.Mix)), -1) {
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
			if in != out && size+count >= c.Pool.Least && size+count <= c.Pool.Most {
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

// draws returns up to n mixes of two or three kinds at random, whose weights add up.
func (c *chooser) draws(n int) []proposal {
	var proposals []proposal
	for range 20 * n {
		mix, left := Mix{}, 1-c.floor
		for kinds := 2 + c.random.IntN(2); kinds > 0; kinds-- {
			kind, part := c.kinds[c.random.IntN(len(c.kinds))], 1.0
			if kinds > 1 {
				part = c.random.Float64()
			}
			if count := c.countFor(kind, left*part); count > 0 {
				mix[kind] += count
				left -= float64(float64(count) * c.weight(kind))
			}
		}
		if mix.size() >= c.Pool.Least && mix.size() <= c.Pool.Most && c.isNew(mix) {
			proposals = append(proposals, proposal{mix, farFromOne(c.load(mix)) + float64(perKind*float64(len(mix)))})
		}
	}
	lists.SortBy(proposals, func(p proposal) float64 { return p.distance })
	return proposals[:min(len(proposals), n)]
}

// unguided returns up to n new mixes at random, whatever their weights. Of a large pool, they have up to six kinds.
func (c *chooser) unguided(n int) []Mix {
	var mixes []Mix
	if c.Pool.Parties() <= mostListed {
		mixes = lists.Filter(slices.Collect(c.Pool.mixes()), c.isNew)
		c.random.Shuffle(len(mixes), func(i, j int) { mixes[i], mixes[j] = mixes[j], mixes[i] })
		return mixes[:min(len(mixes), n)]
	}
	for tries := 0; len(mixes) < n && tries < 20*n; tries++ {
		mix, kinds := Mix{}, make([]int, 2+c.random.IntN(5))
		for i := range kinds {
			kinds[i] = c.random.IntN(c.Pool.Kinds)
		}
		room := c.Pool.Most - c.Pool.Least // small parties are the likelier
		for i := range min(c.Pool.Least+len(kinds)+c.random.IntN(1+c.random.IntN(room+1)), c.Pool.Most) {
			mix[kinds[i%len(kinds)]]++
		}
		if c.isNew(mix) {
			mixes = append(mixes, mix)
		}
	}
	return mixes
}
