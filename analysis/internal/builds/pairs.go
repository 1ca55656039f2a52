package builds

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/oddsmith/oddsmith/analysis/internal/lists"
	"github.com/oddsmith/oddsmith/analysis/internal/stats"
)

// A Pair is two options, and how well they work together.
type Pair struct {
	Options [2]int
	Fights  int64 // of the builds that have both

	// Synergy is what they add to their two separate effects, in log odds for a rate. More is
	// better, whichever way the figure points. Its interval allows for all pairs.
	Synergy stats.Estimate

	Real bool // the whole interval is above the threshold
}

// A pair is two options, ascending.
type pair [2]int

func (p pair) in(b Build) bool { return slices.Contains(b, p[0]) && slices.Contains(b, p[1]) }

// A synergy is a pair's coefficient: in the model, or else if it alone were added to it.
type synergy struct {
	pair
	value, variance float64
	z               float64 // in standard errors, of the fights alone
}

// candidates lists each pair that some row has.
func (m *model) candidates() []pair {
	for ; m.indexed < len(m.rows); m.indexed++ {
		b := m.rows[m.indexed].build
		for i, first := range b {
			for _, second := range b[i+1:] {
				m.holders[pair{first, second}] = append(m.holders[pair{first, second}], int32(m.indexed))
			}
		}
	}
	return slices.SortedFunc(maps.Keys(m.holders), func(a, b pair) int { return cmp.Or(a[0]-b[0], a[1]-b[1]) })
}

// z is the number of standard errors that allows for all pairs, and for a second look at some.
func (m *model) z() float64 { return stats.Z(2 * len(m.holders)) }

// information is how much the rows say of a pair that the model's columns do not say already.
func (m *model) information(p pair, weights []float64, root *mat.TriDense) float64 {
	var own float64
	shared := make([]float64, len(m.coefficients))
	for _, i := range m.holders[p] {
		own += weights[i]
		for _, c := range m.columns[i] {
			shared[c] += weights[i]
		}
	}
	return max(own-quadratic(root, shared), 0)
}

// synergies estimates some pairs. For one outside the model it takes a single step of Newton's method from zero,
// which is Rao's score test, and is close for a small synergy. Each large one joins the model.
func (m *model) synergies(pairs []pair) []synergy {
	all := make([]synergy, len(pairs))
	for i, p := range pairs {
		s, rows := synergy{pair: p}, m.holders[p]
		if term := slices.Index(m.terms, p); term >= 0 {
			column := make([]float64, len(m.coefficients))
			column[len(m.groups)+1+term] = 1
			s.value, s.variance = m.coefficients[len(m.groups)+1+term], m.scatter(rows, 0)*quadratic(m.root, column)
		} else {
			var score float64
			for _, row := range rows {
				score += m.residuals[row]
			}
			information := m.information(p, m.weights, m.root) + m.precision(len(m.coefficients))
			s.value = score / information
			s.variance = m.scatter(rows, s.value) / information
		}
		s.z = s.value / math.Sqrt(s.variance+tinyVariance)
		all[i] = s
	}
	return all
}

// tinyVariance keeps a z finite where the builds are solved.
const tinyVariance = 1e-18

// separable returns a test of whether a pair can be told from the model's columns at all. It cannot
// if one option requires the other, or if the pair is the mirror image of one in the model.
func (m *model) separable() func(pair) bool {
	ones := slices.Repeat([]float64{1}, len(m.rows))
	root := rootOf(m.factor(ones, func(int) float64 { return leastPrecision }))
	return func(p pair) bool { return slices.Contains(m.terms, p) || m.information(p, ones, root) > 1e-3 }
}

// choosePairs adds to the model each pair that is large and sure, the surest first (forward selection). One true
// synergy makes the other pairs of its two groups stray from a model without it, and they would be named too.
func (m *model) choosePairs(ctx context.Context) {
	const mostTerms, shortlist = 48, 200
	pairs := m.candidates()
	for len(m.terms) < mostTerms && ctx.Err() == nil {
		separable := m.separable()
		found := lists.Filter(m.synergies(pairs), func(s synergy) bool {
			large := math.Abs(s.value) > m.threshold()+stats.Negligible
			return large && math.Abs(s.z) > m.z() && !slices.Contains(m.terms, s.pair) && separable(s.pair)
		})
		if len(found) == 0 && len(pairs) == len(m.holders) {
			return
		}
		if len(found) == 0 {
			pairs = m.candidates()
			continue
		}
		lists.SortBy(found, func(s synergy) float64 { return -settled(math.Abs(s.z)) })
		m.terms = append(m.terms, m.likeliest(found))
		m.fit()
		pairs = nil
		for _, s := range found[:min(len(found), shortlist)] {
			pairs = append(pairs, s.pair)
		}
	}
}

// likeliest picks among the pairs that explain the rows about as well as the first. Where a group has two options,
// "a with b is strong" and "a without b is weak" are one fact, and it is told of the pair with the best builds.
func (m *model) likeliest(found []synergy) pair {
	const about = 0.9
	tied := lists.Filter(found, func(s synergy) bool { return math.Abs(s.z) >= about*math.Abs(found[0].z) })
	if gains := lists.Filter(tied, func(s synergy) bool { return s.value > 0 }); len(gains) > 0 {
		tied = gains
	}
	lists.SortBy(tied, func(s synergy) (loss float64) {
		for _, i := range m.holders[s.pair] {
			loss -= m.rows[i].Mean / float64(len(m.holders[s.pair]))
		}
		return loss
	})
	return tied[0].pair
}

// evened makes a term's log odds a plain mean over its rows. The regression weighs rows by their information, so it
// understates a pair that takes some builds close to 100%. Each row adds what its empirical logit (Haldane, 1956)
// has over its prediction, unless too few of its fights could go either way to tell.
func (m *model) evened(s synergy) synergy {
	const fewest = 5
	if !m.goal.Rate {
		return s
	}
	var excess, variance, weight float64
	for _, i := range m.holders[s.pair] {
		if m.weights[i] < fewest {
			continue
		}
		e := m.rows[i]
		wins, losses := e.Mean*float64(e.N)+0.5, (1-e.Mean)*float64(e.N)+0.5
		over := math.Log(wins/losses) - m.predicted[i]
		excess, weight = excess+over, weight+m.weights[i]
		if m.Complete {
			variance += 1/wins + 1/losses
		} else {
			variance += over * over
		}
	}
	rows := float64(len(m.holders[s.pair]))
	s.value, s.variance = s.value+excess/rows, s.variance+max(variance/rows/rows-m.dispersion/(weight+1), 0)
	return s
}

// checked tries a term that seems real without the model's other terms, and gives that estimate if it fails. Each term
// takes its rows out of what the others are compared with, so among many, one can stand out from a few poor
// pairs alone.
func (m *model) checked(s synergy) synergy {
	if len(m.terms) == 1 || !m.passes(s) {
		return s
	}
	if other := m.refitted([]pair{s.pair}).synergies([]pair{s.pair})[0]; !m.passes(other) {
		return other
	}
	return s
}

// refitted returns the model with only some of its terms.
func (m *model) refitted(terms []pair) *model {
	other, first := *m, len(m.groups)+1
	other.terms, other.coefficients = terms, slices.Clone(m.coefficients[:first])
	for _, p := range terms {
		other.coefficients = append(other.coefficients, m.coefficients[first+slices.Index(m.terms, p)])
	}
	other.fit()
	return &other
}

// passes reports whether a synergy's whole interval is above the threshold.
func (m *model) passes(s synergy) bool {
	return m.around(s.value, s.variance, m.z()).Low > m.threshold()+stats.Negligible
}

// enoughRows is how many sampled builds must have a pair for it to be listed.
const enoughRows = 30

func (m *model) thin(p pair) bool { return !m.Complete && len(m.holders[p]) < enoughRows }

// pairs returns those that can be told from their options, and how many were tested.
func (m *model) pairs(ctx context.Context) (pairs []Pair, tested int) {
	all, separable := m.candidates(), m.separable()
	var listed, left, sure []pair
	for _, p := range all {
		switch {
		case m.thin(p):
		case separable(p):
			listed = append(listed, p)
		default:
			left = append(left, p)
		}
	}
	add := func(s synergy) {
		p := Pair{Options: s.pair, Synergy: m.around(s.value, s.variance, m.z()), Real: m.passes(s)}
		for _, i := range m.holders[s.pair] {
			p.Fights += m.rows[i].N
		}
		pairs = append(pairs, p)
	}
	for _, s := range m.synergies(listed) {
		if ctx.Err() != nil {
			return nil, len(all)
		}
		if slices.Contains(m.terms, s.pair) {
			s = m.checked(m.evened(s))
			if m.passes(s) {
				sure = append(sure, s.pair)
			}
		}
		add(s)
	}
	// Where a perk has a term with every class but one, that one is what they are measured from. Its own
	// pair is measured beside the real ones alone, unless it would only repeat a term from its other side.
	if len(sure) < len(m.terms) && left != nil {
		few := m.refitted(sure)
		for _, s := range few.synergies(lists.Filter(left, few.separable())) {
			if !m.passes(s) {
				add(s)
			}
		}
	}
	lists.SortBy(pairs, func(p Pair) float64 { return -p.Synergy.Value })
	return pairs, len(all)
}

// followUp gives more fights to the likeliest synergies that the survey left open: to the builds that have
// them or, in a sample, to more such builds.
func (m *model) followUp(ctx context.Context) error {
	const rounds = 3
	most, more := 40, m.drawMore
	if m.Complete {
		most, more = 4, m.fightMore
	}
	for round := 0; round < rounds && !m.effort.Exact && ctx.Err() == nil; round++ {
		separable := m.separable()
		open := lists.Filter(m.synergies(m.candidates()), func(p synergy) bool {
			undecided := p.value > m.threshold() && !m.passes(p)
			return (m.thin(p.pair) && p.value > 0 || undecided) && separable(p.pair)
		})
		if len(open) == 0 {
			break
		}
		lists.SortBy(open, func(p synergy) float64 { return -settled(p.z) })
		open = open[:min(len(open), most)]
		fights := m.effort.Fights / 3 / rounds / int64(len(open))
		if err := more(ctx, open, fights); err != nil {
			return err
		}
		m.fit()
		m.choosePairs(ctx)
	}
	return ctx.Err()
}

// fightMore shares so many fights for each pair among the rows that have it.
func (m *model) fightMore(ctx context.Context, open []synergy, fights int64) error {
	var entries []*entry
	var tasks []Task
	for _, p := range open {
		rows := m.holders[p.pair]
		each := min(fights/int64(len(rows)), m.effort.Most)
		for i := 0; each > 0 && i < len(rows); i++ {
			e := m.rows[rows[i]]
			entries, tasks = append(entries, e), append(tasks, m.ownTasks([]Build{e.build}, each)...)
		}
	}
	return m.fight(ctx, entries, tasks)
}

// drawMore adds rows that have each pair, by putting it into builds of the survey.
func (s *Study) drawMore(ctx context.Context, open []synergy, fights int64) error {
	const triesEach = 50
	wanted := max(min(int(fights/s.Each), 10*enoughRows), enoughRows)
	var builds []Build
	for _, p := range open {
		for found, tries := 0, 0; found < wanted && tries < triesEach*wanted; tries++ {
			if b := s.with(s.Builds[s.random.IntN(len(s.Builds))], p.pair); b != nil && s.space.Allows(b) {
				builds, found = append(builds, b), found+1
			}
		}
	}
	readings, err := s.arena(ctx, s.ownTasks(builds, s.Each))
	if err != nil {
		return err
	}
	s.addRows(builds, readings)
	return nil
}

// with puts a pair into a build, in place of options of the same groups. It returns nil if there is no room.
func (s *Study) with(b Build, p pair) Build {
	for _, in := range p {
		if slices.Contains(b, in) {
			continue
		}
		places := lists.Filter(b, func(o int) bool { return s.groups[o] == s.groups[in] && o != p[0] && o != p[1] })
		if len(places) == 0 {
			return nil
		}
		b = swapped(b, places[s.random.IntN(len(places))], in)
	}
	return b
}
