package analysis

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/oddsmith/oddsmith/analysis/internal/stats"
	"github.com/oddsmith/oddsmith/sim"
)

// A matcher is the state of one call of Match.
type matcher struct {
	ctx      context.Context //nolint:containedctx // it lives for that one call
	options  MatchOptions
	target   Target
	scenario sim.Scenario
	outline  *sim.Outline
	kept     []member
	lineages map[string][]string // by unit

	all    []*candidate // in the order they were thought of
	byKey  map[string]*candidate
	faults faults
	enough int64 // the most fights that the search gives a candidate; 0 until it knows what they cost
}

// A candidate is a party that the search has thought of.
type candidate struct {
	trial
	roster roster
	moves  []StatChange
	effort float64 // how far its stats were moved, as shares of how far they can

	fresh   *trial // nil until it is confirmed
	verdict Verdict
}

const (
	firstFights = 32
	finalists   = 6    // get the search's full number of fights at a time
	matchRisk   = 1e-3 // of calling a party reached that is not
	raceSigmas  = 3.3  // by which a candidate must miss to be dropped

	// Seconds of counted work on one core: after the first the search is content
	// with any match, and after the second it gives up.
	patientSeconds = 3
	searchSeconds  = 30
)

func newMatcher(ctx context.Context, s sim.Scenario, outline *sim.Outline, o MatchOptions) *matcher {
	return &matcher{
		ctx: ctx, options: o, target: o.Target, scenario: s, outline: outline,
		lineages: map[string][]string{}, byKey: map[string]*candidate{},
	}
}

// add returns the candidate that is a roster with some settings, the same one each time.
func (m *matcher) add(r roster, set ...sim.Setting) *candidate {
	s := m.scenario
	s.Set = slices.Concat(s.Set, set)
	if len(r) == 1 {
		s.Monsters = sideText(r[0], false)
	} else if r.wavesText() != m.asWritten().wavesText() {
		s.Set = append(s.Set, sim.Setting{Path: "encounters." + m.outline.Encounter + ".waves", Value: r.wavesText()})
	}
	key := fmt.Sprintf("%q%q", s.Monsters, s.Set)
	if m.byKey[key] == nil {
		m.byKey[key] = &candidate{trial: trial{scenario: s}, roster: r}
		m.all = append(m.all, m.byKey[key])
	}
	return m.byKey[key]
}

func (m *matcher) asWritten() roster {
	return (&matcher{outline: m.outline}).written()
}

// best is the fights that speak for the candidate: the fresh ones, if it has had any.
func (c *candidate) best() *trial {
	if c.fresh != nil && c.fresh.begun() {
		return c.fresh
	}
	return &c.trial
}

// counts are the players' wins, and the fights that the target counts.
func (t Target) counts(tally sim.Tally) (wins, fights int64) {
	if t.Decided {
		return tally.Outcomes[sim.Win], tally.Outcomes[sim.Win] + tally.Outcomes[sim.Loss]
	}
	return tally.Outcomes[sim.Win], tally.Fights
}

// gap is how far a trial's share lies above the target, and its standard error.
// If the target counts none of its fights, the gap only says who has the upper hand.
func (t Target) gap(of *trial) (gap, sigma float64, counted bool) {
	if of.solved() {
		wins, all := of.solution.Outcomes[sim.Win], 1.0
		if t.Decided {
			all = wins + of.solution.Outcomes[sim.Loss]
		}
		if all > 0 {
			return wins/all - t.Share, 0, true
		}
		return math.Copysign(2, of.lead()), 0, false
	}
	wins, n := t.counts(of.tally)
	if n == 0 {
		return math.Copysign(2, of.lead()), 0, false
	}
	p := float64(wins+2) / float64(n+4) // keeps the error above 0 at 0% and 100%
	return float64(wins)/float64(n) - t.Share, math.Sqrt(p * (1 - p) / float64(n+4)), true
}

func (t Target) band() Span { return Span{Low: t.Share - t.Tolerance, High: t.Share + t.Tolerance} }

// variance is that of one fight, at the worst end of the tolerance.
func (t Target) variance() float64 {
	p := min(min(t.Share, 1-t.Share)+t.Tolerance, 0.5)
	return p * (1 - p)
}

// lead is the players' hp left minus the monsters'. It still moves where the win rate is stuck at 0% or 100%.
func (t *trial) lead() float64 {
	if t.solved() {
		return t.solution.Figures[sim.FigureHPLeft] - t.solution.Figures[sim.FigureMonstersHPLeft]
	}
	return t.tally.Figures[sim.FigureHPLeft].Mean() - t.tally.Figures[sim.FigureMonstersHPLeft].Mean()
}

func (m *matcher) fought(c *candidate) bool { return c.begun() && !m.faults.has(&c.trial) }

// miss orders candidates: by how far off they are, and then by how one-sided their fights are.
func (m *matcher) miss(c *candidate) float64 {
	gap, sigma, _ := m.target.gap(c.best())
	miss := math.Abs(gap) + sigma/2 + c.effort/1e6 // the effort only breaks ties
	if share := gap + m.target.Share; miss > m.target.Tolerance && (share < stats.Negligible || share > 1-stats.Negligible) {
		miss += math.Abs(c.best().lead()) / 10
	}
	return miss
}

// ranked returns the candidates that were fought, nearest first.
func (m *matcher) ranked(candidates []*candidate) []*candidate {
	ranked := filter(unique(candidates), m.fought)
	sortBy(ranked, m.miss)
	return ranked
}

// distinct returns up to n of the candidates, in order, that do not resemble one before them.
func (m *matcher) distinct(candidates []*candidate, n int) []*candidate {
	var chosen []*candidate
	for _, c := range candidates {
		if len(chosen) < n && !resemblesAny(c.roster, chosen) {
			chosen = append(chosen, c)
		}
	}
	return chosen
}

func resemblesAny(r roster, others []*candidate) bool {
	return slices.ContainsFunc(others, func(other *candidate) bool { return r.resembles(other.roster) })
}

// mayBeWithin reports whether the fights so far leave a candidate a chance of being within reach of the target.
func (m *matcher) mayBeWithin(c *candidate, reach float64) bool {
	gap, sigma, _ := m.target.gap(c.best())
	return !m.faults.has(&c.trial) && (!c.begun() || math.Abs(gap)-float64(raceSigmas*sigma) <= reach+stats.Negligible)
}

// promising reports whether a candidate is likely to be confirmed.
func (m *matcher) promising(c *candidate) bool {
	gap, sigma, _ := m.target.gap(&c.trial)
	return m.fought(c) && c.tally.Fights >= m.enough && math.Abs(gap)+sigma <= m.target.Tolerance
}

// found returns the promising candidates that differ from each other, best first.
func (m *matcher) found() []*candidate {
	found := filter(m.all, m.promising)
	// Moving a stat all its way is as bad as missing by the whole tolerance.
	sortBy(found, func(c *candidate) float64 { return m.miss(c)/m.target.Tolerance + c.effort })
	return m.distinct(found, mostMatches)
}

// spent is the counted work of the search so far, in seconds of one core.
func (m *matcher) spent() float64 {
	var work int64
	for _, c := range m.all {
		work += c.tally.Work
	}
	return float64(work) / sim.WorkPerSecond
}

// fight brings candidates up to n fights, on the search's seed.
func (m *matcher) fight(candidates []*candidate, n int64) error {
	var trials []*trial
	for _, c := range unique(candidates) {
		trials = append(trials, &c.trial)
	}
	return m.faults.spare(trials, func(some []*trial) error { return sample(m.ctx, m.options.Options, some, n) })
}

// race gives more and more fights to the candidates that may still be within reach
// of the target. Fewer go on at each stage, and at most width get the full number.
func (m *matcher) race(candidates []*candidate, reach float64, width int) error {
	if err := m.fight(candidates, firstFights); err != nil {
		return err
	}
	if ranked := m.ranked(candidates); m.enough == 0 && len(ranked) > 0 {
		m.enough = m.affordable(ranked[0].workPerFight(), 1, 4, 16)
	}
	for n := int64(firstFights); n < m.enough; {
		if n *= 4; 2*n > m.enough {
			n = m.enough
		}
		open := filter(m.ranked(candidates), func(c *candidate) bool { return c.tally.Fights < n && m.mayBeWithin(c, reach) })
		room := min(len(open), width*int(math.Sqrt(float64(m.enough/n))))
		if err := m.fight(open[:room], n); err != nil {
			return err
		}
	}
	return nil
}

// affordable is a number of fights that takes so many seconds. It is held between
// least and most times the number at which the standard error equals the tolerance.
func (m *matcher) affordable(workPerFight, seconds, least, most float64) int64 {
	// A finer tolerance than this is only served as far as the seconds go.
	const fine, fewest = 0.01, 256
	tolerance, coarse := m.target.Tolerance, max(m.target.Tolerance, fine)
	n := min(cmp.Or(m.options.portion, 1)*seconds*sim.WorkPerSecond/workPerFight, most*m.target.variance()/(tolerance*tolerance))
	return roundUp(max(n, least*m.target.variance()/(coarse*coarse), fewest))
}
