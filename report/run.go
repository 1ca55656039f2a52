package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/oddsmith/oddsmith/analysis"
	"github.com/oddsmith/oddsmith/report/internal/chart"
	"github.com/oddsmith/oddsmith/report/internal/doc"
	"github.com/oddsmith/oddsmith/sim"
)

var outcomes = []sim.Outcome{sim.Win, sim.Loss, sim.Draw, sim.Timeout}

// Run presents the result of [analysis.Run].
//
// Its tables are outcomes.csv, summary.csv and rounds.csv, and where they apply
// waves.csv, units.csv, actions.csv and by.csv.
func Run(r *analysis.RunResult) *Document {
	d := newDocument("run", r.Origin, r, basisOf(r.Seed, r.Result))
	d.Partial = r.Partial
	d.Say("%s", verdict(r.Result))

	// A split run's screen goes to the split, and leaves the rest to the files.
	rest := d
	if len(r.Axes) > 0 {
		addSplit(d, r)
		rest = &doc.Document{}
		rest.Heading("The encounter as written")
	} else {
		d.Add(doc.TextOnly{doc.Note(lengthsText(r)), doc.Histogram{Label: "Rounds", Shares: lengthShares(r)}})
	}
	addOutcomes(rest, r.Result)
	addWaves(rest, r.Result)
	addLengths(rest, r)
	addUnits(rest, r)
	if rest != d {
		d.Add(doc.PageOnly(rest.Blocks))
		d.CSVs = append(d.CSVs, rest.CSVs...)
	}
	d.CSV("summary", resultColumns("encounter")...).Row(r.Encounter, resultFields(r.Result))
	return &Document{d}
}

// verdict says who wins, in a sentence or two.
func verdict(r analysis.Result) string {
	o := r.Outcomes
	var text string
	switch share, decided := r.Decided(); {
	case !decided && r.Exact:
		text = "Neither side can win."
	case !decided:
		text = "Neither side won any fight."
	case o.Win.Value == 1 && r.Exact:
		text = "The players always win."
	case o.Win.Value == 0 && r.Exact:
		text = "The players never win."
	case o.Win.Value == 1:
		text = "The players won every fight. Their true win rate is likely " + doc.Rate(o.Win.Estimate).Interval() + "."
	case o.Win.Value == 0:
		text = "The players won no fight. Their true win rate is likely " + doc.Rate(o.Win.Estimate).Interval() + "."
	default:
		text = "The players win " + doc.Rate(o.Win.Estimate).Long() + " of fights" + oddsClause(share, o.Draw.Value+o.Timeout.Value > 0)
	}
	if o.Timeout.Value >= 0.01 {
		text += " In " + doc.Rate(o.Timeout.Estimate).String() + " of fights the round limit comes first."
	}
	return text
}

func oddsClause(share analysis.Estimate, someUndecided bool) string {
	if share.Value == 1 {
		return " and lose none."
	}
	odds := doc.Odds(share).String()
	switch {
	case odds == "1 : 1" && share.Margin() < 0.05:
		odds = "even odds (1 : 1)"
	case share.Holds(0.5):
		odds = "odds of " + odds + ", too close to call"
	case share.Value > 0.5:
		odds = "odds of " + odds + " in their favour"
	default:
		odds = "odds of " + odds + " against them"
	}
	if someUndecided {
		return ". Among decided fights, that is " + odds + "."
	}
	return ": " + odds + "."
}

func capitalized(word string) string { return strings.ToUpper(word[:1]) + word[1:] }

func addOutcomes(d *doc.Document, r analysis.Result) {
	o := r.Outcomes
	sides := d.Table("", "Win", "Draw", "Timeout", "Hp left", "Survivors")
	draw, timeout := doc.Rate(o.Draw.Estimate), doc.Rate(o.Timeout.Estimate)
	sides.Row(doc.Text("Players"), doc.Rate(o.Win.Estimate), draw, timeout, doc.Rate(r.Players.HPLeft), doc.Mean(r.Players.Survivors))
	sides.Row(doc.Text("Monsters"), doc.Rate(o.Loss.Estimate), draw, timeout, doc.Rate(r.Monsters.HPLeft), doc.Mean(r.Monsters.Survivors))

	csv := d.CSV("outcomes", slices.Concat([]string{"outcome", "count", "fights", "exact"}, doc.Estimates("rate"))...)
	bars := chart.Bars{Title: "How fights end for the players", Subtitle: chartBasis("lines", r), Axis: chart.Axis{Label: "Share of fights", Unit: chart.Rate, Neutral: true}}
	for _, outcome := range outcomes {
		rate := o.Of(outcome)
		csv.Row(outcome, rate.Count, r.Fights, r.Exact, rate)
		bars.Bars = append(bars.Bars, chart.Bar{Name: capitalized(outcome.String()), Value: rate.Estimate})
	}
	d.Chart("outcomes", bars)
}

func addWaves(d *doc.Document, r analysis.Result) {
	if len(r.Waves) == 0 {
		return
	}
	columns, row := []string{"Wave"}, []doc.Cell{doc.Text("Survived")}
	csv := d.CSV("waves", slices.Concat([]string{"wave", "count", "fights", "exact"}, doc.Estimates("survived"))...)
	bars := chart.Bars{Title: "How far the players get", Subtitle: chartBasis("lines", r), Axis: chart.Axis{Label: "Share of fights in which they survive the wave", Unit: chart.Rate}}
	for i, rate := range r.Waves {
		wave := doc.Count(i + 1).String()
		columns, row = append(columns, wave), append(row, doc.Rate(rate.Estimate))
		csv.Row(i+1, rate.Count, r.Fights, r.Exact, rate)
		bars.Bars = append(bars.Bars, chart.Bar{Name: "Wave " + wave, Value: rate.Estimate})
	}
	d.Table(columns...).Row(row...)
	d.Chart("waves", bars)
}

func lengthShares(r *analysis.RunResult) map[int]float64 {
	shares := map[int]float64{}
	for _, length := range r.Histogram {
		shares[length.Rounds] = length.Value
	}
	return shares
}

func lengthsText(r *analysis.RunResult) string {
	rounds := r.Rounds
	if len(r.Histogram) == 1 {
		return "Every fight lasts " + doc.Plural(rounds.P50, "round") + "."
	}
	return fmt.Sprintf("Fights last %s rounds on average: median %s, the middle 80%% from %s to %s.",
		doc.Mean(rounds.Estimate).Long(), doc.Count(rounds.P50), doc.Count(rounds.P10), doc.Count(rounds.P90))
}

// addLengths is for the files. A terminal has the lengths under the verdict, which saves a line.
func addLengths(d *doc.Document, r *analysis.RunResult) {
	csv := d.CSV("rounds", slices.Concat([]string{"rounds", "count", "fights", "exact"}, doc.Estimates("share"))...)
	for _, length := range r.Histogram {
		csv.Row(length.Rounds, length.Count, r.Fights, r.Exact, length.Rate)
	}
	rounds, shares := r.Rounds, lengthShares(r)
	d.Add(doc.PageOnly{doc.Paragraph(lengthsText(r))})
	d.Chart("rounds", chart.Distribution{
		Title: "How long fights last", Subtitle: fightsOf(r.Result),
		XLabel: "Rounds", YLabel: "Share of fights", Shares: shares,
		Marks: []chart.Mark{{X: rounds.Value, Label: "mean " + doc.Mean(rounds.Estimate).Long()}},
	})
}
