package report

import (
	"fmt"
	"maps"
	"slices"

	"github.com/oddsmith/oddsmith/analysis"
	"github.com/oddsmith/oddsmith/report/internal/chart"
	"github.com/oddsmith/oddsmith/report/internal/doc"
	"github.com/oddsmith/oddsmith/sim/option"
)

// Match presents the result of [analysis.Match]. Its tables are matches.csv and changes.csv.
func Match(r *analysis.MatchResult) *Document {
	var results []analysis.Result
	for _, p := range r.Matches {
		results = append(results, p.Result)
	}
	d := newDocument("match", r.Origin, r, basisOf(r.Seed, results...))
	d.Partial = r.Partial
	d.Advise(matchVerdict(r), remedies(r)...)
	addParties(d, r)
	if !r.Partial {
		d.Note("The search tried %s; these figures are from fresh fights.", parties(r.Tried))
	}
	addMoves(d, r)
	if best := r.Matches[0]; r.Reached {
		which := "the first"
		if len(r.Matches) == 1 {
			which = "it"
		}
		d.Say("To fight %s, add:", which)
		d.Add(partyValues(best.Monsters, best.Set))
	}

	band := chart.Goals{Title: "Parties against the target", Subtitle: chartBasis("lines", results...)}
	for i, p := range r.Matches {
		band.Rows = append(band.Rows, chart.Goal{
			Name: fmt.Sprintf("%d. %s", i+1, p.Roster), Unit: chart.Rate, After: p.Share,
			Low: max(r.Target.Share-r.Target.Tolerance, 0), High: min(r.Target.Share+r.Target.Tolerance, 1),
		})
	}
	d.Chart("matches", band)
	return &Document{d}
}

func parties(n int) string {
	if n == 1 {
		return "1 party"
	}
	return doc.Count(n).String() + " parties"
}

func matchVerdict(r *analysis.MatchResult) string {
	t := r.Target
	points := doc.Number(100*t.Tolerance).String() + " points"
	if points == "1 points" {
		points = "1 point"
	}
	target := fmt.Sprintf("a win rate of %s, within %s", doc.Percent(t.Share), points)
	if t.Decided {
		share := analysis.Estimate{Value: t.Share, Low: t.Share, High: t.Share}
		target = fmt.Sprintf("odds of %s (%s of decided fights, within %s)", doc.Odds(share), doc.Percent(t.Share), points)
	}
	switch {
	case r.Reached && len(r.Matches) == 1:
		return "Reached: this party gives the players " + target + "."
	case r.Reached:
		return fmt.Sprintf("Reached: %s give the players %s.", parties(len(r.Matches)), target)
	case r.Partial:
		return "Not reached yet: " + target + ". These were nearest when the search was stopped."
	}
	return "Not reached: " + target + ". " + shortfall(r)
}

// shortfall says why a target was missed, and what to try.
func shortfall(r *analysis.MatchResult) string {
	limits := ""
	if r.Size != nil {
		limits = fmt.Sprintf("%s to %s monsters", doc.Number(r.Size.Low), doc.Number(r.Size.High))
	}
	if len(r.Adjusted) > 0 {
		limits = joined(", and ", limits, doc.And(r.Adjusted)+" free to move")
	}
	more := "more stats to move, or other monsters"
	if len(r.Adjusted) == 0 {
		more = "stats to move, more units to choose from, or other sizes of party"
	}
	switch r.Why {
	case analysis.TooWeak:
		return fmt.Sprintf("With %s, even the strongest party is too weak. Allow %s.", limits, more)
	case analysis.TooStrong:
		return fmt.Sprintf("With %s, even the weakest party is too strong. Allow %s.", limits, more)
	case analysis.StepsOver:
		return fmt.Sprintf("With %s, the odds step over the target: these are the nearest on each side. Allow %s.", limits, more)
	case analysis.NoneDecided:
		return "Neither side won any fight, so there are no odds."
	case analysis.Borderline:
	}
	return "The nearest is too close to the edge of the tolerance to tell. Widen it, or give more fights."
}

// remedies are the options that the advice of shortfall points to.
func remedies(r *analysis.MatchResult) []option.Name {
	switch {
	case r.Reached || r.Partial || r.Why == analysis.NoneDecided:
		return nil
	case r.Why == analysis.Borderline:
		return []option.Name{option.Tolerance, option.Fights}
	case len(r.Adjusted) == 0:
		return []option.Name{option.Adjust, option.From, option.Size}
	}
	return []option.Name{option.Adjust, option.From}
}

func addParties(d *doc.Document, r *analysis.MatchResult) {
	undecided := slices.ContainsFunc(r.Matches, func(p analysis.Party) bool {
		return p.Outcomes.Draw.Value+p.Outcomes.Timeout.Value >= 0.005
	})
	columns := []string{"", "Monsters", "Win", "Odds", "Rounds", "Hp left", "Survivors"}
	if undecided {
		columns = slices.Insert(columns, 3, "Loss")
	}
	table := d.Table(columns...)
	csv := d.CSV("matches", slices.Concat(resultColumns("rank", "monsters", "reached"), doc.Estimates("share"))...)
	for i, p := range r.Matches {
		row := []doc.Cell{
			doc.Count(i + 1), doc.Text(p.Roster), doc.Rate(p.Outcomes.Win.Estimate), oddsOf(p.Result),
			doc.Mean(p.Rounds.Estimate), doc.Rate(p.Players.HPLeft), doc.Mean(p.Players.Survivors),
		}
		if undecided {
			row = slices.Insert(row, 3, doc.Rate(p.Outcomes.Loss.Estimate))
		}
		table.Row(row...)
		csv.Row(i+1, p.Monsters, p.Reached, resultFields(p.Result), p.Share)
	}
}

func addMoves(d *doc.Document, r *analysis.MatchResult) {
	table := &doc.Table{Columns: []string{"", "Monster", "Stat", "Was", "Becomes"}}
	csv := d.CSV("changes", "rank", "unit", "stat", "from", "to")
	for i, p := range r.Matches {
		for _, move := range p.Changes {
			table.Row(doc.Count(i+1), doc.Text(move.Unit), doc.Text(move.Stat), doc.Text(move.From), doc.Text(move.To))
			csv.Row(i+1, move.Unit, move.Stat, move.From, move.To)
		}
	}
	if len(table.Rows) > 0 {
		d.Add(table)
	}
}

// partyValues are the options that give some monsters and settings.
func partyValues(monsters string, set map[string]string) doc.Values {
	var values doc.Values
	if monsters != "" {
		values = append(values, option.Value{Name: option.Monsters, Text: monsters})
	}
	for _, path := range slices.Sorted(maps.Keys(set)) {
		values = append(values, option.Value{Name: option.Set, Text: path + "=" + set[path]})
	}
	return values
}
