package sim

import (
	"cmp"
	"maps"
	"slices"
)

// A Tally counts what happened in some fights. Tallies merge in any order to the
// same result, and survive a trip through JSON.
type Tally struct {
	Fights   int64
	Figures  map[Figure]Moments // the sums of every figure, over the fights that count towards it
	Measures []MeasureTally     `json:",omitempty"` // the game's own figures, in order
	Outcomes [4]int64           // fights by Outcome
	Rounds   map[int]int64      // fights by their length
	Longest  Longest
	Waves    []int64 // fights in which each wave was beaten; nil with only one

	// Stranded adds up the share of each fight's actions that units lost for want of a route, in millionths.
	Stranded int64 `json:",omitempty"`

	// Work is the effort counted in the fights, those of Pair too. It is the same on
	// every machine, and one core does roughly WorkPerSecond.
	Work int64

	Detail *Detail `json:",omitempty"`
	Pair   *Pair   `json:",omitempty"`
}

// WorkPerSecond converts counted work to a rough time on one core.
const WorkPerSecond = 100_000_000

// Longest is the longest of some fights, and of several as long the first.
type Longest struct {
	Rounds int
	Index  int64
}

// A Pair tallies a job's base scenario, and each fight's figures minus the base's.
type Pair struct {
	Base        Tally
	Differences map[Figure]Moments // of the figures that studies compare

	// Measures holds those that both have, under one name and of one kind.
	Measures map[Figure]MeasurePair `json:",omitempty"`
}

// A Detail tallies some fights unit by unit.
type Detail struct {
	Fights int64
	Units  []UnitTally // each kind of unit that can spawn on a side, players first
	Unused []Problem   // tactics that none of these fights took
}

// A UnitTally covers every unit of one kind on one side. Units of one fight are
// not independent, so each figure is a ratio of totals per fight.
type UnitTally struct {
	Name    string
	Side    Side
	Fell    RatioMoments // units fallen at the end, to units spawned
	Dealt   RatioMoments // hp that others lost to them, to units spawned
	Taken   RatioMoments // hp lost to damage, to units spawned
	Actions []ActionTally

	Healed, Regained RatioMoments // hp that they restored to anyone, and that anything restored to them
}

// An ActionTally covers one action of one kind of unit.
type ActionTally struct {
	Name string
	Uses RatioMoments // to units spawned
	Hits RatioMoments // to attacks; a cancelled attack is no hit, and a move no attack

	// Foreign says that its own rules never use it, though another's script might make it.
	Foreign bool
}

// Merge adds the fights of other, a tally of the same job's scenario.
func (t *Tally) Merge(other Tally) {
	own, more := t.Longest, other.Longest
	longer := more.Rounds > own.Rounds || more.Rounds == own.Rounds && more.Index < own.Index
	if t.Fights == 0 || other.Fights > 0 && longer {
		t.Longest = other.Longest
	}
	t.Fights += other.Fights
	t.Work += other.Work
	t.Stranded += other.Stranded
	for i, n := range other.Outcomes {
		t.Outcomes[i] += n
	}
	// What t points to is replaced, not changed, as a copy of t may share it.
	rounds := make(map[int]int64, len(t.Rounds))
	maps.Copy(rounds, t.Rounds)
	for length, n := range other.Rounds {
		rounds[length] += n
	}
	t.Rounds, t.Figures = rounds, mergedFigures(t.Figures, other.Figures)
	t.Measures = mergedMeasures(t.Measures, other.Measures)
	waves := slices.Clone(other.Waves)
	if len(waves) == 0 {
		waves = t.Waves
	} else {
		for i, n := range t.Waves {
			waves[i] += n
		}
	}
	t.Waves, t.Detail, t.Pair = waves, t.Detail.plus(other.Detail), t.Pair.plus(other.Pair)
}

func (p *Pair) plus(other *Pair) *Pair {
	if p == nil || other == nil {
		return cmp.Or(p, other)
	}
	sum := *p
	sum.Base.Merge(other.Base)
	sum.Differences = mergedFigures(p.Differences, other.Differences)
	if p.Measures != nil {
		sum.Measures = mergedFigures(p.Measures, other.Measures)
	}
	return &sum
}

func mergedFigures[T any, P interface {
	*T
	merge(other T)
}](a, b map[Figure]T) map[Figure]T {
	sum := make(map[Figure]T, len(b))
	maps.Copy(sum, a)
	for figure, m := range b {
		P(&m).merge(sum[figure])
		sum[figure] = m
	}
	return sum
}

func (d *Detail) plus(other *Detail) *Detail {
	if d == nil || other == nil {
		return cmp.Or(d, other)
	}
	sum := &Detail{Fights: d.Fights + other.Fights, Units: slices.Clone(d.Units)}
	for i := range sum.Units {
		u, more := &sum.Units[i], &other.Units[i]
		u.Fell.merge(more.Fell)
		u.Dealt.merge(more.Dealt)
		u.Taken.merge(more.Taken)
		u.Healed.merge(more.Healed)
		u.Regained.merge(more.Regained)
		u.Actions = slices.Clone(u.Actions)
		for j := range u.Actions {
			u.Actions[j].Uses.merge(more.Actions[j].Uses)
			u.Actions[j].Hits.merge(more.Actions[j].Hits)
		}
	}
	for _, tactic := range d.Unused {
		if slices.Contains(other.Unused, tactic) {
			sum.Unused = append(sum.Unused, tactic)
		}
	}
	return sum
}

// wavesBeaten turns the fights that beat exactly n waves into those that beat each wave.
func wavesBeaten[N int64 | float64](waves int, exactly func(n int) N) []N {
	if waves == 1 {
		return nil
	}
	beaten := make([]N, waves)
	var atLeast N
	for n := waves; n > 0; n-- {
		atLeast += exactly(n)
		beaten[n-1] = atLeast
	}
	return beaten
}
