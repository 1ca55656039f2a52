package analysis

import (
	"context"
	"errors"
	"io/fs"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/oddsmith/oddsmith/configs"
	"github.com/oddsmith/oddsmith/sim"
	"github.com/oddsmith/oddsmith/sim/inspect"
)

// The hero has one action before the imp kills it. A bolt hits 90% of the time against a soft imp, and 10% against
// a hard one. The tactics always jab, for 50%.
const oneShot = `
stats: {hp: 1, armor: 0}
actions:
  jab: {hit: 50%, damage: 1}
  bolt: {hit: "if(target.armor < 3, 90%, 10%)", damage: 1}
  wave: {target: self, heal: 1}
  smite: {damage: 1}
units:
  hero: {actions: [jab, bolt, wave]}
  imp: {actions: [smite], on_start: armor = d4}
encounters:
  duel: {players: hero, monsters: imp}
`

func mustSkill(t *testing.T, s sim.Scenario, o Options) *SkillResult {
	t.Helper()
	r, err := Skill(t.Context(), s, SkillOptions{Options: o})
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func TestSkillOnPaper(t *testing.T) {
	t.Parallel()
	r := mustSkill(t, writtenGame(t, oneShot), Options{Seed: 1, portion: 0.1})
	near := func(e Estimate, want float64) bool { return math.Abs(e.Value-want) <= 2*e.Margin()+1e-9 }
	if len(r.Ladder) != 4 || len(r.Mistakes) != 1 || len(r.Actions) != 3 {
		t.Fatalf("got %+v", r)
	}
	for i, want := range []float64{1.0 / 3, 0.5, 0.7, 0.7} {
		if rung := r.Ladder[i]; !near(rung.Outcomes.Win.Estimate, want) {
			t.Errorf("%s wins %+v, want %v", rung.Skill, rung.Outcomes.Win, want)
		}
	}
	m := r.Mistakes[0]
	soft := MistakeCondition{
		Fact: inspect.Fact{Kind: inspect.FactStat, Unit: "imp", Name: "armor"}, Under: true, Value: 3,
	}
	if m.Taken.Action != "jab" || m.Better.Action != "bolt" || !slices.Equal(m.Conditions, []MistakeCondition{soft}) ||
		!near(m.Gain, 0.4) || math.Abs(m.PerFight-0.5) > 0.08 {
		t.Errorf("the mistake is %+v", m)
	}
	for _, a := range r.Actions {
		want := map[string]float64{"jab": -0.2, "bolt": -0.2, "wave": 0}[a.Action]
		if !near(a.Without, want) || !a.Exact || (a.Need == NeedNone) != (want == 0) {
			t.Errorf("got %+v, want %v", a, want)
		}
	}
}

func TestTacticsThatCannotBeBetteredHaveNoMistakes(t *testing.T) {
	t.Parallel()
	// The bolt is now as good as the jab, on other dice, so that any lead is luck.
	s := writtenGame(t, oneShot)
	s.Set = []sim.Setting{{Path: "bolt.hit", Value: "d6 + d6 + d2 > 8"}}
	for seed := range uint64(5) {
		r := mustSkill(t, s, Options{Seed: seed, Fights: 10, portion: 0.02})
		if len(r.Mistakes) > 0 || r.Surveyed == 0 {
			t.Errorf("seed %d: %+v in %d fights", seed, r.Mistakes, r.Surveyed)
		}
	}
}

func TestSkillIsTheSameOnAnyNumberOfCores(t *testing.T) {
	t.Parallel()
	s := shippedGame(t, "deckbuilder")
	s.Encounter, s.Rollouts = "cursed boss", 2
	one := mustSkill(t, s, Options{Workers: 1, portion: 0.02})
	several := mustSkill(t, s, Options{Workers: 3, portion: 0.02})
	if one.Surveyed != several.Surveyed || !reflect.DeepEqual(one.Mistakes, several.Mistakes) ||
		!slices.Equal(one.Actions, several.Actions) || len(one.Actions) == 0 ||
		!slices.EqualFunc(one.Ladder, several.Ladder, func(a, b Rung) bool { return a.Outcomes == b.Outcomes }) {
		t.Errorf("one core gives %+v, and three %+v", one, several)
	}
}

func TestBestIsSolvedWithoutTheTotalsThatMeasuresRead(t *testing.T) {
	t.Parallel()
	r := mustSkill(t, writtenGame(t, oneShot+`
measures: {hurt: "sum(all players, target.damage_taken)"}
goals: {gentle: {hurt: 0..1}}`), Options{Fights: 100, portion: 0.01})
	if best := r.Ladder[len(r.Ladder)-1]; r.Expert != sim.SkillBest || !alike(best.Outcomes.Win.Value, 0.7) ||
		len(best.Measures) != 0 || len(r.Skipped) != 1 {
		t.Errorf("got %+v", r)
	}
}

func TestAStoppedSkillKeepsItsRungs(t *testing.T) {
	t.Parallel()
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	r, err := Skill(ctx, writtenGame(t, oneShot), SkillOptions{Stage: func(name string) {
		if name == "searching" {
			stop()
		}
	}})
	if !errors.Is(err, context.Canceled) || r == nil || !r.Partial || len(r.Ladder) != 2 {
		t.Errorf("got %+v, %v", r, err)
	}
}

func TestAGoalKeepsItsOwnSkill(t *testing.T) {
	t.Parallel()
	s := writtenGame(t, oneShot+`
goals:
  masher: {skill: random, win: 25%..40%}
  script: {skill: tactics, win: 45%..55%}
  expert: {skill: search, win: 60%..80%}
  given: {win: 69%..71%}`)
	s.Skill = sim.SkillBest
	r, err := Check(t.Context(), s, CheckOptions{})
	if err != nil || !r.Passed || r.Goals[0].Skill != sim.SkillRandom || r.Goals[3].Skill != "" {
		t.Errorf("got %+v, %v", r, err)
	}
}

func TestAReportHasALadderOnlyWherePlayersChoose(t *testing.T) {
	t.Parallel()
	s := writtenGame(t, oneShot)
	for tactics, chooses := range map[string]bool{"[jab, bolt]": true, "[jab]": false} {
		s.Set = []sim.Setting{{Path: "hero.actions", Value: tactics}}
		r, err := Report(t.Context(), s, ReportOptions{Options: Options{Fights: 2000}})
		if err != nil {
			t.Fatal(err)
		}
		found := slices.ContainsFunc(r.Findings, func(f Finding) bool {
			return f.Kind == FoundSkillGap && f.Figure.Low < 0.21 && f.Figure.High > 0.19
		})
		if r.Ladder != nil != chooses || found != chooses {
			t.Errorf("with %s the ladder is %+v, and the findings %+v", tactics, r.Ladder, r.Findings)
		}
	}
}

// BenchmarkSkill also gives the margin of search's win rate, and how far that lies above the tactics', in points.
func BenchmarkSkill(b *testing.B) {
	files, _ := fs.Glob(configs.Files, "*.yaml")
	for _, file := range files {
		name := strings.TrimSuffix(file, ".yaml")
		b.Run(name, func(b *testing.B) {
			var tactics, search Rung
			benchmarkStudy(b, func() sim.Scenario { return shippedGame(b, name) }, func(s sim.Scenario) int64 {
				r, err := Skill(b.Context(), s, SkillOptions{Options: Options{Seed: 1}})
				if err != nil || len(r.Ladder) < 3 {
					b.Fatal(r, err)
				}
				tactics, search = r.Ladder[1], r.Ladder[2]
				return search.Fights
			})
			b.ReportMetric(100*search.Outcomes.Win.Margin(), "margin")
			b.ReportMetric(100*(search.Outcomes.Win.Value-tactics.Outcomes.Win.Value), "above-tactics")
		})
	}
}
