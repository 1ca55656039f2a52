package text

import (
	"math"

	"github.com/oddsmith/oddsmith/analysis"
	"github.com/oddsmith/oddsmith/report/internal/doc"
)

// Odds words what the fights of drawn parties show, as the rest of a sentence or from its start:
// "2.3 to 1 for the monsters: the players win 30% ±1 of fights".
func Odds(r *analysis.AnalyzeResult) string {
	fought, odds := r.Simulated, r.Odds()
	share, decided := fought.Decided()
	if size := math.Abs(float64(odds)); size >= 100 && !math.IsInf(size, 0) { // its other digits are noise
		unit := analysis.Edge(math.Pow10(int(math.Log10(size)) - 1))
		odds = analysis.Edge(math.Round(float64(odds/unit))) * unit
	}
	verdict := Edge(odds)
	switch {
	case !fought.Exact && fought.Fights == 0:
		return "unknown, as the parties were not fought"
	case !decided:
		verdict = "undefined, as neither side won a fight"
	case share.Value == 0:
		verdict = "one-sided for the monsters"
	case share.Value == 1:
		verdict = "one-sided for the players"
	case odds.Even() && share.Margin() > 0.05:
		verdict += ", as far as these few fights tell"
	case !odds.Even() && share.Holds(0.5):
		verdict += ", but too close to call"
	}
	verdict += ": the players win " + Rate(fought.Outcomes.Win.Estimate) + " of fights"
	if o := fought.Outcomes; decided && o.Draw.Value+o.Timeout.Value >= 0.005 {
		verdict += ", and " + doc.Rate(share).Long() + " of those that one side wins"
	}
	if r.Waves > 1 {
		verdict += ", over all waves"
	}
	return verdict
}
