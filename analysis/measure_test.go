package analysis

import (
	"context"
	"errors"
	"math"
	"reflect"
	"testing"

	"github.com/oddsmith/oddsmith/analysis/internal/stats"
	"github.com/oddsmith/oddsmith/sim"
)

// countingRunner counts what a study asks of the pool, and is interrupted in call stopAt.
type countingRunner struct {
	calls, stopAt int
	fights        int64
}

func (r *countingRunner) Run(ctx context.Context, jobs []sim.Job) ([]sim.Tally, error) {
	if r.calls++; r.calls == r.stopAt {
		return make([]sim.Tally, len(jobs)), context.Canceled
	}
	for _, job := range jobs {
		r.fights += job.Fights
	}
	return sim.Pool{}.Run(ctx, jobs)
}

func mustMeasure(t *testing.T, o Options, b budget, trials ...*trial) {
	t.Helper()
	if err := measure(t.Context(), o, trials, b); err != nil {
		t.Fatal(err)
	}
}

func TestBudgetPicksARoundCountAndKeepsThePilot(t *testing.T) {
	s := shippedGame(t, "marco-and-luis")
	runner, trials, b := &countingRunner{}, trialsOf(s, s, s), budget{seconds: 0.02}
	mustMeasure(t, Options{Runner: runner}, b, trials...)
	n := trials[0].tally.Fights
	if n != roundDown(n) || runner.calls != 3 || runner.fights != 3*n {
		t.Errorf("%d fights each took %d calls and %d fights", n, runner.calls, runner.fights)
	}
	if share := 3 * float64(trials[0].tally.Work) / (b.seconds * sim.WorkPerSecond); share < 0.2 || share > 1.5 {
		t.Errorf("it spent %.2f of its budget", share)
	}
	direct := &trial{scenario: s}
	mustMeasure(t, Options{Fights: n}, b, direct)
	if !reflect.DeepEqual(direct.result(), trials[0].result()) {
		t.Errorf("asked for at once, the same count gives %+v, and not %+v", direct.result(), trials[0].result())
	}
}

func TestPrecisionIsMetWithoutWaste(t *testing.T) {
	const precision = 0.004
	runner, duel := &countingRunner{}, &trial{scenario: shippedGame(t, "attack-the-monsters")}
	mustMeasure(t, Options{Runner: runner, Precision: precision}, budget{}, duel)
	needed := stats.Z95 * stats.Z95 * duelWin * (1 - duelWin) / precision / precision
	if r := duel.result(); r.Outcomes.Win.Margin() > precision || float64(r.Fights) > 1.3*needed || runner.calls > 3 {
		t.Errorf("%d fights in %d calls give %v; about %.0f are needed", r.Fights, runner.calls, r.Outcomes.Win, needed)
	}
}

func TestSolvingUnasked(t *testing.T) {
	small, large := shippedGame(t, "attack-the-monsters"), shippedGame(t, "scombat")
	generous, tiny := budget{seconds: 5, maySolve: true}, budget{seconds: 0.001, maySolve: true}
	for _, c := range []struct {
		name   string
		o      Options
		b      budget
		trials []*trial
		want   []bool
	}{
		{"where it is cheaper", Options{}, generous, trialsOf(small, small), []bool{true, true}},
		{"to a fine precision", Options{Precision: 0.0001}, generous, trialsOf(small), []bool{true}},
		{"not when given a count", Options{Fights: 10}, generous, trialsOf(small), []bool{false}},
		{"not where it is dearer", Options{}, budget{most: 1, maySolve: true}, trialsOf(small), []bool{false}},
		{"not after the first is too large", Options{}, tiny, trialsOf(large, small), []bool{false, false}},
	} {
		mustMeasure(t, c.o, c.b, c.trials...)
		for i, trial := range c.trials {
			if r := trial.result(); r.Exact != c.want[i] || !trial.begun() {
				t.Errorf("%s: trial %d is %+v", c.name, i, r)
			}
		}
	}
	if err := measure(t.Context(), Options{Exact: true}, trialsOf(small, large), generous); !errors.Is(err,
		sim.ErrTooLarge) {
		t.Errorf("asked to solve a board, got %v", err)
	}
}

func TestPairedTrials(t *testing.T) {
	base := shippedGame(t, "attack-the-monsters")
	changed := base
	changed.Variants = []string{"full_block"}
	const want = 0.76410203 - duelWin
	for _, o := range []Options{{Exact: true}, {Fights: 20_000}} {
		pair := &trial{scenario: changed, base: &base}
		mustMeasure(t, o, budget{}, pair)
		d, before := pair.difference().Win, pair.baseResult().Outcomes.Win
		if math.Abs(d.Value-want) > 2*d.Margin()+1e-8 || d.Margin() > before.Margin() {
			t.Errorf("the difference is %v from %v, want %v", d, before, want)
		}
	}
}

func TestRoundCounts(t *testing.T) {
	for n, want := range map[int64]int64{0: 1, 19: 10, 20: 20, 499: 200, 999_999: 500_000, 1e12: 1e12} {
		if got := roundDown(n); got != want {
			t.Errorf("%d rounds down to %d, want %d", n, got, want)
		}
	}
	for x, want := range map[float64]int64{7.2: 8, 100: 100, 101: 110, 3841.5: 3900, 99_001: 100_000} {
		if got := stats.RoundUp(x); got != want {
			t.Errorf("%v rounds up to %d, want %d", x, got, want)
		}
	}
}

func trialsOf(scenarios ...sim.Scenario) []*trial {
	trials := make([]*trial, len(scenarios))
	for i, s := range scenarios {
		trials[i] = &trial{scenario: s}
	}
	return trials
}
