package analysis

import (
	"maps"
	"slices"

	"github.com/oddsmith/oddsmith/sim"
)

// A Result sums up the fights of one scenario.
type Result struct {
	// Fights is the number of fights behind the figures: 0 if they are exact, or if
	// the study was stopped before this scenario's first fight.
	Fights  int64 `json:"fights"`
	Exact   bool  `json:"exact"`
	Partial bool  `json:"partial,omitempty"` // stopped before all its fights were done

	Outcomes Outcomes   `json:"outcomes"`
	Rounds   Rounds     `json:"rounds"`
	Players  SideResult `json:"players"`
	Monsters SideResult `json:"monsters"`

	// Waves is the share of all fights in which the players beat each wave. It is
	// nil with only one.
	Waves []Rate `json:"waves,omitempty"`
}

// Outcomes are the ways that fights end, from the players' side.
type Outcomes struct {
	Win     Rate `json:"win"`
	Loss    Rate `json:"loss"`
	Draw    Rate `json:"draw"`
	Timeout Rate `json:"timeout"`
}

// Of returns the rate of one outcome.
func (o Outcomes) Of(outcome sim.Outcome) Rate {
	return [...]Rate{sim.Win: o.Win, sim.Loss: o.Loss, sim.Draw: o.Draw, sim.Timeout: o.Timeout}[outcome]
}

// Rounds is the mean length of a fight, and the lengths within which a tenth, a
// half and nine tenths of fights end.
type Rounds struct {
	Estimate
	P10 int `json:"p10"`
	P50 int `json:"p50"`
	P90 int `json:"p90"`
}

// A SideResult is what is left of a side, as means over all fights, won or not.
type SideResult struct {
	HPLeft    Estimate `json:"hp_left"` // as a share of its hp at spawn
	Survivors Estimate `json:"survivors"`
}

// Decided is the players' share p of the fights that one side won, so the odds
// are p to 1-p. It reports false if there were none.
func (r Result) Decided() (Estimate, bool) {
	win, loss := r.Outcomes.Win, r.Outcomes.Loss
	switch {
	case win.Value+loss.Value == 0:
		return Estimate{}, false
	case r.Exact:
		return exactly(win.Value / (win.Value + loss.Value)), true
	}
	return rateOf(win.Count, win.Count+loss.Count).Estimate, true
}

// Sampled estimates a scenario's figures from a tally of its fights.
func Sampled(t sim.Tally) Result {
	rate := func(o sim.Outcome) Rate { return rateOf(t.Outcomes[o], t.Fights) }
	side := func(s sim.Side) SideResult {
		r := SideResult{meanOf(t.HPLeft[s]), meanOf(t.Survivors[s])}
		if r.HPLeft.Value <= 1 { // few games let a side end above its spawn hp
			r.HPLeft = r.HPLeft.within(0, 1)
		}
		return r
	}
	rounds, variance := roundsOf(t.Rounds)
	if t.Fights > 1 {
		variance *= float64(t.Fights) / float64(t.Fights-1)
	}
	rounds.Estimate = positiveMean(rounds.Value, variance, t.Fights)
	r := Result{
		Fights:   t.Fights,
		Outcomes: Outcomes{rate(sim.Win), rate(sim.Loss), rate(sim.Draw), rate(sim.Timeout)},
		Rounds:   rounds,
		Players:  side(sim.Players),
		Monsters: side(sim.Monsters),
	}
	for _, beaten := range t.Waves {
		r.Waves = append(r.Waves, rateOf(beaten, t.Fights))
	}
	return r
}

// solvedResult gives a scenario's exact figures as a Result.
func solvedResult(s *sim.Solution) Result {
	rate := func(o sim.Outcome) Rate { return exactRate(s.Outcomes[o]) }
	side := func(i sim.Side) SideResult { return SideResult{exactly(s.HPLeft[i]), exactly(s.Survivors[i])} }
	rounds, _ := roundsOf(s.Rounds)
	r := Result{
		Exact:    true,
		Outcomes: Outcomes{rate(sim.Win), rate(sim.Loss), rate(sim.Draw), rate(sim.Timeout)},
		Rounds:   rounds,
		Players:  side(sim.Players),
		Monsters: side(sim.Monsters),
	}
	for _, beaten := range s.Waves {
		r.Waves = append(r.Waves, exactRate(beaten))
	}
	return r
}

// exactRate keeps a sum of many chances from passing 1 by a rounding error.
func exactRate(p float64) Rate { return Rate{Estimate: exactly(min(p, 1))} }

// roundsOf describes a distribution of lengths, given as counts or chances.
func roundsOf[W int64 | float64](weights map[int]W) (r Rounds, variance float64) {
	lengths := slices.Sorted(maps.Keys(weights))
	var total, sum float64
	for _, length := range lengths {
		total += float64(weights[length])
		sum += float64(float64(length) * float64(weights[length]))
	}
	if total == 0 {
		return Rounds{}, 0
	}
	mean := sum / total
	for _, length := range lengths {
		gap := float64(length) - mean
		variance += gap * gap * float64(weights[length]) / total
	}
	percentile := func(share float64) int {
		var below float64
		for _, length := range lengths {
			// The slack lets chances that sum to exactly the share on paper reach it.
			if below += float64(weights[length]); below/total >= share-1e-13 {
				return length
			}
		}
		return lengths[len(lengths)-1]
	}
	return Rounds{exactly(mean), percentile(0.1), percentile(0.5), percentile(0.9)}, variance
}
