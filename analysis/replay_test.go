package analysis

import (
	"context"
	"errors"
	"reflect"
	"testing"

	"github.com/oddsmith/oddsmith/sim"
)

func mustReplay(t *testing.T, s sim.Scenario, o ReplayOptions) *ReplayResult {
	t.Helper()
	r, err := Replay(t.Context(), s, o)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func TestReplaysAddUpToTheRun(t *testing.T) {
	s := shippedGame(t, "marco-and-luis")
	const fights = 60
	var wins, rounds int64
	for i := range int64(fights) {
		ending := mustReplay(t, s, ReplayOptions{Seed: 3, Index: i}).Ending
		if rounds += int64(ending.Rounds); ending.Outcome == sim.Win {
			wins++
		}
	}
	run := mustRun(t, s, Options{Seed: 3, Fights: fights})
	if mean := float64(rounds) / fights; wins != run.Outcomes.Win.Count || mean != run.Rounds.Value {
		t.Errorf("replays give %d wins in %v rounds, and the run %d in %v", wins, mean, run.Outcomes.Win.Count,
			run.Rounds.Value)
	}
}

func TestFindAgreesWithLookingAtEveryFight(t *testing.T) {
	s := shippedGame(t, "attack-the-monsters")
	const fights = 100
	var all []*ReplayResult
	for i := range int64(fights) {
		all = append(all, mustReplay(t, s, ReplayOptions{Seed: 5, Index: i}))
	}
	winnerHP := func(r *ReplayResult) float64 {
		winner := r.End[0]
		if winner.State != sim.Standing {
			winner = r.End[1]
		}
		return winner.HP() / winner.SpawnedHP()
	}
	for find, better := range map[Find]func(a, b *ReplayResult) bool{
		FindLoss: func(a, b *ReplayResult) bool {
			return a.Ending.Outcome == sim.Loss && b.Ending.Outcome != sim.Loss
		},
		FindLongest: func(a, b *ReplayResult) bool { return a.Ending.Rounds > b.Ending.Rounds },
		FindClosest: func(a, b *ReplayResult) bool { return winnerHP(a) < winnerHP(b)-1e-9 },
	} {
		want := all[0]
		for _, r := range all {
			if better(r, want) {
				want = r
			}
		}
		got := mustReplay(t, s, ReplayOptions{Seed: 5, Find: find, Fights: fights})
		if !got.Found || got.Ending != want.Ending || !reflect.DeepEqual(got.Events, want.Events) {
			t.Errorf("%s: found %+v, want %+v", find, got.Ending, want.Ending)
		}
	}
	if r := mustReplay(t, s, ReplayOptions{Find: FindDraw, Fights: fights}); r.Found || r.Searched != fights {
		t.Errorf("a draw, which cannot happen: found %v after %d fights", r.Found, r.Searched)
	}
}

func TestReplayRefusesAndStops(t *testing.T) {
	s := shippedGame(t, "attack-the-monsters")
	for _, o := range []ReplayOptions{
		{Index: -1}, {Index: 2, Find: FindWin}, {Find: "best"}, {Find: FindWin, Fights: -1},
	} {
		if _, err := Replay(t.Context(), s, o); !errors.As(err, new(sim.Problems)) {
			t.Errorf("%+v: %v", o, err)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if r, err := Replay(ctx, s, ReplayOptions{}); !errors.Is(err, context.Canceled) || !r.Partial || r.Over {
		t.Errorf("stopped: %+v, %v", r, err)
	}
}
