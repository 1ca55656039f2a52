package mistakes

import (
	"cmp"
	"slices"

	"github.com/oddsmith/oddsmith/analysis/internal/stats"
	"github.com/oddsmith/oddsmith/sim/inspect"
)

// How much is looked for.
const (
	mostTested  = 16
	mostShown   = 5
	leastGain   = 0.005 // a smaller one is not worth a designer's time
	leastFights = 10    // that measure a mistake
)

// Suspects are what a Sample suggests may be mistakes. Fresh fights need try only their moves.
type Suspects struct {
	sample *Sample
	all    []suspect
}

type suspect struct {
	rule
	conditions []Condition
}

// Suspects returns the likeliest mistakes, or nil if there is none.
func (s *Sample) Suspects() *Suspects {
	var rules []rule
	for _, g := range s.groups {
		if r := s.suggest(g); r.quality() > 0 {
			rules = append(rules, r)
		}
	}
	if rules == nil {
		return nil
	}
	slices.SortStableFunc(rules, func(a, b rule) int { return cmp.Compare(b.quality(), a.quality()) })
	found := &Suspects{sample: s}
	for _, r := range rules {
		if len(found.all) < mostTested && !slices.ContainsFunc(found.all, r.repeats) {
			found.all = append(found.all, suspect{r, s.conditions(r)})
		}
	}
	return found
}

// repeats reports whether two rules give much the same advice.
func (r rule) repeats(other suspect) bool {
	return r.unit == other.unit && r.taken.Action == other.taken.Action && r.better.Action == other.better.Action
}

// conditions has those of the unit itself first, where "with under 5 hp" cannot be read as another's.
func (s *Sample) conditions(r rule) (all []Condition) {
	cuts := slices.SortedFunc(slices.Values(r.cuts), func(a, b cut) int { return a.column - b.column })
	for _, c := range cuts {
		all = append(all, Condition{Fact: s.facts[c.column], Under: c.under, Value: c.value})
	}
	uses := inspect.Fact{Kind: inspect.FactUses, Name: r.better.Action}
	if _, limited := s.columns[uses]; limited && !slices.ContainsFunc(all, func(c Condition) bool {
		return c.Fact == uses
	}) {
		all = append(all, Condition{Fact: uses, Value: 1}) // it goes without saying, but a reader misses it
	}
	slices.SortStableFunc(all, func(a, b Condition) int { return min(len(a.Unit), 1) - min(len(b.Unit), 1) })
	return all
}

// option finds the better move among a decision's options. Its index is 0 if the decision is of another kind.
func (r suspect) option(d inspect.Decision) (index int, several bool) {
	if movesOf(d, r.better) != r.moves || slices.ContainsFunc(r.conditions, func(c Condition) bool {
		return !c.holds(d)
	}) {
		return 0, false
	}
	for i, o := range d.Options {
		if o.Action != r.better.Action {
			continue
		}
		for _, named := range namesOf(d.Options, i) {
			if named.Move == r.better {
				return i, named.several
			}
		}
	}
	return 0, false
}

// Options lists the options of a decision that are to be tried. Any goroutine may call it, before Confirm.
func (s *Suspects) Options(d inspect.Decision) (options []int) {
	for _, r := range s.all {
		if i, _ := r.option(d); i > 0 && !slices.Contains(options, i) {
			options = append(options, i)
		}
	}
	return options
}

// Confirm returns the mistakes that fresh fights bear out, allowing for all that they tested, with the greatest
// loss in a whole fight first. share is that of all their decisions which were looked at.
func (s *Suspects) Confirm(fights [][]inspect.Decision, share float64) (found []Mistake) {
	for _, decisions := range fights {
		for _, d := range decisions {
			s.sample.noteUnits(d)
		}
	}
	for _, r := range s.all {
		if m, confirmed := s.measure(r, fights); confirmed {
			m.PerFight /= share
			found = append(found, m)
		}
	}
	slices.SortStableFunc(found, func(a, b Mistake) int {
		return cmp.Compare(b.Gain.Value*b.PerFight, a.Gain.Value*a.PerFight)
	})
	return found[:min(len(found), mostShown)]
}

// measure estimates a suspect's gain. The decisions of one fight are not independent, so it is a ratio of
// totals by fight, whose error comes from the delta method (Cochran, Sampling Techniques, chapter 6).
func (s *Suspects) measure(r suspect, fights [][]inspect.Decision) (m Mistake, confirmed bool) {
	var totals []total
	var all total
	several := r.several
	for _, decisions := range fights {
		var t total
		for _, d := range decisions {
			if i, among := r.option(d); i > 0 {
				t, several = total{t.gain + d.Options[i].Gain, t.count + 1}, several || among
			}
		}
		if t.count > 0 {
			totals, all = append(totals, t), total{all.gain + t.gain, all.count + t.count}
		}
	}
	if len(totals) < leastFights {
		return m, false
	}
	n, gain, squares := float64(len(totals)), all.gain/all.count, 0.0
	for _, t := range totals {
		residual := (t.gain - float64(gain*t.count)) / (all.count / n)
		squares += float64(residual * residual)
	}
	sample := stats.Sample{N: int64(len(totals)), Mean: gain, Variance: squares / (n - 1)}
	const reach = 0.5 // of a fight's mean gain that was not seen: it averages several rollouts
	m = Mistake{
		Unit: r.unit, Taken: s.sample.plain(r.unit, r.taken, false), Better: s.sample.plain(r.unit, r.better, several),
		Gain: stats.Clamp(sample.Interval(reach, 1), -1, 1), PerFight: all.count / float64(len(fights)),
		Fights: sample.N,
	}
	for _, c := range r.conditions {
		c.Weakest = c.Kind != inspect.FactStanding && s.sample.crowds[inspect.Fact{Unit: c.Unit, Ally: c.Ally}]
		m.Conditions = append(m.Conditions, c)
	}
	return m, gain >= leastGain && sample.Interval(reach, len(s.all)).Low > 0
}

// plain leaves out of a move what was never a choice.
func (s *Sample) plain(unit string, m Move, several bool) Move {
	if !several {
		m.Rank = Any
	}
	if !s.manyTargets[[2]string{unit, m.Action}] {
		m.Target, m.Self = "", false
	}
	return m
}
