package engine_test

import (
	"bytes"
	"cmp"
	"fmt"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/oddsmith/oddsmith/sim"
	"github.com/oddsmith/oddsmith/sim/internal/check"
	"github.com/oddsmith/oddsmith/sim/internal/engine"
	"github.com/oddsmith/oddsmith/sim/internal/lower"
	"github.com/oddsmith/oddsmith/sim/internal/random"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
	"github.com/oddsmith/oddsmith/sim/internal/scenario"
	"github.com/oddsmith/oddsmith/sim/internal/source"
	"github.com/oddsmith/oddsmith/sim/internal/wasm"
)

var (
	seed     = random.NewSeed(7)
	compiled = engine.Options{Passes: lower.AllPasses, Runner: engine.MachineCode}
	walked   = engine.Options{Passes: lower.AllPasses, Runner: engine.TreeWalker}
)

func checked(tb testing.TB, text string) *rules.Game {
	tb.Helper()
	root, err := source.Text("game.yaml", text)
	if err != nil {
		tb.Fatalf("%v\n%s", err, text)
	}
	game, _, err := check.Game(root)
	if err != nil {
		tb.Fatalf("%v\n%s", err, text)
	}
	return game
}

func planned(tb testing.TB, game *rules.Game, options engine.Options) *engine.Encounter {
	tb.Helper()
	programs := engine.NewPrograms(game)
	programs.Options = options
	e, err := programs.Plan(game, game.Encounters[0], false)
	if err != nil {
		tb.Fatal(err)
	}
	return e
}

// eachGame runs a test on some of the answered games, and half as many designed ones.
func eachGame(t *testing.T, games int, test func(t *testing.T, a answer)) {
	t.Helper()
	t.Parallel()
	if testing.Short() {
		games = 2
	}
	each(t, append(answers(t)[:games**breadth:games**breadth], designs(games**breadth/2)...), test)
}

func each(t *testing.T, games []answer, test func(t *testing.T, a answer)) {
	t.Helper()
	for _, a := range games {
		t.Run(strconv.Itoa(a.seed), func(t *testing.T) {
			t.Parallel()
			t.Cleanup(func() {
				if t.Failed() {
					t.Log(a.text)
				}
			})
			test(t, a)
		})
	}
}

// A sample is all that a sampler tells of some fights.
type sample struct {
	results  []engine.Result
	work     int64
	measures []float64
}

const sampleFights = 40

func sampleOf(t *testing.T, e *engine.Encounter) sample {
	t.Helper()
	s := e.Sampler()
	defer s.Close()
	results, err := s.Run(seed, 0, sampleFights)
	if err != nil {
		t.Fatal(err)
	}
	return sample{slices.Clone(results), s.Work, slices.Clone(s.Measures(sampleFights))}
}

func (s sample) want(t *testing.T, what string, want sample) {
	t.Helper()
	for i, r := range s.results {
		if r.Work = cmp.Or(r.Work, want.results[i].Work); r != want.results[i] { // a told fight counts none
			t.Fatalf("%s: fight %d is %+v, want %+v", what, i, r, want.results[i])
		}
	}
	if got, want := fmt.Sprint(s.measures), fmt.Sprint(want.measures[:len(s.measures)]); got != want {
		t.Fatalf("%s: the measures are %s, want %s", what, got, want)
	}
	if s.work != want.work {
		t.Fatalf("%s: the work is %d, want %d", what, s.work, want.work)
	}
}

// story is every event of some fights, and the state of every unit after each step.
func story(t *testing.T, e *engine.Encounter, fights int64) (lines []string, results []engine.Result) {
	t.Helper()
	for index := range fights {
		f := begin(t, e, index)
		f.Watch = func(e engine.Event) {
			e.Action = nil
			lines = append(lines, fmt.Sprint(e))
		}
		for !f.Ended() {
			f.Step()
			lines = append(lines, stateOf(f))
		}
		if f.Err() != nil {
			t.Fatal(f.Err())
		}
		results = append(results, f.Result())
	}
	return lines, results
}

func begin(t *testing.T, e *engine.Encounter, index int64) *engine.Fight {
	t.Helper()
	f, err := e.Begin(seed, index)
	if err != nil {
		t.Fatal(err)
	}
	return f
}

func stateOf(f *engine.Fight) string {
	var text strings.Builder
	for _, u := range f.Units() {
		fmt.Fprint(&text, u.Build.Unit.Name, u.Build.Options, u.State, u.Square, u.Spawned, u.Stored, u.Now, u.Uses,
			u.Cooldowns, u.Cooling, u.Cards)
		for _, s := range u.Statuses {
			fmt.Fprint(&text, s.Name, s.Turns, s.Fresh, s.Stacks, s.Seconds)
		}
	}
	return text.String()
}

// passes names each field of lower.Passes, with the set that lacks it.
func passes() map[string]lower.Passes {
	all := map[string]lower.Passes{}
	for _, field := range reflect.VisibleFields(reflect.TypeFor[lower.Passes]()) {
		if field.Type.Kind() == reflect.Bool {
			without := lower.AllPasses
			reflect.ValueOf(&without).Elem().FieldByIndex(field.Index).SetBool(false)
			all[field.Name] = without
		}
	}
	return all
}

// The tree-walker also fails if a value leaves the range that was proved for it.
func TestMachineCodeAndTheTreeWalkerAgreeWithAnyPassOff(t *testing.T) {
	eachGame(t, 8, func(t *testing.T, a answer) {
		t.Helper()
		game := checked(t, a.text)
		plain := planned(t, game, engine.Options{Runner: engine.TreeWalker})
		want := sampleOf(t, plain)
		wantStory, _ := story(t, plain, 2)
		sets := passes()
		sets["no pass"] = lower.AllPasses
		for name, set := range sets {
			for _, runner := range []engine.Runner{engine.TreeWalker, engine.MachineCode} {
				e, what := planned(t, game, engine.Options{Passes: set, Runner: runner}),
					fmt.Sprint(name, " off, runner ", runner)
				sampleOf(t, e).want(t, what, want)
				if got, _ := story(t, e, 2); !slices.Equal(got, wantStory) {
					t.Fatalf("%s: the states differ", what)
				}
			}
		}
	})
}

// The shipped and benchmark games reach some code that few written ones do.
func TestTheBenchmarkGamesPlayAlikeWithNoPassAtAll(t *testing.T) {
	t.Parallel()
	files, _ := filepath.Glob("../../testdata/bench/*.yaml")
	for _, file := range append(files, "../../../configs/marco-and-luis.yaml", "../../../configs/scombat.yaml") {
		var samples []sample
		for _, options := range []engine.Options{{Runner: engine.TreeWalker}, walked, compiled} {
			game, err := sim.Load(file)
			if err != nil {
				t.Fatal(err)
			}
			scenario.Programs(game).Options = options
			e, err := scenario.Scenario{Game: game}.Plan(nil)
			if err != nil {
				t.Fatal(err)
			}
			samples = append(samples, sampleOf(t, e))
			samples[len(samples)-1].want(t, file, samples[0])
		}
	}
}

func TestEachPassChangesSomeProgram(t *testing.T) {
	t.Parallel()
	games := answers(t)[:10]
	for name, without := range passes() {
		changes := func(a answer) bool {
			e := planned(t, checked(t, a.text), compiled)
			module := func(set lower.Passes) []byte {
				return wasm.Encode(lower.Lower(lower.NewShape(plans(e), lower.Tight, false), lower.Plain, set).Module)
			}
			with := module(lower.AllPasses)
			if !bytes.Equal(with, module(lower.AllPasses)) {
				t.Fatalf("one game gives two modules\n%s", a.text)
			}
			return !bytes.Equal(with, module(without))
		}
		if !slices.ContainsFunc(games, changes) {
			t.Errorf("%s changes nothing", name)
		}
	}
}

func TestEveryVariantPlaysTheSameFights(t *testing.T) {
	eachGame(t, 25, func(t *testing.T, a answer) {
		t.Helper()
		game := checked(t, a.text)
		e := planned(t, game, walked)
		want := sampleOf(t, e)
		s, counted := e.Sampler(), sample{results: make([]engine.Result, sampleFights)}
		for index := sampleFights - 1; index >= 0; index-- { // so that what a fight left behind would show
			results, err := s.Count(seed, int64(index))
			if err != nil {
				t.Fatal(err)
			}
			counted.results[index], counted.measures = results[0], slices.Concat(s.Measures(1), counted.measures)
		}
		counted.work = s.Work
		counted.want(t, "counted", want)
		game.Encounters[0].Shown = true
		_, told := story(t, planned(t, game, walked), 10)
		sample{told, want.work, nil}.want(t, "told", want)
	})
}

// A study reaches ever more general programs, none of which may change a fight or its work.
func TestASharedProgramPlaysAsAScenariosOwn(t *testing.T) {
	changes := []scenario.Scenario{
		{}, {Set: []scenario.Setting{{Path: "a.hp", Value: "6"}}}, {
			Set: []scenario.Setting{{Path: "bonus", Value: "1"}},
		},
		{Set: []scenario.Setting{{Path: "b.armor", Value: "0.5"}}}, {
			Set: []scenario.Setting{{Path: "a.hp", Value: "7.5"}},
		},
		{Set: []scenario.Setting{{Path: "a.aim", Value: "100%"}}}, {
			Set: []scenario.Setting{{Path: "a.hp", Value: "9000"}},
		},
		{Monsters: "2 b"}, {Monsters: "c, b"}, {Monsters: "3 c"}, {Players: "b", Monsters: "a"},
		{Players: "c", Monsters: "c"},
		{Players: "a, b, c", Monsters: "c, a"}, {Monsters: "a"}, {Players: "2 c"},
	}
	eachGame(t, 6, func(t *testing.T, a answer) {
		t.Helper()
		shared := scenario.Scenario(scenarioOf(t, a.text)).Game
		scenario.Programs(shared).Runner = engine.TreeWalker
		for _, s := range changes {
			s.Game = shared
			game, encounter, err := s.Resolve()
			if err != nil {
				t.Fatal(err)
			}
			alone := *game
			alone.Encounters = []*rules.Encounter{encounter}
			e, err := s.Plan(nil)
			if err != nil {
				t.Fatal(err)
			}
			s.Game = nil
			sampleOf(t, e).want(t, fmt.Sprint(s), sampleOf(t, planned(t, &alone, walked)))
		}
	})
}

func TestACopyAtAnyChoiceGoesOnAsTheFightDid(t *testing.T) {
	eachGame(t, 10, func(t *testing.T, a answer) {
		t.Helper()
		e := planned(t, checked(t, a.text), compiled)
		f, other := begin(t, e, 0), begin(t, e, 1)
		var copies []*engine.Snapshot
		var states []string
		for ; !f.Ended(); f.Step() {
			copies, states = append(copies, f.Save()), append(states, stateOf(f))
		}
		for i, saved := range slices.Backward(copies) {
			other.Load(saved)
			if got := stateOf(other); got != states[i] {
				t.Fatalf("step %d loads as\n%s, want\n%s", i, got, states[i])
			}
			if err := other.Finish(); err != nil || other.Result() != f.Result() || stateOf(other) != stateOf(f) {
				t.Fatalf("from step %d it ends as %+v (%v), want %+v", i, other.Result(), err, f.Result())
			}
		}
	})
}

func TestAFightAllocatesNothing(t *testing.T) {
	for _, a := range append(answers(t)[:10:10], designs(5)...) {
		s := planned(t, checked(t, a.text), compiled).Sampler()
		fights := func(n int) float64 {
			return testing.AllocsPerRun(2, func() {
				if _, err := s.Run(seed, 0, n); err != nil {
					t.Fatal(err)
				}
			})
		}
		if many, one := fights(engine.Batch), fights(1); many > one {
			t.Errorf("%v allocations in %d fights, and %v in one\n%s", many, engine.Batch, one, a.text)
		}
	}
}
