package analysis

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/oddsmith/oddsmith/analysis/internal/stats"
	"github.com/oddsmith/oddsmith/sim"
	"github.com/oddsmith/oddsmith/sim/inspect"
)

// A weightsPlan is every change that [Weights] measures.
type weightsPlan struct {
	unit    string
	whole   *trial // the encounter as written
	changes []*change

	stats    []plannedStat
	groups   [][]plannedOption
	exchange *change // from hpSpan less hp to hpSpan more
	hpSpan   float64
	hp       float64 // the unit's mean
}

// A change is a paired trial, unless there is a reason why it was skipped.
type change struct {
	name    string
	trial   *trial
	skipped string
}

type plannedStat struct {
	StatWeight
	up, down *change
	isHP     bool
}

type plannedOption struct {
	sim.Trait
	*change
	against string
	isBase  bool // the others are weighed against it
}

func planWeights(s sim.Scenario, outline *sim.Outline, o WeightsOptions) (*weightsPlan, error) {
	if len(outline.Players) == 0 {
		return nil, refuse("the rules have no encounter to weigh in; add one, or give both sides")
	}
	subject, err := inspect.SubjectOf(s, cmp.Or(o.Unit, outline.Players[0].Units[0]))
	if err != nil {
		return nil, err
	}
	p := &weightsPlan{unit: subject.Name, whole: &trial{scenario: s}}
	spawns, err := spawnsOf(s, subject)
	if err != nil {
		return nil, err
	}
	steps, weighed, err := chosenStats(outline.Stats, o)
	if err != nil {
		return nil, err
	}
	for i, stat := range outline.Stats {
		values := make([]float64, len(spawns))
		for j, spawn := range spawns {
			values[j] = spawn[i]
		}
		if steps[i] == 0 {
			steps[i] = usualStep(stat, values)
		}
		if weighed[i] {
			p.addStat(stat, steps[i], values, i == 0)
		}
		if i == 0 {
			p.addExchange(stat, values)
		}
	}
	blank, err := inspect.BlankOptions(s)
	if err != nil {
		return nil, err
	}
	for _, group := range weighedGroups(outline, subject.Unit) {
		p.addGroup(group, blank)
	}
	return p, nil
}

// chosenStats returns a step for each stat, 0 where none was given, and whether it is to be weighed.
func chosenStats(stats []sim.Stat, o WeightsOptions) (steps []float64, weighed []bool, err error) {
	var names []string
	for _, stat := range stats {
		names, weighed = append(names, stat.Name), append(weighed, len(o.Stats) == 0)
	}
	for _, written := range o.Stats {
		name, err := inspect.FindName("stat", written, names)
		if err != nil {
			return nil, nil, err
		}
		weighed[slices.Index(names, name)] = true
	}
	steps = make([]float64, len(stats))
	for _, step := range o.Steps {
		name, err := inspect.FindName("stat", step.Stat, names)
		switch {
		case err != nil:
			return nil, nil, err
		case !(step.By > 0) || math.IsInf(step.By, 0):
			return nil, nil, refuse("the step of %s must be above 0", name)
		case !weighed[slices.Index(names, name)]:
			return nil, nil, refuse("%s has a step, but is not among the stats to weigh", name)
		}
		steps[slices.Index(names, name)] = step.By
	}
	return steps, weighed, nil
}

// spawnsOf returns the stats with which a unit spawns in some fights. The seed is fixed,
// so that the steps are the same for every seed.
func spawnsOf(s sim.Scenario, subject inspect.Subject) ([][]float64, error) {
	alone := s
	alone.Players = memberText(subject.Units[0]) // for a unit of a later wave, or one that is seldom drawn
	side := subject.Side
	var spawns [][]float64
	for _, s := range []sim.Scenario{s, alone} {
		for index := int64(0); index < 16 && len(spawns) < 64; index++ {
			fight, err := s.Start(0, index)
			if err != nil {
				return nil, err
			}
			for _, u := range fight.Units() {
				if u.Side == side && slices.Contains(subject.Units, u.Kind) {
					spawns = append(spawns, u.Spawned)
				}
			}
		}
		if len(spawns) > 0 {
			break
		}
		side = sim.Players
	}
	return spawns, nil
}

// memberText is a side of one unit, whatever its name holds.
func memberText(unit string) string { return "[{unit: " + strconv.Quote(unit) + "}]" }

func usualStep(stat sim.Stat, values []float64) float64 {
	size := max(slices.Max(values), -slices.Min(values))
	whole := !slices.ContainsFunc(values, func(x float64) bool { return math.Abs(x-math.Round(x)) > stats.Negligible })
	step := 1.0
	switch {
	case stat.Percent:
		return 0.01
	case size >= 1000:
		for step*1000 <= size {
			step *= 10
		}
	case !whole:
		for decimals := 1; step*10 > size && decimals < 9; decimals++ {
			step = math.Pow10(-decimals)
		}
	}
	return step
}

func (p *weightsPlan) add(name string, s sim.Scenario, base *sim.Scenario) *change {
	c := &change{name: name, trial: &trial{scenario: s, base: base}}
	p.changes = append(p.changes, c)
	return c
}

func (p *weightsPlan) nudged(stat string, by float64) sim.Scenario {
	s := p.whole.scenario
	s.Nudge = append(slices.Clone(s.Nudge), sim.Nudge{Unit: p.unit, Stat: stat, By: by})
	return s
}

func (p *weightsPlan) addStat(stat sim.Stat, step float64, values []float64, isHP bool) {
	planned := plannedStat{
		isHP:       isHP,
		StatWeight: StatWeight{Stat: stat.Name, Step: step, Percent: stat.Percent},
		up:         p.add(stat.Name+" up", p.nudged(stat.Name, step), &p.whole.scenario),
		down:       p.add(stat.Name+" down", p.nudged(stat.Name, -step), &p.whole.scenario),
	}
	if slices.Min(values) >= stat.Max {
		planned.up.skipped = "it is at its max"
	}
	if slices.Max(values) <= stat.Min {
		planned.down.skipped = "it is at its min"
	}
	p.stats = append(p.stats, planned)
}

// addExchange measures hp over a fifth of it each way, which evens out the stairs that one hp would meet.
func (p *weightsPlan) addExchange(hp sim.Stat, values []float64) {
	var sum float64
	for _, value := range values {
		sum += value
	}
	step := usualStep(hp, values)
	p.hp = sum / float64(len(values))
	p.hpSpan = step * max(1, math.Round(p.hp/5/step))
	p.exchange = p.add(hp.Name, p.nudged(hp.Name, p.hpSpan), new(p.nudged(hp.Name, -p.hpSpan)))
	if slices.Min(values)+p.hpSpan > hp.Max || slices.Max(values)-p.hpSpan < hp.Min {
		p.exchange.skipped = "its bounds leave no room"
	}
}

// none is going without an option. A group may have an empty option of that name.
const none = "none"

func (p *weightsPlan) addGroup(group sim.Group, blank map[sim.Trait]bool) {
	without := given(p.whole.scenario, p.unit, group.Name, none)
	var options []plannedOption
	for _, option := range group.Options {
		trait := sim.Trait{Group: group.Name, Option: option}
		if strings.EqualFold(option, none) || blank[trait] {
			continue
		}
		c := p.add(group.Name+" "+option, given(p.whole.scenario, p.unit, group.Name, option), &without)
		options = append(options, plannedOption{Trait: trait, change: c, against: none})
	}
	p.groups = append(p.groups, options)
}

// weighedGroups leaves out the groups in which only others of the encounter have a
// choice, such as the monsters' types. For a unit that others are like, it keeps all.
func weighedGroups(outline *sim.Outline, unit string) []sim.Group {
	var own, others []string
	listed := false
	for _, member := range slices.Concat(outline.Players, slices.Concat(outline.Waves...)) {
		if slices.Contains(member.Units, unit) {
			own, listed = append(own, member.Groups...), true
		} else {
			others = append(others, member.Groups...)
		}
	}
	return slices.DeleteFunc(slices.Clone(outline.Groups), func(g sim.Group) bool {
		return listed && slices.Contains(others, g.Name) && !slices.Contains(own, g.Name)
	})
}
