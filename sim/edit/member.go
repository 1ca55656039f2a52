package edit

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/oddsmith/oddsmith/sim"
	"github.com/oddsmith/oddsmith/sim/internal/name"
	"github.com/oddsmith/oddsmith/sim/internal/source"
)

// A Member is some units of a side. It never changes: its methods return another.
type Member struct {
	Units []string // each is drawn from these
	Count int      // -1 if it is rolled
	node  *source.Node
}

// A Side is the players, or the monsters of a wave.
type Side []Member

// SideOf returns the members of an outline.
func SideOf(members []sim.Member) Side {
	side := make(Side, len(members))
	for i, m := range members {
		node, err := source.Text("member", m.Text)
		if err != nil {
			node = source.Word(m.Text) // whoever uses the member is then told what is wrong with it
		}
		side[i] = Member{m.Units, m.Count, node}
	}
	return side
}

// One is the member that is one of a unit.
func One(unit string) Member {
	m := Member{Units: []string{unit}, Count: 1, node: source.Word(unit)}
	if !m.hasShortForm() {
		m.node = (*source.Node)(nil).With("unit", m.node)
	}
	return m
}

// hasShortForm reports whether the names cannot be misread after a count, or in a list with commas.
func (m Member) hasShortForm() bool {
	return !slices.ContainsFunc(m.Units, func(unit string) bool {
		return !unicode.IsLetter([]rune(unit)[0]) || strings.ContainsAny(unit, ",{}[]()")
	})
}

// Name is the member's unit, or its alternatives: "goblin | wolf", "from undead".
func (m Member) Name() string {
	if from := formulaOf(m.node.Get("from")); from != "" && m.node.Get("unit") == nil {
		return "from " + string(from)
	}
	return strings.Join(m.Units, " | ")
}

// Short is the member without its own keys, for people: "3 goblin".
func (m Member) Short() string {
	switch m.Count {
	case -1:
		return string(m.Own("count")) + " " + m.Name()
	case 1:
		return m.Name()
	}
	return strconv.Itoa(m.Count) + " " + m.Name()
}

// Counted returns the member with another count.
func (m Member) Counted(count int) Member {
	m.Count = count
	if m.node.Kind == source.Map || !m.hasShortForm() {
		return m.With("count", Number{Value: float64(count)}.Formula())
	}
	m.node = source.Word(m.Short())
	return m
}

// Own returns what the member itself gives a stat, a trait group or "count", or "".
func (m Member) Own(key string) Formula { return formulaOf(source.Member(m.node).Get(name.Fold(key))) }

// Has reports whether the member itself gives a key a value, even a list, which is no [Formula].
func (m Member) Has(key string) bool { return source.Member(m.node).Get(name.Fold(key)) != nil }

// With returns the member with a value of its own for a key.
func (m Member) With(key string, value Formula) Member {
	m.node = source.Member(m.node).With(key, source.Word(string(value)))
	return m
}

// Quota returns the member's quota for a stat, or "" twice.
func (m Member) Quota(stat string) (value, share Formula) {
	quota := m.node.Get("quota").Get(name.Fold(stat))
	return formulaOf(quota.Get("value")), formulaOf(quota.Get("share"))
}

// WithQuota returns the member with a quota for a stat.
func (m Member) WithQuota(stat string, value, share Formula) Member {
	quota := (*source.Node)(nil).With("value", source.Word(string(value))).With("share", source.Word(string(share)))
	m.node = source.Member(m.node).With("quota", m.node.Get("quota").With(stat, quota))
	return m
}

func formulaOf(n *source.Node) Formula {
	if n == nil {
		return ""
	}
	return Formula(strings.Join(strings.Fields(n.Text), " "))
}

// Count is the number of units. It reports false if that is rolled, and then counts a roll as one.
func (s Side) Count() (count int, fixed bool) {
	for _, m := range s {
		count += max(m.Count, -m.Count)
	}
	return count, !slices.ContainsFunc(s, func(m Member) bool { return m.Count < 0 })
}

func (s Side) list() *source.Node {
	list := &source.Node{Kind: source.List}
	for _, m := range s {
		list.Items = append(list.Items, m.node)
	}
	return list
}

// String is the side as [sim.Scenario.Players] and [sim.Scenario.Monsters] take it, in brackets only if it needs them.
func (s Side) String() string {
	text := s.list().String()
	if len(s) == 0 || strings.ContainsAny(text, `{"'`) {
		return text
	}
	return text[1 : len(text)-1]
}
