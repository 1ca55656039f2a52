package sim

import (
	"math/bits"

	"github.com/oddsmith/oddsmith/sim/internal/combat"
	"github.com/oddsmith/oddsmith/sim/internal/engine"
)

// A counter is one worker's running tally of a scenario. Counting a fight allocates nothing.
type counter struct {
	waves     int
	outcomes  [4]int64
	rounds    histogram
	beaten    histogram
	survivors [2]sums
	hpLeft    [2]sums
	work      int64
}

// A histogram counts fights by a small whole number.
type histogram []int64

// histogramRoom keeps two workers' counts out of one cache line.
const histogramRoom = 32

func (h *histogram) add(n int) {
	if n >= len(*h) {
		*h = append(*h, make([]int64, n+histogramRoom-len(*h))...)
	}
	(*h)[n]++
}

func (h histogram) at(n int) int64 {
	if n >= len(h) {
		return 0
	}
	return h[n]
}

// add takes at most engine.Batch results, whose sums fit in registers.
func (c *counter) add(results []engine.Result) {
	var outcomes uint64 // 16 bits for each
	for i := range results {
		outcomes += 1 << (uint(results[i].Outcome) * 16 & 63)
		c.rounds.add(results[i].Rounds)
	}
	for outcome := range c.outcomes {
		c.outcomes[outcome] += int64(uint16(outcomes >> (16 * outcome)))
	}
	for i := 0; c.waves > 1 && i < len(results); i++ {
		c.beaten.add(results[i].Beaten)
	}
	c.addSide(results, Players)
	c.addSide(results, Monsters)
}

func (c *counter) addSide(results []engine.Result, side Side) {
	var survivors, survivorSquares, shares, squaresHigh, squaresLow, carry uint64
	overfull := false
	for i := range results {
		n, x := uint64(results[i].Survivors[side&1]), results[i].HPLeft[side&1]
		survivors, survivorSquares = survivors+n, survivorSquares+n*n
		if x > maxQuickShare {
			overfull = true
			continue
		}
		share := uint64(int64(float64(x*scale) + 0.5))
		squaresLow, carry = bits.Add64(squaresLow, share*share, 0)
		shares, squaresHigh = shares+share, squaresHigh+carry
	}
	c.hpLeft[side].addWords(int64(shares), squaresHigh, squaresLow)
	high, low := bits.Mul64(survivorSquares, scale*scale)
	c.survivors[side].addWords(int64(survivors*scale), high, low)
	for i := 0; overfull && i < len(results); i++ {
		if x := results[i].HPLeft[side]; x > maxQuickShare {
			c.hpLeft[side].add(x)
		}
	}
}

// maxQuickShare is the most hp left whose square, in fixed point, fits a word.
const maxQuickShare = 4

func (c *counter) tally() Tally {
	t := Tally{Outcomes: c.outcomes, Rounds: map[int]int64{}, Waves: wavesBeaten(c.waves, c.beaten.at), Work: c.work}
	for length, n := range c.rounds {
		if t.Fights += n; n > 0 {
			t.Rounds[length] = n
		}
	}
	for side := range 2 {
		t.HPLeft[side], t.Survivors[side] = c.hpLeft[side].moments(t.Fights), c.survivors[side].moments(t.Fights)
	}
	return t
}

// A pairCounter tallies a base scenario, and how each fight differs from it.
type pairCounter struct {
	base           counter
	gained, lost   int64
	rounds, hpLeft sums
}

func (p *pairCounter) add(results, baseResults []engine.Result) {
	p.base.add(baseResults)
	for i := range results {
		changed, base := &results[i], &baseResults[i]
		if won := changed.Outcome == combat.Win; won && base.Outcome != combat.Win {
			p.gained++
		} else if !won && base.Outcome == combat.Win {
			p.lost++
		}
		p.rounds.add(float64(changed.Rounds - base.Rounds))
		p.hpLeft.add(changed.HPLeft[Players] - base.HPLeft[Players])
	}
}

func (p *pairCounter) pair() *Pair {
	base := p.base.tally()
	return &Pair{base, p.gained, p.lost, p.rounds.moments(base.Fights), p.hpLeft.moments(base.Fights)}
}
