// Package mistakes finds where a script loses most: kinds of situation in which another action wins more
// often than its own. It is given decisions at which every option was tried, and fights nothing itself.
//
// Some fights suggest the situations, by subgroup discovery (Klösgen, "Explora", 1996), and fresh ones measure
// them. A gain is therefore free of the luck for which its situation was picked.
//
// The package may depend on stats and on inspect's types.
package mistakes

import (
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

	// Weakest is set if several of the fact's Unit have stood at once, so that it is of the one with the least hp.
	Weakest bool `json:"weakest,omitempty"`
}

func (c Condition) holds(d inspect.Decision) bool {
	i := slices.IndexFunc(d.Facts, func(f inspect.FactValue) bool { return f.Fact == c.Fact })
	return i >= 0 && d.Facts[i].Value < c.Value == c.Under
}

// A Sample collects the decisions that suggest mistakes. The zero Sample is empty.
type Sample struct {
	facts   []inspect.Fact
	columns map[inspect.Fact]int
	groups  []*group
	byMoves map[moves]*group

	// What needs telling apart in words. By unit and action: its first kind of target, and whether it has had another.
	firstTarget map[[2]string]Move
	manyTargets map[[2]string]bool
	crowds      map[inspect.Fact]bool // the kinds of unit of which several have stood
}

type moves struct {
	unit          string
	taken, better Move
}

// movesOf tells the tactics' targets apart only where the mistake is one of target.
func movesOf(d inspect.Decision, better Move) moves {
	usual := d.Options[0]
	m := moves{d.Unit, Move{Action: usual.Action}, better}
	if better.Action == usual.Action && better.Target != "" {
		m.taken = Move{Action: usual.Action, Target: usual.Target, Self: usual.Self, Ally: usual.Ally}
	}
	return m
}

// A group is the decisions at which the tactics took one move, and another was open.
type group struct {
	moves
	rows    []row
	several bool // its better move has had several targets to pick from
}

type row struct {
	gain  float64
	facts []float64 // by column; NaN, or missing, where a fact has no value
}

func (r row) fact(column int) float64 {
	if column >= len(r.facts) {
		return math.NaN()
	}
	return r.facts[column]
}

// Add takes in a decision at which every option was tried.
func (s *Sample) Add(d inspect.Decision) {
	if s.columns == nil {
		s.columns, s.byMoves, s.crowds = map[inspect.Fact]int{}, map[moves]*group{}, map[inspect.Fact]bool{}
		s.firstTarget, s.manyTargets = map[[2]string]Move{}, map[[2]string]bool{}
	}
	s.noteUnits(d)
	facts := s.dense(d.Facts)
	for i, o := range d.Options {
		for _, named := range namesOf(d.Options, i) {
			g := s.group(movesOf(d, named.Move))
			g.rows, g.several = append(g.rows, row{o.Gain, facts}), g.several || named.several
		}
	}
}

func (s *Sample) dense(values []inspect.FactValue) []float64 {
	for _, v := range values {
		if _, known := s.columns[v.Fact]; !known {
			s.columns[v.Fact], s.facts = len(s.facts), append(s.facts, v.Fact)
		}
	}
	facts := slices.Repeat([]float64{math.NaN()}, len(s.facts))
	for _, v := range values {
		facts[s.columns[v.Fact]] = v.Value
	}
	return facts
}

func (s *Sample) noteUnits(d inspect.Decision) {
	for _, o := range d.Options {
		key, target := [2]string{d.Unit, o.Action}, Move{Target: o.Target, Self: o.Self}
		if _, known := s.firstTarget[key]; !known {
			s.firstTarget[key] = target
		}
		s.manyTargets[key] = s.manyTargets[key] || s.firstTarget[key] != target
	}
	for _, f := range d.Facts {
		if f.Kind == inspect.FactStanding && f.Unit != "" && f.Value > 1 {
			s.crowds[inspect.Fact{Unit: f.Unit, Ally: f.Ally}] = true
		}
	}
}

func (s *Sample) group(key moves) *group {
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
