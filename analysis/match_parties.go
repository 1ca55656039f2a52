package analysis

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/oddsmith/oddsmith/analysis/internal/lists"
	"github.com/oddsmith/oddsmith/analysis/internal/match"
	"github.com/oddsmith/oddsmith/analysis/internal/stats"
	"github.com/oddsmith/oddsmith/sim"
	"github.com/oddsmith/oddsmith/sim/edit"
	"github.com/oddsmith/oddsmith/sim/inspect"
	"github.com/oddsmith/oddsmith/sim/option"
)

// parties turns the numbers that a search deals in into the monsters of a scenario.
type parties struct {
	base    sim.Scenario
	outline *sim.Outline
	waves   [][]slot
	drawn   *edit.Draw // unless nil, the parties are fixed

	inMembers bool // no change is made to a unit, so that several parties can stand in one file

	stats   []sim.Stat // those that may move
	spareHP bool       // hp is among them only in case the others fall short
	moves   map[string][]move
}

// A slot is a member that a party may have.
type slot struct {
	edit.Member
	kind int // its key in a mix, or kept
}

// kept is the kind of a member that is in every party, unchanged.
const kept = -1

// A move is a stat of some monsters. It is set on their unit if that touches no player
// and nothing that is kept, and else in their member.
type move struct {
	edit.Scale
	stat sim.Stat
	name string // of the monsters
	unit string // empty for a member
	kind int    // of the member
}

func newParties(s sim.Scenario) (*parties, error) {
	outline, err := s.Outline()
	if err != nil {
		return nil, err
	}
	p := &parties{base: s, outline: outline, moves: map[string][]move{}}
	for _, wave := range outline.Waves {
		p.waves = append(p.waves, slotsOf(edit.SideOf(wave), len(p.waves)))
	}
	return p, nil
}

// slotsOf gives each member of a wave a kind of its own. Those of the first wave count from 0.
func slotsOf(side edit.Side, wave int) []slot {
	const perWave = 1 << 20
	slots := make([]slot, len(side))
	for i, m := range side {
		slots[i] = slot{m, wave*perWave + i}
		if m.Count == 0 {
			slots[i].kind = kept
		}
	}
	return slots
}

// only keeps every wave but one as it is, and returns that one's index. With 0 for a number, it is the last.
func (p *parties) only(number int) (int, error) {
	if number < 0 || number > len(p.waves) {
		return 0, option.Suggest(refuse("%s has no wave %d; its last is %d", p.outline.Encounter, number,
			len(p.waves)), option.Wave)
	}
	for i, wave := range p.waves {
		for j := 0; number > 0 && i != number-1 && j < len(wave); j++ {
			wave[j].kind = kept
		}
	}
	return cmp.Or(number, len(p.waves)) - 1, nil
}

// written is the party that has every slot in its own number.
func (p *parties) written() match.Party {
	mix := match.Mix{}
	for _, s := range slices.Concat(p.waves...) {
		if s.kind != kept {
			mix[s.kind] = max(s.Count, 1)
		}
	}
	return match.Party{Mix: mix}
}

func sideOf(slots []slot) edit.Side {
	side := make(edit.Side, len(slots))
	for i, s := range slots {
		side[i] = s.Member
	}
	return side
}

// mayMove sets the stats that may move: those named, or else those that have a min and a max, or else hp.
func (p *parties) mayMove(written []string) error {
	var names []string
	for _, stat := range p.outline.Stats {
		names = append(names, stat.Name)
		if len(written) == 0 && !stat.Shared && stat.Min < stat.Max && !math.IsInf(stat.Max-stat.Min, 0) {
			p.stats = append(p.stats, stat)
		}
	}
	for _, one := range written {
		name, err := inspect.FindName("stat", one, names)
		if err != nil {
			return err
		}
		stat := p.outline.Stats[slices.Index(names, name)]
		if stat.Shared {
			return refuse("%s is shared by a whole side, so no monster has its own to move; sweep or tune it", name)
		}
		p.stats = append(p.stats, stat)
	}
	// Drawn parties have no way to name more stats, so they keep hp in reserve.
	if hp := p.outline.HP(); !slices.Contains(p.stats, hp) && (len(p.stats) == 0 || p.drawn != nil) {
		p.stats, p.spareHP = append(p.stats, hp), len(p.stats) > 0
	}
	p.stats = lists.Unique(p.stats)
	return nil
}

// present returns the slots of each wave that a mix has, in its numbers.
func (p *parties) present(mix match.Mix) [][]slot {
	waves := make([][]slot, len(p.waves))
	for i, wave := range p.waves {
		for _, s := range wave {
			count := mix[s.kind]
			if count > 0 && count != max(s.Count, 1) {
				s.Member = s.Counted(count)
			}
			if count > 0 || s.kind == kept {
				waves[i] = append(waves[i], s)
			}
		}
	}
	return waves
}

// A builtParty is a party as the rules and the user see it.
type builtParty struct {
	scenario sim.Scenario
	waves    []edit.Side
}

func (p *parties) build(party match.Party) builtParty {
	b, waves := builtParty{scenario: p.base}, p.present(party.Mix)
	set := map[string]string{}
	var moves []move
	if party.Steps != nil {
		moves = p.movesOf(party.Mix)
	}
	for i, steps := range party.Steps {
		m := moves[i]
		to := m.At(steps)
		if to == m.From {
			continue
		}
		if m.unit != "" {
			set["units."+m.unit+"."+m.stat.Name] = string(to)
			continue
		}
		for _, wave := range waves {
			if at := slices.IndexFunc(wave, func(s slot) bool { return s.kind == m.kind }); at >= 0 {
				wave[at].Member = wave[at].With(m.stat.Name, to)
			}
		}
	}
	changed := len(waves) == 1
	for i, wave := range waves {
		b.waves = append(b.waves, sideOf(wave))
		changed = changed || b.waves[i].String() != edit.SideOf(p.outline.Waves[i]).String()
	}
	if changed {
		b.scenario = edit.WithWaves(p.base, p.outline.Encounter, b.waves...)
	}
	for _, path := range slices.Sorted(maps.Keys(set)) {
		b.scenario.Set = append(slices.Clip(b.scenario.Set), sim.Setting{Path: path, Value: set[path]})
	}
	return b
}

// report gives a party with its figures.
func (p *parties) report(party match.Party, result Result, t Target) Party {
	b := p.build(party)
	r := Party{
		Monsters: b.scenario.Monsters, Set: map[string]string{}, Scenario: b.scenario, Roster: b.roster(),
		Changes: p.changes(party, b.scenario),
		Share:   result.Outcomes.Win.Estimate, Result: result, MonstersLeft: result.Monsters,
	}
	for _, setting := range b.scenario.Set[len(p.base.Set):] {
		r.Set[setting.Path] = setting.Value
	}
	if share, decided := result.Decided(); t.Decided && decided {
		r.Share = share
	} else if t.Decided {
		r.Share = stats.Exactly(math.NaN())
	}
	return r
}

// changes lists the stats that differ in a built party. A unit that has not moved may follow one that it is like.
func (p *parties) changes(party match.Party, built sim.Scenario) (changes []StatChange) {
	for i, steps := range party.Steps {
		m := p.movesOf(party.Mix)[i]
		to := m.At(steps)
		if m.unit != "" {
			to, _ = edit.Base(built, m.unit, m.stat.Name) // the party has been fought
		}
		if to != m.From {
			changes = append(changes, StatChange{m.name, m.stat.Name, string(m.From), string(to)})
		}
	}
	return changes
}

// roster is the members without their own keys.
func (b builtParty) roster() string {
	var waves []string
	for _, wave := range b.waves {
		var members []string
		for _, m := range wave {
			members = append(members, m.Short())
		}
		waves = append(waves, strings.Join(members, ", "))
	}
	return strings.Join(waves, "; then ")
}

// movesOf returns the moves of a mix's members, the kept apart.
func (p *parties) movesOf(mix match.Mix) []move {
	key := fmt.Sprint(mix)
	if _, known := p.moves[key]; !known {
		var moves []move
		for _, stat := range p.stats {
			moves = append(moves, p.movesOfStat(slices.Concat(p.present(mix)...), stat)...)
		}
		p.moves[key] = lists.Filter(moves, func(m move) bool { return m.Down+m.Up > 0 })
	}
	return p.moves[key]
}

func (p *parties) movesOfStat(slots []slot, stat sim.Stat) []move {
	base := func(unit string) edit.Formula {
		formula, _ := edit.Base(p.base, unit, stat.Name) // the scenario has been checked
		return formula
	}
	players := edit.SideOf(p.outline.Players)
	apart := map[int]bool{kept: true} // the kinds that no setting may reach
	// settable reports whether a setting of a unit reaches only monsters that are free to change with it.
	settable := func(unit string) bool {
		reached := func(m edit.Member) bool {
			return slices.ContainsFunc(m.Units, func(own string) bool {
				return edit.Follows(p.base, own, unit, stat.Name)
			})
		}
		return p.drawn == nil && !p.inMembers && !slices.ContainsFunc(players, reached) &&
			!slices.ContainsFunc(slots, func(s slot) bool { return apart[s.kind] && reached(s.Member) })
	}
	// A member's own value holds for all of its units, so it serves only if they agree.
	var moves []move
	for before := -1; before < len(moves); {
		before = len(moves)
		for _, s := range lists.Filter(slots, func(s slot) bool { return !apart[s.kind] }) {
			agree := !slices.ContainsFunc(s.Units, func(unit string) bool { return base(unit) != base(s.Units[0]) })
			if own := s.Own(stat.Name); own != "" || agree && len(lists.Filter(s.Units, settable)) < len(s.Units) {
				apart[s.kind] = true
				moves = append(moves, move{
					p.scale(s.Member, stat, cmp.Or(own, base(s.Units[0]))), stat, s.Name(), "", s.kind,
				})
			}
		}
	}
	var units []string
	for _, s := range lists.Filter(slots, func(s slot) bool { return !apart[s.kind] }) {
		units = append(units, s.Units...)
	}
	for _, unit := range lists.Filter(lists.Unique(units), settable) {
		moves = append(moves, move{p.scale(edit.One(unit), stat, base(unit)), stat, unit, unit, kept})
	}
	return moves
}

// scale spawns a member, if need be, to see what its formula for a stat gives.
func (p *parties) scale(m edit.Member, stat sim.Stat, from edit.Formula) edit.Scale {
	return edit.NewScale(p.outline, stat, from, func() (seen []float64) {
		s := edit.WithWaves(p.base, p.outline.Encounter, edit.Side{m.Counted(1)})
		const spawns = 24
		for index := range int64(spawns) {
			// A unit that cannot spawn alone gets the steps of a value of 0; its party's fights tell of any fault.
			if fight, err := s.Start(0, index); err == nil {
				units := fight.Units()
				seen = append(seen, units[len(units)-1].Spawned[slices.Index(p.outline.Stats, stat)])
			}
		}
		return seen
	})
}

// Adjustments implements a part of [match.Game].
func (p *parties) Adjustments(mix match.Mix) []match.Adjustment {
	var adjustments []match.Adjustment
	for _, m := range p.movesOf(mix) {
		adjustments = append(adjustments, match.Adjustment{
			Stat: slices.Index(p.stats, m.stat), Down: m.Down, Up: m.Up, Size: m.Size,
			Spare: p.spareHP && m.stat == p.outline.HP(),
		})
	}
	return adjustments
}
