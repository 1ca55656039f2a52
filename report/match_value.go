package report

import (
	"fmt"

	"github.com/oddsmith/oddsmith/analysis"
	"github.com/oddsmith/oddsmith/report/internal/doc"
	"github.com/oddsmith/oddsmith/report/text"
)

type valueMatchRecord struct {
	analysis.Origin
	analysis.Classic
	Value     float64            `json:"value"`
	Reached   bool               `json:"reached"`
	Why       analysis.Shortfall `json:"why,omitempty"`
	Drawn     analysis.Classic   `json:"drawn"`
	Added     int                `json:"added"`
	Adjusted  []string           `json:"adjusted"`
	Players   string             `json:"players"`
	Matches   []analysis.Party   `json:"matches"`
	Simulated analysis.Result    `json:"simulated"`
	Pairings  []pairingRecord    `json:"pairings"`
}

// MatchValue presents the result of [analysis.MatchValue]. Its tables are those of [Analyze].
func MatchValue(r *analysis.MatchValueResult) *Document {
	analyzed := &r.AnalyzeResult
	names := new(Narrator).Names(r.Units)
	d := newDocument("match", r.Origin, valueMatchRecord{
		Origin: r.Origin, Classic: r.Classic, Value: r.Value, Reached: r.Reached, Why: r.Why, Drawn: r.Drawn,
		Added: r.Added, Adjusted: r.Adjusted, Players: r.Frozen.Players, Matches: []analysis.Party{r.Party},
		Simulated: r.Simulated, Pairings: recordAnalysis(analyzed, names).Pairings,
	}, analyzeBasis(analyzed))
	d.Partial = r.Partial
	d.Say("%s %s", valueVerdict(r), valueChanges(r))
	addOdds(d, analyzed)
	addDrawnParties(d, analyzed, names)
	addPairings(d, analyzed, names)
	ratios := &doc.Document{}
	addRatios(ratios, analyzed, names)
	d.Add(doc.PageOnly(ratios.Blocks))
	d.CSVs = append(d.CSVs, ratios.CSVs...)
	return &Document{d}
}

func valueVerdict(r *analysis.MatchValueResult) string {
	target := fmt.Sprintf("a conservative figure within 10%% of %s to 1 for the monsters.", doc.Number(r.Value))
	if r.Reached {
		return "Reached: " + target
	}
	return "Not reached: " + target + " " + map[analysis.Shortfall]string{
		analysis.TooWeak:   "The strongest monsters found are too weak, and none are added beyond the players' number: start with more of them.",
		analysis.TooStrong: "The weakest monsters found are too strong: start with fewer of them, or widen their stats' ranges.",
		analysis.StepsOver: "The figure steps over the value, and these are the nearest monsters found.",
	}[r.Why]
}

func valueChanges(r *analysis.MatchValueResult) string {
	var changes []string
	if r.Added > 0 {
		changes = append(changes, "added "+doc.Plural(r.Added, "monster"))
	} else if r.Added < 0 {
		changes = append(changes, "took away "+doc.Plural(-r.Added, "monster"))
	}
	if len(r.Adjusted) > 0 {
		changes = append(changes, "moved the monsters' "+doc.And(r.Adjusted))
	}
	if len(changes) == 0 {
		return "The parties are as they were drawn."
	}
	return "As drawn it was " + text.Edge(r.Drawn.Conservative) + ". The match " + joined(", and ", changes...) + "."
}
