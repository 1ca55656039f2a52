package schema

import (
	"github.com/invopop/jsonschema"

	"github.com/oddsmith/oddsmith/sim/internal/rules"
)

func text() *shape    { return typed("string", "number", "boolean") }
func formula() *shape { return ref("formula") }
func truth() *shape   { return words(true, false) }

func about() []key {
	return []key{{"about", typed("string", "number", "boolean", "null"), "A note for readers. It changes no result."}}
}

func file() *shape {
	section := func(definition string) *shape { return orEmpty(mapOf(ref(definition))) }
	return orEmpty(record(nil, []key{
		{"format", words(1, "1"), "The version of the rules language."},
		{"name", text(), "The game's name, shown in titles."},
		{"include", oneOrMore(text()), "Rules files to read first, relative to this one. Maps merge, lists replace, and the later file wins."},
		{"params", section("param"), "Named numbers: the knobs of the game."},
		{"stats", section("stat"), "Numbers that each unit stores, with their defaults. They are evaluated once, at spawn. hp must be among them."},
		{"formulas", section("formula"), "Named formulas, evaluated at each use. A unit or a trait may redefine one."},
		{"tables", section("table"), "Lists (indexed from 1) and maps, read as growth[level] or effect[action.element, target.element]."},
		{"actions", section("action"), "What units can do in their turn."},
		{"traits", orEmpty(mapOf(orEmpty(record(ref("trait"), about())))), "Groups of options, such as weapons, classes and perks."},
		{"statuses", section("status"), "Passing conditions, such as poison or a stun."},
		{"units", section("unit"), "The kinds of fighter."},
		{"sheets", oneOrMore(ref("sheet")), "Spreadsheets in which each row is a definition."},
		{"fight", ref("fight"), "Turn order, limits, the board, and triggers for every unit."},
		{"encounters", section("encounter"), "Who fights whom. The first is the default."},
		{"variants", orEmpty(mapOf(orEmpty(record(jsonschema.TrueSchema, about())))), "Named sets of changes, each path: value, to apply by name."},
		{"goals", section("goal"), "Bounds on the odds, for check and tune."},
		{"tune", orEmpty(mapOf(ref("range"))), "What tune may change: each path, and the range it may take."},
	}, about()))
}

func definitions() jsonschema.Definitions {
	return jsonschema.Definitions{
		"formula": described(text(), "A number, a percent, dice or arithmetic: 3, 30%, 2d6 + 1, 3..8, max(1, attack - target.armor). In { }, quote one that has a comma."),
		"script":  described(oneOrMore(&shape{Type: "string"}), "Statements, one a line after |, or with ; between them: hp += 1, damage(target, 3), if c { ... }."),
		"param": described(either(typed("number", "boolean"), &shape{Type: "string", Pattern: `^[^0-9A-Za-z(]*[0-9][0-9._eE+-]*[^0-9A-Za-z]*$`}),
			"One number, such as 3, 1.5 or 30%."),
		"range": described(like(typed("string", "number"), "4..8", "40%..60%"), "Two numbers with .. between them, both included."),
		"value": described(either(text(), mapOf(formula()), listOf(either(text(), mapOf(formula())))),
			"A stat's value, a formula's own version, or a choice in a trait group: sword, none, any, sword | axe, {sword: 3, axe: 1}, or a list of choices."),
		"table":     either(listOf(row()), record(row(), []key{{"default", row(), "Serves the keys that are missing, at this level and below."}}, about())),
		"stat":      either(formula(), stat()),
		"action":    action(),
		"trait":     orEmpty(withTriggers(record(ref("value"), kit(), triggers(false), about()))),
		"status":    status(),
		"unit":      orEmpty(withTriggers(record(ref("value"), []key{{"like", text(), "A unit to start from. Each key here replaces its key, but tags add up."}}, unit()))),
		"sheet":     sheet(),
		"fight":     fight(),
		"encounter": encounter(),
		"side":      either(text(), ref("member"), listOf(either(text(), requiring(ref("member"), "unit")))),
		"member":    member(),
		"goal":      goal(),
	}
}

func described(s *shape, help string) *shape {
	s.Description = help
	return s
}

func row() *shape { return either(formula(), listOf(formula()), mapOf(formula())) }

func stat() *shape {
	return record(nil, []key{
		{"value", formula(), "The default, for a unit that gives none."},
		{"min", formula(), "The least value: at spawn, for match and tune, and on every write except to hp."},
		{"max", formula(), "The greatest value: at spawn, for match and tune, and on every write except to hp."},
		{"start", formula(), "What a unit begins the fight with. max_NAME is still the spawn value."},
	}, about())
}

func action() *shape {
	picks := like(&shape{Type: "string"}, "random", "first", "lowest target.hp", "highest target.hp")
	return orEmpty(withTriggers(record(described(text(), "A field: a number or a word, which formulas read as action.NAME."), []key{
		{"target", words("enemy", "ally", "self", "fallen", "enemies", "allies"), "Whom it is used on. ally includes self, and fallen is a fallen ally. Default: enemy."},
		{"targets", formula(), "Up to this many different candidates, best pick first. Default: 1."},
		{"when", formula(), "A condition on self and a candidate, without which the action cannot be used."},
		{"pick", oneOrMore(picks), "Which candidate: random, first, lowest X or highest X. A list of the last two breaks ties. Default: random."},
		{"cost", mapOf(formula()), "Stats that must be at least this, and are paid once per use: {mana: 2}."},
		{"uses", formula(), "Uses per unit and fight. Default: no limit."},
		{"cooldown", formula(), "The unit's later turns during which it is unusable."},
		{"range", formula(), "The greatest distance, on a board. Default: 1, or no limit for a move."},
		{"move", words("toward", "away"), "One step on the board, toward the target or away from it."},
		{"times", formula(), "Attacks on each target. Default: 1."},
		{"let", mapOf(formula()), "Named values, evaluated in order once per attack, for hit and the effects: {roll: d20}."},
		{"hit", like(formula(), "80%"), "A probability, or a condition such as d20 + 5 >= target.armor. Default: 100%."},
		{"damage", formula(), "The damage that a hit deals."},
		{"heal", formula(), "The hp that a hit restores. The action must state its target."},
		{"apply", oneOrMore(text()), "A status that a hit gives the target."},
		{"do", ref("script"), "A script that runs on a hit, after damage, heal and apply."},
		{"miss", ref("script"), "A script that runs on a miss."},
		{"like", text(), "An action to start from. Each key here replaces its key, but tags add up."},
	}, tags("action is TAG"), about())))
}

func tags(test string) []key {
	return []key{{"tags", oneOrMore(text()), "Words that a formula can test for, as " + test + "."}}
}

func kit() []key {
	return append(tags("target is TAG"), key{
		"actions", oneOrMore(text()),
		"Tactics, in order of preference: ACTION, ACTION if CONDITION, or ACTION | ACTION. A trait's are tried before the unit's own.",
	})
}

func unit() []key {
	keys := append(kit(), key{"names", oneOrMore(text()), "Display names, of which one is drawn at spawn."})
	return append(append(keys, triggers(false)...), about()...)
}

func status() *shape {
	return orEmpty(withTriggers(record(described(text(), "A modifier of a stat other than hp: +2, or +50% to multiply."), []key{
		{"turns", formula(), "How many of the bearer's turns it lasts. Default: until it is removed."},
		{"skip", truth(), "Whether the bearer takes no actions."},
	}, tags("target is TAG"), triggers(true), about())))
}

var triggerHelp = [rules.Events]string{
	rules.OnStart:      "Runs once, when the unit's side or wave has spawned and faces its enemies.",
	rules.OnRoundStart: "Runs as each round begins.",
	rules.OnRoundEnd:   "Runs as each round ends.",
	rules.OnTurnStart:  "Runs before the unit's actions.",
	rules.OnTurnEnd:    "Runs after the unit's actions.",
	rules.OnAttacked:   "Runs before an enemy's hit roll. It sees attacker and action, and may cancel.",
	rules.OnDamage:     "Runs before hp drops. It sees attacker and action, and may change amount.",
	rules.OnHurt:       "Runs after hp drops, even on a fatal blow. It sees attacker, action and amount.",
	rules.OnHit:        "Runs after the effects of the unit's hit on an enemy. It sees target, action and amount.",
	rules.OnKill:       "Runs when the unit fells another. It sees target.",
	rules.OnDeath:      "Runs at 0 hp. It sees attacker, and saves the unit if it sets hp above 0.",
	rules.OnApply:      "Runs each time this status is applied.",
	rules.OnRemove:     "Runs once this status has run out or been removed.",
	rules.OnWaveEnd:    "Runs for standing players, between waves.",
}

func triggers(ofStatus bool) (keys []key) {
	for event := range rules.Events {
		if ofStatus || event != rules.OnApply && event != rules.OnRemove {
			keys = append(keys, key{event.String(), ref("script"), triggerHelp[event]})
		}
	}
	return keys
}

func sheet() *shape {
	into := like(&shape{Type: "string", Pattern: `^(units|actions|statuses|traits\..+)$`}, "units", "actions", "statuses")
	return requiring(record(nil, []key{
		{"file", text(), "A .csv, .tsv or .xlsx file, relative to this one."},
		{"sheet", text(), "Which sheet of a workbook. Default: the only one that has such a table."},
		{"into", into, "What the rows define: units, actions, statuses or traits.GROUP."},
		{"like", text(), "The definition to start from, for rows that give none."},
		{"columns", mapOf(text()), "Titles, and the keys that they stand for: {Hit Points: hp}."},
		{"ignore", like(oneOrMore(text()), "rest"), "Titles of columns to leave out, or rest for all that match no key."},
		{"skip", oneOrMore(text()), "Names of rows to leave out."},
		{"encoding", text(), "For a text sheet that is not Unicode: windows-1252, shift_jis or another WHATWG name."},
		{"decimal", words("comma", "point"), "Settles whether 1,200 and 1.200 are 1200 or 1.2."},
	}), "file", "into")
}

func fight() *shape {
	order := record(nil, []key{
		{"initiative", like(formula(), "d20"), "Highest first, with ties in listed order. It is rolled once, unless each_round is true."},
		{"each_round", truth(), "Whether initiative is rolled anew in each round."},
		{"delay", formula(), "A timeline: the time before a unit's first turn, and after each. A round is one unit of time."},
	})
	board := record(nil, []key{
		{"width", formula(), "Squares from left to right."},
		{"height", formula(), "Squares from top to bottom."},
		{"obstacles", like(formula(), "10%"), "The share of all squares that hold an obstacle."},
		{"map", oneOrMore(&shape{Type: "string"}), "In place of the sizes, rows of . (free), # (an obstacle), P and M (start squares)."},
	}, about())
	return orEmpty(record(nil, []key{
		{"order", either(words("listed", "coin", "shuffle"), order), "Who acts when. listed: players first. coin: one flip picks the first side. shuffle: anew each round. Default: listed."},
		{"actions_per_turn", formula(), "Evaluated at each turn, and rounded down. Default: 1."},
		{"fallen_strike", truth(), "Whether a unit that stood when the round began still takes its actions. Not with a timeline or a board."},
		{"max_rounds", formula(), "Rounds after which the fight is a timeout. Default: 1000."},
		{"board", either(words("none"), board), "A grid on which units move, and on which actions have a range."},
	}, triggers(false), about()))
}

func encounter() *shape {
	return record(nil, []key{
		{"players", ref("side"), "The side whose odds are shown: knight, 2 archer."},
		{"monsters", ref("side"), "The other side. In 3 goblin | wolf, each of the three is drawn on its own."},
		{"waves", listOf(ref("side")), "In place of monsters, sides that the players meet one after another."},
		{"fight", ref("fight"), "Merged over the file's fight."},
		{"params", orEmpty(mapOf(ref("param"))), "Values of the file's params for this encounter."},
	}, about())
}

func member() *shape {
	quota := record(nil, []key{
		{"value", formula(), "The base value that those units get."},
		{"share", like(formula(), "50%"), "The share of the member's units that get it."},
	})
	return withTriggers(record(ref("value"), []key{
		{"unit", text(), "A unit, or several with | between them to draw from. The other keys here replace its own."},
		{"count", formula(), "How many. It may roll. Default: 1."},
		{"quota", mapOf(quota), "For some stats, a base value that a share of the units get."},
	}, unit()))
}

func goal() *shape {
	return record(nil, []key{
		{"encounter", text(), "The encounter to judge. Default: the first."},
		{"by", oneOrMore(&shape{Type: "string"}), "UNIT.GROUP, or a list of them: the bounds hold for each option or combination."},
		{"win", ref("range"), "Bounds on the share of fights won: 55%..65%."},
		{"loss", ref("range"), "Bounds on the share of fights lost."},
		{"draw", ref("range"), "Bounds on the share of fights in which nobody is left."},
		{"timeout", ref("range"), "Bounds on the share of fights that reach max_rounds."},
		{"rounds", ref("range"), "Bounds on the mean length of a fight."},
		{"hp_left", ref("range"), "Bounds on the players' mean final hp, as a share of their hp at spawn."},
		{"survivors", ref("range"), "Bounds on the mean number of players who survive."},
		{"spread", ref("range"), "With by: bounds on the best win rate minus the worst."},
	}, about())
}
