package builds

import (
	"math"
	"slices"

	"github.com/oddsmith/oddsmith/analysis/internal/lists"
	"github.com/oddsmith/oddsmith/analysis/internal/stats"
)

// An Effect is what an option is worth.
type Effect struct {
	Option int
	Fights int64 // of the surveyed builds that have it

	// Effect is the mean figure of the builds that have it, minus the mean of that over its group.
	Effect stats.Estimate

	// Swap is what the figure gains by it, against the mean of it and the options that could take its place
	// in the same build. Unlike Effect, it owes nothing to the options that this one requires. It is nil
	// if nothing can take its place.
	Swap *stats.Estimate

	// Trap, unless nil, says that the option is far worse than a middling one in its place.
	Trap *Trap

	// NeverGood says that no build with it reaches [Findings.Good]: of all builds in a complete
	// study, and otherwise of the best that were found with it.
	NeverGood bool
}

// A Trap is what an option loses against the median of those that could take its place.
type Trap struct {
	Rival  int
	Change stats.Estimate // of the figure. Its interval allows for all options
	Size   float64        // the loss on the scale of the regression, by which traps are ordered
}

// measureScatter splits the variance of the survey into that of the builds and that of their fights.
func (s *Study) measureScatter() {
	var mean, freedom, noise, squares float64
	for _, e := range s.rows {
		mean += e.Mean / float64(len(s.rows))
		s.noise, freedom = s.noise+float64(e.Variance*float64(e.N-1)), freedom+float64(e.N-1)
	}
	for _, e := range s.rows {
		squares += float64((e.Mean - mean) * (e.Mean - mean))
	}
	squares /= float64(len(s.rows))
	if s.noise /= max(freedom, 1); freedom == 0 {
		s.noise = squares // with one fight each, all of it may be noise
	}
	for _, e := range s.rows {
		noise += s.variance(e) / float64(len(s.rows))
	}
	s.scale = math.Sqrt(max(squares-noise, 0))
}

// threshold is the least synergy that is news.
func (s *Study) threshold() float64 {
	if s.goal.Rate {
		return 0.3
	}
	return s.scale / 10
}

// near is how far from the best a build still counts as good.
func (s *Study) near() float64 {
	if s.goal.Rate {
		return 0.05
	}
	return s.scale / 2
}

// effects are linear in the surveyed figures. Where every build was fought, their error is that of the
// fights. In a sample it also comes from which builds were drawn, and each build's share of it is its
// influence on the means that it is in (the linearisation estimator; Wolter, 2007, chapter 6).
func (s *Study) effects() []Effect {
	means, counts, fights := make([]float64, len(s.groups)), make([]float64, len(s.groups)),
		make([]int64, len(s.groups))
	for _, e := range s.rows {
		for _, o := range e.build {
			means[o], counts[o], fights[o] = means[o]+e.Mean, counts[o]+1, fights[o]+e.N
		}
	}
	for o := range means {
		means[o] /= max(counts[o], 1)
	}
	varies := func(o int) bool { return counts[o] > 0 && counts[o] < float64(len(s.rows)) }
	var effects []Effect
	for group, members := range s.members {
		members = lists.Filter(members, varies)
		size := float64(len(members))
		var centre, common float64 // the group's mean, and its variance
		for _, o := range members {
			centre += means[o] / size
		}
		extra := make([]float64, len(s.groups)) // what an option's own builds add to that variance
		for _, e := range s.rows {
			influence := func(o int) float64 {
				switch {
				case s.Complete:
					return math.Sqrt(s.variance(e)) / counts[o]
				case counts[o] == 1:
					return s.scale + math.Sqrt(s.variance(e))
				}
				return (e.Mean - means[o]) / math.Sqrt(counts[o]*(counts[o]-1))
			}
			own := lists.Filter(e.build, func(o int) bool { return s.groups[o] == group && varies(o) })
			var onCentre float64
			for _, o := range own {
				onCentre += influence(o) / size
			}
			common += float64(onCentre * onCentre)
			for _, o := range own {
				extra[o] += float64(influence(o) * (influence(o) - float64(2*onCentre)))
			}
		}
		for _, o := range members {
			effect := s.estimate(means[o]-centre, common+extra[o], fights[o], counts[o])
			effects = append(effects, Effect{Option: o, Fights: fights[o], Effect: s.change(effect)})
		}
	}
	return effects
}

// estimate is a mean over so many fights of so many builds, with room for a kind of fight that none of them met.
func (s *Study) estimate(value, variance float64, fights int64, builds float64) stats.Estimate {
	if s.effort.Exact && s.Complete {
		return stats.Exactly(value)
	}
	draws, reach := fights, 1.0
	if !s.Complete {
		draws = int64(builds)
	}
	if !s.goal.Rate {
		reach = s.scale + math.Sqrt(s.noise)
	}
	reach *= float64(draws) / float64(fights)
	return stats.Sample{N: draws, Mean: value, Variance: variance * float64(draws)}.Interval(reach, 1)
}

// rivals lists some of the options that can take the place of one, in the rows that have it.
func (s *Study) rivals(option int, rows []int32) []int {
	const mostRivals, mostTries = 60, 12
	members := s.members[s.groups[option]]
	var rivals []int
	for i := 0; i < len(members); i += 1 + len(members)/mostRivals {
		fits := func(row int32) bool {
			b := swapped(s.rows[row].build, option, members[i])
			return b != nil && s.space.Allows(b)
		}
		if slices.ContainsFunc(rows[:min(len(rows), mostTries)], fits) {
			rivals = append(rivals, members[i])
		}
	}
	return rivals
}

// swapped returns a build with one option in place of another, or nil if it has that already.
func swapped(b Build, out, in int) Build {
	if slices.Contains(b, in) {
		return nil
	}
	b = slices.Clone(b)
	b[slices.Index(b, out)] = in
	slices.Sort(b)
	return b
}

// compareRivals fills in each Swap and Trap, from a model of main effects alone. A trap is measured against
// the median rival, since one option that is far too strong would put all the others below the mean. It must
// also lie three median absolute deviations below that (Hampel, 1974): the low end of a wide range is no trap.
func (s *Study) compareRivals(m *model, effects []Effect) {
	rowsWith := make([][]int32, len(s.groups))
	for i, e := range s.rows {
		for _, o := range e.build {
			rowsWith[o] = append(rowsWith[o], int32(i))
		}
	}
	large, noticed := s.scale/4, 0.0
	if s.goal.Rate {
		// Near 100%, large log odds can be a tenth of a point, which matters only if the builds lie as close.
		large, noticed = s.threshold(), min(0.02, s.scale/2)
	}
	for i := range effects {
		e := &effects[i]
		rows := rowsWith[e.Option]
		rivals := lists.Filter(s.rivals(e.Option, rows), func(o int) bool { return len(rowsWith[o]) > 0 })
		if len(rivals) == 0 {
			continue
		}
		swap := m.lead(e.Option, append(rivals, e.Option), rows, stats.Z95)
		e.Swap = new(s.change(m.onFigure(swap, rows)))

		lists.SortBy(rivals, func(o int) float64 { return settled(m.coefficients[o]) })
		rival := rivals[(len(rivals)-1)/2]
		lead := m.lead(e.Option, []int{rival}, rows, stats.Z(len(effects)))
		var deviations []float64
		for _, o := range rivals {
			deviations = append(deviations, settled(math.Abs(m.coefficients[o]-m.coefficients[rival])))
		}
		slices.Sort(deviations)
		apart := lead.High < -large-stats.Negligible && lead.Value < -3*deviations[(len(rivals)-1)/2]
		if change := m.onFigure(lead, rows); apart && change.Value < -noticed {
			e.Trap = &Trap{rival, s.change(change), -lead.Value}
		}
	}
}

// spread estimates how the true figures of the surveyed builds lie, ascending. Each is drawn towards its
// fitted value until the scatter around those is what remains without noise (constrained Bayes; Louis, 1984).
func (s *Study) spread(m *model) []float64 {
	kept := math.Sqrt(m.trust())
	spread := make([]float64, len(s.rows))
	for i, e := range s.rows {
		spread[i] = settled(m.fitted(i) + float64(kept*(e.Mean-m.fitted(i))))
	}
	slices.Sort(spread)
	return spread
}
