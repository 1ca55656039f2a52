package random

// Paths visits every way that a piece of code can draw, by running it again and
// again: each run repeats the draws of the last, up to the deepest one that has
// an outcome left.
//
//	for p.Begin(); ; { run(p); use(p.Mass); if !p.Next() { break } }
type Paths struct {
	Mass    float64 // the chance of the draws made so far in this run
	TooWide bool    // some draw had too many outcomes to list

	draws []draw
	depth int
}

// maxDepth bounds the memory of one run. With more draws, the runs could never all be made.
const maxDepth = 1 << 16

type draw struct{ taken, of int }

// Begin starts the first run.
func (p *Paths) Begin() { *p = Paths{Mass: 1, draws: p.draws[:0]} }

// Next starts the next run, and reports whether there is one.
func (p *Paths) Next() bool {
	p.Mass, p.depth = 1, 0
	for len(p.draws) > 0 {
		last := &p.draws[len(p.draws)-1]
		if last.taken++; last.taken < last.of {
			return true
		}
		p.draws = p.draws[:len(p.draws)-1]
	}
	return false
}

// Drew reports whether this run has had a choice of outcomes.
func (p *Paths) Drew() bool { return p.depth > 0 }

func (p *Paths) take(of int) int {
	if of == 1 {
		return 0
	}
	if p.depth == maxDepth {
		p.TooWide = true
		return 0
	}
	if p.depth == len(p.draws) {
		p.draws = append(p.draws, draw{of: of})
	}
	p.depth++
	return p.draws[p.depth-1].taken
}

// Below draws a whole number from 0 to n-1.
func (p *Paths) Below(n int) int {
	p.Mass /= float64(n)
	return p.take(n)
}

// Chance draws true with that probability.
func (p *Paths) Chance(chance float64) bool {
	if chance <= 0 || chance >= 1 {
		return chance >= 1
	}
	if p.take(2) == 0 {
		p.Mass *= chance
		return true
	}
	p.Mass *= 1 - chance
	return false
}

// Among draws an index of chances, which are above 0 and add up to 1.
func (p *Paths) Among(chances []float64) int {
	i := p.take(len(chances))
	p.Mass *= chances[i]
	return i
}
