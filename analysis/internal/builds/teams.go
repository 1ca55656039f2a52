package builds

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat/combin"
)

// Teams is the space of all sets of Size different options, out of so many Units.
type Teams struct{ Units, Size int }

// Count is the number of teams.
func (t Teams) Count() float64 {
	count := 1.0
	for i := range t.Size {
		count = math.Round(count * float64(t.Units-i) / float64(i+1))
	}
	return count
}

// Groups implements [Space].
func (t Teams) Groups() []int { return make([]int, t.Units) }

// List implements [Space].
func (t Teams) List(most int) []Build {
	if t.Count() > float64(most) {
		return nil
	}
	return combin.Combinations(t.Units, t.Size)
}

// Draw implements [Space].
func (t Teams) Draw(_ context.Context, random *rand.Rand, n int) []Build {
	teams := make([]Build, n)
	for i := range teams {
		teams[i] = slices.Clone(random.Perm(t.Units)[:t.Size])
		slices.Sort(teams[i])
	}
	return teams
}

// Allows implements [Space]. A swap never changes the size of a team.
func (Teams) Allows(Build) bool { return true }
