package engine_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// A designer writes a game at random with the keys that an author lacks. Nothing is recorded of its games.
type designer struct {
	author
	timeline bool
}

// designed returns the game of a seed. One in five has a board, and one in five more is too large to solve.
func designed(seed int) string {
	a := author{rand.New(rand.NewPCG(uint64(seed), 2)), seed%5 == 3, seed%5 >= 3}
	return designer{a, seed%2 == 0}.game()
}

// own is a number from 0 to about 4 that reads only self and the groups.
func (d designer) own() string {
	return d.oneOf("1", "2", "power", "1 + stacks(self, venom)", "min(3, hand)", "1 + in_hand(slash)", "min(2, bag)",
		"min(2, monsters.bag)", "1 + kills + falls", "min(3, damage_taken)", "wave", "min(2, ceil(time))",
		"count(all allies where target is fallen)", "min(3, count(players))", "twice(min(1, power))", "round(exp(0.5))",
		"min(2, count(enemies where target is summoned))", "min(2, highest(all monsters, target.damage_dealt))")
}

func (d designer) roll() string {
	if d.large {
		return d.oneOf("d3!", "reroll(d4, 1)", "total(power, d6 >= 4)", "twice(d2)", "reroll(d2!, power)")
	}
	return d.oneOf("d2", "reroll(d2, 1)", "total(2, d2 > 1)", "twice(d2 - 1)", "min(3, d2!)")
}

func (d designer) value() string {
	return d.oneOf(d.own(), d.roll(), "1 + "+d.roll(), "over("+d.own()+", 1)", "target.twice(1)")
}

func (d designer) statement(other string, depth int) string {
	if depth > 0 && d.IntN(3) == 0 {
		inner := d.statement(other, depth-1)
		return d.oneOf("if chance(50%) { "+inner+" }", inner+"; "+d.statement(other, 0),
			"if self is not summoned { "+inner+" }",
			"for "+d.oneOf("all allies", "monsters", "enemies where target is hidden")+" { "+d.statement("target", 0)+" }")
	}
	whom := d.oneOf("self", other)
	return d.oneOf("damage("+other+", "+d.own()+", "+d.oneOf("fire", "steel")+")", "heal("+whom+", 1)",
		"stack("+other+", venom, "+d.oneOf("2", "-1", "d2", "power - 1")+")", "stack(self, fury, 1)",
		"apply("+whom+", "+d.oneOf("venom", "veiled", "soaked", "burning")+")", "remove("+whom+", burning)",
		"bag += 1", "draw(1)", "discard(1)", "add_card("+whom+", "+d.oneOf("slash", "wound")+")", "use(jab, "+other+")",
		"if count(all allies) < "+d.oneOf("3", "3", fmt.Sprint(3+d.ifLarge(20)))+" { summon(imp) }")
}

// designs returns the first designed games. Their seeds are negative, apart from the answered ones'.
func designs(n int) (all []answer) {
	for seed := range n {
		all = append(all, answer{seed: -1 - seed, text: designed(seed), exact: seed%5 < 3})
	}
	return all
}

func (d designer) ifLarge(n int) int {
	if d.large {
		return n
	}
	return 0
}

func (d designer) triggers(in int) string {
	on := func(event, other string, more ...string) string {
		return fmt.Sprintf("on_%s: %q", event, d.oneOf(append(more, d.statement(other, 1))...))
	}
	return d.some(in, on("start", "self"), on("round_start", "self"), on("round_end", "self"), on("hurt", "attacker"),
		on("death", "attacker"), on("use", "self", "if action is fire and chance(50%) { cancel }"),
		on("would_hit", "attacker", "if action.roll == 2 { cancel }", "if action.force > 1 { use(jab, attacker) }"),
		on("ally_death", "self", "if target is not summoned { stack(self, fury, 1) }"), on("enemy_turn_end", "target", "use(jab, target)"))
}

func (d designer) attack() string {
	return d.oneOf(
		fmt.Sprintf("hit: 75%%, damage: %q, ", d.value()),
		fmt.Sprintf("damage: {steel: %q, fire: %q}, ", d.value(), d.own()),
		fmt.Sprintf("once: {force: %q}, let: {roll: d3}, hit: roll > 1, damage: {fire: force}, ", d.roll())) +
		d.some(4, d.oneOf("target: enemies", "targets: 2", "times: 2", "pick: lowest target.hp"),
			"apply: "+d.oneOf("venom", "burning"), fmt.Sprintf("do: %q", d.statement("target", 1)))
}

func (d designer) defenses(in int) string {
	return d.some(in, "immune: ["+d.oneOf("venom", "hexed")+"]", "takes: {fire: "+d.oneOf("50%", "200%", "0")+"}")
}

func (d designer) unit(deck bool) string {
	hp := d.oneOf("3", "4", "3..4")
	if d.large {
		hp = d.oneOf("9", "12", "2d6")
	}
	tactics := d.some(5, "drink if hp < max_hp", "call", "hide", "{special: 2, jab: power}",
		"special at highest target.hp", `"special | jab at highest action.weight - target.hp / 2"`)
	cards := ""
	if deck {
		tactics += "bomb, slash, "
		cards = fmt.Sprintf(`deck: "%s", on_turn_start: "draw(2)", on_turn_end: "discard()", `,
			d.oneOf("2 slash, wound, bomb", "slash, bomb"))
	}
	tactics += "strike"
	if d.board {
		tactics = d.some(3, "blast") + tactics + ", advance"
		cards += d.some(3, fmt.Sprintf("on_enemy_leave: %q", d.statement("target", 0)))
	}
	return fmt.Sprintf("hp: %s, power: %s, %s%s%s%sactions: [%s]", hp, d.oneOf("1", "2"), cards,
		d.some(3, "kit: "+d.oneOf("any", "2 any", "2 of blade | mail | charm")), d.defenses(5), d.triggers(12), tactics)
}

func (d designer) terms() string {
	terms := "order: " + d.oneOf("listed", "coin", "shuffle", "{initiative: d2 + power}") + ", "
	if d.timeline {
		terms = "order: {delay: " + d.oneOf("1", "0.75", "1.5 / (1 + power)") + d.oneOf("", ", first: 0", ", first: d2 / 4") + "}, "
	}
	if d.board {
		terms += "board: {" + d.some(2, "diagonals: false") +
			`terrain: {F: {status: soaked, cost: 2}}, map: "PP.F#...M\nPP.FF..MM\nP...F..MM"}, `
	}
	return terms + d.some(6, "actions_per_turn: 2", "at_max_rounds: "+d.oneOf("win", "loss", "draw"),
		`win_if: "count(all monsters where target is fallen) > 1"`, `lose_if: "players.bag > 3 or time > 9"`) +
		d.triggers(40) + "max_rounds: " + fmt.Sprint(2+d.ifLarge(10))
}

func (d designer) game() string {
	cooldown, length, tick := "1", "turns: 2", "on_turn_end"
	if d.timeline {
		cooldown, length, tick = d.oneOf("1.5s", "seconds(power / 2)"), "lasts: 1.25s, every: 0.5s", "on_tick"
	}
	side := func(unit string) string {
		if d.large {
			return d.oneOf("[3 "+unit+"]", "[2 "+unit+", c]", "[{from: beast, count: 2}, "+unit+"]")
		}
		return d.oneOf(unit, unit, unit, "["+unit+", imp]")
	}
	monsters := "monsters: " + side("b")
	if d.IntN(4) == 0 {
		monsters = "waves: [" + side("b") + ", " + side("c") + "]"
	}
	moves := ""
	if d.board {
		moves = "\n  advance: {move: toward, steps: 3, " + d.some(2, "within: 2") + "pick: lowest distance}" +
			"\n  blast: {range: 4, area: 1, " + d.some(2, "friendly_fire: true") + "cooldown: 2, damage: 1}"
	}
	return strings.ReplaceAll(fmt.Sprintf(`format: 1
params: {bonus: 2}
stats:
  hp: 1
  power: 1
  armor: {value: 0, min: 0}
  aim: 80%%
  bag: {value: %s, shared: true, min: 0}
formulas:
  twice(n): n + n
  over(n, least): max(least, n - target.armor)
actions:
  strike: {%s}
  special: {%sweight: 2, cooldown: %s}
  jab: {weight: 1, hit: aim, damage: {steel: action.weight}, cooldown: 0}
  lunge: {once: {force: 1}, let: {roll: d2}, damage: {fire: force + roll}}
  slash: {damage: {steel: bonus}}
  bomb: {damage: {fire: 2}, exhaust: true, do: "add_card(target, slash)"}
  wound: {}
  drink: {target: self, cost: {bag: 1}, heal: 2}
  call: {target: self, uses: 1, do: "summon(imp, %s)"}
  hide: {target: self, uses: 1, apply: veiled}%s
statuses:
  venom: {max_stacks: 3, turns: 2, on_turn_start: "damage(self, stacks(self, venom))"}
  fury: {max_stacks: bonus, power: +1}
  burning: {%s, tags: [hexed], %s: "damage(self, min(1, source.power), fire); heal(source, 1)"}
  veiled: {turns: 1, hidden: true}
  soaked: {takes: {fire: 50%%}, immune: [burning]}
traits:
  kit:
    blade: {power: +1, frequency: 2}
    mail: {armor: +1, %s}
    charm: {requires: kit is not mail, twice(n): 3 * n, %s}
units:
  a: {%s, %s}
  b: {tags: [beast], %s}
  c: {like: b, power: 1, %s}
  imp: {tags: [beast], hp: 1, actions: [%s], %s}
  knight: {deck: "slash, bomb, wound", actions: [slash, bomb, lunge], on_turn_start: draw(1)}
fight: {%s}
encounters:
  it: {players: %s, %s}
measures:
  dealt: sum(all players, target.damage_dealt) + sum(all monsters, target.damage_dealt)
  taken: sum(all players, target.damage_taken) + sum(all monsters, target.damage_taken)
  felled: sum(all players, target.kills) + sum(all monsters, target.kills)
  fell: sum(all players, target.falls) + sum(all monsters, target.falls)
  length: {value: time, when: won}
  left: players.bag + sum(all players, target.healing_done)
`, d.oneOf("1", "2", "d2"), d.attack(), d.attack(), cooldown, d.oneOf("1", fmt.Sprint(1+d.ifLarge(4))), moves,
		length, tick, d.defenses(2), d.triggers(12),
		d.unit(d.IntN(3) == 0), d.some(3, `on_wave_end: "equip(kit, any, power)"`)+
			d.some(4, `on_fallen_turn: "if chance(50%) { revive(self, 1) }"`),
		d.unit(d.IntN(8) == 0), d.triggers(20), d.oneOf("strike", "lunge", "jab"), d.triggers(30),
		d.terms(), side("a"), monsters), ", , ", ", ")
}
