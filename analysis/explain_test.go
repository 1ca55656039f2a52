package analysis

import (
	"math"
	"reflect"
	"slices"
	"testing"

	"github.com/oddsmith/oddsmith/sim"
	"github.com/oddsmith/oddsmith/sim/inspect"
)

func mustExplain(t *testing.T, s sim.Scenario) *ExplainResult {
	t.Helper()
	r, err := Explain(t.Context(), s, ExplainOptions{Options{Fights: 20, Workers: 1}})
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func TestHitsToFellByHand(t *testing.T) {
	for _, c := range []struct {
		amounts, chances []float64
		hp               float64
		want             HitsToFell
	}{
		{[]float64{0.1}, []float64{1}, 0.1 + 0.2, HitsToFell{3, 3, 3, 3, false}},
		{[]float64{1, 2}, []float64{0.5, 0.5}, 3, HitsToFell{2, 3, 3, 2.25, false}},
		{[]float64{0, 5}, []float64{0.75, 0.25}, 10, HitsToFell{2, 0, 2, 8, false}},
		{[]float64{1, 3}, []float64{0.5, 0.5}, 1e6, HitsToFell{333334, 1e6, 1e6, 500000.625, true}},
	} {
		if got := hitsOf(inspect.Attack{Amounts: c.amounts, Chances: c.chances}, c.hp); *got != c.want {
			t.Errorf("%v on %v hp: %+v, want %+v", c.amounts, c.hp, *got, c.want)
		}
	}
}

func TestExplainTracesStats(t *testing.T) {
	r := mustExplain(t, writtenGame(t, `
stats: {con: 2d6, hp: con * 2}
traits: {perk: {tough: {hp: +50%}}}
actions: {strike: {hit: d20 >= 8, damage: d4}}
units: {base: {hp: con + d2, actions: [strike]}, hero: {like: base, perk: {tough: 1, none: 3}}}
encounters: {e: {players: hero, monsters: {unit: base, hp: 2}}}`))
	if len(r.Builds) != 3 {
		t.Fatalf("builds: %+v", r.Builds)
	}
	tough, hp := r.Builds[0], r.Builds[0].Stats[0]
	terms := []sim.Term{
		{Kind: sim.TermUnit, From: "base", Text: "con + d2"}, {Kind: sim.TermTrait, From: "tough", Text: "+50%"},
	}
	if tough.Name != "hero (tough)" || tough.Chance != 0.25 || hp.Low != 4.5 || hp.High != 21 ||
		!alike(hp.Mean, 8.5*1.5) || !reflect.DeepEqual(hp.Terms, terms) {
		t.Errorf("%s, at %v: %+v", tough.Name, tough.Chance, hp)
	}
	if a := r.Attacks[0]; !alike(a.Hit.Value, 0.65) || len(a.Damage) != 4 || !alike(a.Mean.Value, 0.65*2.5) ||
		math.Abs(a.Hits.Mean-1.25) > 1e-9 {
		t.Errorf("%+v", a)
	}
}

func TestNeverIsSaidOnlyWhereNothingCanChangeIt(t *testing.T) {
	const rules = `
stats: {hp: 10, armor: 0, rage: 0}
statuses: {hidden: {turns: 1}}
actions:
  poke: {damage: 3 + rage - target.armor}
  late: {when: round > 3, damage: 1}
  picky: {when: target is players, damage: 1}
units: {a: {actions: [poke]}, b: {actions: [poke]}}
encounters: {e: {players: a, monsters: b}}`
	for _, c := range []struct {
		attacker, target string
		never            bool
	}{
		{"", "armor: 3", true},
		{"", "on_attacked: 'if attacker is a { cancel }'", true},
		{"", "on_damage: amount = 0", true},
		{"actions: [picky]", "", true},
		{"actions: []", "", true},
		{"", "armor: 2..6", false},
		{"on_turn_end: rage += 1", "armor: 3", false},
		{"", "armor: 3, on_hurt: armor -= 1", false},
		{"", "on_start: 'apply(self, hidden)', on_attacked: 'if self is hidden { cancel }'", false},
		{"actions: [late]", "", false},
		{"actions: [], on_round_end: 'if round > 2 { for enemies { damage(target, 1) } }'", "", false},
	} {
		s := writtenGame(t, rules)
		s.Players, s.Monsters = "{unit: a, "+c.attacker+"}", "{unit: b, "+c.target+"}"
		if got := mustExplain(t, s).Harmless; !reflect.DeepEqual(got, []HarmlessPair{{"a", "b", false, c.never}}) {
			t.Errorf("%+v: %+v", c, got)
		}
	}
}

func TestActionsThatCanNeverBeUsed(t *testing.T) {
	r := mustExplain(t, writtenGame(t, `
stats: {hp: 10, mana: 2, rage: 0}
actions:
  blow: {damage: 1}
  strike: {like: blow, do: rage += 1}
  meteor: {cost: {mana: 3}, damage: 9}
  frenzy: {cost: {rage: 3}, damage: 9}
  spent: {uses: 0, damage: 1}
  smite: {when: target is ghost, damage: 1}
  bless: {damage: 2}
  kick: {damage: 1}
  forgotten: {damage: 1}
units:
  hero: {actions: [meteor, frenzy, spent, smite, bless if target is ghost, strike, kick]}
  rat: {actions: [strike]}
  ghost: {like: rat}
encounters: {e: {players: hero, monsters: rat}}`))
	want := []UnusableAction{
		{"hero", "meteor", sim.BarCost, "mana"}, {"hero", "spent", sim.BarUses, ""}, {"hero", "smite", sim.BarWhen, ""},
		{"hero", "bless", sim.BarIf, ""}, {"hero", "kick", sim.BarShadow, "strike"},
	}
	if !reflect.DeepEqual(r.Unusable, want) || !reflect.DeepEqual(r.Orphans, []string{"forgotten"}) ||
		len(r.Unused) != len(want) {
		t.Errorf("unusable %v, orphans %v, unused %v", r.Unusable, r.Orphans, r.Unused)
	}
}

func TestExplainSaysNeverOnlyWhereNoMechanicCanChangeThat(t *testing.T) {
	const rules = `
stats: {hp: 9, coins: {value: d6, shared: true}}
statuses:
  veiled: {hidden: true, turns: 1}
  marked: {max_stacks: 3}
  warded: {turns: 1, takes: {fire: 0}}
actions:
  poke: {damage: 1}
  torch: {damage: {fire: 3}}
  reap: {damage: "stacks(target, marked)"}
  gloat: {damage: kills + wave - 1}
  call: {target: self, uses: 1, do: summon(imp)}
  bribe: {cost: {coins: 6}, damage: 1}
  ransom: {cost: {coins: 7}, damage: 1}
  card: {damage: 2}
units:
  u: {actions: [poke]}
  imp: {actions: [poke]}
  holder: {deck: card, actions: [card], on_start: draw(1)}
encounters: {e: {players: u, monsters: u}}`
	for _, c := range []struct {
		attacker, target string
		never            bool
		bars             []sim.Bar
	}{
		{"actions: [torch]", "takes: {fire: 0}", true, nil},
		{"actions: [torch]", "on_start: 'apply(self, warded)'", false, nil},
		{"actions: [reap]", "on_turn_end: 'apply(self, marked)'", false, nil},
		{"actions: [gloat]", "", false, nil},
		{"actions: [call]", "", false, nil},
		{"actions: [], on_enemy_turn_end: 'damage(target, 1)'", "", false, nil},
		{"actions: [poke, torch]", "on_start: 'apply(self, veiled)'", false, nil},
		{"actions: [bribe, ransom]", "", false, []sim.Bar{sim.BarCost}},
		{"actions: [card]", "", true, []sim.Bar{sim.BarDeck}},
		{"actions: [card, poke], deck: card, on_start: draw(1)", "", false, nil},
		{"actions: [{poke: 0, call: 1}, torch]", "", false, []sim.Bar{sim.BarWeight}},
	} {
		s := writtenGame(t, rules)
		s.Players, s.Monsters = "{unit: u, "+c.attacker+"}", "{unit: imp, "+c.target+"}"
		r := mustExplain(t, s)
		var bars []sim.Bar
		for _, u := range r.Unusable {
			bars = append(bars, u.Bar)
		}
		never := slices.ContainsFunc(r.Harmless, func(h HarmlessPair) bool { return h.Attacker == "u" && h.Never })
		if never != c.never || !slices.Equal(bars, c.bars) {
			t.Errorf("%s against {%s}: %+v, %+v", c.attacker, c.target, r.Harmless, r.Unusable)
		}
	}
}
