package engine_test

import (
	"errors"
	"math"
	"strings"
	"testing"

	"github.com/oddsmith/oddsmith/sim/internal/combat"
	"github.com/oddsmith/oddsmith/sim/internal/engine"
	"github.com/oddsmith/oddsmith/sim/internal/exact"
)

// figuresOf lists a fight's figures and measures. One that does not count is 0.
func figuresOf(r engine.Result, measures []float64) []float64 {
	figures := []float64{0, 0, 0, 0, float64(r.Rounds), r.HPLeft[0], r.HPLeft[1], float64(r.Survivors[0])}
	figures[r.Outcome] = 1
	for _, x := range measures {
		if math.IsNaN(x) {
			x = 0
		}
		figures = append(figures, x)
	}
	return figures
}

// solved returns nil for a fight that is too large.
func solved(t *testing.T, e *engine.Encounter) (means []float64) {
	t.Helper()
	_, err := exact.Solve(e, 5_000_000, func(r engine.Result, measures []float64, chance float64) {
		figures := figuresOf(r, measures)
		means = append(means, make([]float64, len(figures)-len(means))...)
		for i, x := range figures {
			means[i] += chance * x
		}
	})
	if errors.Is(err, exact.ErrTooLarge) {
		return nil
	} else if err != nil {
		t.Fatal(err)
	}
	return means
}

// Tables come from the algebra of distributions, paths from listing each draw, and samples from neither.
func TestDesignedGamesSolveAsTheySample(t *testing.T) {
	t.Parallel()
	each(t, designs(10**breadth), func(t *testing.T, a answer) {
		t.Helper()
		if !a.exact {
			return
		}
		game, untabled := checked(t, a.text), engine.Options{Passes: compiled.Passes, NoTables: true}
		want := solved(t, planned(t, game, engine.Options{Passes: compiled.Passes}))
		if want == nil {
			t.Skip("too large")
		}
		for i, got := range solved(t, planned(t, game, untabled)) {
			if math.Abs(got-want[i]) > 1e-9 {
				t.Errorf("figure %d is %v with tables, and %v without", i, want[i], got)
			}
		}
		const batches, fights = 16, 16 * engine.Batch
		s, sums, squares := planned(t, game, untabled).Sampler(), make([]float64, len(want)), make([]float64, len(want))
		for batch := range int64(batches) {
			results, err := s.Run(seed, batch*engine.Batch, engine.Batch)
			if err != nil {
				t.Fatal(err)
			}
			n := len(game.Measures)
			for fight, r := range results {
				for i, x := range figuresOf(r, s.Measures(engine.Batch)[fight*n:][:n]) {
					sums[i], squares[i] = sums[i]+x, squares[i]+x*x
				}
			}
		}
		for i, sum := range sums {
			mean := sum / fights
			allowed := 4.6*math.Sqrt(max(squares[i]/fights-mean*mean, 0)/fights) + 15*max(1, want[i])/fights
			if math.Abs(mean-want[i]) > allowed {
				t.Errorf("figure %d samples as %v, and solves as %v", i, mean, want[i])
			}
		}
	})
}

// The totals are kept by the program, and are here added up from its events.
func TestTotalsAndCardsAreConserved(t *testing.T) {
	t.Parallel()
	each(t, designs(10**breadth), func(t *testing.T, a answer) {
		t.Helper()
		e := planned(t, checked(t, a.text), walked)
		for index := range int64(8) {
			f, lost, fell, added := begin(t, e, index), 0.0, 0.0, 0
			f.Watch = func(e engine.Event) {
				switch e.Kind { //nolint:exhaustive // the rest change no total
				case combat.Damaged:
					lost += e.Lost
				case combat.UnitFell:
					fell++
				case combat.CardAdded:
					added++
				}
			}
			if err := f.Finish(); err != nil {
				t.Fatal(err)
			}
			for i, want := range []float64{lost, lost, fell, fell} {
				if got := f.Measures()[i]; math.Abs(got-want) > 1e-9 {
					t.Errorf("fight %d: %s is %v, want %v", index, e.Game.Measures[i].Name, got, want)
				}
			}
			for _, u := range f.Units() {
				for rank, cards := range u.Cards {
					added -= cards.Pile + cards.Hand + cards.Discards + cards.Exhausted
					added += u.Build.Cards(rank)
				}
			}
			if added != 0 {
				t.Errorf("fight %d has lost %d cards", index, added)
			}
		}
	})
}

func TestDesignedGamesUseEveryNewKey(t *testing.T) {
	const words = `shared win_if lose_if at_max_rounds summon( summoned max_stacks stack( hidden immune takes lasts every
		on_tick seconds( first: once on_use on_would_hit on_ally_death on_enemy_turn_end on_enemy_leave on_fallen_turn
		total( reroll( ! exp( deck draw( discard( add_card( exhaust hand in_hand( requires frequency equip( from: diagonals
		terrain steps within area friendly_fire source`
	var all strings.Builder
	for _, a := range designs(40) {
		all.WriteString(a.text)
	}
	for word := range strings.FieldsSeq(words) {
		if !strings.Contains(all.String(), word) {
			t.Errorf("no game uses %s", word)
		}
	}
}
