package sim_test

// Places where two rules meet in the lowering, each with a figure that follows on paper.

import (
	"math"
	"testing"

	"github.com/oddsmith/oddsmith/sim"
	"github.com/oddsmith/oddsmith/sim/inspect"
)

// wantMeasured holds a game's one measure, m, to a mean when it is solved and sampled. If it
// never varies, a told fight must end with it too.
func wantMeasured(t *testing.T, s sim.Scenario, want float64) {
	t.Helper()
	solved, err := sim.Solve(t.Context(), s, sim.SolveOptions{})
	if err != nil {
		t.Fatal(err)
	}
	if got := solved.Figures["m"]; !(math.Abs(got-want) <= 1e-9) {
		t.Errorf("solved as %v, want %v", got, want)
	}
	const fights = 2000
	m := tallyOf(t, sim.Job{Scenario: s, Seed: 1, Fights: fights}).Figures["m"]
	if !(math.Abs(m.Mean()-want) <= 4.5*math.Sqrt(m.Variance()/fights)) {
		t.Errorf("sampled as %v, want %v", m.Mean(), want)
	}
	if m.Variance() > 0 {
		return
	}
	f, err := s.Start(1, 0)
	for err == nil && f.Measures() == nil {
		_, err = f.Step()
	}
	if err != nil {
		t.Fatal(err)
	}
	if got := f.Measures()[0]; got != want {
		t.Errorf("told as %v, want %v", got, want)
	}
}

func TestATablesSecondKeyFollowsTheActionAfterDamageWithoutOne(t *testing.T) {
	wantMeasured(t, scenarioFrom(t, `
stats: {hp: 100}
traits: {kind: {plant: {}, rock: {}}}
tables: {effect: {plant: {fire: 2, water: 0.5, default: 1}, default: 1}}
actions:
  burn: {damage: 10, element: fire}
  soak: {damage: 10, element: water}
units:
  hero: {actions: [burn if round == 1, soak], on_start: "for enemies { damage(target, 1) }"}
  tree: {kind: plant, on_damage: "amount *= effect[kind, action.element]"}
fight: {max_rounds: 2}
measures: {m: "sum(all monsters, target.damage_taken)"}
encounters: {e: {players: hero, monsters: tree}}`), 1+20+5)
}

// So wide a roll makes a listed fight pause at its next draw, which is that of the target.
func TestTargetsAreDrawnAfterAWideRoll(t *testing.T) {
	const rules = `
stats: {hp: 10, luck: 0}
actions:
  walk: {move: toward}
  shoot: {range: 3, damage: 1}
  volley: {range: 3, targets: 2, damage: 1}
units:
  hero: {on_turn_start: luck = d100}
  rock: {}
fight: {max_rounds: 1, board: {map: "M..P..M"}}
measures: {m: "sum(all players, abs(target.x - 4) + target.damage_dealt)"}
encounters: {e: {players: hero, monsters: 2 rock}}`
	for action, want := range map[string]float64{"walk": 1, "shoot": 1, "volley": 2} {
		t.Run(action, func(t *testing.T) {
			s := scenarioFrom(t, rules)
			s.Players = "{unit: hero, actions: [" + action + "]}"
			wantMeasured(t, s, want)
		})
	}
}

// A side that is not the file's is solved by a program for every unit of the game as it was loaded.
func TestAChangeTakesAFormulaOutOfATrait(t *testing.T) {
	s := scenarioFrom(t, `
stats: {hp: 100, attack: d2, level: 10}
traits: {weapon: {sword: {attack: +level}}}
actions: {swing: {damage: attack}}
units:
  hero: {weapon: sword, actions: [swing]}
  rock: {}
fight: {max_rounds: 1}
measures: {m: "sum(all players, target.damage_dealt)"}
encounters: {e: {players: hero, monsters: rock}}`)
	s.Players = "hero"
	wantMeasured(t, s, 1.5+10)
	s.Set = []sim.Setting{{Path: "sword.attack", Value: "+3"}}
	wantMeasured(t, s, 1.5+3)
}

func TestACardCostsWhatItDidInTheHand(t *testing.T) {
	wantMeasured(t, scenarioFrom(t, `
stats: {hp: 100, energy: 1}
actions: {swing: {cost: {energy: 4 - hand}, damage: 1}}
units:
  hero: {deck: 3 swing, actions: [swing], on_start: draw(3)}
  rock: {}
fight: {max_rounds: 1}
measures: {m: "sum(all players, target.energy)"}
encounters: {e: {players: hero, monsters: rock}}`), 1-(4-3))
}

func TestACooldownOfZeroLastsThroughTheCountdown(t *testing.T) {
	s := scenarioFrom(t, `
stats: {hp: 100}
actions:
  poke: {damage: 1}
  counter: {cooldown: 0, damage: 1}
statuses: {fuse: {turns: 1, on_remove: "for enemies { damage(target, 1) }"}}
units:
  hero: {actions: [poke], on_start: "apply(self, fuse)"}
  guard: {on_hurt: use(counter)}
  watcher: {like: guard, on_enemy_turn_end: hp += 0}
fight: {max_rounds: 2}
measures: {m: "sum(all players, target.damage_taken)"}
encounters: {e: {players: hero, monsters: guard}}`)
	for _, s.Monsters = range []string{"guard", "watcher"} {
		wantMeasured(t, s, 2) // one counter in each of the hero's turns
	}
}

func TestACooldownOfZeroLastsThroughAFallenTurn(t *testing.T) {
	wantMeasured(t, scenarioFrom(t, `
stats: {hp: 100}
actions: {counter: {cooldown: 0, damage: 1}}
units:
  hero: {}
  ghost: {on_start: hp = 0, on_fallen_turn: "for enemies { repeat 3 { damage(target, 1) } }"}
  guard: {on_hurt: use(counter)}
fight: {max_rounds: 2}
measures: {m: "sum(all players, target.damage_taken)"}
encounters: {e: {players: "hero, ghost", monsters: guard}}`), 2)
}

func TestAProbedTurnEndsWhenItsTargetLeaves(t *testing.T) {
	f, err := scenarioFrom(t, `
stats: {hp: 100, energy: 3}
actions: {swing: {cost: {energy: 1}, damage: 2}}
units:
  hero: {actions: [swing]}
  coward: {on_hurt: leave}
fight: {actions_per_turn: 3}
encounters: {e: {players: hero, monsters: coward}}`).Start(1, 0)
	if err != nil {
		t.Fatal(err)
	}
	threat, err := inspect.SpecimenOf(f, 0).Against(t.Context(), inspect.SpecimenOf(f, 1), inspect.ProbeOptions{})
	if err != nil || threat.PerTurn != 2 {
		t.Errorf("a turn deals %v (%v), want 2", threat.PerTurn, err)
	}
}
