package sim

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
