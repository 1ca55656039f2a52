package configs_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/oddsmith/oddsmith/configs"
	"github.com/oddsmith/oddsmith/sim"
)

// scenario is a built-in game with settings, each PATH=VALUE.
func scenario(t *testing.T, name string, settings ...string) sim.Scenario {
	t.Helper()
	game, err := sim.LoadFS(configs.Files, name+".yaml")
	if err != nil {
		t.Fatal(err)
	}
	s := sim.Scenario{Game: game}
	for _, setting := range settings {
		path, value, _ := strings.Cut(setting, "=")
		s.Set = append(s.Set, sim.Setting{Path: path, Value: value})
	}
	return s
}

// events plays one fight to its end.
func events(t *testing.T, s sim.Scenario, index int) (all []sim.Event, end sim.Ending) {
	t.Helper()
	fight, err := s.Start(1, int64(index))
	if err != nil {
		t.Fatal(err)
	}
	for {
		if end, over := fight.Ending(); over {
			return all, end
		}
		step, err := fight.Step()
		if err != nil {
			t.Fatal(err)
		}
		all = append(all, step...)
	}
}

// amounts lists the amounts of a unit's events of one kind.
func amounts(all []sim.Event, kind sim.EventKind, unit int) (found []float64) {
	for _, e := range all {
		if e.Kind == kind && e.Unit == unit {
			found = append(found, e.Amount)
		}
	}
	return found
}

// all reports whether there are some amounts, and each is want.
func all(amounts []float64, want float64) bool {
	return len(amounts) > 0 && !slices.ContainsFunc(amounts, func(x float64) bool { return math.Abs(x-want) > 1e-9 })
}

// In a duel the player is unit 0, and the monster unit 1.
const player, monster = 0, 1

func TestWorkedDamageExamples(t *testing.T) {
	for _, c := range []struct {
		name     string
		settings []string
		victim   int
		want     float64
	}{
		{"attack 4 on defense 2", []string{"monster.type=animal", "player.defense=2"}, player, 3},
		{"attack 5 on defense 2", []string{"monster.type=golem"}, monster, 4},
		{"equal defense blocks half", []string{"monster.type=animal", "player.defense=4"}, player, 2},
		{"higher defense blocks half", []string{"monster.type=animal", "player.defense=9"}, player, 2},
		{"a critical strike doubles what is left", []string{"monster.type=golem", "player.crit=100%"}, monster, 8},
	} {
		log, _ := events(t, scenario(t, "attack-the-monsters", append(c.settings, "player.weapon=none")...), 0)
		if blows := amounts(log, sim.Damaged, c.victim); !all(blows, c.want) {
			t.Errorf("%s: the blows are %v, want %v", c.name, blows, c.want)
		}
	}
}

// firstRound is one brother against one enemy for a round, in which he tries one action.
func firstRound(t *testing.T, brother, action, enemy string) sim.Scenario {
	t.Helper()
	s := scenario(t, "marco-and-luis", "brother.actions=["+action+"]", "fight.max_rounds=1")
	s.Players, s.Monsters = brother, enemy
	return s
}

func TestAttackTableOfTheBrothers(t *testing.T) {
	// Damage is k x 12 atk x level 1 / def. Spikes return 5% of 20 hp.
	for _, c := range []struct {
		brother, action, enemy string
		paid, dealt, recoil    float64
	}{
		{"marco", "jump", "goomba", 1, 4, 0},
		{"marco", "hammer", "goomba", 2, 6, 0},
		{"marco", "jump", "spiny", 1, 0, 1},
		{"marco", "hammer", "spiny", 2, 4.5, 0},
		{"marco", "jump", "boo", 1, 4, 0},
		{"marco", "hammer", "boo", 2, 0, 0},
		{"luis", "jump", "goomba", 1, 4, 0},
		{"luis", "hammer", "goomba", 2, 6, 0},
		{"luis", "jump", "spiny", 1, 0, 1},
		{"luis", "hammer", "spiny", 2, 4.5, 0},
		{"luis", "jump", "boo", 0, 0, 0},
		{"luis", "hammer", "boo", 0, 0, 0},
	} {
		t.Run(fmt.Sprint(c.brother, " ", c.action, " ", c.enemy), func(t *testing.T) {
			s := firstRound(t, c.brother, c.action, c.enemy)
			s.Set = append(s.Set, sim.Setting{Path: "goomba.atk", Value: "0"}) // so that all he takes is recoil
			const fights = 200
			var paid, dealt, recoil []float64
			for i := range fights {
				log, _ := events(t, s, i)
				paid = append(paid, amounts(log, sim.CostPaid, player)...)
				dealt = append(dealt, amounts(log, sim.Damaged, monster)...)
				recoil = append(recoil, amounts(log, sim.Damaged, player)...)
			}
			check := func(what string, got []float64, want, share float64) {
				got = slices.DeleteFunc(got, func(x float64) bool { return x == 0 })
				slack := 4 * math.Sqrt(fights*share*(1-share))
				if want == 0 && len(got) > 0 ||
					want != 0 && (!all(got, want) || math.Abs(float64(len(got))-share*fights) > slack) {
					t.Errorf("%s %v in %d of %d fights, want %v in %v of them", what, slices.Compact(slices.Clone(got)),
						len(got), fights, want, share)
				}
			}
			check("paid", paid, c.paid, 1)
			check("dealt", dealt, c.dealt, map[string]float64{"jump": 1, "hammer": 0.75}[c.action])
			check("took", recoil, c.recoil, 1)
		})
	}
}

func TestAttackTableOfTheEnemies(t *testing.T) {
	for _, enemy := range []string{"goomba", "spiny", "boo"} {
		for _, brother := range []string{"marco", "luis"} {
			log, _ := events(t, firstRound(t, brother, "syrup", enemy), 0)
			want := []float64{0.75 * 10 / 3}
			if enemy == "boo" && brother == "marco" {
				want = nil
			}
			if got := amounts(log, sim.Damaged, player); !slices.Equal(got, want) {
				t.Errorf("%s deals %v to %s, want %v", enemy, got, brother, want)
			}
		}
	}
}

// The table's blank cells.
func TestNobodyAttacksTheirOwnSide(t *testing.T) {
	s := scenario(t, "marco-and-luis")
	s.Variants, s.Monsters = []string{"masher"}, "2 goomba, 2 spiny, 2 boo"
	const brothers = 2
	blows := 0
	for i := range 50 {
		log, _ := events(t, s, i)
		for _, e := range log {
			if e.Kind != sim.Damaged {
				continue
			}
			if blows++; (e.Unit < brothers) == (e.Other < brothers) {
				t.Fatalf("fight %d: unit %d hurts unit %d", i, e.Other, e.Unit)
			}
		}
	}
	if blows == 0 {
		t.Error("no blow was struck")
	}
}

func TestMarcoWithoutPointsNeverEndsBoo(t *testing.T) {
	s := scenario(t, "marco-and-luis", "brother.fp=0")
	s.Players, s.Monsters = "marco", "boo"
	if _, end := events(t, s, 0); end.Outcome != sim.Timeout || end.Rounds != 50 {
		t.Errorf("it is a %v after %d rounds, want a timeout after 50", end.Outcome, end.Rounds)
	}
}
