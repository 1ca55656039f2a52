package match

import (
	"math"
	"slices"

	"github.com/oddsmith/oddsmith/analysis/internal/lists"
)

// A chooser picks the kinds of a party, and how many of each.
//
// It first weighs each kind by fighting parties of that kind alone. The weights only order what is tried next:
// mixes that should add up, and small changes to the parties that came nearest. Monsters can be worth far more
// together than apart, so it goes on to mixes that the weights do not favour: all of them, if they are few enough.
//
// Goals on other figures also ask for the right kinds. The strength to aim at is then that of the nearest parties
// so far, and those are the ones that are changed, as in an evolutionary search.
type chooser struct {
	*search
	kinds     []int // those that are weighed
	unweighed []int // the rest, in random order

	weights map[int]float64 // the strength that one more of each kind adds
	floor   float64         // the strength of the empty mix
	par     float64         // the pressure of a party that meets the target

	changes map[*candidate][]proposal // those of a party that are left to try
	routs   routs
	listing []Mix // the mixes of a small pool that are left to try, in random order
	listed  bool  // the pool has been listed, or is too large

	began  int     // candidates that it did not think of itself
	served float64 // the value of spent after which it is content with any match
}

// A proposal is a mix that has not been fought.
type proposal struct {
	mix      Mix
	distance float64 // from the target, in strength, as the weights have it
}

// mostListed is the largest pool that is tried to the end, if the budget lasts.
const mostListed = 12_000

func (s *search) choose() error {
	if s.chooser == nil {
		s.chooser = &chooser{search: s, changes: map[*candidate][]proposal{}, began: len(s.all)}
		if err := s.chooser.weighKinds(); err != nil {
			return err
		}
		s.chooser.served = s.spent + float64(patientSeconds*s.chooser.patience()*float64(len(s.goals)))
	}
	c := s.chooser
	content, limit := c.content(), int(5000*c.patience())+4*s.Pool.Kinds
	const firstBatch = 48
	for batch := firstBatch; ; batch = min(batch*3/2, 600) {
		if err := s.race(c.contenders(), c.width()); err != nil {
			return err
		}
		found, tried := len(s.found())+len(s.reached()), len(s.all)-c.began
		served := found > 0 || s.Adjust // adjusting can mend a near miss
		// Each goal makes matches rarer, so it looks that much longer for more than one.
		if found == s.Parties || found >= s.least && s.spent > quickSeconds*float64(len(s.goals)) ||
			served && (tried >= content*len(s.goals) || s.spent > c.served) ||
			c.listing == nil && (tried >= limit || c.stalled()) {
			return nil
		}
		if batch > firstBatch && found < s.least && len(c.unweighed) > 0 && s.spent < s.budget/2 {
			if err := c.weighMore(len(c.kinds)); err != nil {
				return err
			}
		}
		n := min(batch, max(c.affordable(0.1), 4))
		mixes := c.propose(n)
		if found == 0 && tried >= content ||
			len(mixes) == 0 && (found == 0 || s.Pool.Parties() <= float64(content)) {
			mixes = append(mixes[:min(len(mixes), n/2)], c.unguided(n-min(len(mixes), n/2))...)
		}
		if len(mixes) == 0 {
			return s.race(c.contenders(), c.width())
		}
		if err := c.try(mixes); err != nil {
			return err
		}
	}
}

// stalled reports whether several goals stay out of reach of a pool that is too large to list: the
// nearest party is well outside them, and the later half of those tried has come no nearer.
func (c *chooser) stalled() bool {
	if len(c.every) == 1 || !c.listed || len(c.unweighed) > 0 && c.spent < c.budget/2 {
		return false
	}
	nearest := func(candidates []*candidate) float64 {
		distance := math.Inf(1)
		for _, x := range lists.Filter(candidates, (*candidate).eligible) {
			distance = min(distance, c.goals.distance(&x.best().Score, 1))
		}
		return distance
	}
	half := (c.began + len(c.all)) / 2
	earlier := nearest(c.all[:half])
	return earlier > 2 && nearest(c.all[half:]) > 0.9*earlier
}

// patience is how many times the usual effort it spends on more parties than one.
func (c *chooser) patience() float64 { return max(1, float64(c.Parties)/UsualParties) }

// content is the number of parties after which it is content with any match.
func (c *chooser) content() int { return int(300*c.patience()) + 4*c.Pool.Kinds }

// width is the number of finalists of a race.
func (c *chooser) width() int { return max(c.wanted()-len(c.found())+1, finalists/2) }

// affordable is the number of parties that get their first fights from a share of the budget.
func (c *chooser) affordable(share float64) int {
	return int(min(share*c.budget/(c.setup+float64(float64(c.first)*c.fightCost)), math.MaxInt32))
}

// contenders leaves out the candidates that could add nothing to those found.
func (c *chooser) contenders() []*candidate {
	good := lists.Filter(c.found(), func(f *candidate) bool { return c.goals.distance(&f.Score, 0.5) < c.reach/2 })
	good = append(good, c.reached()...)
	return lists.Filter(c.all, func(x *candidate) bool { return x.open() && !c.resemblesAny(x, good) })
}

// alone is a party of one kind, in the nearest number that the pool allows.
func (c *chooser) alone(kind, count int) Mix {
	return mixOf(Mix{kind: min(max(count, c.Pool.Least, 1), c.Pool.Most)})
}

// weighKinds starts with a random few of many kinds, which most often will do.
func (c *chooser) weighKinds() error {
	const few = 80
	if c.Pool.Least == 0 {
		c.candidate(Party{Mix: Mix{}})
	}
	c.unweighed = c.random.Perm(c.Pool.Kinds)
	for i := 0; c.first == 0 && i < len(c.unweighed); i++ {
		if err := c.pilot([]*candidate{c.candidate(Party{Mix: c.alone(c.unweighed[i], c.Pool.Usual)})}); err != nil {
			return err
		}
	}
	if c.first == 0 { // the rules fail in all of those, so the party may be too large
		c.plan(setupSeconds)
	}
	if err := c.fight(c.all, 0); err != nil {
		return err
	}
	return c.weighMore(few)
}

// weighMore fights up to n more kinds alone, each in the number that its fights before suggest.
func (c *chooser) weighMore(n int) error {
	const rounds = 3
	n = min(n, len(c.unweighed), max(c.affordable(0.4)/rounds, 2))
	kinds := slices.Sorted(slices.Values(c.unweighed[:n]))
	c.kinds, c.unweighed = append(c.kinds, kinds...), c.unweighed[n:]
	for round := range rounds {
		var mixes []Mix
		for _, kind := range kinds {
			count := c.Pool.Usual
			if round > 0 {
				count = c.countFor(kind, 1-c.floor)
			}
			mixes = append(mixes, c.alone(kind, count))
			// Nothing says yet what strength other goals ask for.
			for count := 1; round == 0 && !c.goals.onlyWins() && count <= c.Pool.Most &&
				len(mixes) < min(100, c.affordable(0.1)); count *= 3 {
				mixes = append(mixes, c.alone(kind, count))
			}
		}
		if err := c.try(mixes); err != nil {
			return err
		}
	}
	return nil
}

func (c *chooser) countFor(kind int, strength float64) int {
	return int(min(math.Round(strength/c.weight(kind)), float64(c.Pool.Most)))
}

func (c *chooser) weight(kind int) float64 {
	if weight, known := c.weights[kind]; known {
		return max(weight, 1e-9)
	}
	return 0.25 // a guess
}

func (c *chooser) isNew(m Mix) bool { return c.byKey[Party{Mix: m}.key()] == nil }

// try gives mixes their first fights, and weighs the kinds again.
func (c *chooser) try(mixes []Mix) error {
	var added []*candidate
	for _, mix := range mixes {
		added = append(added, c.candidate(Party{Mix: mix}))
	}
	err := c.fight(added, 0)
	c.weigh()
	c.noteRouts(added)
	return err
}

// pressure is the root of the players' share of hp lost over the monsters'. By
// Lanchester's square law, it grows about in step with the number of monsters.
func (s *Score) pressure() float64 {
	const scratch = 0.002 // keeps it above 0, and finite
	return math.Sqrt((max(1-s.PlayersLeft, 0) + scratch) / (max(1-s.MonstersLeft, 0) + scratch))
}

// usualPressure goes with a win rate, if the winner keeps 45% of its hp.
func usualPressure(win float64) float64 {
	return math.Sqrt((1 - float64(0.45*win)) / (1 - float64(0.45*(1-win))))
}

// share is a party's share of wins. It reports false if that is stuck at an end, and so says little.
func (c *chooser) share(x *candidate) (share float64, telling bool) {
	wins := c.goals.wins().sample(&x.Score)
	share = wins.Mean
	if wins.N == 0 && x.lead() >= 0 {
		share = 1
	}
	return share, x.fought() && share > 0.04 && share < 0.96
}

// strength is a party's pressure on the players, where 1 meets the target.
func (c *chooser) strength(x *candidate) float64 {
	if !x.fought() {
		return 2 // it is most often too large
	} else if !c.goals.onlyWins() {
		return x.pressure() / c.par
	}
	share, telling := c.share(x)
	byShare := usualPressure(share) / usualPressure(c.Target.Share)
	switch {
	case telling:
		return byShare
	case share > 0.5:
		return min(x.pressure()/c.par, byShare)
	}
	return max(x.pressure()/c.par, byShare)
}

// findPar returns the pressure of a party that meets the goals.
func (c *chooser) findPar() float64 {
	sum, n := 1.0, 1.0
	if c.goals.onlyWins() {
		for _, x := range c.all {
			if share, telling := c.share(x); telling {
				sum, n = sum+x.pressure()/usualPressure(share), n+1
			}
		}
		return usualPressure(c.Target.Share) * sum / n
	}
	nearest := lists.Filter(c.all, (*candidate).fought)
	if len(nearest) == 0 {
		return 1
	}
	lists.SortBy(nearest, c.miss)
	nearest = nearest[:min(1+len(nearest)/8, 7)]
	lists.SortBy(nearest, (*candidate).pressure)
	return nearest[len(nearest)/2].pressure()
}

// weigh takes each kind's weight from the party of it alone that came nearest.
func (c *chooser) weigh() {
	c.par = c.findPar()
	if c.Pool.Least == 0 {
		c.floor = min(c.strength(c.candidate(Party{Mix: Mix{}})), 0.95)
	}
	c.weights = map[int]float64{}
	nearest := map[int]float64{}
	for _, x := range c.all {
		for kind, count := range x.Mix {
			if len(x.Mix) > 1 || x.Steps != nil {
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

// routs are the smallest mixes that beat the players in every fight, and by far. A larger
// party that has all of one is no use where they must sometimes win, if more monsters do no harm to each other.
type routs struct {
	byKind  map[int][][]part // by their first kind
	refuted bool             // some larger party was no rout
	checks  int              // larger parties that were tried, to see
}

// A part is the monsters of one kind in a mix. A list of them is far quicker to test than a map.
type part struct{ kind, count int }

func (r *routs) covers(m Mix) bool {
	isLacking := func(p part) bool { return m[p.kind] < p.count }
	isWithin := func(rout []part) bool { return !slices.ContainsFunc(rout, isLacking) }
	for kind := range m {
		if !r.refuted && slices.ContainsFunc(r.byKind[kind], isWithin) {
			return true
		}
	}
	return false
}

// noteRouts looks at new candidates. A pool that is small enough to be tried whole has no use for routs.
func (c *chooser) noteRouts(added []*candidate) {
	wins := c.goals.wins()
	if wins == nil || wins.Low < 0.05 || c.Pool.Parties() <= float64(c.content()) {
		return
	}
	r := &c.routs
	if r.byKind == nil {
		r.byKind = map[int][][]part{}
	}
	for _, x := range lists.Filter(added, (*candidate).fought) {
		won := wins.sample(&x.Score).Mean
		switch covered := r.covers(x.Mix); {
		case covered && won > 0.25:
			r.refuted, c.listed, c.listing = true, false, nil
		case !covered && len(x.Mix) > 0 && won < 0.001 && x.undecided() < 0.001 && x.has(usualFights) &&
			x.MonstersLeft > 0.4:
			var rout []part
			for _, kind := range x.Mix.kinds() {
				rout = append(rout, part{kind, x.Mix[kind]})
			}
			r.byKind[rout[0].kind] = append(r.byKind[rout[0].kind], rout)
		}
	}
}
