package engine

import (
	"math"
	"slices"

	"github.com/oddsmith/oddsmith/sim/internal/lower"
	"github.com/oddsmith/oddsmith/sim/internal/plan"
	"github.com/oddsmith/oddsmith/sim/internal/random"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
)

// source is where a draw of the host's comes from: some random bits, or the present path.
func (m *Machine) source(bits uint64) random.Source {
	if m.Variant == lower.Listed {
		return &m.Paths
	}
	return m.seeded(bits)
}

// drawBuild draws a member's next unit, which has so many of the member's own before it.
func (m *Machine) drawBuild(member int, from random.Source, wave, unit, before int) (found int, err error) {
	h := &m.host
	if h.members == nil {
		h.members = lower.Members(m.Plan)
	}
	kinds := h.members[member].Kinds
	if h.members[member].Unique {
		h.kinds = append(h.kinds[:0], kinds...)
		for i := range before {
			taken := slices.Index(h.kinds, m.BuildAt(unit-(1+i)*m.RecordSize).Kind)
			h.kinds = slices.Delete(h.kinds, taken, taken+1)
		}
		kinds = h.kinds
	}
	b, err := m.encounter.Drawer.Draw(kinds, 1+wave, from)
	return min(m.encounter.Drawer.Ticks(b), math.MaxInt32>>12)<<32 | m.template(b), err
}

// equip answers lower.HostEquip.
func (m *Machine) equip(unit int, st *rules.Statement, from random.Source, wave int) (found int, err error) {
	b, option, err := m.encounter.Drawer.Equip(m.BuildAt(unit), st, 1+wave, from)
	if b == nil {
		return 0, err
	}
	return (option-rules.None)<<32 | m.template(b), nil
}

// optionName takes the index of an event of equip.
func (m *Machine) optionName(index int) (group, option string) {
	def, i := &m.Plan.Game.Groups[index>>32], int(uint32(index))+rules.None
	if i == rules.None {
		return def.Name, "none"
	}
	return def.Name, def.Options[i].Name
}

// template returns the address of a build's. One that is not listed has its own only until the next call.
func (m *Machine) template(b *plan.Build) int {
	const maxTemplates = 20_000
	if b.ID < len(m.Plan.Builds) {
		return m.Templates + b.ID*m.RecordSize
	}
	h := &m.host
	if h.templates[b] == nil {
		if h.templates == nil || len(h.templates) == maxTemplates {
			h.templates = map[*plan.Build][]byte{}
		}
		h.templates[b] = make([]byte, m.RecordSize)
		m.Fill(h.templates[b], b)
	}
	copy(m.Memory[m.Spare:], h.templates[b])
	return m.Spare
}
