package match

import (
	"math"
	"slices"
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
// that, it moves one stat at a time, from points farther and farther around the step. With several
// goals, a line crosses them where it comes nearest to all, and one more line heads for where they meet.
type adjuster struct {
	*search
	mix   Mix
	moves []Adjustment
	own   []*candidate // the first is the mix unchanged

	anyEnding bool // a party will do even if it leaves more fights undecided than that one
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
		if !start.fought() || s.resemblesAny(start, append(found, s.reached()...)) {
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
		if err := a.headForGoals(); err != nil {
			return err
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

// offs is how far a candidate lies above the aim of each goal. That is its middle, but kept off
// 0% and 100%: any excess gives those, and the least change that will do is wanted.
func (a *adjuster) offs(c *candidate) []float64 {
	offs := make([]float64, len(a.goals))
	for i, g := range a.goals {
		offs[i], _ = g.gap(&c.best().Score)
		if g.Kind == Rate {
			offs[i] += (g.middle - min(max(g.middle, g.half/2), 1-g.half/2)) / g.half
		}
	}
	return offs
}

// size is one distance for the offs of all goals, near that of the farthest: their 4-norm. Beside other
// goals, one that runs to its figure's own end does not hold a party back from that end.
func (a *adjuster) size(offs []float64) float64 {
	var sum float64
	for i, off := range offs {
		if len(offs) == 1 || !a.goals[i].endsAt(off) {
			sum += float64(off * off * off * off)
		}
	}
	return math.Sqrt(math.Sqrt(sum))
}

func (a *adjuster) off(c *candidate) float64 { return a.size(a.offs(c)) }

func (a *adjuster) anyWithin(reach float64) bool {
	return slices.ContainsFunc(a.own, func(c *candidate) bool {
		stalls := !a.anyEnding && c.undecided() > a.own[0].undecided()+0.05
		return a.promising(c) && a.off(c) <= reach && !stalls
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
		if a.off(a.point(l.at(far))) < a.off(a.point(l.at(near))) {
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
			variance[move.Stat] += low.LeadVariance/float64(low.paidFor()) + high.LeadVariance/float64(high.paidFor())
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

// headForGoals follows the way from the nearest point to where several goals would all be met, if each stat went
// on moving them as it does there. That is a step of Newton's method, with the slopes from finite differences.
func (a *adjuster) headForGoals() error {
	nearest := a.ranked(a.own)
	if len(a.goals) == 1 || len(nearest) == 0 {
		return nil
	}
	from := a.steps(nearest[0])
	// moved takes some strides in each stat. A stride is a tenth of the way, or of the value where there is no limit.
	moved := func(strides map[int]float64) []int {
		steps := slices.Clone(from)
		for i, move := range a.moves {
			way := float64(move.Down + move.Up)
			if move.Size > 0 {
				way = move.Size + float64(from[i])
			}
			by := float64(strides[move.Stat]*max(way/10, 1)) + math.Mod(0.5+float64(float64(i)*math.Phi), 1)
			steps[i] = min(max(from[i]+int(math.Floor(by)), -move.Down), move.Up)
		}
		return steps
	}
	var stats []int
	var probes []*candidate
	for _, move := range a.moves {
		if !slices.Contains(stats, move.Stat) {
			stats = append(stats, move.Stat)
			for _, stride := range []float64{-1, 1} {
				probes = append(probes, a.point(moved(map[int]float64{move.Stat: stride})))
			}
		}
	}
	err := a.fight(probes, a.enough/4)
	if err != nil || slices.ContainsFunc(probes, func(c *candidate) bool { return !c.fought() }) {
		return err
	}
	slopes := make([][]float64, len(stats))
	for i := range stats {
		slopes[i] = a.offs(probes[2*i+1])
		for g, off := range a.offs(probes[2*i]) {
			slopes[i][g] = (slopes[i][g] - off) / 2
		}
	}
	strides := a.leastSquares(a.offs(nearest[0]), slopes)
	return a.follow(newLine(func(t float64) []int {
		part := map[int]float64{}
		for i, stat := range stats {
			part[stat] = 2 * t * strides[i]
		}
		return moved(part)
	}))
}

// leastSquares returns how much of each slope brings the offs nearest to 0, within the few strides for
// which slopes can be trusted. It is coordinate descent, with a slight pull towards no change.
func (a *adjuster) leastSquares(offs []float64, slopes [][]float64) []float64 {
	const sweeps, trusted, pull = 200, 6, 0.02
	strides := make([]float64, len(slopes))
	for range sweeps {
		for i, slope := range slopes {
			along, squares := float64(pull*strides[i]), pull
			for g, off := range offs {
				if !a.goals[g].endsAt(off) {
					along, squares = along+float64(slope[g]*off), squares+float64(slope[g]*slope[g])
				}
			}
			next := min(max(strides[i]-along/squares, -trusted), trusted)
			for g := range offs {
				offs[g] += float64((next - strides[i]) * slope[g])
			}
			strides[i] = next
		}
	}
	return strides
}
