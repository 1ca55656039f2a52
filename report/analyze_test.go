package report

import (
	"bytes"
	"flag"
	"fmt"
	"math"
	"os"
	"slices"
	"testing"

	"github.com/oddsmith/oddsmith/analysis"
	"github.com/oddsmith/oddsmith/configs"
	"github.com/oddsmith/oddsmith/report/internal/chart"
	"github.com/oddsmith/oddsmith/report/text"
	"github.com/oddsmith/oddsmith/sim"
)

var classicChart = flag.String("classic-chart", "",
	"draw the chart of docs/statistics.md to this PNG file, from more parties and fights")

func TestClassicOddsMostlyNameTheWinner(t *testing.T) {
	parties, fights := 24, int64(40)
	if *classicChart != "" {
		parties, fights = 300, 400
	}
	game, err := sim.LoadFS(configs.Files, "scombat.yaml")
	if err != nil {
		t.Fatal(err)
	}
	var points []chart.Point
	var gaps []float64
	var called, right int
	for seed := 1; seed <= parties; seed++ {
		r, err := analysis.Analyze(t.Context(), sim.Scenario{Game: game}, analysis.AnalyzeOptions{
			Options: analysis.Options{Seed: uint64(seed), Fights: fights, Workers: 1},
		})
		if err != nil {
			t.Fatal(err)
		}
		won, decided := r.Simulated.Decided()
		if !decided {
			continue
		}
		edge := r.Classic.Conservative
		points, gaps = append(points, chart.Point{X: edge.Share(), Y: won}),
			append(gaps, math.Abs(edge.Share()-won.Value))
		if !edge.Even() {
			if called++; edge > 0 == (won.Value > 0.5) {
				right++
			}
		}
	}
	slices.Sort(gaps)
	t.Logf("of %d parties, %d are not EVEN, and %d of those name the likelier winner; the median gap is %.0f points",
		len(points), called, right, 100*gaps[len(gaps)/2])
	if called < parties/2 || 3*right < 2*called {
		t.Errorf("the classic figure named the winner in %d of %d parties", right, called)
	}
	if *classicChart == "" {
		return
	}
	var png bytes.Buffer
	if _, err := chart.WritePNG(&png, chart.Scatter{
		Title:    "Classic against simulated odds",
		Subtitle: fmt.Sprintf("%d drawn skirmishes of SCombat, %d fights each", len(points), fights),
		X:        chart.Axis{Label: "The players' share by the conservative figure", Unit: chart.Rate},
		Y:        chart.Axis{Label: "Their share of decided fights", Unit: chart.Rate},
		Points:   points, Diagonal: "if they agreed",
	}, nil); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(*classicChart, png.Bytes(), 0o666); err != nil {
		t.Fatal(err)
	}
}

func TestEdgesAndSureDamageReadAsInTheOriginal(t *testing.T) {
	hurts := analysis.Estimate{Value: 1}
	for _, c := range [][2]string{
		{text.Edge(1.09), "EVEN"},
		{text.Edge(-1.1), "1.1 to 1 for the monsters"},
		{text.Edge(2.3213), "2.3 to 1 for the players"},
		{text.Edge(analysis.Edge(math.Inf(-1))), "unbounded for the monsters"},
		{text.Sure(analysis.Offense{PerTurn: hurts, Sure: 1, SureChance: 3.0 / 14}), "1 at 21%"},
		{text.Sure(analysis.Offense{PerTurn: hurts, Sure: 7, SureChance: 1}), "7 at 100%"},
		{text.Sure(analysis.Offense{PerTurn: hurts, Sure: 1, SureChance: 0.999}), "1 at 99.9%"},
		{text.Sure(analysis.Offense{}), "cannot hurt"},
		{text.Sure(analysis.Offense{Samples: 500}), "no harm seen"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}
