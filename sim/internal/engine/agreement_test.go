package engine_test

import (
	"errors"
	"math"
	"strings"
	"testing"

	"github.com/oddsmith/oddsmith/sim/internal/engine"
	"github.com/oddsmith/oddsmith/sim/internal/exact"
	"github.com/oddsmith/oddsmith/sim/internal/random"
)

func solve(t *testing.T, text string, options engine.Options) *exact.Solution {
	t.Helper()
	s, err := exact.Solve(compile(t, text, options), 3_000_000)
	if err != nil && !errors.Is(err, exact.ErrTooLarge) {
		t.Fatalf("%v\n%s", err, text)
	}
	return s
}

func figures(s *exact.Solution) []float64 {
	all := append(s.Outcomes[:], s.HPLeft[0], s.HPLeft[1], s.Survivors[0], s.Survivors[1], 0)
	for length, chance := range s.Rounds {
		all[8] += float64(length) * chance
	}
	return all
}

// Tables and closures give the same exact figures, and sampling on either comes to them.
func TestTablesClosuresAndSolvingAgree(t *testing.T) {
	const games, fights = 60, 4000
	solved := 0
	for seed := range games {
		a := newAuthor(seed)
		text := a.game(2, false, a.terms())
		tabled, closures := solve(t, text, engine.Options{}), solve(t, text, engine.Options{NoTables: true})
		if tabled == nil || closures == nil {
			continue
		}
		solved++
		want := figures(tabled)
		for i, got := range figures(closures) {
			if !(math.Abs(got-want[i]) <= 1e-10) {
				t.Fatalf("figure %d is %v by closures and %v by tables\n%s", i, got, want[i], text)
			}
		}
		f := compile(t, text, engine.Options{NoTables: seed%2 == 0})
		var sum, squares [9]float64
		for index := range int64(fights) {
			r := run(t, f, index)
			one := [9]float64{4: r.HPLeft[0], r.HPLeft[1], float64(r.Survivors[0]), float64(r.Survivors[1]), float64(r.Rounds)}
			one[r.Outcome] = 1
			for i, x := range one {
				sum[i], squares[i] = sum[i]+x, squares[i]+x*x
			}
		}
		for i := range sum {
			mean := sum[i] / fights
			if allowed := 4.5*math.Sqrt(max(0, squares[i]/fights-mean*mean)/fights) + 10.0/fights; !(math.Abs(mean-want[i]) <= allowed) {
				t.Fatalf("figure %d is %v by sampling and %v exactly\n%s", i, mean, want[i], text)
			}
		}
	}
	if solved < games*2/3 {
		t.Errorf("only %d of %d games were small enough to solve", solved, games)
	}
}

func run(t *testing.T, f *engine.Fight, index int64) engine.Result {
	t.Helper()
	if err := f.Run(random.NewSeed(7), index); err != nil {
		t.Fatal(err)
	}
	return f.Result
}

func onBoard(a author) string {
	text := a.game(5, false, "order: shuffle, max_rounds: 30, board: {width: 9, height: 6, obstacles: 20%}")
	return strings.ReplaceAll(text, " strike]", " strike, advance]")
}

// The fast paths give the very same fights as stepping through the general one, in any order of indexes.
func TestFastPathsGiveTheSameFights(t *testing.T) {
	shelf := new(engine.Shelf)
	for seed := range 180 {
		a := newAuthor(seed)
		text := [...]string{a.game(1, true, a.terms()), a.game(1, true, "order: coin"), a.melee(), a.melee(), a.game(4, false, a.terms()), onBoard(a)}[seed%6]
		fast, general := compile(t, text, engine.Options{Shelf: shelf}), compile(t, text, engine.Options{NoShortcuts: true})
		var results [engine.Batch]engine.Result
		if _, err := fast.RunBatch(random.NewSeed(7), 0, results[:]); err != nil {
			t.Fatal(err)
		}
		for index := len(results) - 1; index >= 0; index-- {
			for general.Begin(random.NewSeed(7), int64(index)); !general.Ended(); {
				general.Step()
			}
			if general.Err() != nil || general.Result != results[index] {
				t.Fatalf("fight %d: %+v fast, %+v (%v) in general\n%s", index, results[index], general.Result, general.Err(), text)
			}
		}
	}
}

func TestASnapshotHoldsTheWholeFight(t *testing.T) {
	for seed := range 100 {
		a := newAuthor(seed)
		text := [...]string{a.game(3, false, a.terms()), onBoard(a)}[seed%2]
		f := compile(t, text, engine.Options{})
		for index := range int64(10) {
			f.Begin(random.NewSeed(1), index)
			for range a.IntN(40) {
				f.Step()
			}
			if f.Ended() {
				continue
			}
			snapshot := f.Save(nil)
			var ends [2]engine.Result
			for i := range ends {
				f.Load(snapshot)
				f.Reseed(random.NewSeed(2), index)
				if err := f.Finish(); err != nil {
					t.Fatal(err)
				}
				ends[i] = f.Result
			}
			if ends[0] != ends[1] {
				t.Fatalf("one snapshot ends as %+v and as %+v\n%s", ends[0], ends[1], text)
			}
		}
	}
}

func TestAFightAllocatesNothing(t *testing.T) {
	for seed := range 20 {
		a := newAuthor(seed)
		text := [...]string{a.game(3, false, a.terms()), onBoard(a)}[seed%2]
		f := compile(t, text, engine.Options{})
		fights := func() {
			for index := range int64(50) {
				run(t, f, index)
			}
		}
		if allocations := testing.AllocsPerRun(1, fights); allocations > 0 {
			t.Errorf("%v allocations in 50 fights that had been fought once\n%s", allocations, text)
		}
	}
}

// The ally rises before the timeline is drawn, and in most fights ends with a missed turn.
func TestAFightLeavesNothingToTheNext(t *testing.T) {
	const text = `
stats: {hp: 20}
actions:
  hit: {damage: d8, pick: lowest target.hp}
  raise: {target: fallen, do: "revive(target, 2)"}
units: {a: {actions: [hit]}}
fight: {order: {delay: d6 / 3}}
encounters: {it: {players: [{unit: a, on_start: hp = 0}, {unit: a, on_start: use(raise)}], monsters: a}}`
	used := compile(t, text, engine.Options{})
	for index := range int64(30) {
		if got, want := run(t, used, index), run(t, compile(t, text, engine.Options{}), index); got != want {
			t.Fatalf("fight %d is %v after others, and %v alone", index, got, want)
		}
	}
}
