package edit

import (
	"slices"
	"strconv"

	"github.com/oddsmith/oddsmith/sim"
	"github.com/oddsmith/oddsmith/sim/internal/name"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
	"github.com/oddsmith/oddsmith/sim/internal/scenario"
	"github.com/oddsmith/oddsmith/sim/internal/source"
)

// A FrozenUnit is a unit with its draws fixed: its kind, name, traits and rolled stats. It never changes.
type FrozenUnit struct {
	member *source.Node
	stats  []rules.Stat
	bases  []float64
	loose  []string
}

// Freeze draws the players and the first wave of the fight that [sim.Scenario.Start]
// would, by [sim.Side]. The scenario's gifts and nudges are written into them.
func Freeze(s sim.Scenario, seed uint64, index int64) (sides [2][]FrozenUnit, err error) {
	outline, err := s.Outline()
	if err != nil {
		return sides, err
	}
	f, err := s.Start(seed, index)
	if err != nil {
		return sides, err
	}
	e := (*scenario.Fight)(f).State().Engine
	world := e.World()
	for i, u := range f.Units() {
		def := e.Unit(i).Build().Unit
		member := scenario.MemberOf(outline.Players, outline.Waves, world.Encounter, def, u.Side)
		frozen := FrozenUnit{member: drawnMember(member, u, len(def.Names) > 0), stats: world.Game.Stats}
		bases, err := e.Bases(i)
		if err != nil {
			return sides, scenario.Public(err)
		}
		frozen.bases = make([]float64, len(bases))
		for stat, base := range bases {
			frozen.bases[stat] = base.Value
			key := frozen.stats[stat].Key
			if base.Drawn || slices.ContainsFunc(s.Nudge, func(n sim.Nudge) bool { return name.Fold(n.Stat) == key }) {
				frozen = frozen.With(stat, base.Value)
			}
			if base.Loose {
				frozen.loose = append(frozen.loose, frozen.stats[stat].Name)
			}
		}
		sides[u.Side] = append(sides[u.Side], frozen)
	}
	return sides, nil
}

// ownKeys returns the keys of a unit that a member holds, as a map.
func ownKeys(m sim.Member) *source.Node {
	node, err := source.Text("member", m.Text)
	if err != nil || node.Kind != source.Map {
		return &source.Node{Kind: source.Map}
	}
	return node.Without("unit").Without("count").Without("quota")
}

func scalar(text string) *source.Node { return &source.Node{Kind: source.Scalar, Text: text} }

func drawnMember(member sim.Member, u sim.Unit, named bool) *source.Node {
	node := (&source.Node{Kind: source.Map}).With("unit", scalar(u.Kind))
	for _, own := range ownKeys(member).Entries {
		node = node.With(own.Name, own.Value)
	}
	if named {
		node = node.With("names", &source.Node{Kind: source.List, Items: []*source.Node{scalar(u.Name)}})
	}
	for _, group := range member.Groups {
		node = node.With(group, scalar("none"))
	}
	options := map[string][]*source.Node{}
	for _, t := range u.Traits {
		options[t.Group] = append(options[t.Group], scalar(t.Option))
		if all := options[t.Group]; len(all) == 1 {
			node = node.With(t.Group, all[0])
		} else {
			node = node.With(t.Group, &source.Node{Kind: source.List, Items: all})
		}
	}
	return node
}

// Member is the unit as one item of a list that [sim.Scenario.Players] and [sim.Scenario.Monsters] take.
func (f FrozenUnit) Member() string { return f.member.String() }

// Base is the value before traits of the stat with that index in [sim.Outline.Stats].
func (f FrozenUnit) Base(stat int) float64 { return f.bases[stat] }

// With returns the unit with another base value of a stat.
func (f FrozenUnit) With(stat int, base float64) FrozenUnit {
	// Undoing a percent modifier leaves noise in the last digits.
	base, _ = strconv.ParseFloat(strconv.FormatFloat(base, 'g', 14, 64), 64)
	f.bases = slices.Clone(f.bases)
	f.bases[stat] = base
	f.member = f.member.With(f.stats[stat].Name, scalar(strconv.FormatFloat(base, 'f', -1, 64)))
	return f
}

// Loose names the stats that stay random, because a trait's modifier rolls.
func (f FrozenUnit) Loose() []string { return slices.Clone(f.loose) }
