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
	"github.com/oddsmith/oddsmith/sim"
	"github.com/oddsmith/oddsmith/sim/option"
)

// Match presents the result of [analysis.Match]. Its tables are matches.csv and changes.csv.
func Match(r *analysis.MatchResult) *Document {
	d := matchText(r)
	addMatchFiles(d, false, r)
	band := chart.Goals{Title: "Parties against the target", Subtitle: partiesBasis(r.Matches).caption("lines")}
	if len(r.Goals) > 1 {
		band.Title = "Parties against the goals"
	}
	for goal := range r.Goals {
		for i, p := range r.Matches {
			band.Rows = append(band.Rows, bandOf(r, goal, fmt.Sprintf("%d. %s", i+1, p.Roster), p))
		}
	}
	d.Chart("matches", band)
	return &Document{d}
}

// MatchEach presents the result of [analysis.MatchEach]. Its tables are those of [Match], with the encounter first.
func MatchEach(r *analysis.MatchEachResult) *Document {
	var best []analysis.Party
	var missed []string
	for _, one := range r.Encounters {
		best = append(best, one.Matches[0])
		if !one.Reached {
			missed = append(missed, one.Encounter)
		}
	}
	keys := &struct {
		*analysis.MatchEachResult
		Encounters []*doc.Document `json:"encounters"`
	}{MatchEachResult: r}
	d := newDocument("match", r.Origin, keys, partiesBasis(best).subtitle(r.Seed))
	d.Partial = r.Partial
	first := r.Encounters[0]
	if len(missed) == 0 {
		d.Say("Reached in %s: %s.", doc.Plural(len(best), "encounter"), goalsText(first, first.Goals...))
	} else {
		d.Say("%s in %s, of %s: %s.", reachedWord(false, r.Partial), doc.Some(missed, 6),
			doc.Plural(len(best), "encounter"), goalsText(first, first.Goals...))
	}
	table := d.Table("Encounter", "Best party")
	for _, g := range first.Goals {
		table.Columns = append(table.Columns, goalLabel(first, g))
	}
	table.Columns = append(table.Columns, "Matches")
	band := chart.Goals{Title: "The best party of each encounter", Subtitle: partiesBasis(best).caption("lines")}
	for i, one := range r.Encounters {
		row, found := []doc.Cell{doc.Text(one.Encounter), doc.Text(best[i].Roster)}, doc.Worded("none", 0)
		for _, f := range best[i].Goals {
			row = append(row, figureOf(one.Figures, f.Figure).cell(f.Estimate))
		}
		if one.Reached {
			found = doc.Count(len(one.Matches))
		}
		table.Row(slices.Concat(row, []doc.Cell{found})...)
	}
	for goal := range first.Goals {
		for i, one := range r.Encounters {
			band.Rows = append(band.Rows, bandOf(one, goal, one.Encounter, best[i]))
		}
	}
	d.Chart("matches", band)
	for _, one := range r.Encounters {
		section := matchText(one)
		d.Include(one.Encounter, "", section)
		d.Warnings, keys.Encounters = slices.Concat(d.Warnings, one.Warnings), append(keys.Encounters, section)
	}
	addMatchFiles(d, true, r.Encounters...)
	return &Document{d}
}

func partiesBasis(parties []analysis.Party) (b basis) {
	for _, p := range parties {
		b.add(p.Fights, p.Exact)
	}
	return b
}

// matchText is the document of a match without its files.
func matchText(r *analysis.MatchResult) *doc.Document {
	b := partiesBasis(r.Matches)
	d := newDocument("match", r.Origin, r, b.subtitle(r.Seed))
	d.Partial, d.Warnings = r.Partial, slices.Concat(d.Warnings, r.Warnings)
	addMatchVerdict(d, r)
	addParties(d, r)
	if !r.Partial {
		d.Note("The search tried %s%s.", parties(r.Tried), only(b.sampled > 0, "; these figures are from fresh fights"))
	}
	if len(r.Templates) > 0 {
		d.Note("Left out as templates: %s.", doc.Some(r.Templates, 6))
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
	return d
}

// bandOf is a row of a chart. Where the win rate is not the only goal, it names its figure.
func bandOf(r *analysis.MatchResult, goal int, name string, p analysis.Party) chart.Goal {
	g := r.Goals[goal]
	if !onlyWins(r) {
		name += " (" + string(g.Figure) + ")"
	}
	unit := figureOf(r.Figures, g.Figure).axis().Unit
	return chart.Goal{Name: name, Unit: unit, After: p.Goals[goal].Estimate, Low: g.Low, High: g.High}
}

func onlyWins(r *analysis.MatchResult) bool {
	return len(r.Goals) == 1 && r.Goals[0].Figure == sim.FigureWin
}

func goalLabel(r *analysis.MatchResult, g analysis.MatchGoal) string {
	if g.Decided {
		return "Win, of decided"
	}
	return figureOf(r.Figures, g.Figure).label()
}

// goalsText words goals as they are asked for: "win 85%..95% and rounds 3..5".
func goalsText(r *analysis.MatchResult, goals ...analysis.MatchGoal) string {
	var texts []string
	for _, g := range goals {
		bounds := figureOf(r.Figures, g.Figure).bounds(g.Span)
		texts = append(texts, string(g.Figure)+" "+bounds+only(g.Decided, " of decided fights"))
	}
	return doc.And(texts)
}

func parties(n int) string {
	if n == 1 {
		return "1 party"
	}
	return doc.Count(n).String() + " parties"
}

// A partyColumn is a column of the table of parties.
type partyColumn struct {
	title string
	cell  func(analysis.Party) doc.Cell
}

// partyColumns has the win rate and the goals, and as many of the usual figures as there is room for.
func partyColumns(r *analysis.MatchResult) (columns []partyColumn) {
	add := func(name sim.Figure) {
		f := figureOf(r.Figures, name)
		if !slices.ContainsFunc(columns, func(c partyColumn) bool { return c.title == f.label() }) {
			cell := func(p analysis.Party) doc.Cell { return f.cell(p.Of(name)) }
			columns = append(columns, partyColumn{f.label(), cell})
		}
	}
	add(sim.FigureWin)
	if slices.ContainsFunc(r.Matches, func(p analysis.Party) bool {
		return p.Outcomes.Draw.Value+p.Outcomes.Timeout.Value >= 0.005
	}) {
		add(sim.FigureLoss)
	}
	if onlyWins(r) || r.Target.Decided {
		columns = append(columns, partyColumn{"Odds", func(p analysis.Party) doc.Cell { return oddsOf(p.Result) }})
	}
	for _, g := range r.Goals {
		add(g.Figure)
	}
	if !r.Reached && len(r.Goals) > 1 {
		return append(columns, partyColumn{"Misses", missesOf})
	}
	for _, f := range []sim.Figure{sim.FigureRounds, sim.FigureHPLeft, sim.FigureSurvivors} {
		if onlyWins(r) || len(columns) < 3 {
			add(f)
		}
	}
	return columns
}

// missesOf names the goals that a party is not shown to meet, with a question mark where that is undecided.
func missesOf(p analysis.Party) doc.Cell {
	var names []string
	for _, f := range p.Goals {
		switch f.Verdict {
		case analysis.Fail:
			names = append(names, string(f.Figure))
		case analysis.Undecided:
			names = append(names, string(f.Figure)+"?")
		case analysis.Pass:
		}
	}
	return doc.Text(strings.Join(names, ", "))
}

func addParties(d *doc.Document, r *analysis.MatchResult) {
	table, columns := d.Table("", "Monsters"), partyColumns(r)
	for _, c := range columns {
		table.Columns = append(table.Columns, c.title)
	}
	var nearest []string
	for i, p := range r.Matches {
		row := []doc.Cell{doc.Count(i + 1), doc.Text(p.Roster)}
		for _, c := range columns {
			row = append(row, c.cell(p))
		}
		table.Row(row...)
		for _, f := range p.NearestFor {
			nearest = append(nearest, fmt.Sprintf("%d for %s", i+1, f))
		}
	}
	if len(nearest) > 0 {
		d.Note("The nearest party is %s.", doc.And(nearest))
	}
}

func addMoves(d *doc.Document, r *analysis.MatchResult) {
	table := &doc.Table{Columns: []string{"", "Monster", "Stat", "Was", "Becomes"}}
	for i, p := range r.Matches {
		for _, move := range p.Changes {
			table.Row(doc.Count(i+1), doc.Text(move.Unit), doc.Text(move.Stat), doc.Text(move.From), doc.Text(move.To))
		}
	}
	if len(table.Rows) > 0 {
		d.Add(table)
	}
}

// addMatchFiles adds the CSV files of some matches. With named, each row begins with its encounter.
func addMatchFiles(d *doc.Document, named bool, all ...*analysis.MatchResult) {
	first := func(encounter string) []string {
		if named {
			return []string{encounter}
		}
		return nil
	}
	figures := all[0].Figures
	matches := withMeasures(figures, d.CSV("matches", first("encounter"), []string{"rank", "monsters", "reached"},
		resultColumns(), doc.Estimates("share"), []string{"roster", "misses"}))
	changes := d.CSV("changes", first("encounter"), []string{"rank", "unit", "stat", "from", "to"})
	for _, r := range all {
		for i, p := range r.Matches {
			matches.Row(first(r.Encounter), i+1, p.Monsters, p.Reached, resultFields(p.Result), p.Share, p.Roster,
				missesOf(p), measureFields(figures, p.Result))
			for _, move := range p.Changes {
				changes.Row(first(r.Encounter), i+1, move.Unit, move.Stat, move.From, move.To)
			}
		}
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
	head, gives, give := reachedWord(r.Reached, r.Partial)+": ", "gives the players", "give the players"
	if !onlyWins(r) {
		target, gives, give = goalsText(r, r.Goals...), "has", "have"
	}
	switch {
	case r.Reached && len(r.Matches) == 1:
		d.Say("%sthis party %s %s.", head, gives, target)
	case r.Reached:
		d.Say("%s%s %s %s.", head, parties(len(r.Matches)), give, target)
	case r.Partial:
		d.Say("%s%s. These were nearest when the search was stopped.", head, target)
	case r.Why == analysis.NoneDecided:
		d.Say("%s%s. Neither side won any fight, so there are no odds.", head, target)
	case r.Why == analysis.Borderline && !onlyWins(r):
		d.Advise(head+target+". "+strings.Replace(borderline, "the tolerance", "the ranges", 1),
			option.Goal, option.Fights)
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
		ends := slices.Compact([]string{doc.Number(r.Size.Low).String(), doc.Number(r.Size.High).String()})
		limits = "a size of " + strings.Join(ends, " to ")
	}
	if len(r.Adjusted) > 0 {
		limits = joined(", and ", limits, doc.And(r.Adjusted)+" free to move")
	}
	limits = cmp.Or(limits, "no stat that can move in these monsters alone")
	tried := fmt.Sprintf("With %s, the search tried %s", limits, parties(r.Tried))
	if r.Complete {
		tried = fmt.Sprintf("With %s, the search tried every party", limits)
	}
	if !onlyWins(r) {
		return tried + ". " + missedGoalsText(r)
	}
	return tried + map[analysis.Shortfall]string{
		analysis.TooWeak:   ", and found none strong enough.",
		analysis.TooStrong: ", and found none weak enough.",
		analysis.StepsOver: ". Some are too weak and the rest too strong: these are the nearest on each side.",
	}[r.Why]
}

// missedGoalsText says which goals no party met alone, and which none met together.
func missedGoalsText(r *analysis.MatchResult) string {
	if len(r.Goals) == 1 {
		return "None meets it."
	}
	var sentences []string
	for _, g := range r.Goals {
		if slices.Contains(r.Unmet, g.Figure) {
			sentences = append(sentences, fmt.Sprintf("It found none with %s, even alone.", goalsText(r, g)))
		}
	}
	if len(r.Conflict) > 0 {
		var names []string
		for _, f := range r.Conflict {
			names = append(names, string(f))
		}
		together := cmp.Or(only(len(names) == 2, "both"), "all of them")
		sentences = append(sentences,
			"The goals on "+doc.And(names)+" conflict: it found a party for each, but none for "+together+".")
	}
	return joined(" ", append(sentences, "These are the nearest for each goal.")...)
}

// remedies are the ways to widen the search in the direction in which it fell short.
func remedies(r *analysis.MatchResult) (advice string, options []option.Name) {
	stats := "moving their stats"
	if len(r.Adjusted) > 0 {
		stats = "moving other stats"
	}
	options = []option.Name{option.From, option.Adjust}
	switch {
	case !onlyWins(r):
		return "Try a wider range, other monsters, or " + stats + ".", append([]option.Name{option.Goal}, options...)
	case r.Size != nil && r.Why == analysis.TooWeak:
		return "Try other monsters, " + stats + ", or larger parties.", append(options, option.Size)
	case r.Size != nil && r.Why == analysis.TooStrong && r.Size.Low > 1:
		return "Try other monsters, " + stats + ", or smaller parties.", append(options, option.Size)
	}
	return "Try other monsters, or " + stats + ".", options
}
