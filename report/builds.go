package report

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/oddsmith/oddsmith/analysis"
	"github.com/oddsmith/oddsmith/report/internal/chart"
	"github.com/oddsmith/oddsmith/report/internal/doc"
	"github.com/oddsmith/oddsmith/sim"
)

// Builds presents the result of [analysis.Builds].
//
// Its tables are builds.csv, with the best and the worst, options.csv and pairs.csv.
func Builds(r *analysis.BuildsResult) *Document {
	return ranking{r, "build", "option"}.document("builds")
}

// Teams presents the result of [analysis.Teams].
//
// Its tables are teams.csv, with the best and the worst, options.csv and pairs.csv.
func Teams(r *analysis.BuildsResult) *Document { return ranking{r, "team", "unit"}.document("teams") }

// A ranking is a study of builds or of teams, with its words for one of them and for what it is made of.
type ranking struct {
	*analysis.BuildsResult
	whole, part string
}

func (r ranking) figure() figure { return figureOf(r.Figures, r.Figure) }

func (r ranking) document(command string) *Document {
	basis := "Solved exactly"
	if !r.Exact {
		basis = fmt.Sprintf("%s in all, seed %d; ± is the 95%% margin of error", doc.Plural(r.Fights, "fight"), r.Seed)
	}
	d := newDocument(command, r.Origin, r.BuildsResult, basis)
	d.Partial = r.Partial
	d.Say("%s", joined(" ", r.scope(), stuckText(r.Criterion), r.direction()))
	if len(r.Absent) > 0 {
		d.Note("Left out, as %s is not there: %s.", r.Unit, doc.Some(r.Absent, 6))
	}
	noteTemplates(d, r.Templates)
	r.addVerdicts(d)
	r.addEnds(d, command)
	r.addOptions(d)
	r.addPairs(d)
	return &Document{d}
}

func moreIf(holds bool) string { return cmp.Or(only(holds, "more"), "less") }

// scope says what was fought.
func (r ranking) scope() string {
	count := doc.Number(r.Count).String() + only(r.Unit != "", " legal") + " " + r.whole + only(r.Count != 1, "s")
	if r.Estimated {
		power := math.Pow(10, math.Floor(math.Log10(r.Count))-1)
		count = "about " + doc.Number(math.Round(r.Count/power)*power).String() + " legal builds"
	}
	text := fmt.Sprintf("There are %s of %d.", count, r.Size)
	if r.Unit != "" {
		text = fmt.Sprintf("The unit %s has %s.", r.Unit, joined(" ", count, r.narrowing()))
	} else if r.Count == 1 {
		text = fmt.Sprintf("There is %s of %d.", count, r.Size)
	}
	switch {
	case r.Complete && r.Exact:
		text += " Each was solved."
	case r.Complete:
		text += " Each was fought."
	case r.Partial && r.Best == nil:
		text += fmt.Sprintf(" Only %s were fought, at random.", doc.Count(r.Surveyed))
	default:
		text += fmt.Sprintf(" A random %s were fought, and a search went on from them, so a better one may be left.",
			doc.Count(r.Surveyed))
	}
	if r.Mirror {
		text += " A team meets a random team of the same units, from both seats."
	}
	if len(r.Encounters) > 1 {
		text += fmt.Sprintf(" Figures are means over %s.", doc.Plural(len(r.Encounters), "encounter"))
	}
	return text
}

// narrowing words the fixed options and the condition.
func (r ranking) narrowing() string {
	var fixed []string
	for _, group := range slices.Sorted(maps.Keys(r.Fixed)) {
		for _, o := range r.Fixed[group] {
			fixed = append(fixed, r.optionName(group, o))
		}
	}
	return joined(", ", only(fixed != nil, "with "+doc.And(fixed)), only(r.Where != "", "where "+r.Where))
}

// direction says which way is better, where that is not plain.
func (r ranking) direction() string {
	f := r.figure()
	switch {
	case r.Favours == 0:
		return fmt.Sprintf("Nothing shows whether more is better or less, so %s is ranked from the highest.", f.brief())
	case r.Side == sim.Monsters:
		return fmt.Sprintf("It is a monster, so its best builds leave %s of %s.", moreIf(r.Favours < 0), f.Phrase)
	case r.Inferred:
		return fmt.Sprintf("For %s, %s counts as better, since the stronger %ss have %[2]s.",
			f.brief(), moreIf(r.Favours > 0), r.whole)
	}
	return ""
}

func (r ranking) ends() [2]string {
	if r.Favours == 0 {
		return [2]string{"highest", "lowest"}
	}
	return [2]string{"best", "worst"}
}

// optionName tells apart options that share a name.
func (r ranking) optionName(group, name string) string {
	if r.Unit != "" && name == "none" {
		return "no " + group
	}
	isTwin := func(o analysis.OptionEffect) bool { return o.Option == name && o.Group != group }
	if slices.ContainsFunc(r.Options, isTwin) {
		return name + " (" + group + ")"
	}
	return name
}

func (r ranking) addVerdicts(d *doc.Document) {
	const mostNamed = 3
	f := r.figure()
	if len(r.Best) > 0 && r.Count > 1 {
		r.addLeader(d)
	}
	strong := r.realPairs()
	for _, p := range strong[:min(len(strong), mostNamed)] {
		verb := "works too well"
		if r.Favours == 0 {
			verb = "raises " + f.brief()
		}
		d.Find(doc.Warning, "%s.", capitalized(synergyClause(f, r.pairName(p), verb, p.Synergy)))
	}
	var others []string
	for _, p := range strong[min(len(strong), mostNamed):] {
		others = append(others, r.pairName(p))
	}
	if others != nil {
		d.Find(doc.Warning, "Lesser synergies: %s.", doc.Some(others, 4))
	}
	const noPair = "No pair is shown to work too well together"
	switch open := r.openPairs(); {
	case len(strong) > 0 || len(r.Pairs) == 0:
	case !r.Complete && 2*len(r.Pairs) < r.Tested:
		d.Find(doc.Info, "%s. Of the %s in the sample, the %s likeliest were tried further.", noPair,
			doc.Plural(r.Tested, "pair"), doc.Count(len(r.Pairs)))
	case open > 0:
		d.Find(doc.Info, "%s, but the fights leave room for that in %s.", noPair, doc.Plural(open, "pair"))
	default:
		d.Find(doc.Good, "%s.", noPair)
	}
	for _, t := range r.Traps[:min(len(r.Traps), mostNamed)] {
		text := capitalized(trapClause(f, t.Group, t.Option, r.optionName(t.Group, t.Against), t.Change)) + "."
		for _, p := range strong {
			if own := slices.Index(p.Options[:], t.Option); own >= 0 && p.Groups[own] == t.Group {
				text += " It does better with " + r.optionName(p.Groups[1-own], p.Options[1-own]) + "."
				break
			}
		}
		d.Find(doc.Warning, "%s", text)
	}
	var lesser, never []string
	for _, t := range r.Traps[min(len(r.Traps), mostNamed):] {
		lesser = append(lesser, r.optionName(t.Group, t.Option))
	}
	if lesser != nil {
		d.Find(doc.Warning, "Lesser traps: %s.", doc.Some(lesser, 6))
	}
	for _, o := range slices.Backward(r.Options) {
		if o.NeverGood {
			never = append(never, r.optionName(o.Group, o.Option))
		}
	}
	if never != nil {
		found := only(!r.Complete, " that was found")
		d.Find(doc.Info, "Never in a good %s%s, one that reaches %s: %s.", r.whole, found, r.about(r.Good),
			doc.Some(never, 8))
	}
}

func trapClause(f figure, group, option, against string, change analysis.Estimate) string {
	return fmt.Sprintf("the %s %s is a trap: in place of the middling %s, %s %s", group, option, against, f.brief(),
		f.moved(change))
}

// overlap reports whether two figures cannot be told apart.
func overlap(a, b analysis.Estimate) bool { return a.Low <= b.High+1e-9 && b.Low <= a.High+1e-9 }

func (r ranking) addLeader(d *doc.Document) {
	f, best, worst := r.figure(), r.Best[0], r.Worst[0]
	if overlap(best.Score, worst.Score) {
		d.Find(doc.Info, "No %s can be told from another by %s: the %s has %s, and the %s %s.", r.whole, f.brief(),
			r.ends()[0], f.value(best.Score), r.ends()[1], f.value(worst.Score))
		return
	}
	text := fmt.Sprintf("The %s %s is %s: %s is %s, against %s for the median and %s for the %s.", r.ends()[0], r.whole,
		strings.Join(best.Names, " + "), f.brief(), f.value(best.Score), r.about(r.Quantiles.P50), f.value(worst.Score),
		r.ends()[1])
	rivals := slices.DeleteFunc(slices.Clone(r.Best[1:]), func(b analysis.RankedBuild) bool {
		return !overlap(b.Score, best.Score)
	})
	switch next := len(r.Best) - 1; {
	case len(rivals) == 0:
	case next == 1:
		text += " It cannot be told from the next."
	case len(rivals) == next:
		text += fmt.Sprintf(" It cannot be told from the next %d.", next)
	default:
		text += fmt.Sprintf(" It cannot be told from %d of the next %d.", len(rivals), next)
	}
	d.Find(doc.Info, "%s", text)
}

// about words a figure of the spread, which has no interval.
func (r ranking) about(x float64) string {
	f := r.figure()
	text := doc.Number(x).String()
	if f.IsShare() {
		text = doc.Percent(math.Round(100*x) / 100).String()
	}
	return joined(" ", "about", text, f.Unit)
}

// groups lists those of a build, in the order of the rules.
func (r ranking) groups() (groups []string) {
	if len(r.Best) > 0 {
		return r.Best[0].Groups
	}
	for _, o := range r.Options {
		if !slices.Contains(groups, o.Group) {
			groups = append(groups, o.Group)
		}
	}
	return groups
}

// addEnds lists the best and the worst.
func (r ranking) addEnds(d *doc.Document, file string) {
	f := r.figure()
	csv := withMeasures(r.Figures,
		d.CSV(file, []string{"end", "place", r.whole}, doc.Estimates("score"), []string{"worst_encounter"},
			doc.Estimates("worst"), resultColumns()))
	beside := figuresOf(r.Figures, r.Figure, sim.FigureWin, sim.FigureHPLeft)[1]
	var shown basis
	for end, list := range [2][]analysis.RankedBuild{r.Best, r.Worst} {
		table := &doc.Table{Columns: []string{"", capitalized(r.whole), f.label(), beside.label()}}
		if len(r.Encounters) > 1 {
			table.Columns = append(table.Columns[:3], "At worst", "In")
		}
		for i, b := range list {
			name, worst := strings.Join(b.Names, " + "), []any{nil, nil, nil, nil}
			more := []doc.Cell{beside.cell(b.Of(beside.Name))}
			if b.Worst != nil {
				more = []doc.Cell{f.cell(b.Worst.Score), doc.Text(b.Worst.Encounter)}
				worst = []any{b.Worst.Encounter, b.Worst.Score}
			}
			csv.Row([2]string{"best", "worst"}[end], i+1, name, b.Score, worst, resultFields(b.Result),
				measureFields(r.Figures, b.Result))
			table.Row(slices.Concat([]doc.Cell{doc.Count(i + 1), doc.Text(name), f.cell(b.Score)}, more)...)
			shown.add(b.Fights, b.Exact)
		}
		if len(list) > 0 && (end == 0 || r.Count > float64(len(r.Best))) {
			d.Heading("The %s", r.ends()[end])
			d.Add(table)
		}
	}
	if len(r.Best)+len(r.Worst) > 0 && !r.Exact {
		d.Note("These were picked by a race, and are shown from %s on fresh seeds, so that luck in the race "+
			"does not flatter them. Near ties may be out of order.", shown.fights())
	}
	if len(r.Spread) < 2 {
		return
	}
	spread := chart.Spread{
		Title: fmt.Sprintf("How the %ss are spread", r.whole), X: f.axis(), Values: r.Spread,
		YLabel: "Share of " + r.whole + "s", Subtitle: r.surveyBasis(),
		Marks: []chart.Mark{{X: r.Quantiles.P50, Label: "median"}},
	}
	if !r.Exact {
		spread.Subtitle += ", less the scatter that so few fights add"
	}
	for end, list := range [2][]analysis.RankedBuild{r.Best, r.Worst} {
		if len(list) > 0 {
			spread.Marks = append(spread.Marks, chart.Mark{X: list[0].Score.Value, Label: r.ends()[end]})
		}
	}
	d.Chart("spread", spread)
}

func (r ranking) surveyBasis() string {
	if r.Exact {
		return doc.Plural(r.Surveyed, r.whole) + ", solved exactly"
	}
	return doc.Plural(r.Surveyed, r.whole) + " of " + doc.Plural(r.Each, "fight") + " each"
}

// bothEnds keeps the first and the last so many of a long list.
func bothEnds[T any](all []T, n int) []T {
	if len(all) <= 2*n {
		return all
	}
	return slices.Concat(all[:n], all[len(all)-n:])
}

func (r ranking) addOptions(d *doc.Document) {
	csv := d.CSV("options", []string{"group", "option", "fights"}, doc.Estimates("effect", "like_for_like"),
		[]string{"trap", "never_good"})
	isTrap := func(o analysis.OptionEffect) bool {
		return slices.ContainsFunc(r.Traps, func(t analysis.Trap) bool {
			return t.Group == o.Group && t.Option == o.Option
		})
	}
	for _, o := range r.Options {
		csv.Row(o.Group, o.Option, o.Fights, o.Effect, o.LikeForLike, isTrap(o), o.NeverGood)
	}
	if len(r.Options) == 0 {
		return
	}
	f, groups := r.figure(), r.groups()
	byGroup := func(options []analysis.OptionEffect) []analysis.OptionEffect {
		return slices.SortedStableFunc(slices.Values(options), func(a, b analysis.OptionEffect) int {
			return slices.Index(groups, a.Group) - slices.Index(groups, b.Group)
		})
	}
	tableOf := func(options []analysis.OptionEffect) *doc.Table {
		table := &doc.Table{Columns: []string{"Group", capitalized(r.part), "Effect", "Like for like", ""}}
		for _, o := range byGroup(options) {
			var alike doc.Cell
			if r.Tied && o.LikeForLike != nil {
				alike = f.changeCell(*o.LikeForLike)
			}
			table.Row(doc.Text(only(r.Unit != "", o.Group)), doc.Text(o.Option), f.changeCell(o.Effect), alike,
				doc.Text(joined(", ", only(isTrap(o), "trap"), only(o.NeverGood, "never good"))))
		}
		return table
	}

	d.Heading("What each %s is worth", r.part)
	const chartEnds, textEnds = 25, 15
	bars := chart.Bars{Title: fmt.Sprintf("What each %s is worth", r.part), Axis: changeAxis(r.Figures, r.Criterion)}
	bars.Subtitle = r.surveyBasis() + only(!r.Exact, "; lines show 95% intervals")
	if len(r.Options) > 2*chartEnds {
		bars.Title += fmt.Sprintf(": the %d at each end, of %d", chartEnds, len(r.Options))
	}
	for _, o := range byGroup(bothEnds(r.Options, chartEnds)) {
		name := only(r.Unit != "", o.Group+": ") + o.Option
		bars.Bars = append(bars.Bars, chart.Bar{Name: name, Value: o.Effect})
	}
	d.Chart("options", bars)
	d.Add(doc.PageOnly{tableOf(r.Options)}, doc.TextOnly{tableOf(bothEnds(r.Options, textEnds))})
	if len(r.Options) > 2*textEnds {
		d.Add(doc.TextOnly{seeAll(fmt.Sprintf("These are the %d at each end, of %d", textEnds, len(r.Options)))})
	}
	note := fmt.Sprintf("An effect is %s with the %s, minus the mean of %s", f.brief(), r.part,
		cmp.Or(only(r.Unit != "", "its group"), "all units"))
	note += only(f.IsShare(), ", in points") + "."
	if r.Tied {
		note += " It includes whatever the option goes with, such as the class that it requires. Like for like " +
			"sets it only against what could take its place."
	}
	d.Note("%s", note)
}
