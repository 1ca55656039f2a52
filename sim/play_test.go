package sim_test

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/oddsmith/oddsmith/configs"
	"github.com/oddsmith/oddsmith/sim"
	"github.com/oddsmith/oddsmith/sim/inspect"
)

// A table is a fight with a human at it.
type table struct {
	*testing.T
	*sim.Fight
	events []sim.Event
}

func sitDown(t *testing.T, s sim.Scenario, seed uint64) *table {
	t.Helper()
	f, err := s.Start(seed, 0)
	if err != nil {
		t.Fatal(err)
	}
	return &table{T: t, Fight: f}
}

func (t *table) note(events []sim.Event, err error) {
	t.Helper()
	if t.events = append(t.events, events...); err != nil {
		t.Fatal(err)
	}
}

func (t *table) over() bool {
	_, over := t.Ending()
	return over
}

// next plays on to the human's next choice.
func (t *table) next() (sim.Choice, bool) {
	for !t.over() {
		if c, open := t.Choice(); open {
			return c, true
		}
		t.note(t.Step())
	}
	return sim.Choice{}, false
}

func (t *table) finish() []sim.Event {
	for t.events = nil; !t.over(); {
		t.note(t.Step())
	}
	return t.events
}

func use(action string, target int) sim.Move {
	return sim.Move{Kind: sim.UseAction, Action: action, Target: target}
}

const moody = `
stats: {hp: 1000}
actions:
  breath: {when: chance(50%), hit: 50%, damage: 1}
  jab: {damage: d2}
  broken: {when: 1 / (hp - hp) > 0, damage: 1}
units:
  dragon: {actions: [jab, breath, broken]}
  post: {actions: [jab]}
fight: {max_rounds: 400}
encounters: {duel: {players: dragon, monsters: post}}`

func playedScenarios(t *testing.T) []sim.Scenario {
	all := []sim.Scenario{scenarioFrom(t, moody)}
	for file, encounter := range map[string]string{
		"attack-the-monsters": "", "marco-and-luis": "campaign", "scombat": "melee", "lantern-road": "fen",
	} {
		game, err := sim.LoadFS(configs.Files, file+".yaml")
		if err != nil {
			t.Fatal(err)
		}
		all = append(all, sim.Scenario{Game: game, Encounter: encounter})
	}
	return all
}

func TestAskingForAChoiceChangesNothing(t *testing.T) {
	for _, s := range playedScenarios(t) {
		for seed := range uint64(3) {
			asked := sitDown(t, s, seed)
			for c, open := asked.next(); open; c, open = asked.next() {
				if again, _ := asked.Choice(); !reflect.DeepEqual(c, again) {
					t.Fatalf("asked twice: %+v, then %+v", c, again)
				}
				if _, err := asked.Play(use("no such action", -1)); !errors.Is(err, sim.ErrIllegalMove) {
					t.Fatalf("an unknown action gave %v", err)
				}
				inspect.Pursuers(asked.Fight, c.Unit, 3)
				asked.note(asked.Step())
			}
			if !slices.Equal(asked.events, sitDown(t, s, seed).finish()) {
				t.Errorf("%q, seed %d: asking changed the fight", s.Encounter, seed)
			}
		}
	}
}

func TestAPositionResumesAnyHumansFight(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, s := range playedScenarios(t) {
		played := sitDown(t, s, 5)
		for range 25 {
			c, open := played.next()
			if !open {
				break
			}
			moves := []sim.Move{{}}
			for _, o := range c.Offers {
				for _, target := range o.Targets {
					moves = append(moves, use(o.Action, target))
				}
			}
			for _, to := range c.Steps {
				moves = append(moves, sim.Move{Kind: sim.StepTo, Square: to})
			}
			if b := played.Board(); b != nil && len(b.Obstacles) > 0 {
				moves = append(moves, sim.Move{Kind: sim.RemoveObstacle, Square: b.Obstacles[0]})
			}
			played.note(played.Play(moves[random.IntN(len(moves))]))
		}
		twin, err := played.Position().Resume(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		if !reflect.DeepEqual(twin.Units(), played.Units()) ||
			!slices.Equal((&table{T: t, Fight: twin}).finish(), played.finish()) {
			t.Errorf("%q: the resumed fight differs", s.Encounter)
		}
	}
}

func TestTheRulesBindAHumanAndTheTacticsDoNot(t *testing.T) {
	game := sitDown(t, scenarioFrom(t, `
stats: {hp: 100, mana: 3}
actions:
  bolt: {cost: {mana: 2}, damage: 1}
  once: {uses: 1, damage: 1}
  slow: {cooldown: 1, damage: 1}
  smite: {when: target is ghoul, damage: 1}
  never: {when: hp < 0, damage: 1}
  idle: {damage: 1}
units:
  hero: {actions: [idle if hp < 0, bolt, once, slow, smite, never]}
  rat: {}
  ghoul: {}
fight: {actions_per_turn: 4}
encounters: {a: {players: hero, monsters: [rat, ghoul]}}`), 1)
	want := func(hindrances ...sim.Hindrance) {
		t.Helper()
		c, _ := game.next()
		for i, o := range c.Offers {
			if o.Hindrance != hindrances[i] {
				t.Errorf("round %d: %s has hindrance %d, want %d", game.Round(), o.Action, o.Hindrance, hindrances[i])
			}
		}
	}
	want(sim.Usable, sim.Usable, sim.Usable, sim.Usable, sim.Usable, sim.Forbidden)
	for _, m := range []sim.Move{
		use("smite", 1), use("never", 1), use("bolt", 0), {Kind: sim.StepTo}, {Kind: sim.RemoveObstacle},
	} {
		if _, err := game.Play(m); !errors.Is(err, sim.ErrIllegalMove) {
			t.Errorf("%+v gave %v", m, err)
		}
	}
	for _, action := range []string{"bolt", "once", "slow", "idle"} {
		game.note(game.Play(use(action, 2)))
	}
	if units := game.Units(); units[0].Stats[1] != 1 || units[1].HP() != 100 || units[2].Stats[0] != 96 {
		t.Errorf("after four blows at the ghoul: %+v", units)
	}
	want(sim.Usable, sim.TooDear, sim.UsedUp, sim.Cooling, sim.Usable, sim.Forbidden)
	for range 2 { // rounds in which nobody does anything are still played
		game.note(game.Play(sim.Move{}))
		want(sim.Usable, sim.TooDear, sim.UsedUp, sim.Usable, sim.Usable, sim.Forbidden)
	}
	if game.over() || game.Round() != 4 {
		t.Errorf("after two skipped turns it is round %d", game.Round())
	}
}

// If the draw of the when served for the hit too, every breath would hit; if a skip
// did not use it up, one refusal would last for ever.
func TestAWhenIsRolledOnceAndNotReused(t *testing.T) {
	game := sitDown(t, scenarioFrom(t, moody), 1)
	breaths := 0.0
	for c, open := game.next(); open; c, open = game.next() {
		move := sim.Move{}
		if c.Offers[1].Hindrance == sim.Usable {
			move, breaths = use("breath", 1), breaths+1
		}
		if game.note(game.Play(move)); c.Offers[2].Hindrance != sim.Faulty {
			t.Fatal("a when that divides by zero is not marked")
		}
	}
	if hits := 1000 - game.Units()[1].Stats[0]; math.Abs(breaths-200) > 40 || math.Abs(hits-100) > 35 {
		t.Errorf("%v breaths and %v hits in 400 rounds, want about 200 and 100", breaths, hits)
	}
}

func TestStepsRangeAndObstacles(t *testing.T) {
	game := sitDown(t, scenarioFrom(t, `
stats: {hp: 100, legs: 3}
actions:
  walk: {move: toward, cost: {legs: 1}}
  throw: {range: 2 * d2, damage: 1}
units:
  hero: {actions: [throw, walk]}
  post: {}
fight:
  board: {map: [".P#..M", "..#..."]}
encounters: {a: {players: hero, monsters: post}}`), 1)
	c, _ := game.next()
	if want := []sim.Square{{X: 0}, {Y: 1}, {X: 1, Y: 1}}; !slices.Equal(c.Steps, want) ||
		c.Offers[1].Hindrance != sim.NoTarget {
		t.Errorf("behind the wall: %+v", c)
	}
	game.note(game.Play(sim.Move{Kind: sim.RemoveObstacle, Square: sim.Square{X: 2}}))
	for _, x := range []int{2, 1, 2} { // the second leads away, as walk itself never would
		game.next()
		game.note(game.Play(sim.Move{Kind: sim.StepTo, Square: sim.Square{X: x}}))
	}
	throws := 0.0
	for range 40 { // at distance 3, the rolled range is enough half of the time
		c, _ = game.next()
		move := sim.Move{}
		if c.Offers[0].Hindrance == sim.Usable {
			move, throws = use("throw", 1), throws+1
		}
		game.note(game.Play(move))
	}
	if units := game.Units(); len(c.Steps) > 0 || units[0].Square.X != 2 || throws < 8 || throws > 32 ||
		units[1].HP() != 100-throws {
		t.Errorf("with no legs left and after %v throws: %+v, %+v", throws, c, units)
	}
}

func TestRolloutsDoNotKnowTheWavesToCome(t *testing.T) {
	game := sitDown(t, scenarioFrom(t, `
stats: {hp: 1}
actions: {hit: {damage: 1}}
units:
  hero: {actions: [hit]}
  rat: {actions: [hit]}
  ogre: {hp: 9, actions: [hit]}
encounters: {a: {players: hero, waves: [rat, rat | ogre]}}`), 1)
	game.next()
	o := sim.RolloutOptions{Seed: 9, Fights: 2000, Moves: []sim.Move{use("hit", 1), {}}}
	r, err := game.Position().Rollouts(t.Context(), o)
	if err != nil {
		t.Fatal(err)
	}
	// A win fells every monster and no player; a loss to the ogre, half of them and the player.
	win := float64(r[0].Outcomes[sim.Win]) / 2000
	if math.Abs(win-0.5) > 0.05 || math.Abs(r[0].Toll.Mean()-(win-(1-win)/2)) > 1e-6 || r[0].Waves[0] != 2000 ||
		r[1].Outcomes[sim.Loss] != 2000 {
		t.Errorf("striking wins %v with toll %v, and skipping gives %v", win, r[0].Toll.Mean(), r[1].Outcomes)
	}
	o.Work = r[0].Work / 10
	if r, _ = game.Position().Rollouts(t.Context(), o); r[0].Fights == 0 || r[0].Fights > 200 ||
		r[1].Fights != r[0].Fights {
		t.Errorf("a tenth of the work gave %d and %d fights", r[0].Fights, r[1].Fights)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err = game.Position().Rollouts(ctx, o); !errors.Is(err, context.Canceled) {
		t.Errorf("once cancelled: %v", err)
	}
}
