package analysis

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/oddsmith/oddsmith/sim"
	"github.com/oddsmith/oddsmith/sim/edit"
)

// An adjuster moves the stats of one roster.
//
// It first moves them all together, each the way that hurts or helps the players,
// and halves its way to the target. Win rates are staircases, so that line may step
// over the target. It then moves one stat at a time, from points farther and farther
// around the step.
type adjuster struct {
	*matcher
	roster roster
	levers []*lever
	steps  map[*candidate][]int // by lever
	own    []*candidate
	random *rand.Rand
}

// A line is a way through the levers' steps, for t from -1 to 1.
type line struct {
	at    func(t float64) []int
	stops []float64 // the places on it that have been fought, in order
}

// adjustEach adjusts parties, in order, until so many different ones look right.
func (m *matcher) adjustEach(starts []*candidate, stats []sim.Stat, wanted int) error {
	for i, start := range starts {
		if err := m.race([]*candidate{start}, m.target.Tolerance, 1); err != nil {
			return err
		}
		found := m.found()
		if len(found) >= wanted || i > 0 && (m.spent() > searchSeconds || len(found) > 0 && m.spent() > 3*patientSeconds) {
			return nil
		}
		if !m.fought(start) || resemblesAny(start.roster, found) {
			continue
		}
		levers, err := m.levers(start.roster, stats)
		if err != nil {
			return err
		}
		a := &adjuster{m, start.roster, levers, map[*candidate][]int{}, nil, rand.New(rand.NewPCG(m.options.Seed, 0))}
		rounds := 12
		if len(found) > 0 {
			rounds = 1
		}
		if err := a.search(rounds); err != nil {
			return err
		}
	}
	return nil
}

// point returns the candidate with each lever at its step.
func (a *adjuster) point(steps []int) *candidate {
	r := a.roster.clone()
	var set []sim.Setting
	var moves []StatChange
	var effort float64
	for i, l := range a.levers {
		to := l.text(steps[i])
		if to != l.from {
			moves = append(moves, StatChange{l.name, l.stat.Name, l.from, to})
			effort += l.effort(steps[i])
		}
		// A unit that stays as it was must not inherit the change of the one it is like.
		if to == l.from && !a.inherits(l, steps) {
			continue
		}
		if own := &r[l.wave][l.member]; l.unit == "" {
			own.Text = edit.With(own.Member, l.stat.Name, to)
		} else {
			set = append(set, sim.Setting{Path: "units." + l.unit + "." + l.stat.Name, Value: to})
		}
	}
	c := a.add(r, set...)
	if a.steps[c] == nil {
		c.moves, c.effort, a.steps[c], a.own = moves, effort, steps, append(a.own, c)
	}
	return c
}

// inherits reports whether a lever's monsters are like a unit whose same stat has moved.
func (a *adjuster) inherits(l *lever, steps []int) bool {
	monsters := a.roster[l.wave][l.member]
	if l.unit != "" {
		monsters = copies(l.unit, 1)
	}
	for i, other := range a.levers {
		if steps[i] != 0 && other.stat == l.stat && a.reaches(other.unit, []sim.Member{monsters.Member}) {
			return true
		}
	}
	return false
}

func (a *adjuster) search(rounds int) error {
	if len(a.levers) == 0 {
		return nil
	}
	together, err := a.together()
	if err != nil {
		return err
	}
	lines := []*line{together}
	const mostPoints = 2500
	for round := range rounds + 1 {
		if err := a.follow(lines); err != nil {
			return err
		}
		if err := a.race(a.own, a.target.Tolerance, 2); err != nil {
			return err
		}
		// One near the edge of the tolerance is slow to confirm, and worth a round of looking for better.
		good := a.target.Tolerance
		if round == 0 && len(a.levers) > 1 {
			good /= 2
		}
		if a.anyWithin(a.own, good) || len(a.own) > mostPoints || a.spent() > searchSeconds {
			break
		}
		if lines = a.detours(round); len(a.levers) == 1 {
			return a.race(a.around(), a.target.Tolerance, finalists)
		}
	}
	return nil
}

// inward moves the aim off 0% and 100%. Any excess gives those, and the least change that will do is wanted.
func (a *adjuster) inward() float64 {
	half := a.target.Tolerance / 2
	return min(max(a.target.Share, half), 1-half) - a.target.Share
}

// off is how far a candidate lies above the aim.
func (a *adjuster) off(c *candidate) float64 {
	gap, _, _ := a.target.gap(&c.trial)
	return gap - a.inward()
}

func (a *adjuster) anyWithin(candidates []*candidate, reach float64) bool {
	return slices.ContainsFunc(candidates, func(c *candidate) bool { return a.promising(c) && math.Abs(a.off(c)) <= reach })
}

// together is the line on which each lever that matters goes against the players as t rises.
func (a *adjuster) together() (*line, error) {
	still := make([]int, len(a.levers))
	ways := slices.Repeat([]float64{1}, len(a.levers))
	at := func(t float64) []int {
		steps := slices.Clone(still)
		for i, l := range a.levers {
			steps[i] = l.at(t*ways[i], (float64(i)+0.5)/float64(len(a.levers)))
		}
		return steps
	}
	if len(a.levers) == 1 {
		return &line{at: at}, nil
	}
	const far, fights = 0.75, 96
	var probes []*candidate
	for i := range a.levers {
		alone := a.along(i, still)
		probes = append(probes, a.point(alone.at(-far)), a.point(alone.at(far)))
	}
	if err := a.fight(probes, fights); err != nil {
		return nil, err
	}
	// More of a stat is taken to help its monsters, unless the fights clearly say otherwise.
	gain, noise := map[sim.Stat]float64{}, map[sim.Stat]float64{}
	for i, l := range a.levers {
		if low, high := probes[2*i], probes[2*i+1]; a.fought(low) && a.fought(high) {
			gain[l.stat] += low.lead() - high.lead()
			noise[l.stat] += leadVariance(&low.trial) + leadVariance(&high.trial)
			if low.lead() == high.lead() && low.tally.Outcomes == high.tally.Outcomes {
				ways[i] = 0
			}
		}
	}
	for i, l := range a.levers {
		if gain[l.stat] < -2*math.Sqrt(noise[l.stat]) {
			ways[i] = -ways[i]
		}
	}
	if !slices.ContainsFunc(ways, func(way float64) bool { return way != 0 }) {
		ways = slices.Repeat([]float64{1}, len(a.levers)) // none matters alone, but together they may
	}
	return &line{at: at}, nil
}

func leadVariance(t *trial) float64 {
	return (t.tally.Figures[sim.FigureHPLeft].Variance() + t.tally.Figures[sim.FigureMonstersHPLeft].Variance()) / float64(t.tally.Fights)
}

// along is the line on which one lever goes all its way, and the others stay at their steps.
func (a *adjuster) along(lever int, others []int) *line {
	return &line{at: func(t float64) []int {
		steps := slices.Clone(others)
		steps[lever] = a.levers[lever].at(t, 0.5)
		return steps
	}}
}

// follow narrows each line down to where it crosses the target, all lines in the same calls.
func (a *adjuster) follow(lines []*line) error {
	for _, l := range lines {
		l.stops = []float64{-1, -0.75, -0.5, -0.25, 0, 0.25, 0.5, 0.75, 1}
	}
	for len(lines) > 0 {
		var points []*candidate
		for _, l := range lines {
			for _, t := range l.stops {
				points = append(points, a.point(l.at(t)))
			}
		}
		if err := a.race(points, math.Abs(a.inward()), len(lines)+1); err != nil {
			return err
		}
		if a.anyWithin(points, a.target.Tolerance/3) {
			return nil
		}
		lines = filter(lines, a.narrow)
	}
	return nil
}

// narrow adds stops between the two that lie on either side of the target, and are
// nearest to the roster as it was. It reports false if there is no point between them.
func (a *adjuster) narrow(l *line) bool {
	gapAt := func(t float64) float64 { return a.off(a.point(l.at(t))) }
	stops := filter(l.stops, func(t float64) bool { return a.fought(a.point(l.at(t))) })
	var crossings []Span
	for i := 1; i < len(stops); i++ {
		if gapAt(stops[i-1]) > 0 != (gapAt(stops[i]) > 0) {
			crossings = append(crossings, Span{Low: stops[i-1], High: stops[i]})
		}
	}
	// Where the rules fail at an end, as when a stat divides, the target may lie just short of it.
	for i := 1; i < len(l.stops) && len(crossings) == 0; i++ {
		if slices.Contains(stops, l.stops[i-1]) != slices.Contains(stops, l.stops[i]) {
			if t, ok := a.between(l, Span{Low: l.stops[i-1], High: l.stops[i]}, 0.5); ok {
				l.stops = slices.Insert(l.stops, i, t)
				return true
			}
		}
	}
	sortBy(crossings, func(s Span) float64 { return math.Abs(s.Low + s.High) })
	for _, crossing := range crossings {
		low, high := gapAt(crossing.Low), gapAt(crossing.High)
		// Where a straight line between the two would cross, but never so near an end as to creep.
		share := min(max(low/(low-high), 0.2), 0.8)
		if t, ok := a.between(l, crossing, share); ok && !slices.Contains(l.stops, t) {
			l.stops = append(l.stops, t)
			slices.Sort(l.stops)
			return true
		}
	}
	return false
}

// between finds a place in a span, near a share of it, whose point is neither end's.
func (a *adjuster) between(l *line, s Span, share float64) (float64, bool) {
	for low, high := l.at(s.Low), l.at(s.High); s.High-s.Low > 1e-12; share = 0.5 {
		switch t := s.Low + float64(share*(s.High-s.Low)); {
		case slices.Equal(l.at(t), low):
			s.Low = t
		case slices.Equal(l.at(t), high):
			s.High = t
		default:
			return t, true
		}
	}
	return 0, false
}

// detours are lines of one lever each. The first pass through the nearest point, and the
// roster as it was. Later ones start from the nearest with other levers moved, more each round.
func (a *adjuster) detours(round int) []*line {
	nearest := a.ranked(a.own)
	const most = 16
	var lines []*line
	if round == 0 {
		for i := range a.levers {
			lines = append(lines, a.along(i, a.steps[nearest[0]]), a.along(i, make([]int, len(a.levers))))
		}
		return lines[:min(len(lines), 2*most)]
	}
	for len(lines) < most {
		steps := slices.Clone(a.steps[nearest[a.random.IntN(min(len(nearest), round))]])
		free := a.random.IntN(len(a.levers))
		for range 1 + a.random.IntN(min(round, len(a.levers)-1)) {
			i := (free + 1 + a.random.IntN(len(a.levers)-1)) % len(a.levers)
			l := a.levers[i]
			reach := max(2*round, (l.at(0.5, 0)+l.down)*round/12)
			steps[i] = min(max(steps[i]+a.random.IntN(2*reach+1)-reach, -l.down), l.up)
		}
		lines = append(lines, a.along(free, steps))
	}
	return lines
}

// around returns the points near the best of a lone lever, in case more of a stat does not always help.
func (a *adjuster) around() []*candidate {
	const reach = 24
	l, best := a.levers[0], a.steps[a.ranked(a.own)[0]][0]
	var points []*candidate
	for step := max(best-reach, -l.down); step <= min(best+reach, l.up); step++ {
		points = append(points, a.point([]int{step}))
	}
	return points
}
