package report

import (
	"testing"

	"github.com/oddsmith/oddsmith/analysis"
	"github.com/oddsmith/oddsmith/report/internal/chart"
	"github.com/oddsmith/oddsmith/report/internal/doc"
)

func TestTheTornadoIsPaleWhereTheTableDoubts(t *testing.T) {
	// Both intervals are clear of zero, but only the step down is real among all the tests.
	var up, down analysis.Weight
	up.Win = analysis.Estimate{Value: 0.01, Low: 0.002, High: 0.018}
	down.Win = analysis.Estimate{Value: -0.05, Low: -0.06, High: -0.04}
	down.Real.Win = true
	var d doc.Document
	r := &analysis.WeightsResult{Stats: []analysis.StatWeight{{Stat: "attack", Step: 1, Weight: &up, Down: &down}}}
	r.Figure = "win"
	addStatWeights(&d, r, statRows(&d, r), "")
	for _, block := range d.Blocks {
		if figure, ok := block.(doc.Figure); ok {
			if got := figure.Chart.(chart.Tornado).Rows[0].Unsure; got != [2]bool{true, false} {
				t.Errorf("up and down are pale: %v", got)
			}
			return
		}
	}
	t.Error("there is no chart")
}
