// Package mistakes finds where a script loses most: kinds of situation in which another action wins more
// often than its own. It is given decisions at which every option was tried, and fights nothing itself.
//
// Half of the fights suggest the situations, by subgroup discovery (Klösgen, "Explora", 1996), and the other half
// measure them. A gain is therefore free of the luck for which its situation was picked.
//
// The package may depend on stats and on inspect's types.
package mistakes

import (
	"cmp"
	"math"
	"slices"

	"github.com/oddsmith/oddsmith/analysis/internal/stats"
	"github.com/oddsmith/oddsmith/sim/inspect"
)

// A Mistake is a kind of decision at which the tactics take one move, and another wins more often.
type Mistake struct {
	Unit          string
	Taken, Better Move
	Conditions    []Condition // all of which hold; with none, it is any decision that has both moves

	// Gain is the rise in the chance to win from that one change, with the tactics playing on.
	Gain stats.Estimate

	// PerFight is how often a fight comes to such a decision, and Fights how many of those that measured it did.
	PerFight float64
	Fights   int64
}

// A Move is an action, and its target where there is a choice of those. With no Action it ends the turn.
type Move struct {
	Action string
	Target string // a kind of unit, or empty for any
	Self   bool   // the target is the unit itself
	Ally   bool   // it is on the unit's side
	Rank   Rank   // among those
}

// A Rank picks one of several targets.
type Rank uint8

// The ranks.
const (
	Any Rank = iota
	LeastHP
	MostHP
)

// A Condition holds where a fact is at least a value or, with Under, less than it.
type Condition struct {
	inspect.Fact
	Under bool    `json:"under"`
	Value float64 `json:"value"`
}

// A Sample collects decisions. The zero Sample is empty.
type Sample struct {
	fights  int
	facts   []inspect.Fact
	columns map[inspect.Fact]int
	groups  []*group
	byMoves map[moves]*group

	// By unit and action: the first kind of target that it had, and whether it has had another.
	firstTarget map[[2]string]Move
	manyTargets map[[2]string]bool
}

type moves struct {
	unit          string
	taken, better Move
}

// A group is the decisions at which the tactics took one move, and another was open.
type group struct {
	moves
	rows    [2][]row // that suggest, and that measure
	several bool     // its better move has had several targets to pick from
}

type row struct {
	fight int
	gain  float64
	facts []float32 // by column; NaN, or missing, where a fact has no value
}

func (r row) fact(column int) float64 {
	if column >= len(r.facts) {
		return math.NaN()
	}
	return float64(r.facts[column])
}

// Add takes in the decisions of the next fight.
func (s *Sample) Add(decisions []inspect.Decision) {
	if s.columns == nil {
		s.columns, s.byMoves = map[inspect.Fact]int{}, map[moves]*group{}
		s.firstTarget, s.manyTargets = map[[2]string]Move{}, map[[2]string]bool{}
	}
	for _, d := range decisions {
		facts := s.dense(d.Facts)
		for i, o := range d.Options {
			s.noteTarget(d.Unit, o)
			for _, named := range namesOf(d.Options, i) {
				g := s.group(d, named.Move)
				g.several = g.several || named.several
				g.rows[s.fights%2] = append(g.rows[s.fights%2], row{s.fights, o.Gain, facts})
			}
		}
	}
	s.fights++
}

func (s *Sample) dense(values []inspect.FactValue) []float32 {
	for _, v := range values {
		if _, known := s.columns[v.Fact]; !known {
			s.columns[v.Fact], s.facts = len(s.facts), append(s.facts, v.Fact)
		}
	}
	facts := slices.Repeat([]float32{float32(math.NaN())}, len(s.facts))
	for _, v := range values {
		facts[s.columns[v.Fact]] = float32(v.Value)
	}
	return facts
}

func (s *Sample) noteTarget(unit string, o inspect.Option) {
	key, target := [2]string{unit, o.Action}, Move{Target: o.Target, Self: o.Self}
	if _, known := s.firstTarget[key]; !known {
		s.firstTarget[key] = target
	}
	s.manyTargets[key] = s.manyTargets[key] || s.firstTarget[key] != target
}

// group tells the tactics' targets apart only where the mistake is one of target.
func (s *Sample) group(d inspect.Decision, better Move) *group {
	usual := d.Options[0]
	key := moves{d.Unit, Move{Action: usual.Action}, better}
	if better.Action == usual.Action && better.Target != "" {
		key.taken = Move{Action: usual.Action, Target: usual.Target, Self: usual.Self, Ally: usual.Ally}
	}
	if s.byMoves[key] == nil {
		s.byMoves[key] = &group{moves: key}
		s.groups = append(s.groups, s.byMoves[key])
	}
	return s.byMoves[key]
}

type name struct {
	Move
	several bool
}

// namesOf lists the ways to describe an option, other than the tactics' own, that fit no other of a decision.
func namesOf(options []inspect.Option, index int) (names []name) {
	o := options[index]
	switch {
	case index == 0:
		return nil
	case o.Target == "":
		return []name{{Move: Move{Action: o.Action}}}
	case o.Self:
		return []name{{Move: Move{Action: o.Action, Target: o.Target, Self: true, Ally: true}}}
	}
	for _, kind := range [...]string{o.Target, ""} {
		least, most, rivals := true, true, 0
		for i, other := range options {
			if i != index && other.Action == o.Action && (kind == "" || other.Target == kind && !other.Self) {
				rivals++
				least = least && (o.HP < other.HP || o.HP == other.HP && index < i)
				most = most && (o.HP > other.HP || o.HP == other.HP && index < i)
			}
		}
		move := Move{Action: o.Action, Target: kind, Ally: o.Ally}
		if least && (kind != "" || rivals > 0) {
			move.Rank = LeastHP
			names = append(names, name{move, rivals > 0})
		}
		if most && !least {
			move.Rank = MostHP
			names = append(names, name{move, true})
		}
	}
	return names
}

// How much is looked for.
const (
	mostTested  = 10
	mostShown   = 5
	leastGain   = 0.005 // a smaller one is not worth a designer's time
	leastFights = 10    // that measure a mistake
)

// Find returns the mistakes that the measuring fights confirm, allowing for all that they tested, with the
// greatest loss in a whole fight first. share is that of all decisions which the sample holds.
func (s *Sample) Find(share float64) (found []Mistake) {
	var rules []rule
	for _, g := range s.groups {
		if r := s.suggest(g); r.quality() > 0 {
			rules = append(rules, r)
		}
	}
	slices.SortStableFunc(rules, func(a, b rule) int { return cmp.Compare(b.quality(), a.quality()) })
	var tested []rule
	for _, r := range rules {
		if len(tested) < mostTested && !slices.ContainsFunc(tested, r.repeats) {
			tested = append(tested, r)
		}
	}
	for _, r := range tested {
		if m, confirmed := s.measure(r, len(tested), share); confirmed {
			found = append(found, m)
		}
	}
	slices.SortStableFunc(found, func(a, b Mistake) int {
		return cmp.Compare(b.Gain.Value*b.PerFight, a.Gain.Value*a.PerFight)
	})
	return found[:min(len(found), mostShown)]
}

// repeats reports whether two rules give much the same advice.
func (r rule) repeats(other rule) bool {
	return r.unit == other.unit && r.taken.Action == other.taken.Action && r.better.Action == other.better.Action
}

// measure estimates a rule's gain. The decisions of one fight are not independent, so it is a ratio of
// totals by fight, whose error comes from the delta method (Cochran, Sampling Techniques, chapter 6).
func (s *Sample) measure(r rule, tests int, share float64) (m Mistake, confirmed bool) {
	var totals []total
	var all total
	last := -1
	for _, each := range r.rows[1] {
		if !r.holds(each) {
			continue
		}
		if each.fight != last {
			totals, last = append(totals, total{}), each.fight
		}
		t := &totals[len(totals)-1]
		t.gain, t.count, all.gain, all.count = t.gain+each.gain, t.count+1, all.gain+each.gain, all.count+1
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
		Unit: r.unit, Taken: s.plain(r.unit, r.taken, false), Better: s.plain(r.unit, r.better, r.several),
		Conditions: s.conditions(r), Gain: stats.Clamp(sample.Interval(reach, 1), -1, 1),
		PerFight: all.count / share / float64(s.fights/2), Fights: sample.N,
	}
	return m, gain >= leastGain && sample.Interval(reach, tests).Low > 0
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

func (s *Sample) conditions(r rule) (all []Condition) {
	for _, c := range r.cuts {
		all = append(all, Condition{s.facts[c.column], c.under, c.value})
	}
	uses := inspect.Fact{Kind: inspect.FactUses, Name: r.better.Action}
	if _, limited := s.columns[uses]; limited && !slices.ContainsFunc(all, func(c Condition) bool {
		return c.Fact == uses
	}) {
		all = append(all, Condition{Fact: uses, Value: 1}) // it goes without saying, but a reader misses it
	}
	return all
}
