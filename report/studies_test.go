package report_test

import (
	"context"
	"io"
	"strings"
	"testing"

	"github.com/oddsmith/oddsmith/analysis"
	"github.com/oddsmith/oddsmith/configs"
	"github.com/oddsmith/oddsmith/report"
	"github.com/oddsmith/oddsmith/sim"
)

// rationed fights so many jobs, and is then interrupted.
type rationed struct{ jobs int }

func (r *rationed) Run(ctx context.Context, jobs []sim.Job) ([]sim.Tally, error) {
	taken := min(r.jobs, len(jobs))
	r.jobs -= taken
	tallies, err := sim.Pool{}.Run(ctx, jobs[:taken])
	if err == nil && taken < len(jobs) {
		return append(tallies, make([]sim.Tally, len(jobs)-taken)...), context.Canceled
	}
	return tallies, err
}

// A report holds every study, so stopping it here and there stops each of them midway.
func TestAnInterruptedReportIsWrittenAndSaysSo(t *testing.T) {
	game, err := sim.LoadFS(configs.Files, "attack-the-monsters.yaml")
	if err != nil {
		t.Fatal(err)
	}
	for jobs := 1; ; jobs += 9 {
		options := analysis.Options{Runner: &rationed{jobs}, Fights: 20}
		result, stopped := analysis.Report(t.Context(), sim.Scenario{Game: game},
			analysis.ReportOptions{Options: options})
		if result == nil {
			t.Fatalf("after %d jobs: %v", jobs, stopped)
		}
		var text strings.Builder
		d := report.Report(result, report.ReportOptions{})
		for _, err := range []error{d.WriteText(&text), d.WriteJSON(io.Discard), d.WriteHTML(io.Discard)} {
			if err != nil {
				t.Fatalf("after %d jobs: %v", jobs, err)
			}
		}
		if strings.Contains(strings.ToLower(text.String()), "partial") != (stopped != nil) {
			t.Errorf("after %d jobs and the error %v, it says:\n%s", jobs, stopped, &text)
		}
		if stopped == nil {
			return
		}
	}
}
