package examples

import (
	"context"
	"io"

	"github.com/oddsmith/oddsmith/analysis"
	"github.com/oddsmith/oddsmith/report"
	"github.com/oddsmith/oddsmith/sim"
)

type study[Options, Result any] = func(context.Context, sim.Scenario, Options) (*Result, error)

func presented[Options, Result any](study[Options, Result], func(*Result) *report.Document) {}

// The names that the release's manual and package overviews show outside any example.
func _(ctx context.Context, s sim.Scenario, f *sim.Fight, d *report.Document, w io.Writer) {
	presented(analysis.Replay, report.Replay)
	presented(analysis.Explain, report.Explain)
	presented(analysis.Analyze, report.Analyze)
	presented(analysis.Match, report.Match)
	presented(analysis.MatchValue, report.MatchValue)
	presented(analysis.Weights, report.Weights)
	presented(analysis.Matrix, report.Matrix)
	presented(analysis.Check, report.Check)
	presented(analysis.Tune, report.Tune)
	var (
		_ study[analysis.ReportOptions, analysis.ReportResult]                = analysis.Report
		_ func(*analysis.ReportResult, report.ReportOptions) *report.Document = report.Report
		_ func(*analysis.CompareResult) *report.Document                      = report.Compare
		_ func(io.Writer, *analysis.CheckResult) error                        = report.WriteJUnit

		_ = []error{d.WriteText(w), d.WriteJSON(w), d.WriteHTML(w), sim.ErrTooLarge}
		_ = []bool{analysis.TuneResult{}.Reached, analysis.CheckResult{}.Passed, analysis.RunResult{}.Partial}
		_ = analysis.Options{Workers: 1, Runner: sim.Runner(sim.Pool{})}
		_ = []any{analysis.Result{}, analysis.Estimate{}, sim.Tally{}, sim.Engine, sim.WorkPerSecond}

		_ func() (*sim.Outline, error)                   = s.Outline
		_ func(path, name, about string) ([]byte, error) = s.Saved
		_ func([]sim.Setting) ([]sim.Edit, error)        = s.Game.Edits
		_ func() (sim.Choice, bool)                      = f.Choice
		_ func(sim.Move) ([]sim.Event, error)            = f.Play
	)
	_, _ = analysis.LiveOdds(ctx, f.Position(), analysis.PlayOptions{})
	_, _ = analysis.Hints(ctx, f.Position(), analysis.PlayOptions{})
	_, _ = analysis.Vulnerability(ctx, f, 0)
	_, _ = analysis.Generalship(ctx, f.Position(), f.Units(), analysis.PlayOptions{})
}
