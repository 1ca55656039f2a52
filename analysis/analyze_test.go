package analysis

import (
	"context"
	"errors"
	"math"
	"reflect"
	"slices"
	"testing"

	"github.com/oddsmith/oddsmith/sim"
)

// brawl is a game in which a unit's worth is its hp times its attack.
func brawl(t *testing.T, players, monsters string) sim.Scenario {
	t.Helper()
	s := writtenGame(t, `
stats: {hp: 10, attack: 1}
actions: {strike: {damage: attack}}
units: {u: {actions: [strike]}}
encounters: {e: {players: u, monsters: u}}`)
	s.Players, s.Monsters = players, monsters
	return s
}

func mustAnalyze(t *testing.T, s sim.Scenario, seed uint64) *AnalyzeResult {
	t.Helper()
	r, err := Analyze(t.Context(), s, AnalyzeOptions{Options{Seed: seed, Fights: 4, Workers: 1}})
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func alike(a, b float64) bool { return a == b || math.Abs(a-b) < 1e-9 }

func TestClassicOddsByHand(t *testing.T) {
	for _, c := range []struct {
		name, players, monsters string
		conservative, raw       float64
	}{
		{"three monsters on one", "u", "3 u", -3, -3},
		{"hp 40 and attack 3 against hp 10 and attack 2", "{unit: u, hp: 40, attack: 3}", "{unit: u, attack: 2}", 6, 6},
		{"cannot be hurt", "u", "{unit: u, attack: 0}", 10, math.Inf(1)},
		{"neither can hurt", "{unit: u, attack: 0}", "{unit: u, attack: 0}", 1, 1},
	} {
		got := mustAnalyze(t, brawl(t, c.players, c.monsters), 1).Classic
		if !alike(float64(got.Conservative), c.conservative) || !alike(float64(got.Raw), c.raw) {
			t.Errorf("%s: %v and %v, want %v and %v", c.name, got.Conservative, got.Raw, c.conservative, c.raw)
		}
	}
}

func TestTheAverageOpponentHasTheMiddleOfEachRange(t *testing.T) {
	// Against armor 10 the heavy blow is the better, and against the monsters' own 0 the quick ones are.
	s := writtenGame(t, `
stats: {hp: 10, armor: {value: 0, min: 0, max: 20}}
actions:
  heavy: {damage: 20 - target.armor}
  quick: {times: 3, damage: 11 - target.armor}
units: {fencer: {actions: [quick]}, smith: {actions: [heavy]}}
encounters: {e: {players: [fencer, smith], monsters: 2 smith}}`)
	if first := mustAnalyze(t, s, 1).Classic.Pairings[0]; first.Player != 1 {
		t.Errorf("the first pairing is %+v, want the smith's", first)
	}
}

// In SCombat, might is hp * aim * best blow * quickness, and aim is 50% and 1.25 points for each point of edge.
func TestAFilesOwnAttackRatioOnPaper(t *testing.T) {
	s := shippedGame(t, "scombat")
	s.Players = "{unit: player, hp: 40, strength: 5, agility: 12, quickness: 2, armor: 4}"
	s.Monsters = "{unit: monster, hp: 30, strength: 9, agility: 10, quickness: 1, armor: 10}"
	f, err := s.Start(1, 0)
	if err != nil {
		t.Fatal(err)
	}
	const player, monster = 40 * 0.6 * (15 + 5 - 10) * 2, 30 * 0.4 * (15 + 9 - 4) * 1
	for unit, want := range []float64{player / monster, monster / player} {
		if m, err := AttackRatio(t.Context(), f, unit, 1-unit); err != nil || !alike(m.Ratio.Value, want) {
			t.Errorf("unit %d has %v, want %v: %v", unit, m.Ratio, want, err)
		}
	}
}

func TestDamagePerTurnByHand(t *testing.T) {
	const rules = `
stats: {hp: 10, mana: 0}
statuses: {poison: {turns: 3, on_turn_start: "damage(self, 2)"}}
actions:
  poke: {damage: 1}
  swing: {hit: 50%, damage: 2d6, miss: "damage(target, 1)"}
  flurry: {times: 3, damage: 20}
  both: {target: self, do: use(poke); use(swing)}
  sting: {target: enemy, hit: 50%, apply: poison}
  slay: {do: target.hp = 0}
  bolt: {cost: {mana: 1}, damage: 9}
  shoot: {range: 5, when: distance >= 3, damage: distance}
  brace: {target: self, do: mana += 1}
  volley: {damage: d2, do: "repeat 20 { mana += d2 }"}
units: {u: {actions: [poke]}}
fight: {board: {width: 9, height: 2}}
encounters: {e: {players: u, monsters: u}}`
	for _, c := range []struct {
		attacker, target string
		want             float64
	}{
		{"actions: [swing]", "", 4},
		{"actions: [flurry]", "", 60},
		{"actions: [both]", "", 5},
		{"actions: [sting]", "", 1},
		{"actions: [slay]", "", 10},
		{"actions: [bolt, poke]", "", 1},
		{"actions: [bolt, poke], mana: 1", "", 9},
		{"actions: [bolt, brace]", "", 9},
		{"actions: [poke | brace]", "", 0.5},
		{"actions: [flurry if chance(10%), poke]", "", 6.9},
		{"actions: [shoot]", "", 3},
		{"actions: [], on_turn_end: 'for enemies { damage(target, d3) }'", "", 2},
		{"actions: [bolt], on_start: mana = 0", "on_damage: amount /= 3", 3},
		{"actions: [poke]", "on_attacked: 'if chance(25%) { cancel }'", 0.75},
		{"actions: [poke]", "on_attacked: cancel", 0},
		{"actions: [volley]", "", 1.5},
	} {
		s := writtenGame(t, rules)
		s.Players, s.Monsters = "{unit: u, "+c.attacker+"}", "{unit: u, "+c.target+"}"
		f, err := s.Start(1, 0)
		if err != nil {
			t.Fatal(err)
		}
		m, err := AttackRatio(t.Context(), f, 0, 1)
		sampled := c.attacker == "actions: [volley]"
		if got := m.Deals.PerTurn; err != nil || m.Sampled != sampled ||
			!alike(got.Value, c.want) && !(sampled && math.Abs(got.Value-c.want) < 2*got.Margin()) {
			t.Errorf("%s against {%s}: %+v, want %v: %v", c.attacker, c.target, m.Deals, c.want, err)
		}
	}
}

func TestProbingLeavesTheFightAlone(t *testing.T) {
	for _, name := range []string{"scombat", "lantern-road"} {
		s := shippedGame(t, name)
		probed, _ := s.Start(2, 0)
		plain, _ := s.Start(2, 0)
		for range 150 {
			if _, _, err := Tide(t.Context(), probed); err != nil {
				t.Fatal(err)
			}
			got, _ := probed.Step()
			if want, _ := plain.Step(); !reflect.DeepEqual(got, want) {
				t.Fatalf("%s: a probed fight gives %v, not %v", name, got, want)
			}
		}
	}
}

func TestFrozenPartiesAreTheDrawnOnesOnAnySeed(t *testing.T) {
	rolled := writtenGame(t, `
stats: {con: {value: 3d6, min: 3, max: 18}, hp: con * 2 + d4, attack: {value: d6, min: 1, max: 6}}
traits:
  perk: {tough: {hp: +15%}, keen: {attack: +2}, "odd one": {hp: +con}}
  kind: {big: {perk: tough, hp: +3}}
actions: {strike: {damage: attack}}
units: {a: {actions: [strike], names: [Ann, "B, Jr."], kind: big | none}, b: {like: a, perk: [any, any]}}
encounters:
  e:
    players: {unit: a | b, count: 2d3, quota: {con: {value: 9, share: 50%}}}
    waves: [[{unit: b, count: 3, hp: 5 + d20}, a], b]`)
	nudged := rolled
	nudged.Monsters = "{unit: b, count: 3, hp: 5 + d20}, a"
	nudged.Nudge, nudged.Give = []sim.Nudge{{Unit: "a", Stat: "hp", By: 2}}, []sim.Gift{
		{Unit: "b", Group: "perk", Option: "keen"},
	}
	for _, s := range []sim.Scenario{rolled, nudged, shippedGame(t, "attack-the-monsters")} {
		for seed := range uint64(10) {
			drawn, _ := s.Start(seed, 0)
			frozen, err := mustAnalyze(t, s, seed).Frozen.Start(seed+100, 7)
			if err != nil {
				t.Fatal(err)
			}
			if !slices.EqualFunc(drawn.Units(), frozen.Units(), func(a, b sim.Unit) bool {
				return a.Kind == b.Kind && a.Name == b.Name && slices.Equal(a.Traits, b.Traits) &&
					slices.EqualFunc(a.Stats, b.Stats, alike)
			}) {
				t.Fatalf("drawn %v\nfrozen %v", drawn.Units(), frozen.Units())
			}
		}
	}
}

func TestAStoppedAnalysisReturnsTheContextsError(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Analyze(ctx, shippedGame(t, "scombat"), AnalyzeOptions{Options{}}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestAnalyzeFightsEveryWave(t *testing.T) {
	s := writtenGame(t, `
stats: {hp: 10}
actions: {strike: {hit: 50%, damage: d6}}
units: {hero: {hp: 20, actions: [strike]}, rat: {hp: 2, actions: [strike]}, dragon: {hp: 60, actions: [strike]}}
encounters: {cave: {players: hero, waves: [rat, dragon]}}`)
	r, err := Analyze(t.Context(), s, AnalyzeOptions{Options{Exact: true}})
	want := mustRun(t, s, Options{Exact: true}).Outcomes.Win.Value
	if err != nil || want > 0.01 || !alike(r.Odds().Share(), want) || r.Classic.Conservative != 10 {
		t.Errorf("%+v, want a win rate of %v: %v", r, want, err)
	}
}

func TestDamagePerTurnOfIntricateTurns(t *testing.T) {
	const rules = `
stats: {hp: 50, mana: 3, intent: 0, plays: 1, pace: 1, coins: {value: d3, shared: true}}
statuses:
  veiled: {hidden: true}
  venom: {turns: 3, max_stacks: 9, on_turn_start: "damage(self, stacks(self, venom))"}
actions:
  poke: {damage: 1}
  smash: {damage: 9}
  bolt: {cost: {mana: 1}, damage: 5}
  cut: {damage: 6}
  rare: {damage: 40}
  dud: {}
  maul: {damage: intent}
  toss: {damage: coins}
  fang: {target: enemy, do: "stack(target, venom, 4)"}
  torch: {damage: {fire: 8, cold: 2}}
  call: {target: self, uses: 1, do: "summon(u, 100)"}
units:
  u: {actions: [poke]}
  collector: {deck: "cut, rare, dud", actions: [cut, rare], on_turn_start: draw(1)}
fight: {actions_per_turn: plays}
encounters: {e: {players: u, monsters: u}}`
	for _, c := range []struct {
		attacker, target string
		want             float64
	}{
		{"actions: [{poke: 3, smash: 1}]", "", 3},
		{"actions: [{smash: 0, poke: 1}]", "", 1},
		{"actions: [bolt], plays: 20", "", 15},
		{"actions: [bolt, poke], plays: 5", "", 17},
		{"actions: [rare, cut], deck: 'cut, 3 dud', plays: 9, on_turn_start: draw(2)", "", 3},
		{"actions: [maul if intent > 0, poke], on_round_start: 'intent = one_of(0, 7)'", "", 4},
		{"actions: [fang]", "", 4},
		{"actions: [fang]", "immune: [venom]", 0},
		{"actions: [torch]", "takes: {fire: 50%}", 6},
		{"actions: [smash], on_use: 'if chance(1/3) { cancel }'", "", 6},
		{"actions: [smash]", "on_would_hit: 'if chance(1/3) { cancel }'", 6},
		{"actions: [smash]", "on_start: 'apply(self, veiled)'", 9},
		{"actions: [call, poke]", "", 1},
	} {
		s := writtenGame(t, rules)
		s.Players, s.Monsters = "{unit: u, "+c.attacker+"}", "{unit: u, "+c.target+"}"
		f, err := s.Start(1, 0)
		if err != nil {
			t.Fatal(c.attacker, err)
		}
		if m, err := AttackRatio(t.Context(), f, 0, 1); err != nil || !alike(m.Deals.PerTurn.Value, c.want) {
			t.Errorf("%s against {%s}: %+v, want %v: %v", c.attacker, c.target, m.Deals, c.want, err)
		}
	}
}

func TestOnATimelineTheRatioIsOfTimes(t *testing.T) {
	f, err := writtenGame(t, `
stats: {hp: 50, pace: 1}
tables: {chart: {heavy: 2, light: 3}}
statuses: {burning: {lasts: 9s, every: 0.5s, on_tick: "damage(self, 1)"}}
actions: {smash: {kind: heavy, damage: 9}, torch: {kind: light, damage: 4, apply: burning}}
units:
  slow: {pace: 2, actions: ["smash | torch at highest chart[action.kind]"]}
  quick: {pace: 0.25, actions: ["smash | torch at lowest chart[action.kind]"]}
fight: {order: {delay: pace}}
encounters: {e: {players: slow, monsters: quick}}`).Start(1, 0)
	if err != nil {
		t.Fatal(err)
	}
	// 4 and four ticks in two seconds, against 9 in a quarter of one.
	if m, err := AttackRatio(t.Context(), f, 0, 1); err != nil || m.Deals.PerTurn.Value != 8 ||
		!alike(m.Ratio.Value, 4.0/36) {
		t.Errorf("%+v: %v", m, err)
	}
}
