package analysis

import (
	"context"
	"math"
	"slices"

	"github.com/oddsmith/oddsmith/sim"
	"github.com/oddsmith/oddsmith/sim/edit"
	"github.com/oddsmith/oddsmith/sim/inspect"
)

// A slider is a stat that MatchValue moves, with its ends.
type slider struct {
	stat         int
	weak, strong float64 // strong is the lower where less is better
	whole        bool
}

// slide moves a monster's stats a share of the way to their strong ends, or with a share below 0 to their weak ends.
func slide(monster edit.FrozenUnit, sliders []slider, share float64) edit.FrozenUnit {
	moved := monster
	for _, s := range sliders {
		end, from := s.strong, monster.Base(s.stat)
		if share < 0 {
			end = s.weak
		}
		if to := s.rounded(from + float64(math.Abs(share)*(end-from))); share != 0 && to != from {
			moved = moved.With(s.stat, to)
		}
	}
	return moved
}

func (s slider) step() float64 {
	if s.whole {
		return 1
	}
	step := 1.0 // a power of ten, so that the values stay short
	for span := math.Abs(s.strong - s.weak); step*100 > span && step > 1e-6; {
		step /= 10
	}
	return step
}

func (s slider) rounded(x float64) float64 {
	return min(max(math.Round(x/s.step())*s.step(), min(s.weak, s.strong)), max(s.weak, s.strong))
}

// sliders finds the stats that have a range and move the attack ratios, and which way they do.
func (m *valueSearch) sliders(ctx context.Context, l *lineup, stats []sim.Stat) []slider {
	const hp, mostGrowth = 0, 100
	var found []slider
	consider := func(stat int, low, high float64) {
		s := slider{stat, low, high, low == math.Round(low) && high == math.Round(high) && !stats[stat].Percent}
		for _, monster := range l.monsters {
			s.whole = s.whole && monster.Base(stat) == math.Round(monster.Base(stat))
		}
		if gain := m.strength(ctx, l, s, 0.5) - m.strength(ctx, l, s, -0.5); gain > 1e-9 {
			found = append(found, s)
		} else if gain < -1e-9 {
			found = append(found, slider{stat, high, low, s.whole})
		}
	}
	for stat, def := range stats {
		if low := def.Min; !math.IsInf(def.Max-low, 0) && low < def.Max {
			if stat == hp && low <= 0 { // a monster without hp is no monster
				low = min(1, def.Max/2)
			}
			consider(stat, low, def.Max)
		}
	}
	if len(found) == 0 {
		least, most := 1.0, 0.0
		for _, monster := range l.monsters {
			least, most = min(least, max(monster.Base(hp), 0.01)), max(most, monster.Base(hp))
		}
		consider(hp, max(least, stats[hp].Min), min(mostGrowth*most, stats[hp].Max))
	}
	return found
}

// strength is the monsters' share of each pairing, summed, with one stat moved. It is NaN if the rules fail there.
func (m *valueSearch) strength(ctx context.Context, l *lineup, s slider, share float64) float64 {
	monsters := make([]edit.FrozenUnit, len(l.monsters))
	for i, monster := range l.monsters {
		monsters[i] = slide(monster, []slider{s}, share)
	}
	ratios, err := m.ratios(ctx, monsters, l.Pairings)
	if err != nil {
		return math.NaN()
	}
	total := 0.0
	for _, ratio := range ratios {
		total += 1 / (1 + ratio)
	}
	return total
}

// ratios are those of some pairings, with other monsters in their places.
func (m *valueSearch) ratios(ctx context.Context, monsters []edit.FrozenUnit, pairings []Pairing) ([]float64, error) {
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	f, err := m.start(monsters)
	if err != nil {
		return nil, err
	}
	ratios := make([]float64, len(pairings))
	for i, p := range pairings {
		matchup, err := matchupOf(ctx, inspect.SpecimenOf(f, p.Player), inspect.SpecimenOf(f, p.Monster), quickProbe, false)
		if err != nil {
			return nil, err
		}
		ratios[i] = matchup.Ratio.Value
	}
	return ratios, nil
}

// adjust gives each monster a ratio to aim at, and slides it there. That changes the
// ranking and so the pairings, so it goes round again. Single steps do the rest.
func (m *valueSearch) adjust(ctx context.Context, from *lineup, stats []sim.Stat) {
	const mostPasses = 12
	if m.done(ctx) {
		return
	}
	sliders := m.sliders(ctx, from, stats)
	shares := make([]float64, len(from.monsters))
	party := func(shares []float64) []edit.FrozenUnit {
		monsters := make([]edit.FrozenUnit, len(shares))
		for i, share := range shares {
			monsters[i] = slide(from.monsters[i], sliders, share)
		}
		return monsters
	}
	for l, pass := from, 0; pass < mostPasses && len(sliders) > 0 && !m.done(ctx); pass++ {
		next := m.approach(ctx, l, shares, party)
		if slices.Equal(next, shares) {
			break
		}
		var err error
		if l, err = m.try(ctx, party(next)); err != nil {
			break
		}
		shares = next
	}
	m.polish(ctx, sliders)
}

// nearAnomaly is the largest ratio to aim at. It leaves room for whole steps.
const nearAnomaly = 9.6

// aims multiplies every pairing's ratio by the one factor that would meet the value, short of any anomaly.
func (m *valueSearch) aims(pairings []Pairing) []Pairing {
	held := func(ratio float64) float64 { return min(max(ratio, 1/nearAnomaly), nearAnomaly) }
	aims := slices.Clone(pairings)
	low, high := 0.01, 100.0
	for range 40 {
		factor := math.Sqrt(low * high)
		for i, p := range pairings {
			aims[i].Ratio = held(held(p.Ratio) * factor)
		}
		if conservativeEdge(aims).Odds()*m.value > 1 {
			high = factor
		} else {
			low = factor
		}
	}
	return aims
}

// approach finds each monster's share that comes nearest its aim, by halving, all monsters at once.
func (m *valueSearch) approach(ctx context.Context, l *lineup, shares []float64, party func([]float64) []edit.FrozenUnit) []float64 {
	const halvings = 14
	aims := m.aims(l.Pairings)
	aims = aims[:min(len(aims), len(l.monsters))] // players left over all face the first monster
	off := func(ratio float64, aim Pairing) float64 {
		factor := max(ratio/aim.Ratio, aim.Ratio/ratio)
		if (Pairing{Ratio: ratio}).Anomaly() {
			factor *= 2
		}
		return factor
	}
	best, trying := slices.Clone(shares), slices.Clone(shares)
	ratios, nearest, bounds := make([]float64, len(aims)), make([]float64, len(aims)), make([][2]float64, len(aims))
	for i, aim := range aims {
		ratios[i], bounds[i] = l.Pairings[i].Ratio, [2]float64{-1, 1}
		nearest[i] = off(ratios[i], aim)
	}
	for range halvings {
		for i, aim := range aims {
			monster := aim.Monster - len(m.players)
			if ratios[i] > aim.Ratio {
				bounds[i][0] = trying[monster]
			} else {
				bounds[i][1] = trying[monster]
			}
			trying[monster] = (bounds[i][0] + bounds[i][1]) / 2
		}
		var err error
		if ratios, err = m.ratios(ctx, party(trying), aims); err != nil {
			break
		}
		for i, aim := range aims {
			if monster := aim.Monster - len(m.players); off(ratios[i], aim) < nearest[i] {
				best[monster], nearest[i] = trying[monster], off(ratios[i], aim)
			}
		}
	}
	return best
}

// polish takes single steps from the best party, for as long as one helps.
func (m *valueSearch) polish(ctx context.Context, sliders []slider) {
	tries := 20_000 / (len(m.players) + len(m.best.monsters) + 10)
	for before := (*lineup)(nil); before != m.best; {
		before = m.best
		for i := range m.best.monsters {
			for _, s := range sliders {
				for _, step := range [2]float64{s.step(), -s.step()} {
					if tries--; tries < 0 || ctx.Err() != nil || m.meets(m.best.Conservative) {
						return
					}
					monsters := slices.Clone(m.best.monsters)
					if to := s.rounded(monsters[i].Base(s.stat) + step); to != monsters[i].Base(s.stat) {
						monsters[i] = monsters[i].With(s.stat, to)
						_, _ = m.try(ctx, monsters) // a party in which the rules fail is not kept
					}
				}
			}
		}
	}
}
