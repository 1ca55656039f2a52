package report

import (
	"fmt"
	"slices"

	"github.com/oddsmith/oddsmith/analysis"
	"github.com/oddsmith/oddsmith/report/internal/doc"
	"github.com/oddsmith/oddsmith/report/text"
	"github.com/oddsmith/oddsmith/sim/option"
)

type valueMatchRecord struct {
	analysis.Origin
	analysis.Classic
	Value     float64            `json:"value"`
	ByFormula bool               `json:"classic"`
	Target    analysis.Target    `json:"target"`
	Tried     int                `json:"tried"`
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
		ByFormula: r.ByFormula, Target: r.Target, Tried: r.Tried,
		Added: r.Added, Adjusted: r.Adjusted, Players: r.Frozen.Players, Matches: []analysis.Party{r.Party},
		Simulated: r.Simulated, Pairings: recordAnalysis(analyzed, names).Pairings,
	}, analyzeBasis(analyzed))
	d.Partial, d.Warnings = r.Partial, slices.Concat(d.Warnings, r.Warnings)
	addValueVerdict(d, r)
	d.Say("%s", valueChanges(r))
	addClassic(d, analyzed)
	addDrawnParties(d, analyzed, names)
	addPairings(d, analyzed, names)
	ratios := &doc.Document{}
	addRatios(ratios, analyzed, names)
	d.Add(doc.PageOnly(ratios.Blocks))
	d.CSVs = append(d.CSVs, ratios.CSVs...)
	return &Document{d}
}

func addValueVerdict(d *doc.Document, r *analysis.MatchValueResult) {
	value, odds := doc.Number(r.Value).String()+" to 1 for the monsters", text.Odds(&r.AnalyzeResult)
	if r.Value == 1 {
		value = "1 to 1"
	}
	if r.ByFormula {
		matched := "was matched"
		if !r.Reached {
			matched = "was not matched"
		}
		d.Say("The classic formula %s to within 10%% of %s, and the true odds are %s.", matched, value, odds)
	} else {
		target := fmt.Sprintf("odds of %s (the players win %s of decided fights, within %s)",
			value, doc.Percent(r.Target.Share), points(r.Target.Tolerance))
		d.Say("%s: %s.", reachedWord(r.Reached, r.Partial), target)
		d.Say("On %s, the odds are %s.", seedsWord(r.Simulated), odds)
	}
	tried := parties(r.Tried)
	switch r.Why {
	case analysis.TooWeak:
		d.Say("Of the %s tried, none is strong enough. Monsters are not added beyond the players' number: "+
			"start with more of them, or widen their stats' ranges.", tried)
	case analysis.TooStrong:
		d.Say("Of the %s tried, none is weak enough. Start with fewer monsters, or widen their stats' ranges.", tried)
	case analysis.StepsOver:
		d.Say("Of the %s tried, some are too weak and the rest too strong. These are the nearest.", tried)
	case analysis.Borderline:
		d.Advise(borderline, option.Tolerance, option.Fights)
	case analysis.NoneDecided, analysis.OutOfReach, analysis.Conflict:
	}
}

func seedsWord(r analysis.Result) string {
	switch {
	case r.Exact:
		return "an exact solution"
	case r.Partial:
		return "the fights so far"
	}
	return "fresh seeds"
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
	return "The match " + joined(", and ", changes...) + "."
}
