package tune

import (
	"cmp"
	"math"
	"slices"

	"github.com/oddsmith/oddsmith/analysis/internal/lists"
	"github.com/oddsmith/oddsmith/analysis/internal/stats"
)

// A descent searches among many knobs, where turning each alone costs too much and an answer takes a dozen changes.
// It is a trust-region method on a fitted response surface (Conn, Scheinberg and Vicente, Introduction to
// Derivative-Free Optimization, 2009): it fights settings that turn many knobs at once around the best so far,
// fits a surface to them, and fights the settings that the surface likes best.
type descent struct {
	*tuner
	series   []series
	aims     []aim
	aimsOf   [][]int   // by knob, those that it can move
	weights  []float64 // by goal
	mixed    bool      // some aim is on several series
	families int

	centre  *setting
	radius  float64 // in spans
	spread  float64 // of the probes; 1 is the usual
	fights  int64   // for a setting that the surface proposes
	failing map[[2]int]bool
}

func (t *tuner) newDescent() (*descent, error) {
	d := &descent{tuner: t, centre: t.all[0], radius: 0.3, spread: 1, fights: min(4*t.first, t.most)}
	if err := t.measure(t.all[:1], d.fights, true); err != nil {
		return nil, err
	}
	d.aimsOf = make([][]int, len(t.knobs))
	for goal := range t.Goals {
		for _, c := range t.Goals[goal] {
			var knobs []int
			for _, cell := range c.All() {
				knobs = append(knobs, t.Reads[cell]...)
			}
			for _, knob := range lists.Unique(knobs) {
				d.aimsOf[knob] = append(d.aimsOf[knob], len(d.aims))
			}
			d.aims = append(d.aims, d.newAim(goal, c))
			d.mixed = d.mixed || !d.aims[len(d.aims)-1].single
		}
	}
	for _, k := range t.knobs {
		d.families = max(d.families, k.Family+1)
	}
	return d, d.firstProbes()
}

// probesNeeded is enough settings to tell apart the knobs of any cell.
func (t *tuner) probesNeeded() int {
	most := 0
	for _, knobs := range t.Reads {
		most = max(most, len(knobs))
	}
	return most + 8
}

// firstProbes begins with a few, to find how far a probe must go to move the figures by about 1 on their scale.
func (d *descent) firstProbes() error {
	const few = 6
	if err := d.probe(few); err != nil {
		return err
	}
	var moves []float64
	for _, s := range d.series {
		data := d.dataFor(s)
		var sum float64
		for _, x := range data {
			sum += math.Abs(x.y - data[0].y)
		}
		if len(data) > 1 {
			moves = append(moves, sum/float64(len(data)-1))
		}
	}
	slices.Sort(moves)
	if moves != nil {
		d.spread = min(max(0.7/(moves[len(moves)*3/4]+1e-9), 0.3), 5)
	}
	return d.probe(d.probesNeeded() - few)
}

// probe fights n settings around the centre. Each turns some knobs at random, and now and then a family one way.
func (d *descent) probe(n int) error {
	var probes []*setting
	for range n {
		at, family, way := slices.Clone(d.centre.at), d.random.IntN(4*d.families), 2*d.random.IntN(2)-1
		for i, k := range d.knobs {
			by := max(int(float64(0.06*d.spread*k.span*(0.5+d.random.Float64()))+0.5), 1)
			switch {
			case k.Family == family:
				by *= way
			case d.random.Float64() < min(0.35*d.spread, 0.6):
				by *= 2*d.random.IntN(2) - 1
			default:
				continue
			}
			at[i] = k.moved(at[i], by)
		}
		probes = append(probes, d.setting(at))
	}
	return d.measure(lists.Unique(probes), d.first, true)
}

// missOf is that of all the aims, by a setting's own fights.
func (d *descent) missOf(s *setting) (miss float64) {
	if s.failed() || slices.ContainsFunc(s.trials, func(t *Trial) bool { return t.Figures == nil }) {
		return math.Inf(1)
	}
	scaled := make([]float64, len(d.series))
	for i, each := range d.series {
		scaled[i], _ = each.read(s.trials[each.cell])
	}
	p := d.pointOf(scaled)
	for i := range d.aims {
		miss += float64(d.weights[d.aims[i].goal] * d.aims[i].miss(p, 1))
	}
	return miss
}

const usualPrice = 0.1

func (d *descent) score(s *setting) float64 { return d.missOf(s) + float64(usualPrice*s.cost) }

// search looks for a setting that meets some goals, and then for a smaller change that does.
func (d *descent) search(goals []int) error {
	d.weights = make([]float64, len(d.Goals))
	for _, goal := range goals {
		d.weights[goal] = 1
	}
	d.weights[len(d.wanted)] /= 3 // the limits on unbounded rates
	const patience, mostRounds = 8, 60
	for stalls, round := 0, 0; d.cheapest(goals) == nil && stalls < patience && round < mostRounds; round++ {
		before := d.score(d.centre)
		if err := d.approach(goals); err != nil {
			return err
		}
		gain := 1 - d.score(d.centre)/before
		if gain < 0.03 {
			stalls++
		}
		if gain > 0.3 || d.cheapest(goals) != nil {
			continue
		}
		// Either the surface is wrong near by, or the way lies farther off: look at each in turn.
		near := d.spread
		d.radius, d.fights = []float64{0.3, 0.1, 1}[stalls%3], min(d.fights*3/2, max(d.most/2, d.fights))
		d.spread *= []float64{1, 0.5, 3}[stalls%3]
		err := d.probe(d.probesNeeded() / 3)
		d.spread = near
		if err != nil {
			return err
		}
	}
	return d.trim(goals)
}

// proposals fights the surface's best settings on some terms, and returns them with the centre, the best first.
func (d *descent) proposals(all ...terms) ([]*setting, error) {
	d.findFailing()
	f, settings := d.fitSurface(), []*setting{d.centre}
	for _, t := range all {
		settings = append(settings, d.setting(d.solveOn(f, t)))
	}
	settings = lists.Unique(settings)
	err := d.measure(settings, d.fights, true)
	lists.SortBy(settings, d.score)
	return settings, err
}

// approach moves the centre to the best of a round of proposals.
func (d *descent) approach(goals []int) error {
	settings, err := d.proposals(
		terms{3 * usualPrice, d.radius, 1}, terms{usualPrice, d.radius, 1}, terms{usualPrice / 5, d.radius / 3, 1})
	d.centre = settings[0]
	if err != nil {
		return err
	}
	return d.confirm(goals, settings...)
}

// confirm gives more fights to those of some settings that may meet the goals.
func (d *descent) confirm(goals []int, settings ...*setting) error {
	return d.race(goals, func(s *setting) bool { return slices.Contains(settings, s) && s.hopeful(goals) })
}

// trim makes the cheapest setting that meets the goals cheaper: by the surface, and then one change at a time.
func (d *descent) trim(goals []int) error {
	const patience = 4
	for stalls := 0; stalls < patience && d.cheapest(goals) != nil; {
		d.centre = d.cheapest(goals)
		price := []float64{1, 2, 0.5, 4}[stalls]
		settings, err := d.proposals(terms{price, 0.3, 0.7}, terms{price / 3, 0.15, 0.6})
		if err := cmp.Or(err, d.confirm(goals, settings...)); err != nil {
			return err
		}
		if best := d.cheapest(goals); best == nil || best.cost > d.centre.cost-0.5 {
			stalls++
		}
	}
	for i := 0; i < len(d.knobs) && d.cheapest(goals) != nil; i++ {
		d.centre = d.cheapest(goals)
		without := d.setting(turned(d.centre.at, i, d.knobs[i].home))
		if err := cmp.Or(d.measure([]*setting{without}, d.first, false), d.confirm(goals, without)); err != nil {
			return err
		}
	}
	return nil
}

// findFailing notes the stops that have been tried only where the rules failed.
func (d *descent) findFailing() {
	d.failing = map[[2]int]bool{}
	for _, failed := range []bool{true, false} {
		for _, s := range d.all {
			for i := 0; i < len(s.at) && s.failed() == failed && (failed || s.figures != nil); i++ {
				d.failing[[2]int{i, s.at[i]}] = failed
			}
		}
	}
}

// pick returns the setting to check after one that seemed to meet the goals did not: the one with most to spare.
func (d *descent) pick(goals []int) *setting {
	settings := lists.Filter(d.all, func(s *setting) bool { return !s.refuted && s.verdict(goals) == stats.Pass })
	lists.SortBy(settings, d.missOf)
	if len(settings) > 0 {
		return settings[0]
	}
	return nil
}
