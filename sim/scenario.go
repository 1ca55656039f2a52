package sim

import (
	"io/fs"

	"github.com/oddsmith/oddsmith/sim/internal/scenario"
	"github.com/oddsmith/oddsmith/sim/internal/steps"
)

// A Game is a rules file with its includes and sheets, read and checked. It never changes, and is
// safe for concurrent use. It has these methods:
//
//	Files() []string                  // the files that it was read from, its own first
//	Edits([]Setting) ([]Edit, error)  // those files with the settings written in; nothing is stored
//	MarshalBinary() ([]byte, error)   // its files, packed to be read on another machine
//	UnmarshalBinary([]byte) error
type Game = scenario.Game

// Load reads a rules file. Faults in it come all at once, as [Problems].
func Load(path string) (*Game, error) { return scenario.Load(path) }

// LoadFS is [Load] for a file of fsys.
func LoadFS(fsys fs.FS, name string) (*Game, error) { return scenario.LoadFS(fsys, name) }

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

	// Skill is how the players choose, and MonsterSkill how the monsters do. Rollouts is how often a
	// search plays on from each choice, on average: 0 is 32.
	Skill, MonsterSkill Skill `json:",omitempty"`
	Rollouts            int   `json:",omitempty"`
	Bans                []Ban `json:",omitempty"`

	// Unmeasured leaves the game's measures out of the fights, which are otherwise the same.
	Unmeasured bool `json:",omitempty"`
}

// A Setting changes the value at its Path to its Value, which is YAML text. A map merges. A change to a
// unit's key also reaches its members in the game's encounters, but not those of Players and Monsters.
type Setting = scenario.Setting

// A Gift is a Unit's Option in a trait Group, or "none". It beats any other choice, but where that
// has a count, as "2 any" does, each gift fills one pick and the rest are drawn. With Only, nothing is drawn in
// the group, and the unit has all such gifts. With Waive, its options need not meet their requires.
//
// It changes the unit on one side only: the players', if it is on both. Write "players.hero" or
// "monsters.hero" to choose. Units like it are changed only where it has no member of its own.
type Gift = scenario.Gift

// A Nudge adds By to the base value of a Stat, for the same members of a Unit as a [Gift].
type Nudge = scenario.Nudge

// An Edit is the content of one File of a game, Before and After a change.
type Edit = scenario.Edit

// Saved returns a rules file, to be stored at path, whose first encounter is the scenario under
// the given name. A scenario with gifts or nudges cannot be saved.
func (s Scenario) Saved(path, name, about string) ([]byte, error) {
	return scenario.Scenario(s).Saved(path, name, about)
}

// ExpandRange expands a range as a designer writes it, "10..30", "0%..50% step 5%",
// "1,2,5" or "sword,axe", to texts that a [Setting] takes. A value in brackets
// stays whole: "(3..8),(4..9)" is two rolls.
func ExpandRange(written string) ([]string, error) {
	values, err := steps.Values(written)
	if err != nil {
		return nil, Problems{{Message: err.Error()}}
	}
	return values, nil
}

// A Problem is an error or a warning about the rules: a Message, with its File, Line and Column,
// and that line's text as Source. File is empty if it has no place.
type Problem = scenario.Problem

// Problems is a slice of [Problem]. It is the error for every fault of the input: in a file,
// in a [Scenario], or in a rule that failed during a fight.
type Problems = scenario.Problems
