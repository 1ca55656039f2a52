package mistakes

import (
	"cmp"
	"math"
	"slices"

	"github.com/oddsmith/oddsmith/sim/inspect"
)

// A rule picks out some of a group's decisions.
type rule struct {
	*group
	cuts  []cut
	total // of the decisions that it picks
}

// A cut is a Condition on a column.
type cut struct {
	column int
	under  bool
	value  float64
}

type total struct{ gain, count float64 }

// quality is the mean gain times the root of the count, which ranks rules as a test of the mean would.
func (t total) quality() float64 {
	const leastRows = 10
	if t.count < leastRows {
		return 0
	}
	return t.gain / math.Sqrt(t.count)
}

func (r rule) holds(at row) bool {
	return !slices.ContainsFunc(r.cuts, func(c cut) bool {
		x := at.fact(c.column)
		return math.IsNaN(x) || x < c.value != c.under
	})
}

// suggest adds the best cut to a group's rule for as long as that clearly improves it, and it stays easy to say.
func (s *Sample) suggest(g *group) rule {
	const mostCuts, mostRows, worthSaying = 2, 3000, 1.15
	r, rows := rule{group: g}, slices.Clone(g.rows[:min(len(g.rows), mostRows)])
	weight := float64(len(g.rows)) / float64(max(len(rows), 1)) // of each row, where only some are looked at
	for _, each := range rows {
		r.gain, r.count = r.gain+each.gain, r.count+1
	}
	for len(r.cuts) < mostCuts {
		next, picked := s.bestCut(rows)
		if picked.quality() <= max(worthSaying*r.quality(), 0) {
			break
		}
		r.cuts, r.total = append(r.cuts, next), picked
		rows = slices.DeleteFunc(rows, func(each row) bool { return !r.holds(each) })
	}
	r.gain, r.count = r.gain*weight, r.count*weight
	return r
}

// bestCut tries every fact at every round value. A fact must do a little better than a plainer one to replace it.
func (s *Sample) bestCut(rows []row) (best cut, picked total) {
	const plainer = 1.03
	type point struct{ x, gain float64 }
	points := make([]point, 0, len(rows))
	for column, fact := range s.facts {
		var all, below, own total
		points = points[:0]
		for _, each := range rows {
			if x := each.fact(column); !math.IsNaN(x) {
				points, all = append(points, point{x, each.gain}), total{all.gain + each.gain, all.count + 1}
			}
		}
		slices.SortStableFunc(points, func(a, b point) int { return cmp.Compare(a.x, b.x) })
		var ownCut cut
		for i := 1; i < len(points); i++ {
			below = total{below.gain + points[i-1].gain, below.count + 1}
			value, round := roundBetween(points[i-1].x, points[i].x, fact)
			for under, side := range [2]total{{all.gain - below.gain, all.count - below.count}, below} {
				if round && side.quality() > own.quality() {
					ownCut, own = cut{column, under == 1, value}, side
				}
			}
		}
		if own.quality() > plainer*picked.quality() {
			best, picked = ownCut, own
		}
	}
	return best, picked
}

// roundBetween returns a number that is easy to say, above low and at most high, if there is one: a multiple
// of 5% for a share, and else a whole number or one of two significant digits.
func roundBetween(low, high float64, fact inspect.Fact) (float64, bool) {
	if low == high {
		return 0, false
	}
	scales := []float64{1, 10, 100}
	switch size := math.Abs(high); {
	case fact.Kind == inspect.FactHPShare:
		scales = []float64{20}
	case size >= 10:
		scales = scales[:1]
	case size >= 1:
		scales = scales[:2]
	}
	for _, scale := range scales {
		if x := (math.Floor(low*scale) + 1) / scale; low < x && x <= high {
			return x, true
		}
	}
	return 0, false
}
