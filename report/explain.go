package report

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/oddsmith/oddsmith/analysis"
	"github.com/oddsmith/oddsmith/report/internal/chart"
	"github.com/oddsmith/oddsmith/report/internal/doc"
	"github.com/oddsmith/oddsmith/report/text"
	"github.com/oddsmith/oddsmith/sim"
	"github.com/oddsmith/oddsmith/sim/inspect"
	"github.com/oddsmith/oddsmith/sim/option"
)

type explainRecord struct {
	*analysis.ExplainResult
	Unused []string `json:"unused"`
}

// Explain presents the result of [analysis.Explain].
//
// Its tables are stats.csv, attacks.csv and damage.csv.
func Explain(r *analysis.ExplainResult) *Document {
	record := explainRecord{ExplainResult: r}
	for _, p := range r.Unused {
		record.Unused = append(record.Unused, p.Message)
	}
	d := newDocument("explain", r.Origin, record, "The rules as they were understood")
	d.Partial = r.Partial
	addHarmless(d, r)
	addUnusable(d, r)
	if len(d.Blocks) == 0 && !r.Partial {
		d.Find(doc.Good, "Every unit shown can hurt every opponent shown, and every tactic was used within %s.",
			doc.Plural(r.Fights, "fight"))
	}
	if len(r.Hidden) > 0 {
		d.Find(doc.Info, "Hidden as a fight begins, and attacked below as if no longer so: %s.", doc.Some(r.Hidden, 6))
	}
	addRules(d, r)
	addBuilds(d, r)
	addAttacks(d, r)
	return &Document{d}
}

func addHarmless(d *doc.Document, r *analysis.ExplainResult) {
	pairs, targets := grouped(r.Harmless, func(h analysis.HarmlessPair) (analysis.HarmlessPair, string) {
		return analysis.HarmlessPair{Attacker: h.Attacker, Never: h.Never}, h.Target
	})
	type finding struct {
		targets string
		never   bool
	}
	findings, attackers := grouped(pairs, func(h analysis.HarmlessPair) (finding, string) {
		return finding{doc.Some(targets[h], 6), h.Never}, h.Attacker
	})
	for _, f := range findings {
		if f.never {
			d.Find(doc.Warning, "%s can never hurt %s.", doc.Some(attackers[f], 6), f.targets)
		} else {
			d.Find(doc.Warning, "%s cannot hurt %s as a fight begins. Other rolls or later events may change that.",
				doc.Some(attackers[f], 6), f.targets)
		}
	}
	var standoffs []string
	for _, h := range r.Harmless {
		if h.Mutual && !slices.Contains(standoffs, h.Target+" against "+h.Attacker) && len(standoffs) < 1000 {
			standoffs = append(standoffs, h.Attacker+" against "+h.Target)
		}
	}
	if len(standoffs) > 0 {
		d.Find(doc.Warning, "Neither hurts the other, so a fight can stall: %s.", doc.Some(standoffs, 6))
	}
}

func addUnusable(d *doc.Document, r *analysis.ExplainResult) {
	bars, builds := grouped(r.Unusable, func(u analysis.UnusableAction) (analysis.UnusableAction, string) {
		return analysis.UnusableAction{Action: u.Action, Bar: u.Bar, By: u.By}, u.Build
	})
	for _, u := range bars {
		d.Find(doc.Warning, "%s can never use %s: %s.", doc.Some(builds[u], 6), u.Action, map[sim.Bar]string{
			sim.BarBoard:  "it is a move, and the fight has no board",
			sim.BarUses:   "it has no uses",
			sim.BarCost:   "it costs more " + u.By + " than the unit can ever have",
			sim.BarWhen:   "its when holds for no unit of this encounter",
			sim.BarIf:     "its tactic's if holds for no unit of this encounter",
			sim.BarShadow: u.By + " comes first, and is always usable",
			sim.BarDeck:   "it is a card, and not in the unit's deck",
			sim.BarWeight: "its tactic gives it a weight of 0",
		}[u.Bar])
	}
	if len(r.Orphans) > 0 {
		d.Find(doc.Warning, "No unit, trait or script has %s, unless a variant gives it one.", doc.Some(r.Orphans, 6))
	}
	for _, p := range r.Unused {
		d.Find(doc.Info, "Line %d of %s: %s.", p.Line, inspect.Portable(p.File, r.Files),
			strings.TrimSuffix(p.Message, "."))
	}
}

func addBuilds(d *doc.Document, r *analysis.ExplainResult) {
	const textBuilds = 24
	csv := d.CSV("stats", []string{"build", "unit", "side", "stat", "low", "median", "high", "mean", "samples", "from"})
	var rest doc.PageOnly
	for i, b := range r.Builds {
		section := &doc.Document{}
		title := joined(": ", capitalized(b.Side.String()), b.Name)
		if b.Summoned {
			title += ", summoned"
		}
		if b.Chance < 1-1e-9 {
			title += fmt.Sprintf(", in %s of draws", doc.Percent(b.Chance))
		}
		section.Heading("%s", title)
		table := section.Table("Stat", "Value", "From")
		// A unit's later builds show only what sets them apart.
		first := slices.IndexFunc(r.Builds, func(other analysis.Build) bool {
			return other.Unit == b.Unit && other.Side == b.Side
		})
		for j, s := range b.Stats {
			csv.Row(b.Name, b.Unit, b.Side, s.Stat, s.Low, s.Median, s.High, s.Mean, s.Samples, termsText(s))
			if model := r.Builds[first].Stats[j]; first == i || len(s.Terms) > 1 || len(model.Terms) > 1 ||
				s.Mean != model.Mean || s.Low != model.Low || s.High != model.High {
				table.Row(doc.Text(s.Stat), doc.Text(spreadText(s)), doc.Text(termsText(s)))
			}
		}
		if len(table.Rows) == 0 {
			section.Blocks = section.Blocks[:1]
		}
		if len(table.Rows) < len(b.Stats) {
			section.Note("Other stats are as for %s.", r.Builds[first].Name)
		}
		if len(b.Tactics) == 0 {
			section.Say("It has no actions.")
		} else if first == i || !slices.Equal(b.Tactics, r.Builds[first].Tactics) {
			section.Say("Tactics: %s.", strings.Join(b.Tactics, "; "))
		}
		addBuildRules(section, b, r.Builds[first], first == i)
		if i < textBuilds {
			d.Add(section.Blocks...)
		} else {
			rest = append(rest, section.Blocks...)
		}
	}
	if len(rest) > 0 {
		d.Add(rest, doc.TextOnly{seeAll(fmt.Sprintf("%d of %d builds are shown", textBuilds, len(r.Builds)))})
	}
	if !r.Complete {
		d.Hint("The encounter can spawn more builds than these. To see another, put it on a side.",
			option.Players, option.Monsters)
	}
}

func statCell(s analysis.StatOrigin, x float64) doc.Cell { return doc.Known(x, s.Percent) }

func spreadText(s analysis.StatOrigin) string {
	if s.Low == s.High && s.Samples == 0 {
		return statCell(s, s.Low).String()
	}
	text := fmt.Sprintf("%s to %s, median %s", statCell(s, s.Low), statCell(s, s.High), statCell(s, s.Median))
	if s.Samples > 0 {
		text += " in " + doc.Plural(s.Samples, "sample")
	}
	return text
}

func termsText(s analysis.StatOrigin) string {
	var parts []string
	for _, t := range s.Terms {
		switch t.Kind {
		case sim.TermDefault:
			parts = append(parts, t.Text+" (default)")
		case sim.TermMember:
			parts = append(parts, t.Text+" (encounter)")
		case sim.TermQuota:
			parts = append(parts, "quota "+t.Text)
		case sim.TermStart:
			parts = append(parts, "starts at "+t.Text)
		case sim.TermUnit, sim.TermTrait:
			parts = append(parts, t.Text+" ("+t.From+")")
		}
	}
	// A bound is worth a word where it may have cut something off.
	if plain := len(s.Terms) == 1 && (s.Low < s.High || s.Terms[0].Text == statCell(s, s.Low).String()); !plain {
		if s.Low == s.Min {
			parts = append(parts, "at least "+statCell(s, s.Min).String())
		}
		if s.High == s.Max {
			parts = append(parts, "at most "+statCell(s, s.Max).String())
		}
	}
	if s.Shared {
		parts = append(parts, "shared by the side")
	}
	return strings.Join(parts, ", ")
}

func addAttacks(d *doc.Document, r *analysis.ExplainResult) {
	d.Heading("Attacks")
	table := d.Table("Attacker", "Action", "Target", "Hit", "Damage of a hit", "To fell")
	table.TextRows = 120
	attacks := d.CSV("attacks", []string{"attacker", "action", "target", "allowed", "times"},
		doc.Estimates("hit_chance", "mean_damage"),
		[]string{"target_hp", "fewest_hits", "mean_hits", "most_hits", "never_hurts", "samples"})
	damage := d.CSV("damage", []string{"attacker", "action", "target", "damage", "chance", "samples"})
	for _, a := range r.Attacks {
		var hit doc.Cell
		if a.Samples > 0 {
			hit = doc.Rate(a.Hit)
		} else if a.Allowed {
			hit = doc.Percent(a.Hit.Value)
		}
		table.Row(doc.Text(a.Attacker), doc.Text(a.Action), doc.Text(a.Target), hit, doc.Text(damageText(a)),
			hitsCell(a.Hits))
		hits := []any{nil, nil, nil}
		if h := a.Hits; h != nil {
			hits[0], hits[1] = h.Fewest, h.Mean
			if h.Most > 0 {
				hits[2] = h.Most
			}
		}
		attacks.Row(a.Attacker, a.Action, a.Target, a.Allowed, a.Times, a.Hit, a.Mean, a.TargetHP, hits, a.Never,
			a.Samples)
		for _, x := range a.Damage {
			damage.Row(a.Attacker, a.Action, a.Target, x.Amount, x.Chance, a.Samples)
		}
	}
	d.Note("Each is one attack between the two alone as a fight begins, triggers included and rolled stats at " +
		"their medians. The hits to fell take every hit to be like the first: the mean, then the fewest and the most.")
	addHitsMaps(d, r)
}

func damageText(a analysis.Attack) string {
	var parts []string
	add := func(when bool, format string, args ...any) {
		if when {
			parts = append(parts, fmt.Sprintf(format, args...))
		}
	}
	switch {
	case !a.Allowed:
		return "cannot hurt: its when forbids it"
	case a.Hits == nil && a.Mean.Value+a.Lingers+a.Ticks > 0 || a.Hits == nil && len(a.Applies)+len(a.Adds) > 0:
		add(true, "none")
	case a.Hits == nil && a.Foiled > 1-1e-9:
		add(true, "cannot hurt: foiled")
	case a.Hits == nil:
		add(true, "cannot hurt")
	default:
		add(true, "%s", distributionText(a.Damage, a.OfHit))
	}
	var types, factors []string
	for _, t := range a.Types {
		if !slices.Contains(types, t.Name) {
			types = append(types, t.Name)
		}
		if t.Factor != 1 {
			factors = append(factors, fmt.Sprint(doc.Percent(t.Factor), " of ", t.Name))
		}
	}
	if a.Hits != nil {
		parts[0] = joined(" ", parts[0], doc.And(types))
	}
	add(len(factors) > 0, "target takes %s", doc.And(factors))
	add(a.Primed, "once its turn has begun")
	add(a.Foiled > 0 && a.Foiled <= 1-1e-9, "foiled %s", doc.Percent(a.Foiled))
	add(a.Times != 1, "%s attacks a use", doc.Number(a.Times))
	add(a.Distance > 1, "from %d squares", a.Distance)
	add(len(a.Applies) > 0, "applies %s", doc.And(a.Applies))
	add(len(a.Adds) > 0, "adds the card %s", doc.And(a.Adds))
	add(a.Lingers > 0, "then %s a turn", doc.Number(a.Lingers))
	add(a.Ticks > 0, "then %s a second", doc.Number(a.Ticks))
	add(len(a.Resisted) > 0, "target is immune to %s", doc.And(a.Resisted))
	add(a.Recoil > 0, "costs the attacker %s hp", doc.Number(a.Recoil))
	add(a.Samples > 0, "from %s", doc.Plural(a.Samples, "sample"))
	add(a.Lucky, "for one roll of on_start")
	return strings.Join(parts, "; ")
}

// distributionText lists a few amounts with their chances, and sums up many.
func distributionText(damage []analysis.DamageChance, mean float64) string {
	if len(damage) == 1 {
		return doc.Number(damage[0].Amount).String()
	}
	var parts []string
	for _, x := range damage {
		parts = append(parts, fmt.Sprintf("%s (%s)", doc.Number(x.Amount), text.WholePercent(x.Chance)))
	}
	if len(damage) <= 3 {
		return strings.Join(parts, ", ")
	}
	return fmt.Sprintf("%s to %s, mean %s", doc.Number(damage[0].Amount), doc.Number(damage[len(damage)-1].Amount),
		doc.Number(mean))
}

func hitsCell(h *analysis.HitsToFell) doc.Cell {
	if h == nil {
		return doc.Worded("-", math.MaxFloat64)
	}
	text := doc.Number(math.Round(10*h.Mean) / 10).String()
	switch {
	case h.Fewest == h.Most:
		return doc.Count(h.Fewest)
	case h.Rough:
		text = "~" + text
	}
	if h.Most == 0 {
		return doc.Worded(fmt.Sprintf("%s (%s+)", text, doc.Count(h.Fewest)), h.Mean)
	}
	return doc.Worded(fmt.Sprintf("%s (%s-%s)", text, doc.Count(h.Fewest), doc.Count(h.Most)), h.Mean)
}

// addHitsMaps draws, for each side, the mean hits that its best action needs.
func addHitsMaps(d *doc.Document, r *analysis.ExplainResult) {
	best := map[[2]string]float64{}
	for _, a := range r.Attacks {
		if pair := [2]string{a.Attacker, a.Target}; a.Hits != nil && (best[pair] == 0 || a.Hits.Mean < best[pair]) {
			best[pair] = a.Hits.Mean
		}
	}
	sides, builds := grouped(r.Builds, func(b analysis.Build) (string, string) { return b.Side.String(), b.Name })
	for i := 0; len(sides) == 2 && i < 2 && !r.Partial; i++ {
		m := chart.HeatMap{
			Title:    "Hits that the " + sides[i] + " need to fell an opponent",
			Subtitle: "The mean, with the action that needs fewest",
			RowLabel: "Attacker", ColumnLabel: "Target", Rows: builds[sides[i]], Columns: builds[sides[1-i]],
			Scale: chart.Axis{Label: "Hits"},
		}
		m.Cells = chart.EmptyCells(len(m.Rows), len(m.Columns))
		for row, attacker := range m.Rows {
			for column, target := range m.Columns {
				if hits, hurts := best[[2]string{attacker, target}]; hurts {
					m.Cells[row][column].Estimate = analysis.Estimate{Value: hits, Low: hits, High: hits}
				}
			}
		}
		d.Chart("hits-"+sides[i], m)
	}
}
