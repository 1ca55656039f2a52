// Package scenario loads a game, and resolves a scenario of it into the checked rules and the
// encounter to fight. Packages sim, inspect and edit all stand on it.
//
// [Game] and its methods are public, as sim.Game. What only those three packages may use is
// a method of [Scenario], to which a sim.Scenario converts.
package scenario

import (
	"slices"
	"strings"

	"github.com/oddsmith/oddsmith/sim/internal/check"
	"github.com/oddsmith/oddsmith/sim/internal/combat"
	"github.com/oddsmith/oddsmith/sim/internal/diag"
	"github.com/oddsmith/oddsmith/sim/internal/name"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
	"github.com/oddsmith/oddsmith/sim/internal/source"
	"github.com/oddsmith/oddsmith/sim/option"
)

// A Scenario has the fields of sim.Scenario, which explains them.
type Scenario struct {
	Game              *Game
	Encounter         string
	Variants          []string
	Set               []Setting
	Players, Monsters string
	Give              []Gift
	Nudge             []Nudge

	Skill, MonsterSkill combat.Skill
	Rollouts            int
	Bans                []combat.Ban

	Unmeasured bool
}

// A Setting replaces the value at a path with YAML text.
type Setting struct{ Path, Value string }

// A Gift is a unit's option in a trait group, or "none". It beats any other choice.
type Gift = check.Gift

// A Nudge adds to a unit's base value of a stat.
type Nudge struct {
	Unit, Stat string
	By         float64
}

// A Stage is a scenario after checking.
type Stage struct {
	Revision  *Revision
	Rules     *rules.Game
	Encounter *rules.Encounter // with no sides if the file has no encounter and the scenario gives none

	Players, Monsters *source.Node // nil unless they are given from outside
}

// givenSides names the encounter of a file that has none.
const givenSides = "custom"

var errNoSides = Problems{
	{Message: "the game has no encounter; add one under encounters, or give both the players and the monsters"},
}

// Resolve returns the rules and the encounter to fight. Faults are [Problems]. Studies call it for
// every value that they try, so the rules may lack the units, actions, statuses and trait
// options that nothing in the scenario mentions. Their indexes are then not those of [Scenario.Stage].
func (s Scenario) Resolve() (*rules.Game, *rules.Encounter, error) { return s.ResolveWith() }

// ResolveWith is Resolve for rules that also hold all that some texts mention.
func (s Scenario) ResolveWith(texts ...string) (*rules.Game, *rules.Encounter, error) {
	st, err := s.LeanStage(texts...)
	if err != nil {
		return nil, nil, err
	}
	if !st.HasSides() {
		return nil, nil, errNoSides
	}
	if err := check.Terms(st.Rules, st.Encounter); err != nil {
		return nil, nil, Public(err)
	}
	return st.Rules, st.Encounter, nil
}

// LeanStage is Stage for rules that may lack what neither the scenario nor some texts mention.
func (s Scenario) LeanStage(texts ...string) (*Stage, error) {
	if st, err := s.coreStage(texts); err == nil {
		return st, nil
	}
	return s.Stage() // the whole game words a fault best, and holds anything that the core lacked
}

// coreStage is Stage for the game's core, where that saves checking the whole again.
func (s Scenario) coreStage(texts []string) (*Stage, error) {
	if s.Game == nil || s.Game.tree == nil {
		return nil, errNoGame
	}
	sides, err := s.sides()
	if err != nil {
		return nil, err
	}
	base := s.Game.base.rules
	if len(s.Variants)+len(s.Set) == 0 && check.IsSimple(base, sides[0]) && check.IsSimple(base, sides[1]) {
		return s.stage(s.Game.base)
	}
	core := s.Game.core()
	if core == nil {
		return s.Stage()
	}
	rev, err := s.Game.reviseCore(core, s.Variants, s.Set, append(s.texts(), texts...))
	if err != nil {
		return nil, err
	}
	return s.stage(rev)
}

// texts returns where the scenario can name a definition, apart from its settings.
func (s Scenario) texts() []string {
	texts := []string{s.Players, s.Monsters}
	for _, gift := range s.Give {
		texts = append(texts, gift.Unit, gift.Option)
	}
	for _, nudge := range s.Nudge {
		texts = append(texts, nudge.Unit)
	}
	return texts
}

// HasSides reports whether there is anything to fight.
func (st *Stage) HasSides() bool { return st.Encounter.Players != nil && st.Encounter.Waves != nil }

// Stage checks the scenario, which need not have sides. Its rules have every definition.
func (s Scenario) Stage() (*Stage, error) {
	rev, err := s.Revise()
	if err != nil {
		return nil, err
	}
	return s.stage(rev)
}

func (s Scenario) stage(rev *Revision) (*Stage, error) {
	if typos := rev.draft.Typos(s.texts()...); typos != nil {
		return nil, Public(typos)
	}
	written, err := s.sides()
	if err != nil {
		return nil, err
	}
	st := &Stage{Revision: rev, Rules: rev.rules, Players: written[0], Monsters: written[1]}
	var sides [2][]rules.Member
	if st.Players != nil || st.Monsters != nil {
		st.Rules, sides, err = check.Sides(rev.Root, rev.rules, s.Game.base.rules, written)
		if err != nil {
			return nil, Public(err)
		}
	}
	st.Encounter, err = findEncounter(st.Rules, s.Encounter)
	if err != nil {
		return nil, err
	}
	if stranded := rev.draft.Stranded(st.Encounter.Key); stranded != nil && (sides[0] == nil || sides[1] == nil) {
		return nil, Public(stranded)
	}
	if sides[0] != nil || sides[1] != nil || len(s.Give)+len(s.Nudge) > 0 {
		return st, s.lineUp(st, sides[0], sides[1])
	}
	return st, nil
}

// sides returns the players and the monsters, each nil unless it is given from outside.
func (s Scenario) sides() (sides [2]*source.Node, err error) {
	sides[0], err = s.Game.readSide(option.Players, s.Players)
	if err == nil {
		sides[1], err = s.Game.readSide(option.Monsters, s.Monsters)
	}
	return sides, err
}

// lineUp gives the stage its own copy of the encounter, with the scenario's sides, gifts and nudges.
func (s Scenario) lineUp(st *Stage, players, monsters []rules.Member) error {
	st.Encounter = new(*st.Encounter)
	if players != nil {
		st.Encounter.Players = players
	}
	if monsters != nil {
		st.Encounter.Waves = [][]rules.Member{monsters}
	}
	if !st.HasSides() {
		return errNoSides
	}
	if st.Encounter.Key == "" {
		st.Encounter.Name = givenSides
	}
	lineup := check.NewLineup(st.Rules, st.Encounter)
	if players != nil || monsters != nil {
		lineup.Fill()
	}
	for _, gift := range s.Give {
		lineup.Give(gift)
	}
	for _, nudge := range s.Nudge {
		lineup.Nudge(nudge.Unit, nudge.Stat, nudge.By)
	}
	return Public(lineup.Err())
}

// recentSides is enough for both seats of the largest matrix.
const recentSides = 1024

// readSide returns nil for no text.
func (g *Game) readSide(side option.Name, text string) (*source.Node, error) {
	text = strings.TrimSpace(text)
	if text == "" {
		return nil, nil
	}
	if strings.Contains(text, "{") && !strings.HasPrefix(text, "[") {
		text = "[" + text + "]"
	}
	label := option.Label(side, "")
	members, err := g.sides.get(label+text, func() (*source.Node, error) { return source.Text(label, text) })
	return members, Public(err)
}

func findEncounter(g *rules.Game, written string) (*rules.Encounter, error) {
	if written == "" && len(g.Encounters) == 0 {
		return check.Open(g), nil
	}
	key := name.Fold(written)
	for _, e := range g.Encounters {
		if written == "" || e.Key == key {
			return e, nil
		}
	}
	if len(g.Encounters) == 0 && key == givenSides {
		return check.Open(g), nil
	}
	names := EncounterNames(g)
	hint := name.Suggest(written, names)
	const mostListed = 12
	if hint == "" && 0 < len(names) && len(names) <= mostListed {
		hint = "; the game has " + strings.Join(names, ", ")
	}
	return nil, Public(diag.Errorf(diag.Pos{}, "unknown encounter %q%s", written, hint))
}

// EncounterNames lists a game's encounters, in order.
func EncounterNames(g *rules.Game) []string {
	var names []string
	for _, e := range g.Encounters {
		names = append(names, e.Name)
	}
	return names
}

// Revise returns the rules after the scenario's variants and settings.
func (s Scenario) Revise() (*Revision, error) { return s.Game.revise(s.Variants, s.Set) }

// Draft makes the scenario's variants and settings, without checking the rules that result.
func (s Scenario) Draft() (*source.Draft, error) { return s.Game.draft(s.Variants, s.Set) }

// FileName returns the name of one of the game's files as the place that it came from writes it.
func (s Scenario) FileName(name string) string { return s.Game.fileName(name) }

// MemberOf picks the member that a unit's definition comes from, out of lists that mirror the encounter's.
func MemberOf[M any](players []M, waves [][]M, e *rules.Encounter, def *rules.Unit, side combat.Side) M {
	defs, members := e.Players, players
	if side == combat.Monsters {
		defs, members = slices.Concat(e.Waves...), slices.Concat(waves...)
	}
	return members[slices.IndexFunc(defs, func(m rules.Member) bool { return slices.Contains(m.Units, def) })]
}
