package analysis

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/oddsmith/oddsmith/analysis/internal/stats"
	"github.com/oddsmith/oddsmith/sim"
	"github.com/oddsmith/oddsmith/sim/inspect"
)

// A HitsToFell is how many hits of one action fell a target, if each is like the first.
type HitsToFell struct {
	Fewest int `json:"fewest"`
	Most   int `json:"most"` // 0 if a hit can do no damage, so that there is no bound

	// Usual is the number that it takes of the median hit, among those that do damage.
	Usual int `json:"usual"`

	// Mean is exact for the given damage, unless Rough: then the ways to add the hits
	// up were too many, and it is from renewal theory, within about a hit.
	Mean  float64 `json:"mean"`
	Rough bool    `json:"rough,omitempty"`
}

// hitsOf is nil if no hit does damage.
func hitsOf(a inspect.Attack, hp float64) *HitsToFell {
	first := slices.IndexFunc(a.Amounts, func(x float64) bool { return x > stats.Negligible })
	if first < 0 {
		return nil
	}
	of := func(amount float64) int { return int(min(max(math.Ceil((hp-stats.Negligible)/amount), 1), 1e15)) }
	amounts, chances := a.Amounts[first:], a.Chances[first:]
	h := &HitsToFell{Fewest: of(amounts[len(amounts)-1])}
	if first == 0 {
		h.Most = of(amounts[0])
	}
	var harms, below, mean, square float64
	for _, chance := range chances {
		harms += chance
	}
	for i, x := range amounts {
		if below < harms/2-float64(stats.Negligible*harms) {
			h.Usual = of(x)
		}
		below, mean, square = below+chances[i], mean+float64(chances[i]*x), square+float64(chances[i]*x*x)
	}
	if len(amounts) == 1 {
		h.Mean = float64(h.Fewest) / harms
	} else if h.Mean = meanHits(amounts, chances, harms, hp); h.Mean == 0 {
		h.Mean, h.Rough = max(hp/mean+square/(2*mean*mean), float64(h.Fewest)), true
	}
	return h
}

// meanHits solves E(hp) = (1 + Σ chance × E(hp - amount)) / harms, or returns 0 if that is too much work.
func meanHits(amounts, chances []float64, harms, hp float64) float64 {
	const mostSteps = 200_000
	steps, known := 0, map[float64]float64{}
	var expect func(left float64) float64
	expect = func(left float64) float64 {
		key := math.Round(left / stats.Negligible)
		if left <= stats.Negligible || known[key] > 0 {
			return known[key]
		}
		if steps += len(amounts); steps > mostSteps {
			return 0
		}
		total := 1.0
		for i, x := range amounts {
			total += float64(chances[i] * expect(left-x))
		}
		known[key] = total / harms
		return known[key]
	}
	if mean := expect(hp); steps <= mostSteps {
		return mean
	}
	return 0
}

// A felling is the hits that one build needs to fell another with an action.
type felling struct {
	attacker, action, target string     // builds are named as by labelsOf
	side                     sim.Side   // the attacker's
	hits                     HitsToFell // all 0 if no number would do
	chance                   float64    // of the two builds, given their units
	share                    float64    // of the attacker's actions that its tactics give to this one
}

// hitsToFell tries every build of a scenario on every opposing one, with rolled
// stats at their medians. Attacks that go too many ways to list are left out.
func hitsToFell(ctx context.Context, s sim.Scenario) ([]felling, error) {
	catalog, err := inspect.Builds(ctx, s, inspect.CatalogOptions{Most: 24})
	if err != nil {
		return nil, err
	}
	builds, labels := catalog.Builds, labelsOf(catalog.Builds)
	var all []felling
	for i, attacker := range builds {
		for j, target := range builds {
			if attacker.Side == target.Side {
				continue
			}
			threat, err := attacker.Specimen.Against(ctx, target.Specimen, inspect.ProbeOptions{Paths: 5000})
			if err != nil {
				return nil, err
			}
			for _, a := range threat.Attacks {
				f := felling{
					labels[i], a.Action, labels[j], attacker.Side, HitsToFell{},
					attacker.Chance * target.Chance, a.Share,
				}
				if hits := hitsOf(a, threat.HP); hits != nil {
					f.hits = *hits
				}
				if a.Samples == 0 {
					all = append(all, f)
				}
			}
		}
	}
	return all, nil
}

// labelsOf names each build by its unit and the traits that tell it from that
// unit's other builds on its side: "monster (golem, club)". No two are the same.
func labelsOf(builds []inspect.Build) []string {
	labels, bearers := make([]string, len(builds)), map[string]int{}
	for i, b := range builds {
		var telling []string
		for _, trait := range b.Traits {
			if slices.ContainsFunc(builds, func(other inspect.Build) bool {
				return other.Unit == b.Unit && other.Side == b.Side && !slices.Contains(other.Traits, trait)
			}) {
				telling = append(telling, trait.Option)
			}
		}
		if labels[i] = b.Unit; len(telling) > 0 {
			labels[i] += " (" + strings.Join(telling, ", ") + ")"
		}
		bearers[labels[i]]++
	}
	numbered := map[string]int{}
	for i, label := range labels {
		if numbered[label]++; bearers[label] > 1 {
			labels[i] = fmt.Sprint(label, " #", numbered[label])
		}
	}
	return labels
}
