package engine_test

import (
	"errors"
	"io/fs"
	"math"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/oddsmith/oddsmith/configs"
	"github.com/oddsmith/oddsmith/sim"
	"github.com/oddsmith/oddsmith/sim/internal/combat"
	"github.com/oddsmith/oddsmith/sim/internal/engine"
	"github.com/oddsmith/oddsmith/sim/internal/lower"
	"github.com/oddsmith/oddsmith/sim/internal/scenario"
	"github.com/oddsmith/oddsmith/sim/internal/search"
)

// Plain fights in machine code, counted ones and told ones all make the same choices, and the
// tree-walker finds every value within its range.
func TestEveryProgramSearchesAlike(t *testing.T) {
	const fights = 4
	eachGame(t, 4, func(t *testing.T, a answer) {
		t.Helper()
		game := checked(t, a.text)
		game.Encounters[0].Play = combat.Play{Skills: [2]combat.Skill{combat.SkillSearch, combat.SkillRandom}, Rollouts: 2}
		if a.seed%2 == 0 {
			game.Encounters[0].Play.Skills = [2]combat.Skill{combat.SkillRandom, combat.SkillSearch}
		}
		plain, counted := planned(t, game, compiled).Sampler(), planned(t, game, walked).Sampler()
		defer plain.Close()
		defer counted.Close()
		want, err := plain.Run(seed, 0, fights)
		if err != nil {
			t.Fatal(err)
		}
		_, told := story(t, planned(t, game, walked), fights)
		for i := range fights {
			got, err := counted.Count(seed, int64(i))
			told[i].Work = want[i].Work // a told fight counts none
			if err != nil || got[0] != want[i] || told[i] != want[i] {
				t.Fatalf("fight %d is %+v, but counted %+v (%v), and told %+v", i, want[i], got, err, told[i])
			}
		}
		if plain.Work != counted.Work {
			t.Errorf("the work is %d, but counted %d", plain.Work, counted.Work)
		}
	})
}

func TestSkillsRiseOnGeneratedGames(t *testing.T) { skillsRise(t, 3) }

func TestLongSkillsRiseOnGeneratedGames(t *testing.T) {
	if os.Getenv("ODDSMITH_LONG_TESTS") == "" {
		t.Skip("set ODDSMITH_LONG_TESTS=1 to run this")
	}
	skillsRise(t, 30)
}

// skillsRise checks so many games that are small enough to solve, and in which choices matter.
func skillsRise(t *testing.T, games int) {
	t.Helper()
	t.Parallel()
	const fights = 300
	small := func(a answer) bool { return a.exact }
	written, designed := filter(answers(t), small), filter(designs(400), small)
	for i := 0; games > 0; i++ {
		a := [2][]answer{written, designed}[i%2][i/2]
		s := scenarioOf(t, a.text)
		solve := func(skill sim.Skill) (float64, error) {
			s.Skill = skill
			solution, err := sim.Solve(t.Context(), s, sim.SolveOptions{MaxWork: sim.WorkPerSecond / 20})
			if err != nil {
				return 0, err
			}
			return solution.Outcomes[sim.Win], nil
		}
		best, err := solve(sim.SkillBest)
		if errors.Is(err, sim.ErrTooLarge) {
			continue
		}
		tactics, tacticsErr := solve(sim.SkillTactics)
		random, randomErr := solve(sim.SkillRandom)
		if err = errors.Join(err, tacticsErr, randomErr); err != nil {
			t.Fatalf("%v\n%s", err, a.text)
		}
		if best < max(tactics, random)-1e-9 {
			t.Errorf("game %d: best wins %v, the tactics %v and random %v", a.seed, best, tactics, random)
		}
		if best < min(tactics, random)+0.01 {
			continue
		}
		games--
		within := func(what string, wins int64, low, high float64) {
			noise := func(p float64) float64 { return 4*math.Sqrt(p*(1-p)/fights) + 3.0/fights }
			if got := float64(wins) / fights; got < low-noise(low) || got > high+noise(high) {
				t.Errorf("game %d: %s wins %v, want %v to %v\n%s", a.seed, what, got, low, high, a.text)
			}
		}
		within("random", sampledWins(t, s, sim.SkillRandom, fights), random, random)
		within("search", sampledWins(t, s, sim.SkillSearch, fights), tactics, best)
		within("best, told,", followedWins(t, s, fights), best, best)
	}
}

func filter(all []answer, keep func(answer) bool) []answer {
	return slices.DeleteFunc(all, func(a answer) bool { return !keep(a) })
}

func sampledWins(t *testing.T, s sim.Scenario, skill sim.Skill, fights int64) int64 {
	t.Helper()
	s.Skill = skill
	tallies, err := sim.Pool{Workers: 1}.Run(t.Context(), []sim.Job{{Scenario: s, Fights: fights}})
	if err != nil {
		t.Fatal(err)
	}
	return tallies[0].Outcomes[sim.Win]
}

// followedWins tells fights by the policy that was solved, which must know each of their decisions.
func followedWins(t *testing.T, s sim.Scenario, fights int64) (wins int64) {
	t.Helper()
	s.Skill = sim.SkillBest
	policy, err := scenario.Scenario(s).Policy(nil)
	if err != nil {
		t.Fatal(err)
	}
	e, _ := scenario.Scenario(s).PlanTold(nil)
	e.Choosers[combat.Players] = func(d *engine.Decision) (int, float64, error) {
		if _, known := policy.Reply(d.Machine()); !known {
			return 0, 0, errors.New("the policy does not know a decision")
		}
		return policy.Choose(d)
	}
	viewer, _ := e.Viewer()
	defer viewer.Release()
	for index := range fights {
		result, _, _, err := viewer.Fight(seed, index)
		if err != nil {
			t.Errorf("fight %d: %v", index, err)
			break
		}
		if result.Outcome == combat.Win {
			wins++
		}
	}
	return wins
}

// BenchmarkRollouts sets the turns a second of search, which are nearly all in its rollouts, against those of plain
// fights. It times the same fights that it has counted the turns of.
func BenchmarkRollouts(b *testing.B) {
	files, _ := fs.Glob(configs.Files, "*.yaml")
	for _, file := range append(files, "duel.yaml", "party.yaml") {
		b.Run(strings.TrimSuffix(file, ".yaml"), func(b *testing.B) {
			folder := os.DirFS("../../testdata/skill")
			if slices.Contains(files, file) {
				folder = configs.Files
			}
			game, err := sim.LoadFS(folder, file)
			if err != nil {
				b.Fatal(err)
			}
			scenario.Programs(game).Runner = engine.MachineCode
			plain, searched := sim.Scenario{Game: game}, sim.Scenario{Game: game, Skill: sim.SkillSearch}
			plainFights, plainTurns, _ := turnsOf(b, searched, false)
			fights, turns, rollouts := turnsOf(b, searched, true)
			if rollouts == 0 {
				b.Skip("no player has a choice")
			}
			timePlain, timeSearch := timer(b, plain, plainFights), timer(b, searched, fights)
			var ratios []float64
			var work float64
			for b.Loop() {
				for range 5 {
					usual, _ := timePlain()
					spent, steps := timeSearch()
					ratios, work = append(ratios, float64(turns)/spent/(float64(plainTurns)/usual)), spent/steps
				}
			}
			slices.Sort(ratios)
			b.ReportMetric(ratios[len(ratios)/2], "x-plain")
			b.ReportMetric(work, "ns/work")
			b.ReportMetric(float64(rollouts)/float64(fights), "rollouts/fight")
		})
	}
}

// turnsOf counts the turns of the first fights, those of their rollouts too, until it has enough to time.
func turnsOf(b *testing.B, s sim.Scenario, searching bool) (fights, turns, rollouts int64) {
	b.Helper()
	const enough = 300_000
	e, err := scenario.Scenario(s).Plan(nil)
	if err != nil {
		b.Fatal(err)
	}
	count := func(e engine.Event) {
		if e.Kind == combat.TurnBegan {
			turns++
		}
	}
	var halving search.Search
	e.Choosers[combat.Players] = func(d *engine.Decision) (int, float64, error) {
		if !searching {
			return 0, 0, nil
		}
		d.Machine().Watch = count
		best, err := halving.Choose(len(d.Options), scenario.DefaultRollouts, func(option, dice int) (bool, error) {
			rollouts++
			return d.Wins(option, dice)
		})
		return best.Option, 0, err
	}
	viewer, _ := e.Viewer()
	defer viewer.Release()
	for viewer.Watch = count; turns < enough; fights++ {
		if _, _, _, err := viewer.Fight(seed, fights); err != nil {
			b.Fatal(err)
		}
	}
	return fights, turns, rollouts
}

// timer returns a function that plays the first fights in compiled code, and gives their nanoseconds and their work.
func timer(b *testing.B, s sim.Scenario, fights int64) func() (nanoseconds, work float64) {
	b.Helper()
	e, err := scenario.Scenario(s).Plan(nil)
	if err != nil {
		b.Fatal(err)
	}
	sampler := e.Sampler()
	b.Cleanup(sampler.Close)
	if _, err := sampler.Run(seed, 0, 1); err != nil {
		b.Fatal(err)
	}
	return func() (float64, float64) {
		start, before := time.Now(), sampler.Work
		for first := int64(0); first < fights; first += lower.Batch {
			_, _ = sampler.Run(seed, first, int(min(fights-first, lower.Batch))) // these were played without a fault
		}
		return float64(time.Since(start)), float64(sampler.Work - before)
	}
}
