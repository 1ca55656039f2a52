package engine_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// An author writes a game at random, with any key of the language. testdata/answers.csv holds
// the figures of its games, so what it writes for a seed must not change.
type author struct {
	*rand.Rand
	board, large bool
}

// written returns the game of a seed. One in five has a board, and one in five more is too large to solve.
func written(seed int) string {
	return author{rand.New(rand.NewPCG(uint64(seed), 1)), seed%5 == 3, seed%5 >= 3}.game()
}

func (a author) oneOf(texts ...string) string { return texts[a.IntN(len(texts))] }

// some joins those of the texts that come up, each one time in so many.
func (a author) some(in int, texts ...string) string {
	var taken []string
	for _, text := range texts {
		if a.IntN(in) == 0 {
			taken = append(taken, text+", ")
		}
	}
	return strings.Join(taken, "")
}

// own is a number from 0 to about 4 that reads only self and the groups.
func (a author) own() string {
	return a.oneOf("1", "2", "power", "power", "bonus", "1.5", "steps[power]", "max(1, power - 1)", "ceil(hp / 3)",
		"count(allies)", "min(round, 2)", "floor(sqrt(abs(power) + 2))", "mod(round, 2)", "round(power / 2)",
		"clamp(rage, 1, 2)", "count(enemies where target.hp < target.max_hp)", "highest(allies, target.power)",
		"min(2, lowest(enemies, target.hp))", "min(3, sum(allies where target is not self, target.power))",
		"large(2, power, 1, rage)", "2 ^ min(1, rage)", "ceil(log(2 + abs(power)))", "max_hp / 4", "swing")
}

// value may also read the target.
func (a author) value() string {
	switch a.IntN(8) {
	case 0:
		return a.oneOf("edge", "target.edge", "max(0, power - target.armor)", "matchup[kit, target.kit]",
			"target.swing")
	case 1:
		return fmt.Sprintf("if(%s, %s, %s)", a.test(), a.own(), a.roll())
	case 2, 3:
		return a.own() + " + " + a.roll()
	case 4:
		return a.roll()
	}
	return a.own()
}

func (a author) roll() string {
	return a.oneOf("d2", "d2", "d3", "(0..1)", "2d2kh1", "2d3kl1", "one_of(0, 2)", "dice(min(2, count(allies)), 2)",
		"chance(30%)", "one_of(0.5, 1)")
}

func (a author) ownTest() string {
	return a.oneOf("hp < max_hp", "hp <= 50% * max_hp", "round > 1", "rage >= 1", "self is burning", "kit is blade",
		"not (self is weak)", "count(enemies) == 1", "self is beast", "self is players", "kit is not none",
		"round != 2")
}

func (a author) test() string {
	if a.IntN(5) == 0 {
		return a.ownTest() + a.oneOf(" and ", " or ") + a.test()
	}
	return a.oneOf(a.ownTest(), "target.hp < target.max_hp", "target.hp > 2", "target is not burning", "target is b",
		"target is hexed", "target.kit is none", "target is not beast", "target.power >= power", "distance < 3")
}

// statement is one that may act on a unit besides self: the target, the attacker, or nobody else.
func (a author) statement(other string, depth int) string {
	whom, status := a.oneOf("self", other), a.oneOf("burning", "dazed", "weak", "warded", "marked")
	if depth > 0 && a.IntN(3) == 0 {
		inner := a.statement(other, depth-1)
		return a.oneOf(
			"if chance(50%) { "+inner+" }",
			"if "+a.ownTest()+" { "+inner+" } else { "+a.statement(other, 0)+" }",
			"if hp < 2 { leave } else if round > 1 { "+inner+" }",
			"repeat "+a.oneOf("2", "d2", "count(enemies)")+" { "+inner+" }",
			"for "+a.oneOf("enemies", "allies", "enemies where target.hp > 1")+" { "+a.statement("target", 0)+" }",
			fmt.Sprintf("if true { let n%d = %s; n%[1]d += 1; damage(%[3]s, n%[1]d / 2) }", depth, a.own(), other),
			inner+"; "+a.statement(other, depth-1))
	}
	return a.oneOf("damage("+other+", "+a.own()+")", "damage("+other+", 1)", "heal("+whom+", "+a.oneOf("1", "d2")+")",
		"apply("+whom+", "+status+")", "apply("+other+", "+status+", "+a.oneOf("1", "d2", "rage")+")",
		"remove("+whom+", "+status+")", "rage += 1", "rage = 0", whom+".armor -= 1", whom+".power += 1", "rage *= 2",
		"rage /= 2", whom+".hp -= 1", "use(special)", "use(jab, "+other+")", "use(mend)")
}

func (a author) triggers(in int) string {
	on := func(event, other string, more ...string) string {
		return fmt.Sprintf("on_%s: %q", event, a.oneOf(append(more, a.statement(other, 1), a.statement(other, 2))...))
	}
	return a.some(in,
		on("start", "self"), on("round_start", "self"), on("round_end", "self"), on("turn_start", "self"),
		on("turn_end", "self"), on("wave_end", "self", "heal(self, 3)"),
		on("attacked", "attacker", "if chance(25%) { cancel }", "if action is heavy { use(jab, attacker); cancel }"),
		on("damage", "attacker", "amount -= 1", "if action is not none { amount = min(amount, 2) }", "amount *= 1.5"),
		on("hurt", "attacker", "if amount > 1 { damage(attacker, 1) }"),
		on("hit", "target", "heal(self, amount / 2)", "damage(target, action.weight)"),
		on("kill", "target", "hp = max_hp"),
		on("death", "attacker", "if self is not marked { hp = 1; apply(self, marked) }"))
}

func (a author) blow() string {
	hit := a.oneOf("", "hit: 75%, ", "hit: aim, ", "hit: d4 + power > 2 + target.armor, ", "hit: 50% + 10% * power, ")
	return a.oneOf(
		fmt.Sprintf("%sdamage: %q, ", hit, a.value()),
		fmt.Sprintf("%sdamage: %q, ", hit, "1 + "+a.value()),
		fmt.Sprintf("%sdamage: %q, ", hit, "power * effect[action.element]"),
		fmt.Sprintf(`let: {roll: d3, extra: %q}, hit: roll > 1, damage: "if(roll == 3, 2, 1) + extra", `, a.own()))
}

func (a author) attack(in int) string {
	pick := a.oneOf("random", "first", "lowest target.hp", "highest edge", "[highest target.power, lowest target.hp]")
	return a.blow() + a.oneOf("pick: "+pick+", ", "pick: "+pick+", ", "", a.some(in/2, "target: enemies"),
		a.some(in/2, "targets: "+a.oneOf("2", "power"))) +
		a.some(in, "times: "+a.oneOf("2", "d2"), "apply: "+a.oneOf("burning", "dazed", "[weak, marked]"),
			"uses: "+a.oneOf("1", "2", "nerve"), "cooldown: "+a.oneOf("0", "1", "d2"),
			"range: "+a.oneOf("2", "1 + power"),
			"cost: "+a.oneOf("{rage: 1}", "{hp: 1}"), fmt.Sprintf("when: %q", a.oneOf(a.test(), "chance(2/3)")),
			fmt.Sprintf("do: %q", a.statement("target", 2)))
}

func (a author) unit() string {
	hp := a.oneOf("3", "3", "4", "4", "3..4", "nerve + 2")
	if a.large {
		hp = a.oneOf("9", "12", "2d6", "8 + nerve", "0..9")
	}
	tactics := a.some(5, "mend if target.hp < target.max_hp", "raise", "ward if self is not warded", "special | jab",
		"special if chance(50%)", "special", fmt.Sprintf("%q", "jab if "+a.test()), "crush",
		"rally if round == 1") + "strike"
	if a.board {
		tactics = a.some(4, "flee if hp < 4 and distance < 3") + tactics + ", advance"
	}
	kit := a.oneOf("any", "blade | none", "{mail: 2, charm: 1}", "blade", "[charm, charm | none]")
	return fmt.Sprintf("hp: %s, power: %s, %s%sactions: [%s]", hp, a.oneOf("1", "1", "2", "2", "2", "1..2"),
		a.some(3, "kit: "+kit)+a.some(6, "armor: 1", "origin: any", "swing: "+a.oneOf("d2", "2", "rage"),
			"names: [Ash, Elm]"),
		a.triggers(14), tactics)
}

func (a author) side(unit string) string {
	count := a.oneOf("1", "1", "1", "1", "1", "2")
	if a.large {
		count = a.oneOf("2", "3", "4", "d3", "crowd")
	}
	switch a.IntN(8) {
	case 0:
		return fmt.Sprintf("[{unit: %s, count: %s, %s}]", unit, count,
			a.oneOf("power: 3", "kit: mail", "nerve: 1..3, quota: {nerve: {value: 3, share: 50%}}",
				`on_hurt: "rage += 1"`))
	case 1:
		return fmt.Sprintf("[%s, c]", unit)
	case 2:
		return fmt.Sprintf("[%s %s | c]", count, unit)
	}
	return fmt.Sprintf("[%s %s]", count, unit)
}

func (a author) terms() string {
	orders := []string{"listed", "coin", "shuffle", "{initiative: d2 + power}", "{initiative: d2, each_round: true}"}
	terms := "order: " + a.oneOf(append(orders, "{delay: 2 / (1 + abs(power))}", "{delay: d2 * 0.75}")...) + ", "
	switch {
	case a.board:
		terms += "board: " + a.oneOf("{width: 7, height: 5, obstacles: 20%}", "{width: 12, height: 3}",
			`{map: "PP..#...M\nPP..#..MM\nP......MM"}`) + ", "
	case a.IntN(6) == 0:
		terms = "order: " + a.oneOf(orders...) + ", fallen_strike: true, "
	}
	rounds := a.oneOf("2", "3", "3", "4")
	if a.large {
		rounds = a.oneOf("8", "25")
	}
	return terms + a.some(6, "actions_per_turn: "+a.oneOf("2", "d2", "power")) + a.triggers(50) +
		"max_rounds: " + rounds
}

func (a author) game() string {
	monsters := "monsters: " + a.side("b")
	if a.IntN(6) == 0 {
		monsters = "waves: [" + a.side("b") + ", " + a.side("c") + "]"
	}
	moves := ""
	if a.board {
		moves = "\n  advance: {move: toward, " + a.some(3, "pick: lowest distance", "times: 2", "hit: 80%") + "}" +
			"\n  flee: {move: away, pick: lowest distance}"
	}
	return fmt.Sprintf(`format: 1
params: {bonus: 2, crowd: 3, boost: 50%%}
stats:
  hp: 1
  power: 1
  armor: {value: 0, min: 0}
  aim: 80%%
  rage: {value: 2, start: %s, min: 0, max: 2}
  nerve: {value: 2, min: 1, max: 3}
formulas:
  swing: 1
  edge: max(1, power + swing_bonus - target.armor)
  swing_bonus: min(1, abs(rage - 1))
tables:
  steps: {1: 1, 2: 3, default: 2}
  effect: {fire: 2, default: 1}
  matchup: {blade: {mail: 0.5, default: 2}, default: 1}
actions:
  strike: {%s}
  special: {%stags: [heavy], element: fire, weight: 1}
  crush: {like: special, damage: 2 + nerve, hit: 50%%, miss: %q}
  jab: {damage: "1 + action.weight * effect[action.element]", cooldown: 0}
  mend: {target: ally, uses: 1, %sheal: %s}
  rally: {target: allies, do: target.rage += 1}
  ward: {target: self, apply: warded, cooldown: 1}
  raise: {target: fallen, uses: 1, do: "revive(target, %s)"}%s
statuses:
  burning: {turns: 2, tags: [hexed], %s: "damage(self, 1)"}
  dazed: {turns: 1, skip: true, %s}
  weak: {turns: %s, power: %s, aim: -20%%, tags: [hexed]}
  warded: {turns: 1, armor: +1, %s}
  marked: {%s}
traits:
  kit:
    blade: {power: +1, %s}
    mail: {armor: +1, hp: %s}
    charm: {aim: +10%%, tags: [beast], %s}
  origin:
    hills: {kit: blade | mail, power: %s}
    plains: {swing: 3, actions: [jab if round == 1]}
units:
  a: {%s}
  b: {tags: [beast], %s}
  c: {like: %s, power: 1, %s}
fight: {%s}
encounters:
  it: {players: %s, %s}
`, a.oneOf("0", "1", `"min(2, max_hp / 3)"`), a.attack(12), a.attack(4), a.statement("target", 1),
		a.some(2, "pick: lowest target.hp", "hit: 80%"), a.oneOf("2", "d2"), a.oneOf("1", "2", "max_hp"), moves,
		a.oneOf("on_turn_start", "on_turn_end", "on_round_end"), a.some(3, `on_remove: "rage += 1"`),
		a.oneOf("1", "bonus"), a.oneOf("-1", "-50%"), a.triggers(14),
		a.some(3, "turns: 2", fmt.Sprintf("on_apply: %q", a.statement("self", 1))),
		a.triggers(20), a.oneOf("+1", "+boost", "+d2"), a.triggers(10),
		a.oneOf("+1", "percent(boost)", "flat(boost * 2)"),
		a.unit(), a.unit(), a.oneOf("a", "b"), a.triggers(20), a.terms(), a.side("a"), monsters)
}
