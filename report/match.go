package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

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
	d.Warnings = slices.Concat(d.Warnings, r.Warnings)
	addMatchVerdict(d, r)
	addParties(d, r)
	if !r.Partial {
		d.Note("The search tried %s; these figures are from fresh fights.", parties(r.Tried))
	}
	if len(r.Templates) > 0 {
		d.Note("Left out as templates: %s.", someOf(r.Templates, 6))
	}
	addMoves(d, r)
	if best := r.Matches[0]; r.Reached && best.Monsters == "" && len(best.Set) == 0 {
		d.Say("That is the encounter as it is written.")
	} else if r.Reached {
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

func points(share float64) string {
	if size := doc.Number(100 * share).String(); size != "1" {
		return size + " points"
	}
	return "1 point"
}

func reachedWord(reached, partial bool) string {
	switch {
	case reached:
		return "Reached"
	case partial:
		return "Not reached yet"
	}
	return "Not reached"
}

const borderline = "The fights allowed can neither confirm nor rule out the nearest that the search found. " +
	"Widen the tolerance, or give more fights."

func addMatchVerdict(d *doc.Document, r *analysis.MatchResult) {
	t := r.Target
	target := fmt.Sprintf("a win rate of %s, within %s", doc.Percent(t.Share), points(t.Tolerance))
	if t.Decided {
		odds := doc.Odds(analysis.Estimate{Value: t.Share, Low: t.Share, High: t.Share})
		target = fmt.Sprintf("odds of %s (%s of decided fights, within %s)", odds, doc.Percent(t.Share),
			points(t.Tolerance))
	}
	head := reachedWord(r.Reached, r.Partial) + ": "
	switch {
	case r.Reached && len(r.Matches) == 1:
		d.Say("%sthis party gives the players %s.", head, target)
	case r.Reached:
		d.Say("%s%s give the players %s.", head, parties(len(r.Matches)), target)
	case r.Partial:
		d.Say("%s%s. These were nearest when the search was stopped.", head, target)
	case r.Why == analysis.NoneDecided:
		d.Say("%s%s. Neither side won any fight, so there are no odds.", head, target)
	case r.Why == analysis.Borderline:
		d.Advise(head+target+". "+borderline, option.Tolerance, option.Fights)
	default:
		advice, options := remedies(r)
		d.Advise(head+target+". "+shortfall(r)+" "+advice, options...)
	}
}

// shortfall says what was tried, and how it fell. It claims nothing of a party that was not fought.
func shortfall(r *analysis.MatchResult) string {
	limits := ""
	if r.Size != nil {
		limits = strings.Join(slices.Compact([]string{doc.Number(r.Size.Low).String(),
			doc.Number(r.Size.High).String()}), " to ")
		limits = "a size of " + limits
	}
	if len(r.Adjusted) > 0 {
		limits = joined(", and ", limits, doc.And(r.Adjusted)+" free to move")
	}
	limits = cmp.Or(limits, "no stat that can move in these monsters alone")
	tried := fmt.Sprintf("With %s, the search tried %s", limits, parties(r.Tried))
	if r.Complete {
		tried = fmt.Sprintf("With %s, the search tried every party", limits)
	}
	return tried + map[analysis.Shortfall]string{
		analysis.TooWeak:   ", and found none strong enough.",
		analysis.TooStrong: ", and found none weak enough.",
		analysis.StepsOver: ". Some are too weak and the rest too strong: these are the nearest on each side.",
	}[r.Why]
}

// remedies are the ways to widen the search in the direction in which it fell short.
func remedies(r *analysis.MatchResult) (advice string, options []option.Name) {
	stats := "moving their stats"
	if len(r.Adjusted) > 0 {
		stats = "moving other stats"
	}
	options = []option.Name{option.From, option.Adjust}
	switch {
	case r.Size != nil && r.Why == analysis.TooWeak:
		return "Try other monsters, " + stats + ", or larger parties.", append(options, option.Size)
	case r.Size != nil && r.Why == analysis.TooStrong && r.Size.Low > 1:
		return "Try other monsters, " + stats + ", or smaller parties.", append(options, option.Size)
	}
	return "Try other monsters, or " + stats + ".", options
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
