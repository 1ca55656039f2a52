package builds

import (
	"context"
	"math"
	"math/bits"
	"slices"

	"github.com/oddsmith/oddsmith/analysis/internal/lists"
	"github.com/oddsmith/oddsmith/analysis/internal/stats"
)

const (
	raceFactor = 10  // how many times [Effort.Most] a race may give one build
	raceZ      = 3.0 // the standard errors by which a build must trail to be hopeless
)

// entry returns what is known of a build, which may be nothing.
func (s *Study) entry(b Build) *entry {
	key := keyOf(b)
	if s.entries[key] == nil {
		s.entries[key] = &entry{build: b}
	}
	return s.entries[key]
}

// rank sorts entries, the most extreme first. sign is 1 for the best, and -1 for the worst.
func (s *Study) rank(field []*entry, sign float64) {
	tie := 0.002 // a fifth of a point
	if s.effort.Exact {
		tie = stats.Negligible
	}
	if !s.goal.Rate {
		tie *= s.scale
	}
	lists.SortBy(field, func(e *entry) float64 {
		if e.N == 0 {
			return math.Inf(1)
		}
		return -sign * (e.Mean + float64(tie*e.tie.Mean))
	})
}

// hopeful keeps the entries of a ranked field that may still be among its first so many.
func (s *Study) hopeful(field []*entry, sign float64, places int) []*entry {
	last := s.bounds(field[min(places, len(field))-1], raceZ)
	return lists.Filter(field, func(e *entry) bool {
		own := s.bounds(e, raceZ)
		return e.N > 0 && (sign > 0 && own.High >= last.Low || sign < 0 && own.Low <= last.High)
	})
}

// bring gives each entry the first n fights of the shared seeds, and returns how many that took.
func (s *Study) bring(ctx context.Context, field []*entry, n int64) (spent int64, err error) {
	field = lists.Filter(field, func(e *entry) bool { return e.shared < n })
	tasks := make([]Task, len(field))
	for i, e := range field {
		tasks[i] = Task{e.build, e.shared, n - e.shared}
		spent, e.shared = spent+n-e.shared, n
	}
	return spent, s.fight(ctx, field, tasks)
}

// race ranks a field within so many fights, by sequential halving (Karnin, Koren and Somekh, 2013): each round gets
// an equal share, and the worse half drops out, as does any build that is hopeless. Once only those to be listed are
// left, they race for first place. A build that stayed longer ranks higher.
func (s *Study) race(ctx context.Context, field []*entry, sign float64, fights int64) ([]*entry, error) {
	var out []*entry
	var n int64
	most := raceFactor * s.effort.Most
	for rounds := int64(bits.Len(uint(len(field)))); rounds > 0 && len(field) > 1 && n < most; rounds-- {
		n = min(n+max(fights/rounds/int64(len(field)), s.Each/2, 1), most)
		spent, err := s.bring(ctx, field, n)
		if err != nil {
			return nil, err
		}
		fights -= spent
		s.rank(field, sign)
		places := s.goal.Top
		if len(field) <= places {
			places = 1
		}
		kept := s.hopeful(field, sign, places)
		kept = kept[:min(len(kept), max((len(field)+1)/2, places, 2))]
		out = append(lists.Filter(field, func(e *entry) bool { return !slices.Contains(kept, e) }), out...)
		field = kept
	}
	return lists.Filter(slices.Concat(field, out), func(e *entry) bool { return e.N > 0 }), nil
}

// search returns some of the most extreme builds, in order.
func (s *Study) search(ctx context.Context, g *guide, sign float64, fights int64) ([]*entry, error) {
	field := g.surveyed()
	s.rank(field, sign)
	if s.effort.Exact {
		return field, nil
	}
	// The survey drops the hopeless, and the regression the middling.
	field = s.hopeful(field, sign, s.goal.Top)
	lists.SortBy(field, func(e *entry) float64 { return -g.promise(e, sign) })
	const firstRound, fewest, sampledField, generations = 8, 32, 120, 3
	if s.Complete {
		room := max(int(fights/firstRound/max(s.Each/2, 1)), 2*s.goal.Top, fewest)
		return s.race(ctx, field[:min(len(field), room)], sign, fights)
	}
	room := max(sampledField, 2*s.goal.Top)
	field = field[:min(len(field), room)]
	newcomers := g.peaks(ctx, field, sign, room)
	for range generations {
		ranked, err := s.race(ctx, lists.Unique(slices.Concat(field, newcomers)), sign, fights/generations)
		if err != nil {
			return nil, err
		}
		const parents = 3
		field = ranked[:min(len(ranked), 2*s.goal.Top)]
		newcomers = g.untried(field[:min(len(field), parents)], sign, room)
	}
	return field, nil
}

// findNeverGood marks the options of which every build surely falls short. A claim about all of an
// option's builds needs no allowance for their number (an intersection-union test; Berger, 1982).
func (s *Study) findNeverGood(ctx context.Context, g *guide, good float64, effects []Effect) error {
	const rounds = 4
	z, contenders := stats.Z(len(effects)*rounds), g.contenders(ctx, good)
	open := func(option int) (builds []*entry, found bool) {
		for _, e := range contenders[option] {
			if e.N > 0 && e.Mean >= good-stats.Negligible {
				return nil, true
			}
			if e.N == 0 || s.bounds(e, z).High >= good {
				builds = append(builds, e)
			}
		}
		return builds, len(contenders[option]) == 0
	}
	n := s.Each
	for round := 1; round < rounds && !s.effort.Exact; round++ {
		var doubts [][]*entry
		for _, effect := range effects {
			builds, _ := open(effect.Option)
			doubts = append(doubts, builds)
		}
		lists.SortBy(doubts, func(builds []*entry) float64 { return float64(len(builds)) })
		n = min(3*n, raceFactor*s.effort.Most)
		var field []*entry
		for _, builds := range doubts {
			if int64(len(field)+len(builds))*n <= s.effort.Fights/3/rounds {
				field = lists.Unique(append(field, builds...))
			}
		}
		if _, err := s.bring(ctx, field, n); err != nil {
			return err
		}
	}
	for i := range effects {
		builds, found := open(effects[i].Option)
		effects[i].NeverGood = !found && len(builds) == 0 && ctx.Err() == nil
	}
	return ctx.Err()
}
