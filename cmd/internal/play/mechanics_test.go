package play

import (
	"strings"
	"testing"
)

func begun(t *testing.T, rules string) *player {
	t.Helper()
	p := sit(t, written(t, rules), 1)
	p.clickOn("[GO]")
	return p
}

func TestAHandIsPlayed(t *testing.T) {
	p := begun(t, `
stats: {hp: 20, block: 0, gold: {value: 3, shared: true}}
statuses: {venom: {max_stacks: 9}, veiled: {hidden: true}}
actions:
  cut: {cost: {gold: 1}, damage: 6, do: "stack(target, venom, 2); block += 4"}
  call: {target: self, exhaust: true, do: summon(imp)}
  curse: {}
units:
  witch: {deck: "2 cut, call, curse", actions: [cut, call], on_turn_start: draw(4)}
  imp: {on_start: "apply(self, veiled)"}
  rat: {}
fight: {actions_per_turn: 9, max_rounds: 1, at_max_rounds: win}
encounters: {e: {players: witch, monsters: rat}}
measures: {gold_left: players.gold}`)
	p.sees("After 1 round it is a win.", "Party's gold 3/3", "Hand 2 cut, call, curse", "draw pile 0, discards 0")
	p.keys("2 1")
	p.sees("(imp)", "Hand cut, curse", "discards 1, exhausted 1", "venom ×2", "block 4", "gold 2/3", "2 end turn")
	if strings.Contains(p.screen(), "2 call") {
		t.Errorf("a card that is not in the hand is offered:\n%s", p.screen())
	}
	p.keys("2")
	p.sees("Victory at the round limit", "gold_left 2")
}

func TestAWalkAndABlastAreShownBeforeTheyAreMade(t *testing.T) {
	p := begun(t, `
stats: {hp: 20}
statuses: {sheltered: {}}
actions:
  blast: {range: 9, area: 1, friendly_fire: true, damage: 5}
  run: {move: toward, steps: 4}
units: {mage: {actions: [run, blast]}, rat: {}}
fight:
  actions_per_turn: 2
  board: {diagonals: false, terrain: {F: {status: sheltered, cost: 2}}, map: [P..FMM.M]}
encounters: {e: {players: mage, monsters: 3 rat}}`)
	p.sees(" F+", "F: sheltered, cost 2")
	p.keys("h")
	p.sees("walk to 4,1")
	p.keys("h right right right")
	p.sees("Walk to 4,1  F: sheltered")
	p.keys("enter")
	p.sees("mage moves 3 squares to 4,1", "mage gets the status sheltered")
	p.clickOn("blast")
	p.sees("blast on rat 1  also catches mage, rat 2")
	p.keys("tab")
	p.sees("blast on rat 2  also catches rat 1", " * ")
	p.keys("enter")
	for i, want := range []float64{20, 15, 15, 20} {
		if hp := p.battle.units[i].HP(); hp != want {
			t.Errorf("the blast leaves unit %d with %v hp, want %v", i, hp, want)
		}
	}
}

func TestSecondsAreShown(t *testing.T) {
	p := begun(t, `
stats: {hp: 20}
statuses: {burning: {lasts: 4s, every: 1s, on_tick: "damage(self, 1)"}}
actions: {torch: {cooldown: 8s, damage: 1, apply: burning}}
units: {imp: {actions: [torch]}, rat: {}}
fight: {order: {delay: 1.5}}
encounters: {e: {players: imp, monsters: 2 rat}}`)
	p.keys("1 1")
	p.sees("e  3s", "burning (2.5s)", "ready in 6.5s", "2.50s: rat 1 takes 1 damage")
}

func TestEveryStarterCanBePlayed(t *testing.T) {
	for name := range strings.FieldsSeq("autobattler d20 deckbuilder jrpg roguelike shooter tactics wargame") {
		p := sit(t, shipped(t, name, ""), 1)
		p.clickOn("[GO]")
		for range 6 {
			p.keys("enter")
			p.screen()
		}
		p.keys("c")
		p.sees("scroll the log")
	}
}
