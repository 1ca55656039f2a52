package rules

import (
	"slices"

	"github.com/oddsmith/oddsmith/sim/internal/figure"
)

// This file is the one table of the language's keys. The checker, the schema, paths, sheets and hints all read it.

// The words of keys that take one, each in the order of its type.
var (
	Aims    = []string{"enemy", "ally", "self", "fallen", "enemies", "allies"}
	Moves   = []string{"toward", "away"} // from Toward on
	Orders  = []string{"listed", "coin", "shuffle"}
	Endings = []string{"timeout", "win", "loss", "draw"}
)

// ActionsSynonyms are what games call a unit's actions. They serve only for hints.
var ActionsSynonyms = []string{"skills", "moves", "abilities", "attacks", "spells", "tactics"}

var (
	text     = &Shape{Form: AsText}
	texts    = oneOrMore(text)
	script   = &Shape{Form: AsScript}
	truth    = &Shape{Form: AsSwitch}
	number   = &Shape{Form: AsNumber}
	span     = &Shape{Form: AsRange}
	constant = formula(AnyValue, OfParams)
	spawned  = formula(AnyValue, InSpawn)
	counted  = formula(WholeCount, InFight)
	blow     = formula(HitPoints, InAttack)

	statShape = either(spawned, record(StatKeys))
	side      = oneOrMore(either(text, record(MemberKeys)))
	row       = either(constant, listOf(constant), mapOf(constant))
	choice    = either(text, mapOf(constant))
	property  = oneOrMore(choice) // a stat's value, a formula's own version, or a choice in a trait group
	picks     = oneOrMore(&Shape{Words: []string{"random", "first", "lowest target.hp", "highest target.hp"}})

	about   = Key{"about", &Shape{Form: AsNote}, nil, "A note for readers. It changes no result."}
	tags    = Key{"tags", texts, nil, "Words that a formula can test for, with is."}
	names   = Key{"names", texts, nil, "Display names, of which one is drawn at spawn."}
	like    = Key{"like", text, nil, "Another to start from. Each key here replaces its key, but tags add up."}
	tactics = Key{"actions", oneOrMore(either(text, mapOf(formula(AnyValue, InFight)))), nil,
		"Tactics, in order of preference: ACTION | ACTION at PICK if CONDITION, or weights such as {bite: 3, " +
			"claw: 1}. A trait's are tried before the unit's own."}
	deck = Key{"deck", either(text, listOf(text), mapOf(constant)), nil,
		"Cards, which are actions that can be used only from the hand: 5 strike, 4 defend, bash."}
	immune = Key{"immune", texts, nil, "Statuses, or their tags, that cannot be applied to the unit."}
	takes  = Key{"takes", mapOf(formula(AnyValue, OfParams, "50%", "200%")), nil,
		"What damage of each type is multiplied by: {fire: 200%, poison: 0}."}

	requires = Key{"requires", formula(Condition, InSpawn, "class is knight"), nil, "A condition on the unit's " +
		"traits, tags and name, and on params. Its choices are drawn again until it holds."}
	frequency = Key{"frequency", spawned, nil,
		"The option's weight wherever any draws. It may read params, tables and wave. Default: 1."}

	kitNames = []SymbolKind{AStat, AFormula, AGroup}
)

// FileKeys are the top-level keys.
var FileKeys = &Record{Name: "a rules file", Keys: []Key{
	{"format", keyword("1"), nil, "The version of the rules language."},
	{"name", text, nil, "The game's name, shown in titles."},
	about,
	{"include", texts, nil, "Rules files to read first. Maps merge, lists replace, and the later file wins."},
	{"params", mapOf(number), nil, "Named numbers: the knobs of the game."},
	{"stats", mapOf(statShape), nil,
		"Numbers that each unit stores, worked out once, at spawn. hp must be among them."},
	{"formulas", mapOf(formula(AnyValue, WithTarget)), nil,
		"Evaluated at each use. A unit or a trait may redefine one."},
	{"tables", mapOf(either(listOf(row), mapOf(row))), nil, "Lists (from 1) and maps, read as growth[level]. " +
		"A map's default serves the keys that it lacks."},
	{"actions", mapOf(record(ActionKeys)), nil, "What units can do in their turn."},
	{"traits", mapOf(mapOf(record(TraitKeys))), nil, "Groups of options, such as weapons, classes and perks."},
	{"statuses", mapOf(record(StatusKeys)), nil, "Passing conditions, such as poison or a stun."},
	{"units", mapOf(record(UnitKeys)), nil, "The kinds of fighter."},
	{"sheets", oneOrMore(record(SheetKeys)), nil, "Spreadsheets in which each row is a definition."},
	{"fight", record(FightKeys), nil, "Turn order, limits, the board, and triggers for every unit."},
	{"encounters", mapOf(record(EncounterKeys)), nil, "Who fights whom. The first is the default."},
	{"measures", mapOf(either(formula(AnyValue, InFight), record(MeasureKeys))), nil,
		"Figures of your own, evaluated when a fight has ended: sum(all players, target.falls) > 0."},
	{"variants", mapOf(mapOf(&Shape{Form: AsAnything})), nil, "Named sets of changes, each path: value."},
	{"goals", mapOf(record(GoalKeys)), nil, "Bounds on the odds, for check and tune."},
	{"tune", mapOf(span), nil, "What tune may change: each path, and the range it may take."},
	{"studies", mapOf(&Shape{Form: AsAnything}), nil, "Titles, each with an about and one command, whose keys are " +
		"encounter and its flags."},
}}

// The records whose keys have fields.
var (
	StatKeys   = &Record{Name: "a stat", Keys: new(Stat).Keys()}
	ActionKeys = &Record{Name: "an action", Keys: new(Action).Keys(), Others: text}
	StatusKeys = &Record{
		Name: "a status", Keys: new(Status).Keys(), Triggers: events(true), Own: []SymbolKind{AStat}, Others: constant,
	}
	FightKeys   = &Record{Name: "fight", Keys: new(Fight).Keys(), Triggers: events(false)}
	BoardKeys   = &Record{Name: "board", Keys: new(Board).Keys()}
	TerrainKeys = &Record{Name: "a terrain", Keys: new(Terrain).Keys()}
	QuotaKeys   = &Record{Name: "a quota", Keys: new(Quota).Keys()}
)

// Keys returns the keys of a stat that is written in full.
func (s *Stat) Keys() []Key {
	return []Key{
		{"value", spawned, &s.Default, "The default, for a unit that gives none."},
		{"min", constant, &s.Min, "The least value: at spawn, for match and tune, and on every write except to hp."},
		{"max", constant, &s.Max, "The greatest value: at spawn, for match and tune, and on every write except to hp."},
		{"start", spawned, &s.Start, "What a unit begins the fight with. max_NAME is still the spawn value."},
		{"shared", truth, &s.Shared, "Whether a whole side has one value, as players.NAME and monsters.NAME."},
		about,
	}
}

// Keys returns an action's keys. Any other is a field, which formulas read as action.NAME.
func (a *Action) Keys() []Key {
	return []Key{
		{"target", keyword(Aims...), nil, "Whom it is used on. ally includes self. Default: enemy."},
		{"targets", counted, &a.Targets, "Up to this many different candidates, best pick first. Default: 1."},
		{"when", formula(Condition, WithTarget), &a.When,
			"A condition on self and a candidate, which every use needs."},
		{"pick", picks, nil, "Which candidate: random (the default), first, lowest X or highest X. A list " +
			"breaks ties."},
		{"cost", mapOf(formula(AnyValue, InFight)), nil, "Stats that must be at least this, and are paid: {mana: 2}."},
		{"uses", formula(WholeCount, InSpawn), &a.Uses, "Uses per unit and fight. Default: no limit."},
		{"cooldown", formula(TurnCount, InFight), &a.Cooldown,
			"The unit's later turns during which it is unusable or, as 8s on a timeline, the seconds."},
		{"range", formula(AnyValue, InFight), &a.Range, "The greatest distance. Default: 1, or no limit for a move."},
		{"move", keyword(Moves...), nil, "Steps on the board, toward the target or away from it."},
		{"steps", counted, &a.Steps, "The steps that a move may spend. Default: 1."},
		{"within", counted, &a.Within,
			"How near to its target a move goes. Where units block every route, it then goes as far as it can."},
		{"area", counted, &a.Area, "Every unit of the target's side within this distance of it is a target too."},
		{"friendly_fire", truth, &a.FriendlyFire, "Whether an area takes the units of both sides, its user included."},
		{"times", counted, &a.Times, "Attacks on each target. Default: 1."},
		{"once", mapOf(formula(AnyValue, InFight)), nil,
			"Named values, evaluated once per use, for all of its targets: {blast: 8d6}."},
		{"let", mapOf(formula(AnyValue, InAttack)), nil,
			"Named values, evaluated in order once per attack: {roll: d20}."},
		{"hit", formula(Probability, InAttack, "80%"), &a.Hit, "A probability, or a condition. Default: 100%."},
		{"damage", either(blow, mapOf(blow)), &a.Damage,
			"The damage that a hit deals, or its parts by type: {piercing: d8, fire: d6}."},
		{"heal", blow, &a.Heal, "The hp that a hit restores. The action must state its target."},
		{"apply", texts, nil, "A status that a hit gives the target."},
		{"do", script, &a.Do, "A script that runs on a hit, after damage, heal and apply."},
		{"miss", script, &a.Miss, "A script that runs on a miss."},
		{"exhaust", truth, &a.Exhaust, "Whether this card, once played, is out of play until the wave ends."},
		like, tags, about,
	}
}

// Keys returns a status's keys.
func (s *Status) Keys() []Key {
	return []Key{
		{"turns", formula(TurnCount, OfParams), &s.Turns, "The bearer's turns that it lasts. Default: until removed."},
		{"skip", truth, &s.Skip, "Whether the bearer takes no actions."},
		{"max_stacks", formula(WholeCount, OfParams), &s.MaxStacks,
			"Each application adds a stack, up to this many. Modifiers count once per stack. Default: 1."},
		{"hidden", truth, &s.Hidden, "Whether enemies pass over the bearer, unless they aim at all enemies."},
		{"lasts", formula(AnyValue, OfParams, "4s"), &s.Lasts, "In place of turns, on a timeline: its seconds."},
		{"every", formula(AnyValue, OfParams, "0.5s"), &s.Every, "On a timeline: the seconds between runs of on_tick."},
		immune, takes, tags, about,
	}
}

// Keys returns the keys of fight.
func (f *Fight) Keys() []Key {
	return []Key{
		{"order", either(keyword(Orders...), record(OrderKeys)), nil, "Who acts when. listed (the default): " +
			"players first. coin: one flip picks the first side. shuffle: anew each round."},
		{"actions_per_turn", counted, &f.ActionsPerTurn, "Evaluated at each turn, and rounded down. Default: 1."},
		{"fallen_strike", truth, &f.FallenStrike, "Whether a unit that stood as the round began still acts in it."},
		{"max_rounds", formula(WholeCount, OfParams), &f.MaxRounds, "Rounds until a timeout. Default: 1000."},
		{"at_max_rounds", keyword(Endings...), nil, "What a fight that reaches max_rounds is. Default: timeout."},
		{"win_if", formula(Condition, InFight), &f.WinIf,
			"The monsters are beaten when this holds: count(monsters where target is warlord) == 0."},
		{"lose_if", formula(Condition, InFight), &f.LoseIf,
			"The players are beaten when this holds: count(players where target is envoy) == 0."},
		{"board", either(keyword("none"), record(BoardKeys)), nil, "A grid on which units move, and range counts."},
		about,
	}
}

// Keys returns a board's keys.
func (b *Board) Keys() []Key {
	return []Key{
		{"width", constant, &b.Width, "Squares from left to right."},
		{"height", constant, &b.Height, "Squares from top to bottom."},
		{"obstacles", formula(AnyValue, OfParams, "10%"), &b.Obstacles, "The share of squares that hold an obstacle."},
		{"map", texts, nil, "In place of the sizes, rows of . (free), # (an obstacle), P and M (start squares)."},
		{"terrain", mapOf(record(TerrainKeys)), nil, "More letters for the map: {F: {status: sheltered, cost: 2}}."},
		{"diagonals", truth, nil, "Whether a square has eight neighbours (the default), and not four."},
		about,
	}
}

// Keys returns a terrain's keys.
func (t *Terrain) Keys() []Key {
	return []Key{
		{"status", text, nil, "A status that a unit has while it stands there."},
		{"cost", formula(WholeCount, OfParams), &t.Cost, "The steps that entering such a square takes. Default: 1."},
		about,
	}
}

// Keys returns the keys of one stat's quota.
func (q *Quota) Keys() []Key {
	return []Key{
		{"value", constant, &q.Value, "The base value that those units get."},
		{"share", formula(AnyValue, OfParams, "50%"), &q.Share, "The share of the member's units that get it."},
	}
}

// The records whose keys are all read by code of their own.
var (
	TraitKeys = &Record{
		Name: "a trait", Triggers: events(false), Own: kitNames, Others: property,
		Keys: []Key{tactics, deck, immune, takes, tags, requires, frequency, about},
	}
	UnitKeys = &Record{
		Name: "a unit", Keys: []Key{like, tactics, deck, immune, takes, tags, names, about},
		Triggers: events(false), Own: kitNames, Others: property,
	}
	MemberKeys = &Record{Name: "a member", Triggers: events(false), Own: kitNames, Others: property, Keys: []Key{
		{"unit", text, nil, "A unit, or several with | between them to draw from. The other keys replace its own."},
		{"from", texts, nil, "In place of unit, a set to draw each from: undead, beast where rating <= 5."},
		{"unique", truth, nil, "Whether no unit is drawn twice for this member."},
		{"count", formula(WholeCount, OfDice), nil, "How many. It may roll. Default: 1."},
		{"quota", mapOf(record(QuotaKeys)), nil, "For some stats, a base value that a share of the units get."},
		tactics, deck, immune, takes, tags, names, about,
	}}
	OrderKeys = &Record{Name: "order", Keys: []Key{
		{"initiative", formula(AnyValue, InFight, "d20"), nil, "Highest first, with ties in listed order."},
		{"each_round", truth, nil, "Whether initiative is rolled anew in each round, and not just once."},
		{"delay", formula(AnyValue, InFight), nil,
			"A timeline: the rounds before a unit's first turn, and after each."},
		{"first", formula(AnyValue, InFight), nil, "With delay: the time until a unit's first turn of a wave."},
	}}
	MeasureKeys = &Record{Name: "a measure", Keys: []Key{
		{"value", formula(AnyValue, InFight), nil, "A number, shown as a mean, or a condition, shown as a rate."},
		{"when", formula(Condition, InFight, "won"), nil, "Only the fights in which this holds count."},
		{"label", &Shape{Form: AsNote}, nil, "What tables and charts call it."},
		{"unit", &Shape{Form: AsNote}, nil, "What it is counted in, such as s or hp."},
		about,
	}}
	EncounterKeys = &Record{Name: "an encounter", Keys: []Key{
		{"players", side, nil, "The side whose odds are shown: knight, 2 archer."},
		{"monsters", side, nil, "The other side. In 3 goblin | wolf, each of the three is drawn on its own."},
		{"waves", listOf(side), nil, "In place of monsters, sides that the players meet one after another."},
		{"fight", record(FightKeys), nil, "Merged over the file's fight."},
		{"params", mapOf(number), nil, "Values of the file's params for this encounter."},
		about,
	}}
	GoalKeys = &Record{Name: "a goal", Others: bound, Keys: slices.Concat([]Key{
		{"encounter", texts, nil, "The encounter that it is for, a list of them, or all. Default: the first."},
		{"over", mapOf(texts), nil, "Paths and their ranges, as in {level: 1..10}: the bounds hold at each value."},
		{"skill", keyword("random", "tactics", "search", "best"), nil, "How the players choose. Default: tactics."},
		{"by", texts, nil, "UNIT.GROUP, or a list of them: the bounds hold for each option or combination."},
		about,
	}, bounds())}
	SheetKeys = &Record{Name: "a sheet", Required: []string{"file", "into"}, Keys: []Key{
		{"file", text, nil, "A .csv, .tsv, .xlsx or .json file, relative to this one."},
		{"sheet", text, nil, "Which sheet of a workbook, or key of a JSON file. " +
			"Default: the only one that has such a table."},
		{"into", &Shape{Form: AsSection, Words: []string{"units", "actions", "statuses", "encounters"}}, nil,
			"What the rows define: units, actions, statuses, encounters, traits.GROUP or tables.NAME."},
		{"like", text, nil, "The definition to start from, for rows that give none."},
		{"columns", mapOf(text), nil, "Titles, and the keys that they stand for: {Life: hp}."},
		{"ignore", texts, nil, "Titles of columns to leave out, or rest for all that match no key."},
		{"skip", texts, nil, "Names of rows to leave out."},
		{"duplicates", keyword("first", "last", "number"), nil,
			"Of rows with one name, keep the first or the last, or number them: Ogre, Ogre 2."},
		{"decimal", keyword("comma", "point"), nil, "Settles whether 1,200 and 1.200 are 1200 or 1.2."},
		{"encoding", text, nil, "For a text sheet that is not Unicode: windows-1252, shift_jis or another " +
			"WHATWG name."},
		about,
	}}
)

var bound = either(span, keyword("rising", "falling"))

// bounds returns a goal's key for each figure that it can bound.
func bounds() (keys []Key) {
	for _, d := range figure.BuiltIn {
		if d.Goal != "" {
			keys = append(keys, Key{string(d.Name), bound, nil, d.Goal})
		}
	}
	return append(keys, Key{string(figure.Spread), bound, nil, "With by: bounds on the best win rate minus the worst."})
}

// A Trigger is the key of an event, with what its script sees beyond its own unit and the sides.
type Trigger struct {
	Name string
	Sees Extras
	Help string
}

// Extras is a set of what only some triggers see.
type Extras uint8

// The members of the set. OnlyInStatus marks a status's own event.
const (
	SeesTarget Extras = 1 << iota
	SeesAttacker
	SeesAction
	SeesAmount
	OnlyInStatus
)

// TriggerKeys holds each event's key.
var TriggerKeys = [Events]Trigger{
	OnStart:      {"on_start", 0, "Runs once, when the unit's side or wave has spawned and faces its enemies."},
	OnRoundStart: {"on_round_start", 0, "Runs as each round begins."},
	OnRoundEnd:   {"on_round_end", 0, "Runs as each round ends."},
	OnTurnStart:  {"on_turn_start", 0, "Runs before the unit's actions."},
	OnTurnEnd:    {"on_turn_end", 0, "Runs after the unit's actions."},
	OnAttacked:   {"on_attacked", SeesAttacker | SeesAction, "Runs before an enemy's hit roll, and may cancel it."},
	OnDamage:     {"on_damage", SeesAttacker | SeesAction | SeesAmount, "Runs before hp drops, and may change amount."},
	OnHurt:       {"on_hurt", SeesAttacker | SeesAction | SeesAmount, "Runs after hp drops, even on a fatal blow."},
	OnHit:        {"on_hit", SeesTarget | SeesAction | SeesAmount, "Runs after the effects of its hit on an enemy."},
	OnKill:       {"on_kill", SeesTarget, "Runs when the unit fells another."},
	OnDeath:      {"on_death", SeesAttacker, "Runs at 0 hp, and saves the unit if it sets hp above 0."},
	OnApply:      {"on_apply", OnlyInStatus, "Runs each time this status is applied."},
	OnRemove:     {"on_remove", OnlyInStatus, "Runs once this status has run out or been removed."},
	OnWaveEnd:    {"on_wave_end", 0, "Runs for standing players, between waves."},

	OnTick: {"on_tick", OnlyInStatus, "Runs at the interval that every gives."},
	OnUse:  {"on_use", SeesAction, "Runs once for each use, after its cost and before its attacks, and may cancel it."},
	OnWouldHit: {"on_would_hit", SeesAttacker | SeesAction,
		"Runs when an enemy's roll has hit, and may cancel, which makes it a miss."},
	OnAllyDeath:    {"on_ally_death", SeesTarget, "Runs when an ally has fallen."},
	OnEnemyTurnEnd: {"on_enemy_turn_end", SeesTarget, "Runs when an enemy's turn has run whole."},
	OnEnemyLeave:   {"on_enemy_leave", SeesTarget, "Runs before an adjacent enemy steps away."},
	OnFallenTurn:   {"on_fallen_turn", 0, "Runs on a fallen unit, in place of its turn."},
}

func events(inStatus bool) (all []Event) {
	for e := range Events {
		if inStatus || TriggerKeys[e].Sees&OnlyInStatus == 0 {
			all = append(all, e)
		}
	}
	return all
}
