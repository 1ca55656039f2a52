package match

import (
	"math"
	"slices"

	"github.com/oddsmith/oddsmith/analysis/internal/lists"
	"github.com/oddsmith/oddsmith/analysis/internal/stats"
)

// An Adjustment moves one stat of some monsters, by whole steps.
type Adjustment struct {
	Stat     int     // those of one stat are taken to pull the same way
	Down, Up int     // the steps that it can go each way
	Size     float64 // of a stat that has no upper limit, its value in steps; else 0
	Spare    bool    // it moves only if the scale of the others does not come near the target
}

// at is the step at t, which runs from -1 at the lowest to 1 at the highest.
// Adjustments of different phase, from 0 to 1, take their steps at different t.
func (a Adjustment) at(t, phase float64) int {
	switch {
	case t < 0:
		return -int(float64(-t*float64(a.Down)) + phase)
	case a.Size > 0:
		growth := t / (1 - float64(t*(1-a.Size/float64(a.Up)))) // the value about doubles at a half
		return min(int(float64(growth*a.Size)+phase), a.Up)
	}
	return int(float64(t*float64(a.Up)) + phase)
}

// share is a number of steps as a share of the usual travel.
func (a Adjustment) share(steps int) float64 {
	if a.Size > 0 {
		return math.Abs(float64(steps)) / a.Size
	}
	return math.Abs(float64(steps)) / float64(max(a.Down+a.Up, 1))
}

// An adjuster moves the stats of one mix.
//
// It puts them all on one scale, from the weakest monsters to the strongest, and finds where that crosses the target.
// Win rates are staircases, so one step may jump over it. That stat is then pinned, and the others go on. Failing
// that, it moves one stat at a time, from points farther and farther around the step.
type adjuster struct {
	*search
	mix   Mix
	moves []Adjustment
	own   []*candidate // the first is the mix unchanged

	anyEnding bool // a party will do even if it leaves more fights undecided than that one
}

// A line is a way through the steps, for t from -1 to 1.
type line struct {
	at    func(t float64) []int
	stops []float64   // the places on it that have been fought, in order
	jump  *stats.Span // two places with no point between them, on either side of the target
}

func newLine(at func(t float64) []int) *line {
	return &line{at: at, stops: []float64{-1, -0.75, -0.5, -0.25, 0, 0.25, 0.5, 0.75, 1}}
}

// adjustEach adjusts parties, in order, until so many different ones look right.
func (s *search) adjustEach(starts []*candidate, wanted int) error {
	for _, start := range starts {
		if err := s.race([]*candidate{start}, 1); err != nil {
			return err
		}
		found := s.found()
		if len(found) >= wanted || len(found) > 0 && s.spent > 3*patientSeconds {
			return nil
		}
		if !start.fought() || start.resemblesAny(found) {
			continue
		}
		rounds := 12
		if len(found) > 0 {
			rounds = 1
		}
		a := &adjuster{search: s, mix: start.Mix, moves: s.game.Adjustments(start.Mix), own: []*candidate{start}}
		if err := a.adjust(rounds); err != nil {
			return err
		}
	}
	return nil
}

func (a *adjuster) adjust(rounds int) error {
	if len(a.moves) == 0 {
		return nil
	}
	all := a.moves
	a.moves = slices.Clone(all)
	for i, move := range all {
		if move.Spare {
			a.moves[i] = Adjustment{Stat: move.Stat}
		}
	}
	err := a.scale()
	if err == nil && !a.anyWithin(a.reach/2) && !slices.Equal(a.moves, all) {
		a.moves = all
		err = a.scale()
	}
	if err != nil {
		return err
	}
	const mostPoints = 2500
	for round := 0; !a.anyWithin(a.reach / 3); round++ {
		if err := a.race(a.own, 2); err != nil {
			return err
		}
		// One near the edge of the tolerance is slow to confirm, and worth a round of looking for better.
		good := a.reach
		a.anyEnding = round > 0 || len(a.moves) == 1
		if round == 0 && len(a.moves) > 1 {
			good /= 2
		}
		switch {
		case a.anyWithin(good) || round == rounds || len(a.own) > mostPoints:
			return nil
		case len(a.moves) == 1:
			return a.race(a.around(), finalists)
		}
		if err := a.follow(a.detours(round)...); err != nil {
			return err
		}
	}
	return nil
}

// point returns the candidate with those steps.
func (a *adjuster) point(steps []int) *candidate {
	c := a.candidate(Party{a.mix, steps})
	if !slices.Contains(a.own, c) {
		a.own, c.change = append(a.own, c), 0
		for i, move := range a.moves {
			c.change += move.share(steps[i]) / float64(len(a.moves))
		}
	}
	return c
}

// steps returns a copy of a candidate's, with its zeros.
func (a *adjuster) steps(c *candidate) []int {
	steps := make([]int, len(a.moves))
	copy(steps, c.Steps)
	return steps
}

// off is how far a candidate lies above the aim. That is the target, but kept off
// 0% and 100%: any excess gives those, and the least change that will do is wanted.
func (a *adjuster) off(c *candidate) float64 {
	t := a.Target
	return t.gap(c.best().Score) + t.Share - min(max(t.Share, t.Tolerance/2), 1-t.Tolerance/2)
}

func (a *adjuster) anyWithin(reach float64) bool {
	return slices.ContainsFunc(a.own, func(c *candidate) bool {
		stalls := !a.anyEnding && c.undecided() > a.own[0].undecided()+0.05
		return a.promising(c) && math.Abs(a.off(c)) <= reach && !stalls
	})
}

// scale follows the line on which every stat goes against the players as t rises.
func (a *adjuster) scale() error {
	ways, err := a.directions()
	if err != nil {
		return err
	}
	const mostPins = 4
	pinned, from := map[int]int{}, 0.0
	for range min(mostPins+1, len(a.moves)) {
		l := newLine(func(t float64) []int {
			steps := make([]int, len(a.moves))
			for i, move := range a.moves {
				step, held := pinned[i]
				if !held { // multiples of the golden ratio spread the phases evenly
					step = move.at(t*ways[i], math.Mod(0.5+float64(float64(i)*math.Phi), 1))
				}
				steps[i] = step
			}
			return steps
		})
		l.add(from)
		if err := a.follow(l); err != nil || a.anyWithin(a.reach/3) {
			return err
		}
		if l.jump == nil { // the target lies beyond an end, which is then likely to be the nearest
			return a.fight([]*candidate{a.point(l.at(-1)), a.point(l.at(1))}, a.enough/4)
		}
		near, far := l.jump.Low, l.jump.High
		if math.Abs(a.off(a.point(l.at(far)))) < math.Abs(a.off(a.point(l.at(near)))) {
			near, far = far, near
		}
		beyond := l.at(far)
		for i, step := range l.at(near) {
			if step != beyond[i] {
				pinned[i] = step
			}
		}
		from = near
	}
	return nil
}

// directions finds which way each adjustment helps the monsters: 1, -1, or 0 if it changes nothing. More of
// a stat is taken to help, unless the fights clearly say otherwise. Of many, those of one stat are tried together.
func (a *adjuster) directions() ([]float64, error) {
	ways := slices.Repeat([]float64{1}, len(a.moves))
	if len(a.moves) == 1 {
		return ways, nil
	}
	const many, far = 16, 0.75
	probe := func(i int, t float64) *candidate {
		steps := make([]int, len(a.moves))
		for j, move := range a.moves {
			if j == i || len(a.moves) > many && move.Stat == a.moves[i].Stat {
				steps[j] = move.at(t, 0.5)
			}
		}
		return a.point(steps)
	}
	var probes []*candidate
	for i := range a.moves {
		probes = append(probes, probe(i, -far), probe(i, far))
	}
	for _, n := range []int64{a.first, 3 * a.first} {
		if err := a.fight(probes, n); err != nil {
			return nil, err
		}
	}
	gain, variance, seen := map[int]float64{}, map[int]float64{}, map[[2]*candidate]bool{}
	for i, move := range a.moves {
		low, high := probes[2*i], probes[2*i+1]
		both := low.fought() && high.fought()
		if both && low.opening.lead() == high.opening.lead() {
			ways[i] = 0
		} else if pair := [2]*candidate{low, high}; both && !seen[pair] {
			seen[pair] = true
			gain[move.Stat] += low.lead() - high.lead()
			variance[move.Stat] += low.LeadVariance/float64(low.Fights) + high.LeadVariance/float64(high.Fights)
		}
	}
	for i, move := range a.moves {
		if gain[move.Stat] < -2*math.Sqrt(variance[move.Stat]) {
			ways[i] = -ways[i]
		}
	}
	if !slices.ContainsFunc(ways, func(way float64) bool { return way != 0 }) {
		ways = slices.Repeat([]float64{1}, len(a.moves)) // none matters alone, but together they may
	}
	return ways, nil
}

// follow narrows each line down to where it crosses the aim, all lines in the same calls. It is the method of false
// position with noisy values: a point is fought only until it is clear on which side it lies, so far ones cost little.
func (a *adjuster) follow(lines ...*line) error {
	for len(lines) > 0 {
		var points []*candidate
		for _, l := range lines {
			for _, t := range l.stops {
				points = append(points, a.point(l.at(t)))
			}
		}
		if err := a.fight(points, 0); err != nil || a.anyWithin(a.reach/3) {
			return err
		}
		var unclear []*candidate
		lines = lists.Filter(lines, func(l *line) bool {
			end, going := a.narrow(l)
			if end != nil {
				unclear = append(unclear, end)
			}
			return going
		})
		// Those with the fewest fights go first, since one of them may end the search.
		lists.SortBy(unclear, func(c *candidate) float64 { return float64(c.Fights) })
		if len(unclear) > 0 {
			if err := a.fight(unclear, min(2*unclear[0].Fights, a.enough)); err != nil {
				return err
			}
		}
	}
	return nil
}

// narrow looks at the two stops on either side of the aim that are nearest to the party as it was. It returns one
// that needs more fights, or else adds a stop between them. It reports false if there is nothing left to do.
func (a *adjuster) narrow(l *line) (unclear *candidate, going bool) {
	at := func(t float64) *candidate { return a.point(l.at(t)) }
	stops := lists.Filter(l.stops, func(t float64) bool { return at(t).fought() })
	var crossings []stats.Span
	for i := 1; i < len(stops); i++ {
		if a.off(at(stops[i-1])) > 0 != (a.off(at(stops[i])) > 0) {
			crossings = append(crossings, stats.Span{Low: stops[i-1], High: stops[i]})
		}
	}
	// Where the rules fail at an end, as when a stat divides, the target may lie just short of it.
	for i := 1; i < len(l.stops) && len(crossings) == 0; i++ {
		if at(l.stops[i-1]).fought() != at(l.stops[i]).fought() && l.split(l.stops[i-1], l.stops[i], 0.5) {
			return nil, true
		}
	}
	lists.SortBy(crossings, func(s stats.Span) float64 { return math.Abs(s.Low + s.High) })
	for _, crossing := range crossings {
		low, high := at(crossing.Low), at(crossing.High)
		if end := a.unclearOf(low, high); end != nil {
			return end, true
		}
		// Where a straight line between the two would cross, but never so near an end as to creep.
		if l.split(crossing.Low, crossing.High, min(max(a.off(low)/(a.off(low)-a.off(high)), 0.1), 0.9)) {
			return nil, true
		}
	}
	if len(crossings) > 0 {
		l.jump = &crossings[0]
	}
	return nil, false
}

// unclearOf returns the end of a bracket that may yet lie on the other side of the aim, or nil. The end with far
// fewer fights must be the clearer, or one unlucky sample would hold the bracket in the wrong place.
func (a *adjuster) unclearOf(low, high *candidate) *candidate {
	if low.Fights > high.Fights {
		low, high = high, low
	}
	for _, end := range []*candidate{low, high} {
		errors := 2.0
		if 4*end.Fights <= high.Fights {
			errors = 3
		}
		if end.Fights < a.enough && math.Abs(a.off(end)) < errors*a.Target.standardError(end.Score) {
			return end
		}
	}
	return nil
}

// add makes a place a stop, and reports whether it is a new one.
func (l *line) add(t float64) bool {
	i, known := slices.BinarySearch(l.stops, t)
	if !known {
		l.stops = slices.Insert(l.stops, i, t)
	}
	return !known
}

// split adds a stop between two places, near a share of the way, whose point is neither end's.
func (l *line) split(from, to, share float64) bool {
	for low, high := l.at(from), l.at(to); to-from > 1e-12; share = 0.5 {
		switch t := from + float64(share*(to-from)); {
		case slices.Equal(l.at(t), low):
			from = t
		case slices.Equal(l.at(t), high):
			to = t
		default:
			return l.add(t)
		}
	}
	return false
}

// along is the line on which one adjustment goes all its way, and the others stay at their steps.
func (a *adjuster) along(free int, others []int) *line {
	return newLine(func(t float64) []int {
		steps := slices.Clone(others)
		steps[free] = a.moves[free].at(t, 0.5)
		return steps
	})
}

// detours are lines of one adjustment each. The first pass through the nearest point, and the
// party as it was. Later ones start from the nearest with others moved, more each round.
func (a *adjuster) detours(round int) []*line {
	nearest, n := a.ranked(a.own), len(a.moves)
	const most = 16
	var lines []*line
	for i := 0; round == 0 && i < min(n, most); i++ {
		lines = append(lines, a.along(i, a.steps(nearest[0])), a.along(i, make([]int, n)))
	}
	for round > 0 && len(lines) < most {
		steps := a.steps(nearest[a.random.IntN(min(len(nearest), round))])
		free := a.random.IntN(n)
		for range 1 + a.random.IntN(min(round, n-1)) {
			i := (free + 1 + a.random.IntN(n-1)) % n
			move := a.moves[i]
			reach := max(2*round, (move.at(0.5, 0)+move.Down)*round/12)
			steps[i] = min(max(steps[i]+a.random.IntN(2*reach+1)-reach, -move.Down), move.Up)
		}
		lines = append(lines, a.along(free, steps))
	}
	return lines
}

// around returns the points near the best of a lone adjustment, in case more of a stat does not always help.
func (a *adjuster) around() []*candidate {
	const reach = 24
	move, best := a.moves[0], a.steps(a.ranked(a.own)[0])[0]
	var points []*candidate
	for step := max(best-reach, -move.Down); step <= min(best+reach, move.Up); step++ {
		points = append(points, a.point([]int{step}))
	}
	return points
}
