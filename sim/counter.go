package sim

import (
	"math/big"

	"github.com/oddsmith/oddsmith/sim/internal/engine"
)

// A counter is one worker's running tally of a scenario. Counting a fight allocates nothing.
type counter struct {
	waves     int
	outcomes  [4]int64
	rounds    histogram
	beaten    histogram
	survivors [2]histogram
	hpLeft    [2]sums
	work      int64
	shares    [2][engine.Batch]float64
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

func (c *counter) add(results []engine.Result) {
	for i := range results {
		r := &results[i]
		c.outcomes[r.Outcome&3]++
		c.rounds.add(r.Rounds)
		if c.waves > 1 {
			c.beaten.add(r.Beaten)
		}
		c.survivors[Players].add(r.Survivors[Players])
		c.survivors[Monsters].add(r.Survivors[Monsters])
		c.shares[Players][i], c.shares[Monsters][i] = r.HPLeft[Players], r.HPLeft[Monsters]
	}
	for side := range c.shares {
		c.hpLeft[side].addShares(c.shares[side][:len(results)])
	}
}

func (c *counter) tally() Tally {
	t := Tally{Outcomes: c.outcomes, Rounds: map[int]int64{}, Waves: wavesBeaten(c.waves, c.beaten.at), Work: c.work}
	for length, n := range c.rounds {
		if t.Fights += n; n > 0 {
			t.Rounds[length] = n
		}
	}
	for side := range 2 {
		t.HPLeft[side] = c.hpLeft[side].moments(t.Fights)
		for survivors, n := range c.survivors[side] {
			if n > 0 {
				t.Survivors[side].merge(repeated(big.NewInt(int64(survivors)*scale), n))
			}
		}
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
		if won := changed.Outcome == engine.Win; won && base.Outcome != engine.Win {
			p.gained++
		} else if !won && base.Outcome == engine.Win {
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
