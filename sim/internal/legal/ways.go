package legal

import (
	"fmt"
	"iter"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat/combin"

	"github.com/oddsmith/oddsmith/sim/internal/check"
	"github.com/oddsmith/oddsmith/sim/internal/diag"
	"github.com/oddsmith/oddsmith/sim/internal/fold"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
)

// ways are the sets of options that a unit can have in one group. Each set is ascending.
type ways struct {
	// One counted choice gives fixed, and so many picks of pool. That can be too many to list.
	counted     bool
	fixed, pool []int
	picks       int

	listed [][]int // otherwise
}

// mostListed bounds the ways of a list of choices, such as [any, any, any].
const mostListed = 200_000

// waysOf works out some choices, keeping the ways that have every fixed option.
func waysOf(choices []rules.Choice, fixed []int, enc *rules.Encounter, pos diag.Pos) (ways, error) {
	sets := [][]int{nil}
	for _, choice := range choices {
		w := ways{counted: true, picks: 1}
		if x, constant := check.Constant(choice.Picks, enc); constant {
			w.picks = fold.Count(x)
		}
		for _, a := range choice.Among {
			if weight, written := check.Constant(a.Weight, enc); !written || weight > 0 {
				w.pool = append(w.pool, a.Option)
			}
		}
		w.pool = slices.Compact(slices.Sorted(slices.Values(w.pool)))
		if len(choices) == 1 && choice.IsCounted() && !slices.Contains(w.pool, rules.None) {
			w.pool = slices.DeleteFunc(w.pool, func(o int) bool { return slices.Contains(fixed, o) })
			w.fixed, w.picks = joined(fixed, nil), w.picks-len(fixed)
			return w, nil
		}
		if float64(len(sets))*w.count() > 10*mostListed || len(sets) > mostListed {
			return ways{}, diag.Errorf(pos, "a list of choices in one group has over %d outcomes, which is the limit "+
				"for listing builds; write a count, as in 5 any", mostListed)
		}
		var longer [][]int
		for more := range w.all() {
			for _, set := range sets {
				longer = append(longer, joined(set, more))
			}
		}
		slices.SortFunc(longer, slices.Compare)
		sets = slices.CompactFunc(longer, slices.Equal)
	}
	lacks := func(set []int) bool {
		return slices.ContainsFunc(fixed, func(o int) bool {
			return o == rules.None && len(set) > 0 || o != rules.None && !slices.Contains(set, o)
		})
	}
	return ways{listed: slices.DeleteFunc(sets, lacks)}, nil
}

// joined is the union of two sets, without None.
func joined(a, b []int) []int {
	set := slices.DeleteFunc(slices.Concat(a, b), func(o int) bool { return o == rules.None })
	slices.Sort(set)
	return slices.Compact(set)
}

func (w ways) String() string { return fmt.Sprint(w.fixed, w.pool, w.picks, w.listed) }

func (w ways) count() float64 {
	if !w.counted {
		return float64(len(w.listed))
	}
	if w.picks < 0 || w.picks > len(w.pool) {
		return 0
	}
	count := 1.0
	for i := range w.picks {
		count = math.Round(count * float64(len(w.pool)-i) / float64(i+1))
	}
	return count
}

// options lists those that some way has, and reports whether some way has none.
func (w ways) options() (options []int, empty bool) {
	switch {
	case w.count() == 0:
		return nil, false
	case w.counted && w.picks == 0:
		return w.fixed, len(w.fixed) == 0
	case w.counted:
		return joined(w.fixed, w.pool), false
	}
	return joined(slices.Concat(w.listed...), nil), len(w.listed[0]) == 0
}

func (w ways) picked(places []int) []int {
	for i, place := range places {
		places[i] = w.pool[place]
	}
	return joined(w.fixed, places)
}

func (w ways) all() iter.Seq[[]int] {
	if !w.counted || w.count() == 0 {
		return slices.Values(w.listed)
	}
	return func(yield func([]int) bool) {
		for sets := combin.NewCombinationGenerator(len(w.pool), w.picks); sets.Next(); {
			if !yield(w.picked(sets.Combination(nil))) {
				return
			}
		}
	}
}

func (w ways) draw(random *rand.Rand) []int {
	if !w.counted {
		return w.listed[random.IntN(len(w.listed))]
	}
	return w.picked(random.Perm(len(w.pool))[:w.picks])
}

func (w ways) has(set []int) bool {
	if !w.counted {
		_, found := slices.BinarySearchFunc(w.listed, set, slices.Compare)
		return found
	}
	picked := slices.DeleteFunc(slices.Clone(set), func(o int) bool { return !slices.Contains(w.pool, o) })
	return len(picked) == w.picks && slices.Equal(joined(w.fixed, picked), set)
}

// without leaves out the ways that have a barred option.
func (w ways) without(barred func(option int) bool) ways {
	if slices.ContainsFunc(w.fixed, barred) {
		return ways{}
	}
	hasBarred := func(set []int) bool { return slices.ContainsFunc(set, barred) }
	if hasBarred(w.pool) {
		w.pool = slices.DeleteFunc(slices.Clone(w.pool), barred)
	}
	if slices.ContainsFunc(w.listed, hasBarred) {
		w.listed = slices.DeleteFunc(slices.Clone(w.listed), hasBarred)
	}
	return w
}
