package analysis

import (
	"math"

	"github.com/oddsmith/oddsmith/sim"
)

// A Difference is a scenario's figures minus its base's. Both fight on the same
// seeds, so the intervals are narrower than those of two separate runs.
type Difference struct {
	Win    Estimate `json:"win"`
	Rounds Estimate `json:"rounds"`
	HPLeft Estimate `json:"hp_left"` // the players'
}

func differenceOf(p *sim.Pair) Difference {
	if p == nil { // no fight was finished
		p = &sim.Pair{}
	}
	mean := func(m sim.Moments) Estimate {
		return around(m.Mean(), meanMargin(m.Variance(), m.Count(), max(1, math.Abs(m.Mean()))))
	}
	return Difference{
		Win:    pairedRate(p.Gained, p.Lost, p.Base.Fights, z95),
		Rounds: mean(p.Rounds),
		HPLeft: mean(p.HPLeft),
	}
}

func exactDifference(changed, base *sim.Solution) Difference {
	a, b := solvedResult(changed), solvedResult(base)
	return Difference{
		Win:    exactly(a.Outcomes.Win.Value - b.Outcomes.Win.Value),
		Rounds: exactly(a.Rounds.Value - b.Rounds.Value),
		HPLeft: exactly(a.Players.HPLeft.Value - b.Players.HPLeft.Value),
	}
}

// pairedRate estimates the change in a rate from the pairs that disagree, to z
// standard errors. It adds one pair of each kind (Bonett and Price's adjustment),
// which keeps the interval honest when few or none disagree.
func pairedRate(gained, lost, n int64, z float64) Estimate {
	if n == 0 {
		return Estimate{Low: -1, High: 1}
	}
	total := float64(n + 2)
	centre := float64(gained-lost) / total
	variance := (float64(gained+lost+2)/total - float64(centre*centre)) / total
	e := around(centre, float64(z*math.Sqrt(variance)))
	e.Value = float64(gained-lost) / float64(n)
	return e.within(-1, 1)
}
