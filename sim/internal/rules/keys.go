package rules

// The language's own keys in each kind of map, beside triggers and the names that a file defines.
var (
	FileKeys = []string{
		"format", "name", "about", "include", "params", "stats", "formulas", "tables", "actions", "traits",
		"statuses", "units", "sheets", "fight", "encounters", "variants", "goals", "tune",
	}
	ActionKeys = []string{
		"target", "targets", "when", "pick", "cost", "uses", "cooldown", "range", "move", "times", "let",
		"hit", "damage", "heal", "apply", "do", "miss", "like", "tags", "about",
	}
	StatKeys      = []string{"value", "min", "max", "start", "about"}
	TraitKeys     = []string{"actions", "tags", "about"}
	StatusKeys    = []string{"turns", "skip", "tags", "about"}
	UnitKeys      = []string{"like", "actions", "tags", "names", "about"}
	FightKeys     = []string{"order", "actions_per_turn", "fallen_strike", "max_rounds", "board", "about"}
	EncounterKeys = []string{"players", "monsters", "waves", "fight", "params", "about"}
	GoalKeys      = append([]string{"encounter", "by", "about"}, Figures...)

	// Figures are the keys of a goal that bound something.
	Figures = []string{"win", "loss", "draw", "timeout", "hp_left", "spread", "rounds", "survivors"}
)

// ActionsSynonyms are what games call a unit's actions. They serve only for hints.
var ActionsSynonyms = []string{"skills", "moves", "abilities", "attacks", "spells", "tactics"}
