package report

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/oddsmith/oddsmith/analysis"
	"github.com/oddsmith/oddsmith/report/internal/chart"
	"github.com/oddsmith/oddsmith/report/internal/doc"
	"github.com/oddsmith/oddsmith/sim"
	"github.com/oddsmith/oddsmith/sim/option"
)

var outcomes = []sim.Outcome{sim.Win, sim.Loss, sim.Draw, sim.Timeout}

// Run presents the result of [analysis.Run].
//
// Its tables are outcomes.csv, summary.csv and rounds.csv, and where they apply
// measures.csv, histograms.csv, waves.csv, units.csv, actions.csv and by.csv.
func Run(r *analysis.RunResult) *Document {
	cut := nothingCut
	d := runDocument(r, cut)
	for ; len(r.Axes) == 0 && cut < mostCut && !d.FitsScreen(); d = runDocument(r, cut) {
		cut++
	}
	return &Document{d}
}

// A textCut says what a run leaves to its files, so as to fit on a screen. Each includes those before it.
type textCut int

const (
	nothingCut    textCut = iota
	actionsCut            // each action's uses
	histogramCut          // the lengths of fights, but for their sentence
	spreadsCut            // all but the means of measures, and the table of waves but for a sentence
	firstUnitsCut         // from here on, each is one row of units less
	mostCut       = firstUnitsCut + unitRows - 4
)

func runDocument(r *analysis.RunResult, cut textCut) *doc.Document {
	d := newDocument("run", r.Origin, r, basisOf(r.Result).subtitle(r.Seed))
	d.Partial, d.Warnings = r.Partial, slices.Concat(d.Warnings, r.Warnings)

	// A split run's screen goes to the split, and leaves the rest to the files.
	rest := d
	if len(r.Axes) > 0 {
		newSplit(r.Figures, plainAxes(r.Axes...), r.By, r.Ranking, r.Goals).add(d)
		d.Say("As written: %s", verdict(r.Result))
		rest = &doc.Document{}
	} else {
		d.Say("%s", verdict(r.Result))
		d.Add(doc.TextOnly{doc.Note(lengthsText(r))})
		if cut < histogramCut {
			d.Add(doc.TextOnly{doc.Histogram{Label: "Rounds", Shares: lengthShares(r)}})
		}
	}
	addOutlier(d, r)
	addOutcomes(rest, r.Result)
	addWaves(rest, r.Result, cut)
	addMeasures(rest, r, cut)
	if rest == d {
		noteFew(d, measuresOf(r.Figures), &r.Result)
	}
	addLengths(rest, r)
	addUnits(rest, r, cut)
	if rest != d {
		d.Fold("The encounter as written", rest.Blocks...)
		d.CSVs = append(d.CSVs, rest.CSVs...)
	}
	withMeasures(r.Figures, d.CSV("summary", []string{"encounter"}, resultColumns(),
		[]string{"rounds_min", "rounds_max"})).
		Row(r.Encounter, resultFields(r.Result), r.Rounds.Min, r.Rounds.Max, measureFields(r.Figures, r.Result))
	return d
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
		text = "The players win " + doc.Rate(o.Win.Estimate).Long() + " of fights" + oddsClause(r, share)
	}
	if o.Timeout.Value >= 0.01 {
		text += " In " + doc.Rate(o.Timeout.Estimate).Long() + " of fights the round limit comes first."
	}
	if o.Draw.Value >= 0.1 {
		text += " In " + doc.Rate(o.Draw.Estimate).Long() + " of fights both sides fall: a draw."
	}
	return text
}

func oddsClause(r analysis.Result, share analysis.Estimate) string {
	switch {
	case share.Value == 1 && r.Exact:
		return " and never lose."
	case share.Value == 1:
		return ", and lost none of these."
	}
	odds := doc.Odds(share).String()
	switch {
	case odds == "1 : 1" && share.Low > 0.45 && share.High < 0.55:
		odds = "even odds (1 : 1)"
	case share.Holds(0.5):
		odds = "odds of " + odds + ", too close to call"
	case share.Value > 0.5:
		odds = "odds of " + odds + " in their favour"
	default:
		odds = "odds of " + odds + " against them"
	}
	if r.Outcomes.Draw.Value+r.Outcomes.Timeout.Value > 0 {
		return ". Among decided fights, that is " + odds + "."
	}
	return ": " + odds + "."
}

func capitalized(word string) string {
	_, first := utf8.DecodeRuneInString(word)
	return strings.ToUpper(word[:first]) + word[first:]
}

func addOutcomes(d *doc.Document, r analysis.Result) {
	o := r.Outcomes
	sides := d.Table("", "Win", "Draw", "Timeout", "Hp left", "Survivors")
	draw, timeout := doc.Rate(o.Draw.Estimate), doc.Rate(o.Timeout.Estimate)
	sides.Row(doc.Text("Players"), doc.Rate(o.Win.Estimate), draw, timeout, doc.Rate(r.Players.HPLeft),
		doc.Mean(r.Players.Survivors))
	sides.Row(doc.Text("Monsters"), doc.Rate(o.Loss.Estimate), draw, timeout, doc.Rate(r.Monsters.HPLeft),
		doc.Mean(r.Monsters.Survivors))

	csv := d.CSV("outcomes", []string{"outcome", "count", "fights", "exact"}, doc.Estimates("rate"))
	bars := chart.Bars{
		Title: "How fights end for the players", Subtitle: basisOf(r).caption("lines"),
		Axis: chart.Axis{Label: "Share of fights", Unit: chart.Rate, Neutral: true},
	}
	for _, outcome := range outcomes {
		rate := o.Of(outcome)
		csv.Row(outcome, rate.Count, r.Fights, r.Exact, rate)
		bars.Bars = append(bars.Bars, chart.Bar{Name: capitalized(outcome.String()), Value: rate.Estimate})
	}
	d.Chart("outcomes", bars)
}

func addWaves(d *doc.Document, r analysis.Result, cut textCut) {
	if len(r.Waves) == 0 {
		return
	}
	columns, row := []string{"Wave"}, []doc.Cell{doc.Text("Survived")}
	csv := d.CSV("waves", []string{"wave", "count", "fights", "exact"}, doc.Estimates("survived"))
	bars := chart.Bars{
		Title: "How far the players get", Subtitle: basisOf(r).caption("lines"),
		Axis: chart.Axis{Label: "Share of fights in which they survive the wave", Unit: chart.Rate},
	}
	for i, rate := range r.Waves {
		wave := doc.Count(i + 1).String()
		columns, row = append(columns, wave), append(row, doc.Rate(rate.Estimate))
		csv.Row(i+1, rate.Count, r.Fights, r.Exact, rate)
		bars.Bars = append(bars.Bars, chart.Bar{Name: "Wave " + wave, Value: rate.Estimate})
	}
	table := &doc.Table{Columns: columns, Rows: [][]doc.Cell{row}}
	if cut < spreadsCut && table.Fits() {
		d.Add(table)
	} else {
		var rates []string
		for _, i := range evenly(len(r.Waves), 5) {
			rates = append(rates, fmt.Sprintf("wave %d in %s", i+1, row[i+1].Long()))
		}
		d.Add(doc.TextOnly{doc.Note("The players survive " + doc.And(rates) + ".")}, doc.PageOnly{table})
	}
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
	switch {
	case rounds.Min == rounds.Max && r.Exact:
		return "Every fight lasts " + doc.Plural(rounds.Max, "round") + "."
	case rounds.Min == rounds.Max:
		return "Each of these fights lasted " + doc.Plural(rounds.Max, "round") + "."
	}
	return fmt.Sprintf("Fights last %s rounds on average: median %s, the middle 80%% from %s to %s.",
		doc.Mean(rounds.Estimate).Long(), doc.Count(rounds.P50), doc.Count(rounds.P10), doc.Count(rounds.P90))
}

// addOutlier tells of fights that last far longer than the rest, which a histogram would hide in its last bar.
func addOutlier(d *doc.Document, r *analysis.RunResult) {
	far := 5*r.Rounds.P90 + 10
	var share float64
	for _, length := range r.Histogram {
		if length.Rounds > far {
			share += length.Value
		}
	}
	switch {
	case r.LongestFight != nil && r.Rounds.Max > far:
		d.Say("The longest fight lasted %s. To replay it, give the fight command the same game and:",
			doc.Plural(r.Rounds.Max, "round"))
		d.Add(doc.Values{
			{Name: option.Seed, Text: fmt.Sprint(r.Seed)}, {Name: option.Index, Text: fmt.Sprint(*r.LongestFight)},
		})
	case share >= 1e-5:
		d.Say("%s of fights last over %s, and the longest at least %s.",
			doc.Percent(share), doc.Plural(far, "round"), doc.Count(r.Rounds.Max))
	}
}

// addLengths is for the files. A terminal has the lengths under the verdict, which saves a line.
func addLengths(d *doc.Document, r *analysis.RunResult) {
	csv := d.CSV("rounds", []string{"rounds", "count", "fights", "exact"}, doc.Estimates("share"))
	for _, length := range r.Histogram {
		csv.Row(length.Rounds, length.Count, r.Fights, r.Exact, length.Rate)
	}
	rounds, shares := r.Rounds, lengthShares(r)
	d.Add(doc.PageOnly{doc.Paragraph(lengthsText(r))})
	d.Chart("rounds", chart.Distribution{
		Title: "How long fights last", Subtitle: basisOf(r.Result).fights(),
		XLabel: "Rounds", YLabel: "Share of fights", Shares: shares,
		Marks: []chart.Mark{{X: rounds.Value, Label: "mean " + doc.Mean(rounds.Estimate).Long()}},
	})
}

// unitRows is the most that a terminal shows of a run that is too long for it.
const unitRows = 10

func addUnits(d *doc.Document, r *analysis.RunResult, cut textCut) {
	if r.Detail == nil {
		return
	}
	all := r.Detail.Units
	units := d.CSV("units", []string{"side", "unit", "fights"},
		doc.Estimates("count", "falls", "damage_dealt", "damage_taken", "healing_done", "healing_received"))
	actions := d.CSV("actions", []string{"side", "unit", "action", "fights"}, doc.Estimates("uses", "hit_rate"))
	unitTable := &doc.Table{Columns: []string{"Unit", "Falls", "Deals", "Takes", "Heals", "Regains"}}
	actionTable := &doc.Table{Columns: []string{"Unit", "Action", "Uses", "Hit rate"}}
	both := &doc.Table{Columns: slices.Concat(unitTable.Columns, actionTable.Columns[1:])}
	// Where each heals only itself, one column says it all.
	shared := slices.ContainsFunc(all, func(u analysis.UnitResult) bool { return u.Heals != u.Regains })
	for _, u := range all {
		name := u.Name
		isTwin := func(other analysis.UnitResult) bool { return other.Name == u.Name && other.Side != u.Side }
		if slices.ContainsFunc(all, isTwin) {
			name += " (" + u.Side.String() + ")"
		}
		units.Row(u.Side, u.Name, r.Detail.Fights, u.Count, u.Falls, u.Dealt, u.Taken, u.Heals, u.Regains)
		lead := []doc.Cell{
			doc.Text(name), doc.Rate(u.Falls), doc.Mean(u.Dealt), doc.Mean(u.Taken), doc.Text(""), doc.Text(""),
		}
		if u.Heals.Value > 0 {
			lead[4] = doc.Mean(u.Heals)
		}
		if u.Regains.Value > 0 && shared {
			lead[5] = doc.Mean(u.Regains)
		}
		unitTable.Row(lead...)
		if len(u.Actions) == 0 {
			both.Row(lead...)
		}
		for _, a := range u.Actions {
			actions.Row(u.Side, u.Name, a.Name, r.Detail.Fights, a.Uses, a.HitRate)
			var hits doc.Cell
			if a.HitRate != nil {
				hits = doc.Rate(*a.HitRate)
			}
			actionTable.Row(doc.Text(name), doc.Text(a.Name), doc.Mean(a.Uses), hits)
			both.Row(slices.Concat(lead, []doc.Cell{doc.Text(a.Name), doc.Mean(a.Uses), hits})...)
			lead = make([]doc.Cell, len(lead))
		}
	}
	from := only(r.Detail.Fights < r.Fights, ", from the first "+doc.Plural(r.Detail.Fights, "fight"))
	note := doc.Note("Hp and uses are per unit and fight" + from + ".")
	d.Add(doc.PageOnly{unitTable, actionTable, note})
	switch {
	case cut == nothingCut && both.Fits(): // which saves lines, but could not be sorted
		d.Add(doc.TextOnly{both, note})
	case cut == nothingCut:
		d.Add(doc.TextOnly{unitTable, actionTable, note})
	default:
		rows := min(len(all), unitRows-int(max(cut-firstUnitsCut+1, 0)))
		more := only(rows < len(all), " and "+doc.Plural(len(all)-rows, "more unit"))
		d.Add(doc.TextOnly{
			&doc.Table{Columns: unitTable.Columns, Rows: unitTable.Rows[:rows]},
			doc.Note("Hp is per unit and fight" + from + "."),
			doc.Advice{Text: "The files and the JSON also give each action" + more + ".",
				Options: []option.Name{option.Out, option.JSON}, Small: true},
		})
	}
}
