package workspace

import (
	"context"
	"encoding/json"
	"testing"

	"pgregory.net/rapid"

	"github.com/oddsmith/oddsmith/analysis"
	"github.com/oddsmith/oddsmith/sim"
)

type counting struct{ fights int64 }

func (c *counting) Run(ctx context.Context, jobs []sim.Job) ([]sim.Tally, error) {
	for _, job := range jobs {
		c.fights += job.Fights
	}
	return sim.Pool{Workers: 1}.Run(ctx, jobs)
}

func TestSharingChangesNoTally(t *testing.T) {
	w, err := open(t, Request{})
	if err != nil {
		t.Fatal(err)
	}
	ctx := t.Context()
	rapid.Check(t, func(t *rapid.T) {
		shared := Sharing(sim.Pool{Workers: 1})
		tens := func(most int64) int64 { return 10 * rapid.Int64Range(0, most).Draw(t, "tens") }
		for range 12 {
			job := sim.Job{Scenario: w.Scenario, Seed: uint64(tens(1)), First: tens(1), Fights: tens(3), Detail: tens(2)}
			job.Scenario.Encounter = rapid.SampledFrom([]string{"", "Duel"}).Draw(t, "encounter")
			switch tens(3) {
			case 10:
				job.Scenario.Set = []sim.Setting{{Path: "aim", Value: "20%"}}
			case 20:
				job.Base = &w.Scenario
			}
			got, err := shared.Run(ctx, []sim.Job{job})
			want, _ := sim.Pool{Workers: 1}.Run(ctx, []sim.Job{job})
			a, _ := json.Marshal(got)
			b, _ := json.Marshal(want)
			if err != nil || string(a) != string(b) {
				t.Fatalf("%+v: %v\ngot  %s\nwant %s", job, err, a, b)
			}
		}
	})
}

func TestStudiesFightTheSameFightsOnce(t *testing.T) {
	w, err := open(t, Request{})
	if err != nil {
		t.Fatal(err)
	}
	var counter counting
	shared := Sharing(&counter)
	sweep := func(encounter string, fights int64, values ...string) {
		s := w.Scenario
		s.Encounter = encounter
		o := analysis.SweepOptions{Vary: []analysis.Axis{{Path: "aim", Values: values}}}
		o.Options = analysis.Options{Runner: shared, Fights: fights}
		if _, err := analysis.Sweep(t.Context(), s, o); err != nil {
			t.Fatal(err)
		}
	}
	sweep("", 1000, "10%", "50%")
	sweep("duel", 1000, "50%", "90%") // one new value
	sweep("", 1500, "10%", "90%")     // 500 more of each
	if counter.fights != 4000 {
		t.Errorf("%d fights were fought, want 4000", counter.fights)
	}
}
