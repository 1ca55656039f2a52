package engine_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/oddsmith/oddsmith/sim/internal/check"
	"github.com/oddsmith/oddsmith/sim/internal/engine"
	"github.com/oddsmith/oddsmith/sim/internal/source"
)

func compile(tb testing.TB, text string, options engine.Options) *engine.Fight {
	tb.Helper()
	f, err := tryCompile(tb, text, options)
	if err != nil {
		tb.Fatalf("%v\n%s", err, text)
	}
	return f
}

func tryCompile(tb testing.TB, text string, options engine.Options) (*engine.Fight, error) {
	tb.Helper()
	root, err := source.Text("game.yaml", text)
	if err != nil {
		tb.Fatalf("%v\n%s", err, text)
	}
	game, _, err := check.Game(root)
	if err != nil {
		tb.Fatalf("%v\n%s", err, text)
	}
	return engine.New(game, game.Encounters[0], options)
}

// An author writes small games at random.
type author struct{ *rand.Rand }

func newAuthor(seed int) author { return author{rand.New(rand.NewPCG(uint64(seed), 1))} }

func (a author) oneOf(texts ...string) string { return texts[a.IntN(len(texts))] }

// maybe is empty two times in three.
func (a author) maybe(texts ...string) string {
	if a.IntN(3) > 0 {
		return ""
	}
	return a.oneOf(texts...)
}

func (a author) blow() string {
	return a.oneOf(
		`damage: power + d3`,
		`hit: 70%, damage: "max(1, power + d2 - target.armor)"`,
		`hit: d6 + power > 3 + target.armor, damage: 2d2kh1 + 1`,
		`let: {roll: d4}, hit: roll > 1, damage: "if(roll == 4, 2, 1) * power"`,
		`hit: 90%, damage: "edge * if(chance(25%), 2, 1)"`,
		`damage: "one_of(0, 2.5, power) + (1..2)"`,
	)
}

// game has at most size units a side. A plain one only trades blows.
func (a author) game(size int, plain bool, fight string) string {
	extra := func(texts ...string) string {
		if plain {
			return ""
		}
		return a.maybe(texts...)
	}
	unit := func() string {
		return fmt.Sprintf("{hp: %s, power: %s, %s %s actions: [%s strike]}",
			a.oneOf("5", "7", "4..5"), a.oneOf("1", "2", "3"), a.maybe("kit: any,", "kit: blade | none,"),
			extra(`on_hurt: "if chance(50%) { damage(attacker, 1) }",`, `on_kill: "heal(self, 2)",`, `on_hit: target.armor -= 1,`,
				`on_attacked: "if chance(20%) { use(special, attacker); cancel }",`, `on_turn_end: "if hp < 2 and chance(50%) { leave }",`),
			extra("mend if target.hp < 3,", "special | strike,", "special if chance(50%),", "raise,"))
	}
	side := func(unit string) string { return fmt.Sprintf("%d %s", 1+a.IntN(size), unit) }
	monsters := "monsters: " + side("c | b")
	if extra("waves") != "" {
		monsters = "waves: [b, c]"
	}
	return strings.NewReplacer("STRIKE", a.blow(), "SPECIAL", a.blow(), "PICK", a.oneOf("random", "first", "lowest target.hp", "highest edge"),
		"MORE", a.oneOf("apply: burning", "apply: dazed, uses: 1", "apply: weak, cooldown: 1", "times: 2", "target: enemies"),
		"UNIT_A", unit(), "UNIT_B", unit(), "UNIT_C", unit(), "PLAYERS", side("a"), "MONSTERS", monsters, "FIGHT", fight).Replace(`
stats: {hp: 1, power: 1, armor: {value: 1, min: 0}}
formulas:
  edge: max(1, power + min(armor, 1) - target.armor + abs(power - target.power) / 2)
actions:
  strike: {pick: PICK, STRIKE}
  special: {SPECIAL, MORE}
  mend: {target: ally, uses: 1, heal: d2 + 1}
  raise: {target: fallen, uses: 1, do: "revive(target, 2)"}
  advance: {move: toward, pick: highest edge / distance}
statuses:
  burning: {turns: 2, on_turn_start: "damage(self, 1)"}
  dazed: {turns: 1, skip: true}
  weak: {turns: 2, power: -50%}
traits:
  kit: {blade: {power: +1}, mail: {armor: +1, hp: +20%}}
units:
  a: UNIT_A
  b: UNIT_B
  c: UNIT_C
fight: {FIGHT}
encounters:
  it: {players: PLAYERS, MONSTERS}
`)
}

// melee changes nothing in a fight but hp, uses and statuses.
func (a author) melee() string {
	tactics := func() string {
		return a.maybe("mend if target.hp < 50% * target.max_hp,", "drink if hp <= 2,") + a.maybe("special if target.hp > hp,", "special,", "guard,") + "strike"
	}
	pick := func() string {
		return a.oneOf("random", "first", "lowest target.hp", "lowest target.hp", "highest target.hp")
	}
	return fmt.Sprintf(`
stats: {hp: 1, power: 1, armor: 1}
formulas: {edge: power + 1}
actions:
  strike: {pick: %s, %s}
  special: {pick: %s, %s, apply: %s, uses: 2}
  mend: {target: ally, pick: %s, uses: 2, hit: 80%%, heal: d3}
  drink: {target: self, uses: 1, heal: 4}
  guard: {target: ally, uses: 1, apply: burning}
statuses:
  dazed: {turns: 1, skip: true}
  burning: {turns: 2, on_turn_start: "damage(self, d2)"}
  cursed: {on_turn_start: "damage(self, 0.5)"}
units:
  a: {hp: 9, power: 2, actions: [%s]}
  b: {hp: "one_of(0, 3, 4, 5, 6, 7, 8, 9, 6, 5)", actions: [%s]}
  c: {hp: 7, armor: 0, actions: [%s]}
fight: {%s}
encounters: {it: {players: %d %s, monsters: %d %s}}`, pick(), a.blow(), pick(), a.blow(), a.oneOf("dazed", "burning", "cursed"), pick(),
		tactics(), tactics(), tactics(), a.oneOf("", "order: coin", "order: {initiative: d6 + power}", "fallen_strike: true", "max_rounds: 3"),
		1+a.IntN(4), a.oneOf("a", "a | c"), 1+a.IntN(5), a.oneOf("c", "b | c"))
}

func (a author) terms() string {
	return a.oneOf("order: listed", "order: coin", "order: shuffle", "order: {initiative: d2 + power}", "order: {delay: 2 / power}",
		"order: {initiative: d2, each_round: true}", "fallen_strike: true", "actions_per_turn: d2") + ", max_rounds: " + a.oneOf("3", "12")
}
