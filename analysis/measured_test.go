package analysis

import (
	"math"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/oddsmith/oddsmith/sim"
)

// The hero fells the dummy with each swing that hits, and has three. So at an aim of a, the fight is won in round k
// with the chance a(1-a)^(k-1). The purse is a d6 that is rolled once.
const swings = `
params: {aim: 50%, bonus: 0}
stats: {hp: 1, purse: 0}
actions: {swing: {hit: aim, damage: 1}}
traits: {charm: {plain: {}, lucky: {purse: +2}}}
units:
  hero: {purse: d6 + bonus, charm: plain, actions: [swing]}
  dummy: {}
fight: {max_rounds: 3}
encounters:
  yard: {players: hero, monsters: dummy}
  dark: {players: hero, monsters: dummy, params: {aim: 25%}}
  pit: {players: hero, monsters: dummy, params: {aim: 0%}}
variants: {rich: {bonus: 10}}
measures:
  at_once: won and round == 1
  loot: sum(players, target.purse) ^ 3
  debt: -sum(players, target.purse)
  ttk: {value: time, when: won, label: Time to kill, unit: s}
  late: {value: round == 3, when: won}
`

func near(got, want float64) bool { return math.Abs(got-want) < 1e-9 }

func TestMeasuresOnPaper(t *testing.T) {
	s := writtenGame(t, swings)
	for _, o := range []Options{{Exact: true}, {Fights: 50_000}} {
		r := mustRun(t, s, o)
		for name, want := range map[sim.Figure][6]float64{ // the mean, min, p10, p50, p90 and max
			"at_once": {0.5, 0, 0, r.Measures["at_once"].P50, 1, 1},
			"debt":    {-3.5, -6, -6, r.Measures["debt"].P50, -1, -1},
			"ttk":     {11. / 7, 1, 1, 1, 3, 3},
			"late":    {1. / 7, 0, 0, 0, 1, 1},
		} {
			m := r.Measures[name]
			if math.Abs(m.Value-want[0]) > 2*m.Margin()+1e-9 || m.Margin() > 0.02 ||
				!slices.Equal([]float64{m.Min, m.P10, m.P50, m.P90, m.Max}, want[1:]) {
				t.Errorf("%s with %+v is %+v, want %v", name, o, m, want)
			}
		}
		ttk, bars := r.Measures["ttk"], r.MeasureHistograms["ttk"]
		if ttk.Fights != r.Outcomes.Win.Count || !near(ttk.Counted.Value, r.Outcomes.Win.Value) || ttk.Few {
			t.Errorf("ttk counts %+v, of the wins %+v", ttk, r.Outcomes.Win)
		}
		if len(bars) != 3 || bars[1].From != 2 || math.Abs(bars[1].Share.Value-2./7) > 2*bars[1].Share.Margin()+1e-9 {
			t.Errorf("ttk has the bars %v", bars)
		}
		pit := s
		pit.Encounter = "pit"
		if m := mustRun(t, pit, o).Measures["ttk"]; !math.IsNaN(m.Value) || !math.IsNaN(m.P50) || m.Fights != 0 {
			t.Errorf("with no win, ttk is %+v", m)
		}
	}
	if m := mustRun(t, s, Options{Fights: 20}).Measures["ttk"]; !m.Few {
		t.Errorf("20 fights are called enough for %+v", m)
	}
}

func TestMeasuresDoNotDependOnTheWorkers(t *testing.T) {
	s := with(writtenGame(t, swings), "hero.purse", "d1000 + 1 / d1000")
	one, four := mustRun(t, s, Options{Fights: 30_000, Workers: 1}), mustRun(t, s, Options{Fights: 30_000, Workers: 4})
	if !reflect.DeepEqual(one.Measures, four.Measures) ||
		!reflect.DeepEqual(one.MeasureHistograms, four.MeasureHistograms) {
		t.Errorf("one worker gives %v, and four %v", one.Measures, four.Measures)
	}
	if m := one.Measures["debt"]; math.Abs(m.P10+900) > 10 || math.Abs(m.P50+500) > 10 || math.Abs(m.P90+100) > 10 {
		t.Errorf("an even spread to -1,000 has %+v", m)
	}
}

func TestAMeasureTooLargeToTallyIsAnError(t *testing.T) {
	s := with(writtenGame(t, swings), "measures.loot", "if(round == 3, 10 ^ 101, 1)")
	for _, o := range []Options{{Exact: true}, {Fights: 1000}} {
		_, err := Run(t.Context(), s, RunOptions{Options: o})
		if err == nil || !strings.Contains(err.Error(), "loot came to 1e+101 in a fight, which is too large to tally") {
			t.Errorf("with %+v, the error is %v", o, err)
		}
	}
}

func TestMeasuresLeaveTheFightsAlone(t *testing.T) {
	s := writtenGame(t, lairGame)
	plain := s
	plain.Unmeasured = true
	got, want := mustRun(t, s, Options{Fights: 5000}), mustRun(t, plain, Options{Fights: 5000})
	if got.Outcomes != want.Outcomes || got.Players != want.Players ||
		len(got.Measures) != 3 || len(want.Measures) != 0 {
		t.Errorf("with measures %+v, and without %+v", got.Result, want.Result)
	}
}

func TestStudiesThatChooseBothSidesSetMeasuresAside(t *testing.T) {
	s := writtenGame(t, lairGame+"  each: 1 / count(all players where target is hero)\n")
	if r, err := Matrix(t.Context(), s, MatrixOptions{}); err != nil || !r.Exact {
		t.Errorf("%+v, %v", r, err)
	}
	mirror := TeamsOptions{Size: 1, Mirror: true}
	mirror.Fights = 20
	if _, err := Teams(t.Context(), s, mirror); err != nil {
		t.Error(err)
	}
	s.Players = "boar"
	if _, err := Run(t.Context(), s, RunOptions{}); err == nil || !strings.Contains(err.Error(), "when: b > 0") {
		t.Errorf("a measure that divides by zero gives %v", err)
	}
}

func TestAGoalIsSolvedWithoutMeasuresThatAreTooLarge(t *testing.T) {
	// Nobody can win, which only solving shows. The trolls heal, so only the totals tell the ways apart.
	s := writtenGame(t, `
stats: {hp: 100}
actions: {club: {damage: d20}}
units: {troll: {actions: [club], on_hurt: hp = max_hp}}
fight: {max_rounds: 12}
encounters: {e: {players: troll, monsters: troll}}
measures: {lead: "sum(all players, target.damage_dealt) / sum(all monsters, target.damage_dealt)"}
goals: {endless: {win: 0%..0%}}`)
	if _, err := sim.Solve(t.Context(), s, sim.SolveOptions{MaxWork: sim.WorkPerSecond / 10}); err == nil {
		t.Fatal("the measure does not make the fight large")
	}
	r, err := Check(t.Context(), s, CheckOptions{})
	if err != nil || !r.Passed || !r.Goals[0].Cells[0].Exact {
		t.Errorf("%+v, %v", r, err)
	}
	r, err = Check(t.Context(), with(s, "fight.max_rounds", "1"), CheckOptions{Options{Exact: true}})
	if err != nil || r.Goals[0].Cells[0].Measures["lead"].Max != 20 {
		t.Errorf("where they can be solved, the measures are %+v, %v", r, err)
	}
}

func TestMeasuresIntervalsCoverAndAreNarrow(t *testing.T) { testCoverage(t, 400, 0.91) }

func TestLongMeasuresIntervalsCoverAndAreNarrow(t *testing.T) {
	if os.Getenv("ODDSMITH_LONG_TESTS") == "" {
		t.Skip("set ODDSMITH_LONG_TESTS=1")
	}
	testCoverage(t, 2000, 0.93)
}

// testCoverage holds the intervals of 1,000 fights to the figures on paper, and their widths to the true deviations.
func testCoverage(t *testing.T, runs int, least float64) {
	t.Helper()
	const fights = 1000
	base := writtenGame(t, swings)
	changed := with(base, "aim", "40%")
	jobs := make([]sim.Job, runs)
	for i := range jobs {
		jobs[i] = sim.Job{Scenario: changed, Base: &base, Seed: uint64(i), Fights: fights}
	}
	tallies, err := sim.Pool{}.Run(t.Context(), jobs)
	if err != nil {
		t.Fatal(err)
	}
	const ttkAt40 = (0.4 + 2*0.24 + 3*0.144) / 0.784
	for name, want := range map[sim.Figure]struct{ mean, variance, counted, change float64 }{
		"at_once": {0.5, 0.25, 1, -0.1},
		"loot":    {441. / 6, 67171./6 - 441.*441/36, 1, 0},
		"ttk":     {11. / 7, 3 - 121./49, 7. / 8, ttkAt40 - 11./7},
		"late":    {1. / 7, 6. / 49, 7. / 8, 0.144/0.784 - 1./7},
	} {
		var held, changeHeld, width float64
		for _, tally := range tallies {
			paired := &trial{scenario: changed, base: &base, tally: tally}
			e := sampledMeasure(tally.Pair.Base, talliedMeasure(tally.Pair.Base, name))
			width += (e.High - e.Low) / float64(runs)
			if e.Holds(want.mean) {
				held += 1 / float64(runs)
			}
			if paired.change(name, 1).usual.Holds(want.change) {
				changeHeld += 1 / float64(runs)
			}
		}
		width /= 2 * 1.96 * math.Sqrt(want.variance/want.counted/fights)
		t.Logf("%s: %.1f%% held, at %.3f times the least width; %.1f%% of changes",
			name, 100*held, width, 100*changeHeld)
		if held < least || changeHeld < least || width > 1.2 {
			t.Errorf("%s: too few held, or too wide", name)
		}
	}
}

func TestStudiesJudgeByAMeasure(t *testing.T) {
	s := writtenGame(t, swings)
	for _, o := range []Options{{Exact: true}, {Fights: 4000}} {
		run, err := Run(t.Context(), s, RunOptions{Options: o, By: []string{"hero.charm"}, Figure: "Debt"})
		if err != nil || run.Figure != "debt" || !slices.Equal(run.Highest, []int{0}) || run.Favours != 0 {
			t.Errorf("by charm: %+v, %v", run.Ranking, err)
		}
		vary := []Axis{{Path: "encounter", Values: []string{"all"}}}
		sweep, err := Sweep(t.Context(), s, SweepOptions{Options: o, Vary: vary, Figure: "ttk"})
		if err != nil || !slices.Equal(sweep.Highest, []int{1}) || !slices.Equal(sweep.Lowest, []int{0}) {
			t.Errorf("by encounter, where the last has no value: %+v, %v", sweep.Ranking, err)
		}
		weights, err := Weights(t.Context(), s, WeightsOptions{Options: o, Stats: []string{"purse"}, Figure: "debt"})
		if err != nil || len(weights.Stats) != 1 || !near(weights.Stats[0].Of("debt").Value, -1) ||
			!weights.Stats[0].Real.Of("debt") || weights.Stats[0].Real.Of("ttk") {
			t.Errorf("weights: %+v, %v", weights.Stats, err)
		}
		yard := s
		yard.Encounter = "yard"
		vary = []Axis{{Path: "bonus", Values: []string{"0", "5"}}}
		compared, err := Compare(t.Context(), yard, with(yard, "hero.charm", "lucky"),
			CompareOptions{Options: o, Vary: vary, Figure: "loot"})
		if err != nil {
			t.Fatal(err)
		}
		// The mean of (x+2)³ - x³ is 6 E[x²] + 12 E[x] + 8.
		for i, want := range []float64{6*451./6 + 12*8.5 + 8, 6*91./6 + 12*3.5 + 8} {
			c := compared.Cells[i]
			if e := c.Difference.Of("loot"); math.Abs(e.Value-want) > 2*e.Margin()+1e-9 || !c.Real.Of("loot") {
				t.Errorf("at %v, loot changes by %v, want %v", c.Values, e, want)
			}
		}
	}
}

func TestSweepsTakeNames(t *testing.T) {
	s := writtenGame(t, swings+`
goals:
  fair: {encounter: [yard, dark], over: {bonus: 1..2}, win: 80%..90%}
  rich: {over: {variant: rich}, win: 0%..1%}`)
	r, err := Sweep(t.Context(), s, SweepOptions{Vary: []Axis{
		{Path: "encounter", Values: []string{"all"}}, {Path: "bonus", Values: []string{"0", "1", "2"}},
	}})
	want := []SweepGoal{{"fair", "win", Span{Low: 0.8, High: 0.9}, []int{1, 2, 4, 5}, nil}}
	want[0].Verdicts = []Verdict{Pass, Pass, Fail, Fail}
	if err != nil || !near(r.Points[3].Outcomes.Win.Value, 37./64) || !reflect.DeepEqual(r.Goals, want) {
		t.Fatalf("%+v, %v", r, err)
	}
	r, err = Sweep(t.Context(), s, SweepOptions{Vary: []Axis{
		{Path: "variant", Values: []string{"none", "Rich"}}, {Path: "hero.charm", Values: []string{"all"}},
	}})
	if err != nil {
		t.Fatal(err)
	}
	for i, want := range []float64{-3.5, -5.5, -13.5, -15.5} {
		if got := r.Points[i].Of("debt").Value; !near(got, want) {
			t.Errorf("at %v, debt is %v, want %v", r.Points[i].Values, got, want)
		}
	}
	own := writtenGame(t, strings.ReplaceAll(swings, "bonus", "encounter"))
	r, err = Sweep(t.Context(), own, SweepOptions{Vary: []Axis{{Path: "encounter", Values: []string{"1", "2"}}}})
	if err != nil || !near(r.Points[1].Of("debt").Value, -5.5) {
		t.Errorf("a param called encounter: %+v, %v", r, err)
	}
}

func TestGoalsOnCurvesAndMeasures(t *testing.T) {
	for goal, want := range map[string]struct {
		figures int
		verdict Verdict
	}{
		"encounter: all, win: falling":                                     {2, Pass},
		"encounter: [pit, yard, dark], win: rising":                        {2, Fail},
		"encounter: [yard, dark], over: {bonus: 0..2}, debt: falling":      {4, Pass},
		"over: {aim: '20%, 50%, 80%'}, by: hero.charm, ttk: falling":       {4, Pass},
		"over: {hero.charm: all}, loot: rising, late: 10%..20%":            {3, Pass},
		"over: {bonus: 0..1, aim: [40%, 60%]}, debt: -5..-3":               {4, Pass},
		"over: {bonus: 0..2}, debt: -5..-3":                                {3, Fail},
		"over: {bonus: 0..2}, by: players.hero.charm, spread: 0%..20%":     {3, Pass},
		"encounter: pit, ttk: 0..100":                                      {1, Fail},
		"encounter: pit, late: 0%..100%":                                   {1, Fail},
		"over: {variant: 'none, rich'}, loot: rising, at_once: 45%..55%":   {3, Pass},
		"encounter: [yard, pit], ttk: rising":                              {1, Fail},
		"encounter: [yard, dark], over: {bonus: 0..1}, at_once: 40%..100%": {4, Fail},
	} {
		s := writtenGame(t, swings+"goals: {g: {"+goal+"}}")
		for _, o := range []Options{{Exact: true}, {Fights: 8000}} {
			r, err := Check(t.Context(), s, CheckOptions{o})
			if err != nil || len(r.Goals[0].Figures) != want.figures || r.Goals[0].Verdict != want.verdict {
				t.Errorf("%s with %+v: %+v, %v", goal, o, r.Goals[0].Figures, err)
			}
		}
	}
	// A level step does not rise, though no number of fights can show that.
	s := writtenGame(t, swings+"goals: {g: {over: {bonus: 0..1}, win: rising}}")
	for want, o := range map[Verdict]Options{Fail: {}, Undecided: {Fights: 2000}} {
		if r, err := Check(t.Context(), s, CheckOptions{o}); err != nil || r.Goals[0].Verdict != want {
			t.Errorf("a level step with %+v: %+v, %v", o, r, err)
		}
	}
}

func TestFindingAFightByACondition(t *testing.T) {
	s := writtenGame(t, swings)
	for find, rounds := range map[Find]int{"at_once": 1, "Late": 3, "won and round == 2 and debt < -5": 2} {
		r, err := Replay(t.Context(), s, ReplayOptions{Find: find})
		if err != nil || !r.Found || r.Ending.Outcome != sim.Win || r.Ending.Rounds != rounds {
			t.Errorf("%s: %+v, %v", find, r, err)
		}
	}
}

// In the yard, the dark and the pit, the rounds of won fights weigh 1/2 + 2/4 + 3/8, 1/4 + 6/16 + 27/64 and 0,
// and such fights have the chances 7/8, 37/64 and 0.
func TestAPooledMeasureIsOverTheFightsThatCount(t *testing.T) {
	const want = (88.0 + 67) / (56 + 37)
	for _, o := range []Options{{Exact: true}, {Fights: 20_000}} {
		s := writtenGame(t, strings.Replace(swings, "measures:", "measures:\n  wait: {value: round, when: won}", 1))
		var trials []*trial
		for _, s.Encounter = range []string{"yard", "dark", "pit"} {
			trials = append(trials, &trial{scenario: s})
		}
		mustMeasure(t, o, budget{}, trials...)
		if got := pooledResult(trials).Of("wait"); !(math.Abs(got.Value-want) <= 2*got.Margin()+1e-12) {
			t.Errorf("with %d fights the mean is %v, want %v", o.Fights, got, want)
		}
	}
}

func TestBuildsSayWhenOneEncounterLeavesAMeasureWithoutAValue(t *testing.T) {
	s := writtenGame(t, `
stats: {hp: 1}
actions: {strike: {damage: 1}}
traits: {charm: {plain: {}, stout: {hp: +1}}}
units: {hero: {charm: any, actions: [strike]}, rat: {}, wall: {hp: 500, actions: [strike]}}
measures: {wait: {value: round, when: won}}
encounters: {cellar: {players: hero, monsters: rat}, doom: {players: hero, monsters: wall}}`)
	for want, encounters := range map[string][]string{
		"in each of these encounters": {"cellar", "doom"}, "no fight of any build": {"doom"},
	} {
		var o BuildsOptions
		o.Exact, o.Figure, o.Encounters = true, "wait", encounters
		if _, err := Builds(t.Context(), s, o); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("in %v: %v, want %q", encounters, err, want)
		}
	}
}
