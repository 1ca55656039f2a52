package play

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/oddsmith/oddsmith/sim"
	"github.com/oddsmith/oddsmith/sim/inspect"
)

// A unit's glyph is its size between two marks of its armor, each in five grades.
var (
	sizeMarks  = [2]string{sim.Players: "coOQ@", sim.Monsters: "vxXMW"}
	armorMarks = [...]string{"  ", "::", "()", "[]", "##"}
	sizeWords  = [...]string{"tiny", "small", "middling", "large", "huge"}
	armorWords = [...]string{"next to no", "light", "medium", "heavy", "the heaviest"}
)

// armorNames are those by which the stat that a glyph shows as armor is known.
var armorNames = []string{"armor", "armour", "armor_class", "ac", "defense", "defence", "def"}

// A band is a range of health, in SCombat's colour for it.
type band struct {
	mark  string
	style style
	words string
}

var bands = [...]band{
	{"█", "34", "healthy"}, {"▆", "31", "hurt"}, {"▄", "90", "wounded"}, {"▃", "96", "badly wounded"},
	{"▂", "93", "nearly dead"},
	{"!", "97", "down to its last hp"},
}

// lastHP is where the last band begins, for a unit that has been hurt.
const lastHP = 5

func bandOf(u sim.Unit) band {
	hp, whole := u.HP(), u.SpawnedHP()
	if whole <= 0 || hp <= lastHP && hp < whole {
		return bands[len(bands)-1]
	}
	return bands[int(min(max(5*(whole-hp)/whole+1e-9, 0), 4))]
}

// grades cut hp and armor into fifths, up to the stat's max or else the most that any unit spawned with.
type grades struct {
	armor           int // the stat, or -1
	topHP, topArmor float64
}

func (b *battle) grades() grades {
	stats := b.outline.Stats
	top := func(stat int) float64 {
		if !math.IsInf(stats[stat].Max, 0) {
			return stats[stat].Max
		}
		most := 0.0
		for _, u := range b.units {
			most = max(most, u.Spawned[stat])
		}
		return most
	}
	g := grades{topHP: top(0), armor: slices.IndexFunc(stats, func(s sim.Stat) bool {
		_, err := inspect.FindName("stat", s.Name, armorNames)
		return err == nil
	})}
	if g.armor >= 0 {
		g.topArmor = top(g.armor)
	}
	return g
}

// grade puts 0 to 19 of 99, and 1 to 4 of 20, in the first of five.
func grade(x, top float64) int {
	if top <= 0 {
		return 0
	}
	return int(min(max(5*x/(top+min(1, top/20)), 0), 4))
}

func (g grades) of(u sim.Unit) (size, armor int) {
	if g.armor >= 0 {
		armor = grade(u.Stats[g.armor], g.topArmor)
	}
	return grade(u.SpawnedHP(), g.topHP), armor
}

func (g grades) glyph(u sim.Unit) string {
	size, armor := g.of(u)
	return armorMarks[armor][:1] + sizeMarks[u.Side][size:size+1] + armorMarks[armor][1:]
}

// looks is what can be seen of a unit for free.
func (b *battle) looks(unit int) string {
	u, g := b.units[unit], b.grades()
	size, armor := g.of(u)
	parts := []string{sizeWords[size]}
	if g.armor >= 0 {
		parts = append(parts, armorWords[armor]+" armor")
	}
	return b.names[unit] + ": " +
		strings.Join(slices.Concat(parts, []string{bandOf(u).words}, traits(u), statuses(u)), ", ")
}

func traits(u sim.Unit) []string {
	var options []string
	for _, t := range u.Traits {
		options = append(options, t.Option)
	}
	if u.Summoned {
		options = append(options, "summoned")
	}
	return options
}

func statuses(u sim.Unit) []string {
	var all []string
	for _, s := range u.Statuses {
		if s.Stacks > 1 {
			s.Name += fmt.Sprint(" ×", s.Stacks)
		}
		if s.Turns > 0 {
			s.Name += fmt.Sprintf(" (%d)", s.Turns)
		} else if s.Seconds > 0 {
			s.Name += " (" + seconds(math.Ceil(10*s.Seconds-1e-9)/10) + ")"
		}
		all = append(all, s.Name)
	}
	if isHidden(u) {
		all = append(all, "hidden")
	}
	return all
}

func isHidden(u sim.Unit) bool {
	return slices.ContainsFunc(u.Statuses, func(s sim.Status) bool { return s.Hides })
}
