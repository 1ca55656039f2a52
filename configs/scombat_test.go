package configs_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/oddsmith/oddsmith/sim"
	"github.com/oddsmith/oddsmith/sim/inspect"
)

// The stats of SCombat, by their place in sim.Unit.Stats.
const (
	statHP, statStrength, statArmor, statWeaponLow, statWeaponHigh = 0, 1, 7, 8, 9
)

// plainStats leave nothing to luck: a unit with them hits for its weapon's damage, half the time.
const plainStats = "hp: 99, strength: 10, agility: 10, quickness: 1, armor: 10, resiliency: 30"

// sparring is one player against one monster that does nothing, side by side. The player's keys replace plainStats.
func sparring(t *testing.T, player, monster string, settings ...string) sim.Scenario {
	t.Helper()
	s := scenario(t, "scombat", append([]string{
		"fight.board={map: [PM]}", "stats.hp.max=100000",
		"stats.luck={value: 0, min: 0}", "stats.critical_luck={value: 0, min: 0}",
	}, settings...)...)
	s.Players = fmt.Sprintf("{<<: {%s}, unit: player, %s}", plainStats, player)
	s.Monsters = fmt.Sprintf("{<<: {%s, actions: []}, unit: monster, %s}", plainStats, monster)
	return s
}

func begun(t *testing.T, s sim.Scenario, index int) *sim.Fight {
	t.Helper()
	f, err := s.Start(1, int64(index))
	if err != nil {
		t.Fatal(err)
	}
	return f
}

func strike(t *testing.T, s sim.Scenario) inspect.Attack {
	t.Helper()
	f := begun(t, s, 0)
	threat, err := inspect.SpecimenOf(f, 0).Against(t.Context(), inspect.SpecimenOf(f, 1), inspect.ProbeOptions{})
	if err != nil {
		t.Fatal(err)
	}
	return threat.Attacks[0]
}

func tally(t *testing.T, s sim.Scenario, fights int64) sim.Tally {
	t.Helper()
	tallies, err := sim.Pool{}.Run(t.Context(), []sim.Job{{Scenario: s, Seed: 1, Fights: fights}})
	if err != nil {
		t.Fatal(err)
	}
	return tallies[0]
}

func TestWhatMovesTheChanceToHit(t *testing.T) {
	for _, c := range []struct {
		player, monster string
		want            float64
	}{
		{"", "", 0.5},
		{"agility: 14", "", 0.55},
		{"armor: 14", "", 0.45},
		{"", "agility: 14", 0.45},
		{"", "armor: 14", 0.55},
		{"luck: 10", "", 0.5 + 0.5*0.1},
		{"", "luck: 10", 0.5 * 0.9},
	} {
		if got := strike(t, sparring(t, c.player, c.monster)).Hit; math.Abs(got-c.want) > 1e-12 {
			t.Errorf("{%s} against {%s} hits %v, want %v", c.player, c.monster, got, c.want)
		}
	}
}

func TestDamageIsWeaponPlusStrengthLessArmor(t *testing.T) {
	if got, want := strike(t, sparring(t, "weapon: club, strength: 7", "armor: 4")).Amounts,
		[]float64{5, 6, 7, 8, 9}; !slices.Equal(got, want) {
		t.Errorf("a club (2-6) with strength 7 on armor 4 deals %v, want %v", got, want)
	}
	a := strike(t, sparring(t, "weapon: club, critical_luck: 10", ""))
	if last := len(a.Amounts) - 1; a.Amounts[last] != 12 || math.Abs(a.Chances[last]-0.1/5) > 1e-12 {
		t.Errorf("the best critical hit is %v at %v, want 12 at 2%%", a.Amounts[last], a.Chances[last])
	}
}

// afterEachHit calls check with the units as each of the player's hits leaves them.
func afterEachHit(t *testing.T, s sim.Scenario, check func(hits int, player, monster sim.Unit)) (hits int) {
	t.Helper()
	for f := begun(t, s, 0); ; {
		if _, over := f.Ending(); over {
			return hits
		}
		step, err := f.Step()
		if err != nil {
			t.Fatal(err)
		}
		if len(amounts(step, sim.AttackHit, 0)) > 0 {
			hits++
			check(hits, f.Units()[0], f.Units()[1])
		}
	}
}

func TestEdgedWeaponsWearDownToTheirLeast(t *testing.T) {
	outline, err := scenario(t, "scombat").Outline()
	if err != nil || len(outline.Groups[0].Options) != 11 {
		t.Fatalf("want 11 weapons: %v", err)
	}
	for _, weapon := range outline.Groups[0].Options {
		blunt := slices.Contains([]string{"hammer", "club", "spiked maul"}, weapon)
		var last sim.Unit
		afterEachHit(t, sparring(t, "weapon: "+weapon, "hp: 100000"), func(hits int, player, _ sim.Unit) {
			want := player.Spawned[statWeaponHigh]
			if last = player; !blunt {
				want = max(want-float64(hits/5), player.Spawned[statWeaponLow])
			}
			if player.Stats[statWeaponHigh] != want {
				t.Fatalf("after %d hits a %s does up to %v, want %v", hits, weapon, player.Stats[statWeaponHigh], want)
			}
		})
		if low, high := last.Stats[statWeaponLow], last.Stats[statWeaponHigh]; blunt == (low == high) ||
			weapon == "halberd" && high != 12 {
			t.Errorf("a %s ends at %v-%v", weapon, low, high)
		}
	}
}

func TestArmorAndStrengthWearByHitsTaken(t *testing.T) {
	s := sparring(t, "", "hp: 100000", "armor_rate=3", "strength_rate=7")
	if hits := afterEachHit(t, s, func(hits int, player, monster sim.Unit) {
		armor, strength := max(10-hits/3, 1), max(10-hits/7, 1)
		if monster.Stats[statArmor] != float64(armor) || monster.Stats[statStrength] != float64(strength) ||
			player.Stats[statArmor] != 10 {
			t.Fatalf("after %d hits the monster has %v, want armor %d and strength %d", hits, monster.Stats,
				armor, strength)
		}
	}); hits < 70 {
		t.Errorf("only %d hits", hits)
	}
}

func TestResting(t *testing.T) {
	for _, c := range []struct {
		board string
		hp    int
		want  []float64
	}{
		{"P#M", 23, []float64{24}},
		{"P#M", 24, nil}, // not below 30% of 80
		{"PM", 23, nil},  // next to an enemy
	} {
		s := sparring(t, fmt.Sprintf("hp: 80, actions: [rest], on_start: hp = %d", c.hp), "",
			"fight.board={map: ['"+c.board+"']}")
		if log, _ := events(t, s, 0); !slices.Equal(amounts(log, sim.Healed, 0), c.want) {
			t.Errorf("at %d hp on %s it rests for %v, want %v", c.hp, c.board, amounts(log, sim.Healed, 0), c.want)
		}
	}
}

func TestQuicknessIsTheActionsOfATurn(t *testing.T) {
	log, _ := events(t, sparring(t, "quickness: 3", "hp: 100000", "max_rounds=10"), 0)
	if got := len(amounts(log, sim.ActionUsed, 0)); got != 30 {
		t.Errorf("%d actions in 10 rounds, want 30", got)
	}
}

func TestTheOrderIsDrawnEachRound(t *testing.T) {
	log, _ := events(t, sparring(t, "", "hp: 100000"), 0)
	var firsts [2]int
	for i, e := range log {
		if e.Kind == sim.RoundBegan {
			firsts[log[i+1].Unit]++
		}
	}
	if firsts[0] < 70 || firsts[1] < 70 {
		t.Errorf("of 200 rounds the two went first in %v", firsts)
	}
}

func TestBravery(t *testing.T) {
	// All else being equal, the odds against the monster are the players' hp over its own.
	for _, c := range []struct {
		board, players string
		hp, bravery    int
		want           string
	}{
		{"PM.", "1", 30, 4, "strike"},
		{"PM.", "1", 20, 4, "flee"},
		{"PM.", "1", 20, 5, "strike"},
		{"PM., P..", "2", 30, 4, "flee"}, // every adjacent player counts
		{"P..M", "1", 30, 4, "advance"},
		{"P..M", "1", 20, 4, ""},
	} {
		s := sparring(t, "actions: [], count: "+c.players, "", "fight.board={map: ["+c.board+"]}",
			fmt.Sprint("bravery=", c.bravery), "max_rounds=1")
		s.Monsters = fmt.Sprintf("{<<: {%s}, unit: monster, hp: %d}", plainStats, c.hp)
		log, _ := events(t, s, 0)
		got := ""
		if i := slices.IndexFunc(log, func(e sim.Event) bool { return e.Kind == sim.ActionUsed }); i >= 0 {
			got = log[i].Name
		}
		if got != c.want {
			t.Errorf("%+v: the monster takes %q", c, got)
		}
	}
}

func TestQuotasOfTheSetUpScreen(t *testing.T) {
	s := scenario(t, "scombat", "skirmish.monsters.count=10",
		"skirmish.monsters.quota.strength={value: 8, share: 50%}",
		"skirmish.monsters.quota.armor={value: 3, share: 50%}",
		"skirmish.players.quota.hp={value: 40, share: 100%}", "skirmish.players.quota.strength={value: 8, share: 0%}")
	overlaps, unbound := map[int]bool{}, map[float64]bool{}
	for index := range 60 {
		var strong, both int
		for _, u := range begun(t, s, index).Units() {
			switch strength := u.Stats[statStrength]; {
			case u.Side == sim.Players && u.Stats[statHP] != 40:
				t.Fatalf("a player has %v hp under a quota of 100%%", u.Stats[statHP])
			case u.Side == sim.Players:
				unbound[strength] = true
			case strength == 7 || strength == 9:
				t.Fatalf("a monster outside the quota has strength %v, next to 8", strength)
			case strength == 8:
				if strong++; u.Stats[statArmor] == 3 {
					both++
				}
			}
		}
		if overlaps[both] = true; strong != 5 {
			t.Fatalf("%d of 10 monsters have strength 8", strong)
		}
	}
	if len(overlaps) < 3 || len(unbound) != 15 {
		t.Errorf("the two quotas overlap in %d ways, and a share of 0%% gives %d strengths", len(overlaps),
			len(unbound))
	}
}

func TestBoardsAndObstacles(t *testing.T) {
	for _, c := range []struct{ width, height, percent, want int }{
		{5, 5, 0, 0}, {40, 20, 25, 200}, {5, 5, 100, 25 - 12},
	} {
		s := scenario(t, "scombat", fmt.Sprint("board.width=", c.width), fmt.Sprint("board.height=", c.height),
			fmt.Sprintf("obstacles=%d%%", c.percent))
		if b := begun(t, s, 0).Board(); b.Width != c.width || b.Height != c.height || len(b.Obstacles) != c.want {
			t.Errorf("%+v gives %dx%d with %d obstacles", c, b.Width, b.Height, len(b.Obstacles))
		}
	}
	_, err := scenario(t, "scombat", "board.width=5", "board.height=5", "skirmish.monsters.count=40").Start(1, 0)
	if err == nil || !strings.Contains(err.Error(), "46 units do not fit") {
		t.Errorf("too many units: %v", err)
	}
}

func TestAWalledOffFightTimesOutAtOnce(t *testing.T) {
	s := scenario(t, "scombat", "fight.board={map: ['P.#.M']}", "skirmish.players.count=1", "skirmish.monsters.count=1",
		"max_rounds=100000")
	if got := tally(t, s, 10); got.Outcomes[sim.Timeout] != 10 || got.Work > 100_000 {
		t.Errorf("outcomes %v after %d work", got.Outcomes, got.Work)
	}
}

func TestMirrorPartiesWinEquallyOften(t *testing.T) {
	for _, unit := range []string{"player", "monster"} {
		s := scenario(t, "scombat", "board.width=8", "board.height=6")
		s.Players, s.Monsters = "3 "+unit, "3 "+unit
		outcomes := tally(t, s, 4000).Outcomes
		if win, loss := float64(outcomes[sim.Win]), float64(outcomes[sim.Loss]); win < 1000 ||
			math.Abs(win-loss) > 4*math.Sqrt(win+loss) {
			t.Errorf("mirrored %ss: %v", unit, outcomes)
		}
	}
}

func TestTheCampaign(t *testing.T) {
	s := scenario(t, "marco-and-luis")
	s.Encounter = "campaign"
	if wins := tally(t, s, 1000).Outcomes[sim.Win]; wins < 300 || wins > 850 {
		t.Errorf("%d wins in 1,000", wins)
	}
	index := 0
	for _, end := events(t, s, 0); end.Survivors[sim.Players] < 2; _, end = events(t, s, index) {
		index++
	}
	var sizes []int
	for f := begun(t, s, index); len(sizes) < 5; {
		step, err := f.Step()
		if err != nil {
			t.Fatal(err)
		}
		if len(step) == 0 || step[0].Kind != sim.WaveBegan {
			continue
		}
		wave, units := len(sizes), f.Units()
		grown := math.Pow(1.15, float64(wave))
		for i, want := range []float64{20 * grown, math.Floor(8 * grown), 12 * grown, 3 * grown, float64(wave + 1)} {
			if math.Abs(units[0].Stats[i]-want) > 1e-9 {
				t.Errorf("Marco begins battle %d with %v", wave+1, units[0].Stats)
			}
		}
		sizes = append(sizes, len(slices.DeleteFunc(units[2:], func(u sim.Unit) bool { return u.Wave != wave })))
	}
	if !slices.Equal(sizes, []int{3, 3, 5, 5, 6}) {
		t.Errorf("the battles have %v enemies", sizes)
	}
}
