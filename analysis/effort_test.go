package analysis

import (
	"context"
	"fmt"
	"math"
	"strconv"
	"testing"

	"github.com/oddsmith/oddsmith/sim"
)

// slowRunner makes each fight count as so many seconds of work, and adds them up.
type slowRunner struct{ each, spent float64 }

func (r *slowRunner) Run(ctx context.Context, jobs []sim.Job) ([]sim.Tally, error) {
	tallies, err := sim.Pool{}.Run(ctx, jobs)
	for i := range tallies {
		seconds := r.each * float64(tallies[i].Fights)
		if jobs[i].Base != nil {
			seconds *= 2
		}
		tallies[i].Work, r.spent = int64(seconds*sim.WorkPerSecond), r.spent+seconds
	}
	return tallies, err
}

func TestUsualEffortIsBoundedForSlowFights(t *testing.T) {
	s := shippedGame(t, "scombat") // a board is never solved
	goals := writtenGame(t, coinGame+
		"fight: {board: {width: 3, height: 3}}\ngoals: {g: {encounter: duel, win: 0%..1%}}")
	vary := []Axis{{Path: "weapon_rate", Values: []string{"1", "2", "3", "4", "5", "6", "7", "8"}}}
	for name, study := range map[string]func(Options) any{
		"run":     func(o Options) any { return must(Run(t.Context(), s, RunOptions{Options: o})) },
		"sweep":   func(o Options) any { return must(Sweep(t.Context(), s, SweepOptions{Options: o, Vary: vary})) },
		"compare": func(o Options) any { return must(Compare(t.Context(), s, s, CompareOptions{Options: o})) },
		"weights": func(o Options) any { return must(Weights(t.Context(), s, WeightsOptions{Options: o})) },
		"check":   func(o Options) any { return must(Check(t.Context(), goals, CheckOptions{o})) },
		"report":  func(o Options) any { return must(Report(t.Context(), goals, ReportOptions{Options: o})) },
	} {
		runner := &slowRunner{each: 0.25}
		study(Options{Runner: runner})
		if runner.spent < 2 || runner.spent > 35 {
			t.Errorf("%s took %v seconds of counted work", name, runner.spent)
		}
	}
}

// Unit i beats unit j, from either seat, with a chance that rises evenly with i - j.
func TestAMatrixOfSlowFightsIsASurvey(t *testing.T) {
	const n = 40
	names := make([]string, n)
	for i := range names {
		names[i] = fmt.Sprint("u", i)
	}
	chance := func(i, j int) float64 { return 0.5 + float64(i-j)/100 }
	runner := &slowRunner{each: 0.01}
	r := mustMatrix(t, clashGame(t, names, chance), Options{Runner: runner})
	if runner.spent > 10 || r.Opponents < 10 || r.Opponents >= n-1 || r.Nash != nil || r.Dominated != nil {
		t.Fatalf("%v seconds gave each unit %d opponents, and the mix %v", runner.spent, r.Opponents, r.Nash)
	}
	missed := 0
	for _, s := range r.Standings {
		i := must(strconv.Atoi(s.Unit[1:]))
		if want := 0.5 + (float64(i)-float64(n*(n-1)/2-i)/(n-1))/100; !s.Score.Holds(want) {
			missed++
		}
	}
	if missed > 4 || !r.FirstMove.Holds(0) || !math.IsNaN(r.Win[0][0].Value) {
		t.Errorf("%d scores are missed, the first move is %v, and a cell that was not fought %v", missed, r.FirstMove,
			r.Win[0][0])
	}
}
