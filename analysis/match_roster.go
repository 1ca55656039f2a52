package analysis

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/oddsmith/oddsmith/sim"
	"github.com/oddsmith/oddsmith/sim/edit"
)

// A roster is the monsters of each wave.
type roster [][]member

type member struct {
	sim.Member
	kept bool // never changed
}

// copies is the member that is so many of a unit.
func copies(unit string, count int) member {
	text := unit
	if count != 1 || unicode.IsDigit([]rune(unit)[0]) {
		text = strconv.Itoa(count) + " " + unit
	}
	m := sim.Member{Units: []string{unit}, Count: count, Text: text}
	if strings.ContainsAny(unit, ",:#[]{}\"'") || !unicode.IsLetter([]rune(unit)[0]) {
		m.Text = "{unit: " + strconv.Quote(unit) + ", count: " + strconv.Itoa(count) + "}"
	}
	return member{Member: m}
}

func (m member) isMap() bool { return strings.HasPrefix(m.Text, "{") }

func (m member) name() string { return strings.Join(m.Units, " | ") }

func (m member) counted(count int) member {
	if m.isMap() {
		m.Text = edit.With(m.Member, "count", strconv.Itoa(count))
	} else {
		m.Text = copies(m.name(), count).Text
	}
	m.Count = count
	return m
}

func (r roster) clone() roster {
	r = slices.Clone(r)
	for i := range r {
		r[i] = slices.Clone(r[i])
	}
	return r
}

// sideText writes members as Scenario.Monsters takes them.
func sideText(members []member, bracketed bool) string {
	var texts []string
	for _, m := range members {
		texts = append(texts, m.Text)
		bracketed = bracketed || strings.ContainsAny(m.Text, `{"'`)
	}
	if bracketed {
		return "[" + strings.Join(texts, ", ") + "]"
	}
	return strings.Join(texts, ", ")
}

// wavesText writes the roster as the waves of an encounter.
func (r roster) wavesText() string {
	var waves []string
	for _, wave := range r {
		waves = append(waves, sideText(wave, true))
	}
	return "[" + strings.Join(waves, ", ") + "]"
}

// short leaves out the members' own keys.
func (r roster) short() string {
	var waves []string
	for _, wave := range r {
		var texts []string
		for _, m := range wave {
			switch {
			case !m.isMap():
				texts = append(texts, m.Text)
			case m.Count < 0:
				texts = append(texts, edit.Own(m.Member, "count")+" "+m.name())
			case m.Count == 1:
				texts = append(texts, m.name())
			default:
				texts = append(texts, strconv.Itoa(m.Count)+" "+m.name())
			}
		}
		waves = append(waves, strings.Join(texts, ", "))
	}
	return strings.Join(waves, "; then ")
}

// heads counts the members that are not kept, by name.
func (r roster) heads() (byName map[string]int, total int) {
	byName = map[string]int{}
	for _, m := range slices.Concat(r...) {
		if !m.kept {
			byName[m.name()] += max(m.Count, 1)
			total += max(m.Count, 1)
		}
	}
	return byName, total
}

// resembles reports whether two rosters have more than two thirds of the larger in common.
func (r roster) resembles(other roster) bool {
	a, sizeA := r.heads()
	b, sizeB := other.heads()
	common := 0
	for name, count := range a {
		common += min(count, b[name])
	}
	return 3*common > 2*max(sizeA, sizeB) || sizeA+sizeB == 0
}

// headCount is the number of units on a side. It reports false if that is rolled, and then counts a roll as one.
func headCount(members []sim.Member) (count int, fixed bool) {
	fixed = true
	for _, m := range members {
		if m.Count < 0 {
			count, fixed = count+1, false
		} else {
			count += m.Count
		}
	}
	return count, fixed
}

// readKept reads the members of Keep.
func (m *matcher) readKept() error {
	if m.options.Keep == "" {
		return nil
	}
	s := m.scenario
	s.Monsters = m.options.Keep
	outline, err := s.Outline()
	if err != nil {
		return err
	}
	for _, kept := range outline.Waves[0] {
		m.kept = append(m.kept, member{kept, true})
	}
	return nil
}

func (m *matcher) keeps(unit string) bool {
	return slices.ContainsFunc(m.kept, func(k member) bool { return slices.Contains(k.Units, unit) })
}

// written is the encounter's own monsters, with those of Keep that it lacks.
func (m *matcher) written() roster {
	var r roster
	var names []string
	for _, wave := range m.outline.Waves {
		var members []member
		for _, own := range wave {
			members = append(members, member{own, slices.ContainsFunc(own.Units, m.keeps)})
			names = append(names, own.Units...)
		}
		r = append(r, members)
	}
	for _, kept := range m.kept {
		if !slices.Contains(names, kept.Units[0]) {
			r[len(r)-1] = append(r[len(r)-1], kept)
		}
	}
	return r
}

// evenOut moves the number of monsters towards that of the players, if that is
// also towards the target. It returns the parties to adjust, in order of preference.
func (m *matcher) evenOut() ([]*candidate, error) {
	r := m.written()
	steps := []*candidate{m.add(r)}
	if err := m.race(steps, m.target.Tolerance, 1); err != nil {
		return nil, err
	}
	players, playersFixed := headCount(m.outline.Players)
	monsters, monstersFixed := headCount(m.outline.Waves[0])
	gap, _, _ := m.target.gap(&steps[0].trial)
	if len(r) > 1 || !playersFixed || !monstersFixed || m.promising(steps[0]) || gap > 0 != (monsters < players) {
		return steps, nil
	}
	for monsters != players && players > 0 {
		r = r.clone()
		by, i := 1, 0
		if monsters > players {
			by = -1
		}
		// The smallest member grows and the largest shrinks, which keeps the mix.
		for j, candidate := range r[0] {
			if by*candidate.Count < by*r[0][i].Count {
				i = j
			}
		}
		r[0][i] = r[0][i].counted(r[0][i].Count + by)
		r[0] = slices.DeleteFunc(r[0], func(m member) bool { return m.Count == 0 })
		monsters += by
		steps = append(steps, m.add(r))
	}
	if err := m.race(steps, m.target.Tolerance, finalists); err != nil {
		return nil, err
	}
	even, nearest := steps[len(steps)-1], m.ranked(steps)
	if len(nearest) == 0 || m.promising(nearest[0]) {
		return nil, nil
	}
	return slices.Compact([]*candidate{even, nearest[0]}), nil
}
