package analysis

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/oddsmith/oddsmith/analysis/internal/stats"
	"github.com/oddsmith/oddsmith/sim"
	"github.com/oddsmith/oddsmith/sim/edit"
	"github.com/oddsmith/oddsmith/sim/inspect"
)

// A lever moves the base value of one stat of some monsters, by whole steps.
type lever struct {
	stat sim.Stat
	name string // of its monsters
	from string // the formula at step 0

	// The value is set on a unit where that touches only monsters, and else on one member.
	unit         string
	wave, member int

	text     func(steps int) string
	down, up int     // the steps that it can go each way
	size     float64 // a step count like the value itself, if it has no upper limit; else 0
}

// unboundedGrowth is how many times its size a stat with no max may grow by.
const unboundedGrowth = 100

// at is the step at t, which runs from -1 at the lowest to 1 at the highest.
// Levers of different phase, from 0 to 1, take their steps at different t.
func (l *lever) at(t, phase float64) int {
	switch {
	case t < 0:
		return -int(float64(-t*float64(l.down)) + phase)
	case l.size > 0:
		t = min(t/(1-float64(t*(1-1.0/unboundedGrowth))), unboundedGrowth) // the value doubles at a half
		return min(int(float64(t*l.size)+phase), l.up)
	}
	return int(float64(t*float64(l.up)) + phase)
}

// effort is a number of steps as a share of the lever's usual travel.
func (l *lever) effort(steps int) float64 {
	if l.size > 0 {
		return math.Abs(float64(steps)) / l.size
	}
	return math.Abs(float64(steps)) / float64(l.down+l.up)
}

// plays reports whether a player is that unit, or like it.
func (m *matcher) plays(unit string) bool { return m.reaches(unit, m.outline.Players) }

// reaches reports whether a change to a unit can reach any of the members.
func (m *matcher) reaches(unit string, members []sim.Member) bool {
	for _, member := range members {
		for _, own := range member.Units {
			if slices.Contains(m.lineage(own), unit) {
				return true
			}
		}
	}
	return false
}

// lineage is a unit, the one that it is like, and so on.
func (m *matcher) lineage(unit string) []string {
	if m.lineages[unit] == nil {
		line := []string{unit}
		if like, err := inspect.Locate(m.scenario, "units."+unit+".like"); err == nil && like.Value != "" {
			if parent, err := inspect.FindName("unit", strings.Trim(like.Value, `"`), m.outline.Units); err == nil {
				line = append(line, m.lineage(parent)...)
			}
		}
		m.lineages[unit] = line
	}
	return m.lineages[unit]
}

// levers returns those that move the stats of a roster's members, the kept apart.
func (m *matcher) levers(r roster, stats []sim.Stat) ([]*lever, error) {
	untouchable := slices.Clone(m.outline.Players)
	for _, own := range slices.Concat(r...) {
		if own.kept {
			untouchable = append(untouchable, own.Member)
		}
	}
	var levers []*lever
	for _, stat := range stats {
		for w, wave := range r {
			for i, own := range wave {
				if own.kept || own.Count == 0 {
					continue
				}
				found, err := m.leversOf(own, stat, untouchable)
				if err != nil {
					return nil, err
				}
				for _, l := range found {
					l.wave, l.member = w, i
					twice := l.unit != "" && slices.ContainsFunc(levers, func(o *lever) bool { return o.unit == l.unit && o.stat == stat })
					if !twice && m.shape(l, own) {
						levers = append(levers, l)
					}
				}
			}
		}
	}
	return levers, nil
}

func (m *matcher) leversOf(own member, stat sim.Stat, untouchable []sim.Member) ([]*lever, error) {
	if formula := edit.Own(own.Member, stat.Name); formula != "" {
		return []*lever{{stat: stat, name: own.name(), from: formula}}, nil
	}
	var free []*lever
	var bases []string
	for _, unit := range own.Units {
		base, err := edit.BaseFormula(m.scenario, unit, stat.Name)
		if err != nil {
			return nil, err
		}
		if bases = append(bases, base); !m.reaches(unit, untouchable) {
			free = append(free, &lever{stat: stat, name: unit, from: base, unit: unit})
		}
	}
	// A member's own value holds for all of its units, so it serves only if they agree.
	if len(free) < len(own.Units) && len(unique(bases)) == 1 {
		return []*lever{{stat: stat, name: own.name(), from: bases[0]}}, nil
	}
	return free, nil
}

var (
	rollForm  = regexp.MustCompile(`^\(? ?(-?\d+) ?\.\. ?(-?\d+) ?\)?$`)
	diceForm  = regexp.MustCompile(`(?i)^(\d*)d(\d+)$`)
	lastTerm  = regexp.MustCompile(`^(.*[\pL\pN)\]%]) ?([+-] ?[\d.]+%?)$`)
	looseForm = regexp.MustCompile(`(?i)[<>=]|\.\.|\b(and|or|not|is)\b`) // binds less tightly than +
)

// shape gives a lever its steps and its limits. It reports false if it cannot move.
func (m *matcher) shape(l *lever, own member) bool {
	var values Span // that the formula gives
	step, percent := 1.0, l.stat.Percent
	number, isNumber := readLiteral(l.from)
	roll := rollForm.FindStringSubmatch(l.from)
	switch {
	case isNumber:
		values.Low = min(max(number.value, l.stat.Min), l.stat.Max)
		values.High, percent = values.Low, percent || number.percent
		if step = math.Pow10(-number.decimals); number.percent {
			step /= 100
		} else if percent {
			step = min(step, 0.01)
		}
	case roll != nil:
		values.Low, _ = strconv.ParseFloat(roll[1], 64)
		values.High, _ = strconv.ParseFloat(roll[2], 64)
	default:
		values, step = m.spawned(l, own)
	}

	floor, ceiling := l.stat.Min, l.stat.Max
	if l.stat == m.outline.HP() {
		floor = max(floor, min(step, values.Low)) // a unit with no hp is no monster
	} else if math.IsInf(floor, 0) {
		floor = min(2*values.Low, 0)
	}
	if math.IsInf(ceiling, 0) && l.stat.Percent && values.High <= 1 {
		ceiling = 1
	}
	const mostSteps = 1e9
	steps := func(distance float64) int { return int(min(max(distance/step+stats.Negligible, 0), mostSteps)) }
	l.down, l.up = steps(values.High-floor), steps(ceiling-values.Low)
	if math.IsInf(ceiling, 0) {
		l.size = max(math.Abs(values.Low+values.High)/2/step, 2)
		l.up = int(min(l.size*unboundedGrowth, mostSteps))
	}

	held := func(x float64) float64 { return min(max(x, math.Ceil(floor)), math.Floor(ceiling)) }
	l.text = func(steps int) string {
		by := float64(float64(steps) * step)
		switch {
		case steps == 0:
			return l.from
		case isNumber:
			return numberText(values.Low+by, percent)
		case roll != nil:
			ends := []string{numberText(held(values.Low+by), false), numberText(held(values.High+by), false)}
			return strings.Join(slices.Compact(ends), "..")
		}
		text, lowest := plus(l.from, by, percent)
		if values.Low == values.High {
			lowest = values.Low + by
		}
		if by < 0 && lowest < floor && floor > l.stat.Min {
			text = "max(" + numberText(floor, percent) + ", " + text + ")"
		}
		return text
	}
	return l.down+l.up > 0
}

// plus adds to a formula. lowest is the least that the result can be, or -Inf if that is not plain.
func plus(formula string, by float64, percent bool) (text string, lowest float64) {
	if looseForm.MatchString(formula) {
		formula = "(" + formula + ")"
	} else if last := lastTerm.FindStringSubmatch(formula); last != nil {
		if term, ok := readLiteral(last[2]); ok {
			formula, by = last[1], by+term.value
		}
	}
	lowest = math.Inf(-1)
	if dice := diceForm.FindStringSubmatch(formula); dice != nil {
		count, _ := strconv.Atoi(dice[1]) // 0 if it is left out
		lowest = float64(max(count, 1)) + by
	}
	switch {
	case by > stats.Negligible:
		formula += " + " + numberText(by, percent)
	case by < -stats.Negligible:
		formula += " - " + numberText(-by, percent)
	}
	return formula, lowest
}

// spawned sees what a formula gives by spawning its unit, and picks a step to suit.
func (m *matcher) spawned(l *lever, own member) (values Span, step float64) {
	s := m.scenario
	if l.unit != "" {
		own = copies(l.unit, 1)
	}
	s.Monsters = sideText([]member{own.counted(1)}, false)
	stat := slices.Index(m.outline.Stats, l.stat)
	var seen []float64
	const spawns = 24
	for index := range int64(spawns) {
		// A unit that cannot spawn alone gets the steps of a value of 0; its party's fights tell of any fault.
		if fight, err := s.Start(m.options.Seed, index); err == nil {
			units := fight.Units()
			seen = append(seen, units[len(units)-1].Spawned[stat])
		}
	}
	if len(seen) > 0 {
		values = Span{Low: slices.Min(seen), High: slices.Max(seen)}
	}
	switch size := max(math.Abs(values.Low), math.Abs(values.High)); {
	case l.stat.Percent:
		return values, 0.01
	case size >= 10 || !slices.ContainsFunc(seen, func(x float64) bool { return x != math.Round(x) }):
		return values, 1
	case size >= 1:
		return values, 0.1
	}
	return values, 0.01
}
