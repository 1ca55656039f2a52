package sim_test

import (
	"context"
	"encoding/json"
	"errors"
	"math"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/oddsmith/oddsmith/sim"
)

func scenarioFrom(tb testing.TB, text string) sim.Scenario {
	tb.Helper()
	game, err := sim.LoadFS(fstest.MapFS{"game.yaml": {Data: []byte(text)}}, "game.yaml")
	if err != nil {
		tb.Fatal(err)
	}
	return sim.Scenario{Game: game}
}

func asJSON(t *testing.T, tally sim.Tally) string {
	t.Helper()
	text, err := json.Marshal(tally)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestATallyDoesNotDependOnHowTheWorkIsDivided(t *testing.T) {
	for _, w := range workloads {
		s := scenarioOf(t, w.file, w.encounter)
		job := sim.Job{Scenario: s, Base: &s, Seed: 5, Fights: 600, Detail: 250}
		if w.name == "war" || w.name == "skirmish" {
			job.Fights, job.Detail = 12, 5
		}
		whole, err := sim.Pool{Workers: 1}.Run(t.Context(), []sim.Job{job})
		if err != nil {
			t.Fatal(err)
		}
		early, late := job, job
		early.Fights, late.First, late.Fights = job.Fights/3, job.Fights/3, job.Fights-job.Fights/3
		parts, err := sim.Pool{Workers: 7}.Run(t.Context(), []sim.Job{late, early})
		if err != nil {
			t.Fatal(err)
		}
		var merged sim.Tally
		for _, part := range parts {
			var carried sim.Tally
			if err := json.Unmarshal([]byte(asJSON(t, part)), &carried); err != nil {
				t.Fatal(err)
			}
			merged.Merge(carried)
		}
		if got, want := asJSON(t, merged), asJSON(t, whole[0]); got != want {
			t.Errorf("%s in parts:\n%s\nwhole:\n%s", w.name, got, want)
		}
		p := merged.Pair
		if p.Differences[sim.FigureHPLeft].Variance() != 0 || p.Base.Outcomes != merged.Outcomes {
			t.Errorf("%s differs from itself: %+v", w.name, p)
		}
	}
}

func TestTheFirstFailingFightIsReported(t *testing.T) {
	s := scenarioFrom(t, `
stats: {hp: 1, luck: 0..999}
actions:
  poke:
    damage: 1 / target.luck
units: {knight: {luck: 1, actions: [poke]}, rat: {}}
encounters: {it: {players: knight, monsters: rat, fight: {max_rounds: 1}}}`)
	var messages []string
	for _, workers := range []int{1, 8} {
		_, err := sim.Pool{Workers: workers}.Run(t.Context(), []sim.Job{{Scenario: s, Fights: 100_000}})
		if _, ok := errors.AsType[sim.Problems](err); !ok {
			t.Fatalf("got %v, want Problems", err)
		}
		messages = append(messages, err.Error())
	}
	if messages[0] != messages[1] || !strings.HasPrefix(messages[0], "game.yaml:5:") ||
		!strings.Contains(messages[0], "division by zero (knight against rat, in fight ") {
		t.Errorf("got %q", messages)
	}
}

func TestAnInterruptedRunKeepsWhatWasFinished(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var reported int64
	pool := sim.Pool{Progress: func(done, _ int64) {
		if reported = done; done > 1000 {
			cancel()
		}
	}}
	tallies, err := pool.Run(ctx, []sim.Job{
		{Scenario: scenarioOf(t, "testdata/bench/party.yaml", ""), Fights: 1 << 50},
	})
	if !errors.Is(err, context.Canceled) || tallies[0].Fights != reported || reported <= 1000 {
		t.Errorf("got %v with %d fights tallied and %d reported", err, tallies[0].Fights, reported)
	}
}

// The knight deals 4, 4 and the last 2 hp to each rat, whose two and five bites take 7 of its hp.
func TestDetailOnPaper(t *testing.T) {
	s := scenarioFrom(t, `
stats: {hp: 10, power: 1}
actions: {hit: {pick: first, damage: power}, wail: {damage: 0}}
units: {knight: {power: 4, actions: [hit]}, rat: {actions: [hit, wail]}}
encounters: {it: {players: knight, monsters: 2 rat}}`)
	detail := tallyOf(t, sim.Job{Scenario: s, Fights: 9, Detail: 4}).Detail
	knight, rat := detail.Units[0], detail.Units[1]
	for i, c := range []struct {
		ratio sim.RatioMoments
		want  float64
	}{
		{knight.Fell, 0}, {knight.Dealt, 20}, {knight.Taken, 7}, {knight.Actions[0].Uses, 6},
		{knight.Actions[0].Hits, 1},
		{rat.Fell, 1}, {rat.Dealt, 3.5}, {rat.Taken, 10}, {rat.Actions[0].Uses, 3.5}, {rat.Actions[1].Uses, 0},
	} {
		if got := c.ratio.Top.Mean() / c.ratio.Bottom.Mean(); got != c.want || c.ratio.Top.Count() != 4 {
			t.Errorf("figure %d is %v over %d fights, want %v over 4", i, got, c.ratio.Top.Count(), c.want)
		}
	}
	if len(detail.Unused) != 1 || !strings.Contains(detail.Unused[0].Message, `"wail"`) {
		t.Errorf("unused tactics: %v", detail.Unused)
	}
}

func TestHugeFiguresAreTalliedWhole(t *testing.T) {
	s := scenarioFrom(t, `
stats: {hp: 10 ^ 15}
actions: {hit: {damage: "one_of(1, 3) * 10 ^ 14"}}
units: {a: {actions: [hit]}, b: {}}
encounters: {it: {players: a, monsters: b, fight: {max_rounds: 1}}}`)
	dealt := tallyOf(t, sim.Job{Scenario: s, Fights: 4000, Detail: 4000}).Detail.Units[0].Dealt.Top
	if !(math.Abs(dealt.Mean()/2e14-1) < 0.04 && math.Abs(dealt.Variance()/1e28-1) < 0.01) {
		t.Errorf("mean %v and variance %v, want about 2e14 and 1e28", dealt.Mean(), dealt.Variance())
	}
}

func TestJobsThatShareABaseGetTheTalliesThatTheyWouldAlone(t *testing.T) {
	base := scenarioOf(t, "testdata/bench/duel.yaml", "")
	var jobs []sim.Job
	for i, hp := range []string{"15", "25", "30"} {
		changed := base
		changed.Set = []sim.Setting{{Path: "player.hp", Value: hp}}
		jobs = append(jobs, sim.Job{Scenario: changed, Base: &base, Seed: 3, First: 100 * int64(i), Fights: 700})
	}
	together, err := sim.Pool{Workers: 3}.Run(t.Context(), jobs)
	if err != nil {
		t.Fatal(err)
	}
	for i, job := range jobs {
		if got, want := asJSON(t, together[i]), asJSON(t, tallyOf(t, job)); got != want {
			t.Errorf("job %d gives %s, and alone %s", i, got, want)
		}
	}
}
