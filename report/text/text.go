// Package text words single figures as the documents do, for a front end that lays out its own screen.
//
// It serves this project's own packages. Nothing in it is promised: any release may change it.
package text

import (
	"fmt"
	"math"
	"strings"

	"github.com/oddsmith/oddsmith/analysis"
	"github.com/oddsmith/oddsmith/report/internal/chart"
	"github.com/oddsmith/oddsmith/report/internal/doc"
	"github.com/oddsmith/oddsmith/report/internal/plain"
	"github.com/oddsmith/oddsmith/sim"
)

// Safe returns a user's text as one line that cannot steer a terminal.
func Safe(s string) string { return plain.Safe(s) }

// Number words a known number: "4.25", "10,000", or as a percent "30%".
func Number(x float64, percent bool) string { return doc.Known(x, percent).String() }

// Measure words the value that a measure has in one fight: "yes", "1.4 s", or "none" where its when fails.
func Measure(m sim.Measure, x float64) string {
	switch {
	case math.IsNaN(x):
		return "none"
	case m.Condition && x != 0:
		return "yes"
	case m.Condition:
		return "no"
	}
	return strings.TrimSpace(Number(x, false) + " " + m.Unit)
}

// Terrain words a letter of a map, as a board's picture does.
func Terrain(t sim.Terrain) string { return chart.TerrainText(t) }

// Rate words an estimated share with its margin: "75.7% ±0.8".
func Rate(e analysis.Estimate) string { return doc.Rate(e).Long() }

// Change words a signed estimate with its margin: "+12.5 ±1.3".
func Change(e analysis.Estimate) string { return doc.Change(e).Long() }

// Ratio words a matchup's attack ratio: "2.31", "~2.31" if it was sampled, or "cannot hurt".
func Ratio(m analysis.Matchup) string { return MatchupCell(m).String() }

// Edge words signed odds as SCombat does: "EVEN", or "2.3 to 1 for the monsters".
func Edge(e analysis.Edge) string {
	side, odds := sim.Players, math.Abs(float64(e))
	if e < 0 {
		side = sim.Monsters
	}
	switch {
	case math.IsNaN(odds):
		return "undefined, as each side has a unit that cannot be hurt"
	case math.IsInf(odds, 0):
		return "unbounded for the " + side.String()
	case e.Even():
		return "EVEN"
	}
	return doc.Number(math.Round(odds*10)/10).String() + " to 1 for the " + side.String()
}

// Sure words the sure damage of a hit as SCombat does: "7 at 100%", "1 at 21%", or "cannot hurt".
func Sure(o analysis.Offense) string {
	switch {
	case !o.Hurts() && o.Samples > 0:
		return "no harm seen"
	case !o.Hurts():
		return "cannot hurt"
	case o.Sure == 0:
		return "indirect"
	}
	return fmt.Sprintf("%s at %s", doc.Number(o.Sure), WholePercent(o.SureChance))
}

// WholePercent rounds a chance to a point, unless that would make it certain or impossible.
func WholePercent(chance float64) doc.Cell {
	if rounded := math.Round(100*chance) / 100; rounded > 0 && rounded < 1 {
		return doc.Percent(rounded)
	}
	return doc.Percent(chance)
}

// RatioCell shows the player's attack ratio.
func RatioCell(ratio float64) doc.Cell {
	switch {
	case ratio == 0:
		return doc.Worded("cannot hurt", ratio)
	case math.IsInf(ratio, 1):
		return doc.Worded("cannot be hurt", math.MaxFloat64)
	}
	return doc.Number(ratio)
}

// MatchupCell is [RatioCell], marked if it was sampled.
func MatchupCell(m analysis.Matchup) doc.Cell {
	cell := RatioCell(m.Ratio.Value)
	if Standoff(m) {
		cell = doc.Worded("neither can hurt", 1)
	}
	if m.Sampled {
		return doc.Worded("~"+cell.String(), m.Ratio.Value)
	}
	return cell
}

// Standoff reports whether neither unit can hurt the other.
func Standoff(m analysis.Matchup) bool { return !m.Formula && !m.Deals.Hurts() && !m.Takes.Hurts() }

// Brief returns a user's text, safe for a terminal and short enough for a line of progress.
func Brief(s string) string {
	return plain.Shorten(plain.Safe(s), func(cut string) bool { return plain.Width(cut) <= 24 })
}

// Statuses words those that a unit bears: "poisoned ×2 (3 turns)".
func Statuses(u sim.Unit) (all []string) {
	for _, s := range u.Statuses {
		if s.Stacks > 1 {
			s.Name += fmt.Sprint(" ×", s.Stacks)
		}
		if s.Turns > 0 {
			s.Name += " (" + doc.Plural(s.Turns, "turn") + ")"
		} else if s.Seconds > 0 {
			s.Name += " (" + doc.Number(s.Seconds).String() + "s)"
		}
		all = append(all, s.Name)
	}
	return all
}
