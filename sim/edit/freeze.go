package edit

import (
	"slices"
	"strconv"

	"github.com/oddsmith/oddsmith/sim"
	"github.com/oddsmith/oddsmith/sim/internal/name"
	"github.com/oddsmith/oddsmith/sim/internal/probe"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
	"github.com/oddsmith/oddsmith/sim/internal/scenario"
	"github.com/oddsmith/oddsmith/sim/internal/source"
)

// A Draw is the players and the first wave of a fight, as a member for each unit that
// fixes its kind, name, traits and rolled stats.
type Draw struct {
	Players, Monsters Side
	Loose             []string // the stats that stay random, because a trait's modifier rolls or a side shares them
}

// Freeze draws the fight that [sim.Scenario.Start] would. The scenario's gifts and nudges are written into the units.
func Freeze(s sim.Scenario, seed uint64, index int64) (Draw, error) {
	outline, err := s.Outline()
	if err != nil {
		return Draw{}, err
	}
	f, err := s.Start(seed, index)
	if err != nil {
		return Draw{}, err
	}
	e := (*scenario.Fight)(f).State().Engine
	world, records := e.World, e.Units()
	var sides [2]Side
	var loose []string
	for i, u := range f.Units() {
		def := records[i].Build.Unit
		written := scenario.MemberOf(outline.Players, outline.Waves, world.Encounter, def, u.Side)
		m := drawnMember(world.Game, written, u, len(def.Names) > 0)
		bases, err := probe.Bases(records[i])
		if err != nil {
			return Draw{}, scenario.Public(err)
		}
		for stat, base := range bases {
			def := world.Game.Stats[stat]
			if def.Shared { // no member can fix it
				base = probe.Base{Loose: base.Drawn}
			}
			if base.Drawn || slices.ContainsFunc(s.Nudge,
				func(n sim.Nudge) bool { return name.Fold(n.Stat) == def.Key }) {
				m = m.With(def.Name, exactly(base.Value, def.Percent))
			}
			if base.Loose {
				loose = append(loose, def.Name)
			}
		}
		sides[u.Side] = append(sides[u.Side], m)
	}
	slices.Sort(loose)
	return Draw{sides[sim.Players], sides[sim.Monsters], slices.Compact(loose)}, nil
}

// exactly writes all of a number's digits but the last few, in which undoing a percent modifier leaves noise.
func exactly(x float64, percent bool) Formula {
	if percent {
		return exactly(100*x, false) + "%"
	}
	x, _ = strconv.ParseFloat(strconv.FormatFloat(x, 'g', 14, 64), 64)
	return Formula(strconv.FormatFloat(x, 'f', -1, 64))
}

func drawnMember(game *rules.Game, written sim.Member, u sim.Unit, named bool) Member {
	node := (*source.Node)(nil).With("unit", source.Word(u.Kind))
	keys := SideOf([]sim.Member{written})[0].node
	for _, own := range keys.Without("unit").Without("count").Without("quota").Entries {
		isProperty := slices.Contains(rules.UnitKeys.Own, game.Index.Symbols[own.Key].Kind)
		if isProperty || own.Key != "from" && own.Key != "unique" {
			node = node.With(own.Name, own.Value)
		}
	}
	if named {
		node = node.With("names", &source.Node{Kind: source.List, Items: []*source.Node{source.Word(u.Name)}})
	}
	for _, group := range written.Groups {
		node = node.With(group, source.Word("none"))
	}
	options := map[string][]*source.Node{}
	for _, t := range u.Traits {
		options[t.Group] = append(options[t.Group], source.Word(t.Option))
		if all := options[t.Group]; len(all) == 1 {
			node = node.With(t.Group, all[0])
		} else {
			node = node.With(t.Group, &source.Node{Kind: source.List, Items: all})
		}
	}
	return Member{[]string{u.Kind}, 1, node}
}
