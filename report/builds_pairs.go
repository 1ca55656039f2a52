package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/oddsmith/oddsmith/analysis"
	"github.com/oddsmith/oddsmith/report/internal/chart"
	"github.com/oddsmith/oddsmith/report/internal/doc"
	"github.com/oddsmith/oddsmith/sim"
	"github.com/oddsmith/oddsmith/sim/inspect"
	"github.com/oddsmith/oddsmith/sim/option"
)

func (f figure) isRate() bool { return f.Kind == inspect.Condition }

// synergyInPoints is for a share, such as hp left. A rate's synergy is in log odds.
func (f figure) synergyInPoints() bool { return f.IsShare() && !f.isRate() }

func (f figure) synergyCell(e analysis.Estimate) doc.Cell {
	return doc.Difference(e, f.synergyInPoints())
}

// synergyUnit is what a synergy is measured in, or nothing.
func (f figure) synergyUnit() string {
	switch {
	case f.isRate():
		return "log odds"
	case f.IsShare():
		return "points"
	}
	return f.Unit
}

func synergyClause(f figure, pair, verb string, synergy analysis.Estimate) string {
	return fmt.Sprintf("the pair %s %s: it gains %s beyond the two separate effects", pair, verb,
		joined(" ", strings.TrimPrefix(f.synergyCell(synergy).Long(), "+"), f.synergyUnit()))
}

func (r ranking) pairName(p analysis.Synergy) string {
	return r.optionName(p.Groups[0], p.Options[0]) + " + " + r.optionName(p.Groups[1], p.Options[1])
}

func (r ranking) realPairs() []analysis.Synergy {
	return slices.DeleteFunc(slices.Clone(r.Pairs), func(p analysis.Synergy) bool { return !p.Real })
}

// openPairs counts those whose interval reaches past the threshold.
func (r ranking) openPairs() (open int) {
	for _, p := range r.Pairs {
		if p.Synergy.High > r.Threshold+1e-9 {
			open++
		}
	}
	return open
}

func (r ranking) addPairs(d *doc.Document) {
	csv := d.CSV("pairs", []string{"group_1", "option_1", "group_2", "option_2", "fights"}, doc.Estimates("synergy"),
		[]string{"real"})
	for _, p := range r.Pairs {
		csv.Row(p.Groups[0], p.Options[0], p.Groups[1], p.Options[1], p.Fights, p.Synergy, p.Real)
	}
	if len(r.Pairs) == 0 {
		return
	}
	d.Heading("Pairs")
	d.Chart("pairs", r.heatMap())
	const fewest, most = 5, 20
	f := r.figure()
	table, reals := d.Table("Pair", "Synergy", ""), 0
	for i, p := range r.Pairs {
		if p.Real && reals < most {
			reals++
		} else if i >= fewest {
			continue
		}
		table.Row(doc.Text(r.pairName(p)), f.synergyCell(p.Synergy), doc.Text(only(p.Real, "real")))
	}
	threshold := doc.Number(r.Threshold)
	if f.synergyInPoints() {
		threshold = doc.Number(100 * r.Threshold)
	}
	text := joined(", in ", "A synergy is what a pair gains beyond its two separate effects", f.synergyUnit())
	text += only(f.isRate(), ": 1 turns 50% into 73%")
	text += fmt.Sprintf(". It is real if its whole interval, which allows for all %s, is above %s. The files and the "+
		"JSON list %s.", doc.Plural(r.Tested, "pair"), threshold, doc.Count(len(r.Pairs)))
	d.Hint(text, option.Out, option.JSON)
}

// heatMap shows the pairs of all options or, of many, of those in the greatest pairs.
func (r ranking) heatMap() chart.HeatMap {
	const most = 24
	var shown []sim.Trait
	ends := func(p analysis.Synergy) [2]sim.Trait {
		return [2]sim.Trait{{Group: p.Groups[0], Option: p.Options[0]}, {Group: p.Groups[1], Option: p.Options[1]}}
	}
	heat := chart.HeatMap{Title: "Which pairs work well together", Subtitle: r.surveyBasis()}
	for _, p := range slices.Concat(r.realPairs(), r.Pairs) {
		both := ends(p)
		more := slices.DeleteFunc(both[:], func(t sim.Trait) bool { return slices.Contains(shown, t) })
		if len(shown)+len(more) <= most {
			shown = append(shown, more...)
		} else {
			heat.Title = fmt.Sprintf("Which pairs work well together: the %ss of the greatest", r.part)
		}
	}
	groups := r.groups()
	slices.SortStableFunc(shown, func(a, b sim.Trait) int {
		return slices.Index(groups, a.Group) - slices.Index(groups, b.Group)
	})

	heat.Subtitle += ". A frame marks a real synergy, and grey a pair that was not measured"
	heat.Scale = chart.Axis{Label: joined(", in ", "Synergy", r.figure().synergyUnit()), Unit: chart.Change}
	if r.figure().synergyInPoints() {
		heat.Scale.Unit = chart.Points
	}
	for _, t := range shown {
		heat.Rows = append(heat.Rows, r.optionName(t.Group, t.Option))
	}
	heat.Columns, heat.Cells = heat.Rows, chart.EmptyCells(len(shown), len(shown))
	for _, p := range r.Pairs {
		if i, j := slices.Index(shown, ends(p)[0]), slices.Index(shown, ends(p)[1]); i >= 0 && j >= 0 {
			heat.Cells[i][j].Estimate, heat.Cells[j][i].Estimate = p.Synergy, p.Synergy
			if p.Real {
				heat.Marked = append(heat.Marked, [2]int{i, j}, [2]int{j, i})
			}
		}
	}
	return heat
}
