package analysis

import (
	"context"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/oddsmith/oddsmith/analysis/internal/lists"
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

// usualHits is the hits that fell a target, or 0 if none does harm, and whether the dice can change that.
func usualHits(a inspect.Attack, hp float64) (hits int, varies bool) {
	if h := hitsOf(a, hp); h != nil {
		return h.Usual, h.Fewest != h.Most
	}
	return 0, false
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

// eachThreat tries every build on every opposing one.
func eachThreat(
	ctx context.Context, builds []inspect.Build, o inspect.ProbeOptions, visit func(i, j int, t inspect.Threat),
) error {
	for i, attacker := range builds {
		for j, target := range builds {
			if attacker.Side == target.Side {
				continue
			}
			threat, err := attacker.Specimen.Against(ctx, target.Specimen, o)
			if err != nil {
				return err
			}
			visit(i, j, threat)
		}
	}
	return nil
}

// A blow is an action of one build on another. Builds are named as by labelsOf.
type blow struct {
	attacker, action, target string
	side                     sim.Side // the attacker's
}

// A felling is the hits that a blow usually takes to fell its target.
type felling struct {
	blow
	hits   int     // 0 if no number would do
	chance float64 // of the two builds, given their units
	share  float64 // of the attacker's actions that its tactics give to this one
}

// hitsToFell tries every build of a scenario on every opposing one, with rolled
// stats at their medians. Attacks that go too many ways to list are left out.
func hitsToFell(ctx context.Context, s sim.Scenario) (all []felling, err error) {
	catalog, err := inspect.Builds(ctx, s, inspect.CatalogOptions{Most: 24})
	if err != nil {
		return nil, err
	}
	builds, labels := catalog.Builds, labelsOf(catalog.Builds)
	err = eachThreat(ctx, builds, inspect.ProbeOptions{Paths: 5000}, func(i, j int, threat inspect.Threat) {
		for _, a := range threat.Attacks {
			if a.Samples == 0 {
				hits, _ := usualHits(a, threat.HP)
				b := blow{labels[i], a.Action, labels[j], builds[i].Side}
				all = append(all, felling{b, hits, builds[i].Chance * builds[j].Chance, a.Share})
			}
		}
	})
	return all, err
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

// A Cliff is a jump of the win rate between two neighbouring values of a sweep.
type Cliff struct {
	Path string `json:"path"`
	From string `json:"from"`
	To   string `json:"to"`

	Label string `json:"-"` // of Path, as in an [Axis]

	// At holds the values of the other paths, in a sweep of several.
	At map[string]string `json:"at,omitempty"`

	// Win is the players' win rate at To, minus that at From.
	Win Estimate `json:"win"`

	// Causes are the hits to fell that change there, the likeliest cause first. They
	// are sought for the 30 highest cliffs. A cliff can have other causes.
	Causes []CliffCause `json:"causes"`

	// Before and After are the indexes of the two points.
	Before, After int `json:"-"`
}

const (
	leastCliff    = 0.02 // of win rate
	highCliffStep = 0.10 // a cliff whatever lies beside it, between two whole numbers in a row
	cliffSlope    = 2.5  // how many times steeper than the steps on both sides
)

// findCliffs looks along every line of points whose values are numbers.
func (r *SweepResult) findCliffs() []Cliff {
	var cliffs []Cliff
	z := stats.Z(len(r.Points))
	for a, axis := range r.Axes {
		stride, n := r.stride(a), len(axis.Numbers)
		for start := range r.Points {
			if n < 2 || start/stride%n != 0 || r.Points[start].RuledOut {
				continue
			}
			line := make([]Result, n)
			for i := range line {
				line[i] = r.Points[start+i*stride].Result
			}
			for _, i := range jumps(axis.Numbers, line, z) {
				cliff := Cliff{
					Path: axis.Path, Label: axis.Label, From: axis.Values[i], To: axis.Values[i+1],
					Win:    stats.Minus(line[i+1].Outcomes.Win.Estimate, line[i].Outcomes.Win.Estimate),
					Before: start + i*stride, After: start + (i+1)*stride,
				}
				if len(r.Axes) > 1 {
					cliff.At = maps.Clone(r.Points[start].Values)
					delete(cliff.At, axis.Path)
				}
				cliffs = append(cliffs, cliff)
			}
		}
	}
	lists.SortBy(cliffs, func(c Cliff) float64 { return -stats.Size(c.Win) })
	return cliffs
}

// jumps returns each i for which the step from x[i] to x[i+1] is a cliff. Even the
// least that it can be, at z standard errors, must stand out from the steps beside it.
func jumps(x []float64, line []Result, z float64) []int {
	if slices.ContainsFunc(line, func(r Result) bool { return !r.measured() }) {
		return nil
	}
	steps := make([]Estimate, len(x)-1)
	slopes := make([]float64, len(steps))
	for i := range steps {
		band := func(r Result) Estimate { return shareBand(r, r.Outcomes.Win.Value, z) }
		steps[i] = stats.Minus(band(line[i+1]), band(line[i]))
		slopes[i] = math.Abs(steps[i].Value / (x[i+1] - x[i]))
	}
	var found []int
	steepest := 0.0 // of the steps that are no cliffs
	for i, step := range steps {
		if !stats.Nonzero(step) {
			continue
		}
		height, width := math.Abs(step.Value), math.Abs(x[i+1]-x[i])
		least := min(math.Abs(step.Low), math.Abs(step.High))
		high := height >= highCliffStep && width == 1 && x[i] == math.Trunc(x[i])
		steep := height >= leastCliff-stats.Negligible && least/width >= cliffSlope*surroundingSlope(slopes, i)
		if high || steep {
			found = append(found, i)
		} else {
			steepest = max(steepest, least/width)
		}
	}
	// Marking a step while a steeper one goes unmarked would point the eye to the wrong place.
	return slices.DeleteFunc(found, func(i int) bool { return slopes[i] < steepest-stats.Negligible })
}

// surroundingSlope is the slope that step i has to stand out from: the gentler of the two steps
// on each side, so that two cliffs in a row both count, and of the sides the steeper.
func surroundingSlope(slopes []float64, i int) float64 {
	last := len(slopes) - 1
	switch {
	case last == 0:
		return math.Inf(1)
	case i == 0: // with one side only, any curve that levels off would pass for a cliff
		return 2 * slopes[1]
	case i == last:
		return 2 * slopes[last-1]
	}
	return max(slices.Min(slopes[max(i-2, 0):i]), slices.Min(slopes[i+1:min(i+3, last+1)]))
}

// A CliffCause is a change in the hits that one unit usually needs to fell another: see [HitsToFell].
// A unit is named with the traits that tell it from others of its kind.
type CliffCause struct {
	Attacker string `json:"attacker"`
	Action   string `json:"action"`
	Target   string `json:"target"`
	From     int    `json:"from"` // 0 if no number of hits would do
	To       int    `json:"to"`
}

const mostExplainedCliffs = 30

// nameCauses finds the causes of the highest cliffs. trials are the sweep's points.
func nameCauses(ctx context.Context, cliffs []Cliff, trials []*trial, o Options) error {
	cliffs = cliffs[:min(len(cliffs), mostExplainedCliffs)]
	return inParallel(o.cores(), len(cliffs), func(i int) error {
		var sides [2][]felling
		for side, point := range []int{cliffs[i].Before, cliffs[i].After} {
			var err error
			// Probing tries pairs that no fight brings together, and a rule that fails there only costs the cause.
			if sides[side], err = hitsToFell(ctx, trials[point].scenario); err != nil {
				return ctx.Err()
			}
		}
		cliffs[i].Causes = causesOf(sides[0], sides[1], cliffs[i].Win.Value > 0)
		return nil
	})
}

// causesOf returns the changes that push the way that the win rate went. The likeliest is
// between builds that often meet, and in a close race, where one hit more or less decides.
func causesOf(before, after []felling, winsRise bool) []CliffCause {
	earlier := map[blow]felling{}
	answers := map[blow]int{} // the fewest usual hits by any action that is used
	for _, f := range before {
		earlier[f.blow] = f
		pair := blow{f.attacker, "", f.target, f.side}
		if f.share > 0 && f.hits > 0 && (answers[pair] == 0 || f.hits < answers[pair]) {
			answers[pair] = f.hits
		}
	}
	var causes []CliffCause
	weights := map[CliffCause]float64{}
	for _, f := range after {
		was, known := earlier[f.blow]
		from, to, share := was.hits, f.hits, max(was.share, f.share)
		quicker := to != 0 && (from == 0 || to < from)
		if !known || from == to || share == 0 || quicker != (winsRise == (f.side == sim.Players)) {
			continue
		}
		own, answer := float64(from+to)/2, float64(answers[blow{f.target, "", f.attacker, 1 - f.side}])
		closeness := (1 + min(own, answer)) / (1 + max(own, answer))
		cause := CliffCause{f.attacker, f.action, f.target, from, to}
		causes = append(causes, cause)
		weights[cause] = stats.Rounded(f.chance * share * closeness * closeness * closeness * closeness)
	}
	lists.SortBy(causes, func(c CliffCause) float64 { return -weights[c] })
	return causes
}
