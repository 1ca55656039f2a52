package sim

import (
	"strings"

	"github.com/oddsmith/oddsmith/sim/internal/check"
	"github.com/oddsmith/oddsmith/sim/internal/diag"
	"github.com/oddsmith/oddsmith/sim/internal/name"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
	"github.com/oddsmith/oddsmith/sim/internal/source"
)

// A Scenario is an encounter of a game, with changes from outside. It is cheap
// to copy, and is checked when it is used. The changes apply in the order of the fields.
type Scenario struct {
	Game      *Game  `json:"-"`
	Encounter string // empty for the first
	Variants  []string
	Set       []Setting

	// Players and Monsters, unless empty, replace a side: "3 goblin, ogre", or
	// members as in the file, "[{unit: ogre, hp: 40}]". Monsters replaces all waves.
	Players, Monsters string

	Give  []Gift
	Nudge []Nudge
}

// A Setting replaces the value at a path with YAML text.
type Setting struct{ Path, Value string }

// A Gift is a unit's option in a trait group, or "none". It beats any other choice,
// for every member of that unit or of one like it.
type Gift struct{ Unit, Group, Option string }

// A Nudge adds to the base value of a stat, for every member of that unit or of one like it.
type Nudge struct {
	Unit, Stat string
	By         float64
}

// A stage is a scenario after checking.
type stage struct {
	revision  *revision
	game      *rules.Game
	encounter *rules.Encounter // with no sides if the file has no encounter and the scenario gives none

	players, monsters *source.Node // nil unless they are given from outside
}

// givenSides names the encounter of a file that has none.
const givenSides = "custom"

var errNoSides = Problems{{Message: "the game has no encounter; add one under encounters, or give both the players and the monsters"}}

// resolve returns the rules and the encounter to fight. Faults are [Problems].
func (s Scenario) resolve() (*rules.Game, *rules.Encounter, error) {
	st, err := s.fightable()
	if err != nil {
		return nil, nil, err
	}
	return st.game, st.encounter, nil
}

func (s Scenario) fightable() (*stage, error) {
	st, err := s.stage()
	if err == nil && !st.hasSides() {
		return nil, errNoSides
	}
	return st, err
}

func (st *stage) hasSides() bool { return st.encounter.Players != nil && st.encounter.Waves != nil }

func (s Scenario) stage() (*stage, error) {
	rev, err := s.Game.revise(s.Variants, s.Set)
	if err != nil {
		return nil, err
	}
	st := &stage{revision: rev, game: rev.rules}
	if st.players, err = s.Game.readSide("--players", s.Players); err != nil {
		return nil, err
	}
	if st.monsters, err = s.Game.readSide("--monsters", s.Monsters); err != nil {
		return nil, err
	}
	var sides [2][]rules.Member
	if st.players != nil || st.monsters != nil {
		if st.game, sides, err = check.Sides(rev.root, rev.rules, st.players, st.monsters); err != nil {
			return nil, problems(err)
		}
	}
	if st.encounter, err = findEncounter(st.game, s.Encounter); err != nil {
		return nil, err
	}
	if sides[0] != nil || sides[1] != nil || len(s.Give)+len(s.Nudge) > 0 {
		return st, s.recast(st, sides[0], sides[1])
	}
	return st, nil
}

// recast gives the stage its own copy of the encounter, with the scenario's sides, gifts and nudges.
func (s Scenario) recast(st *stage, players, monsters []rules.Member) error {
	st.encounter = new(*st.encounter)
	if players != nil {
		st.encounter.Players = players
	}
	if monsters != nil {
		st.encounter.Waves = [][]rules.Member{monsters}
	}
	if !st.hasSides() {
		return errNoSides
	}
	if st.encounter.Key == "" {
		st.encounter.Name = givenSides
	}
	cast := check.NewCast(st.game, st.encounter)
	for _, gift := range s.Give {
		cast.Give(gift.Unit, gift.Group, gift.Option)
	}
	for _, nudge := range s.Nudge {
		cast.Nudge(nudge.Unit, nudge.Stat, nudge.By)
	}
	return problems(cast.Err())
}

// recentSides is enough for both seats of the largest matrix.
const recentSides = 1024

// readSide returns nil for no text.
func (g *Game) readSide(label, text string) (*source.Node, error) {
	text = strings.TrimSpace(text)
	if text == "" {
		return nil, nil
	}
	if strings.Contains(text, "{") && !strings.HasPrefix(text, "[") {
		text = "[" + text + "]"
	}
	side, err := g.sides.get(label+text, func() (*source.Node, error) { return source.Text(label, text) })
	return side, problems(err)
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
	names := encounterNames(g)
	hint := name.Suggest(written, names)
	const mostListed = 12
	if hint == "" && 0 < len(names) && len(names) <= mostListed {
		hint = "; the game has " + strings.Join(names, ", ")
	}
	return nil, problems(diag.Errorf(diag.Pos{}, "unknown encounter %q%s", written, hint))
}

func encounterNames(g *rules.Game) []string {
	return each(g.Encounters, func(e *rules.Encounter) string { return e.Name })
}
