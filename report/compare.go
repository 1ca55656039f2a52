package report

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/oddsmith/oddsmith/analysis"
	"github.com/oddsmith/oddsmith/report/internal/changes"
	"github.com/oddsmith/oddsmith/report/internal/doc"
	"github.com/oddsmith/oddsmith/sim"
	"github.com/oddsmith/oddsmith/sim/option"
)

// Compare presents the result of [analysis.Compare].
//
// Its tables are compare.csv, with the differences, results.csv, cells.csv, changes.csv and breakpoints.csv.
func Compare(r *analysis.CompareResult) *Document {
	c := comparisonOf(r)
	d := c.document("compare", r)
	d.Say("%s", joined(" ", append(c.answer(), c.unused())...))
	c.addMovers(d)
	changes.AddBreakpoints(d, r)
	changes.Add(d, r)
	c.addLeftOut(d)
	c.addCSVs(d)
	return &Document{d}
}

// A comparison is a result as it is presented.
type comparison struct {
	*analysis.CompareResult
	judged   figure
	affected []analysis.Comparison // the encounters that read a change
	basis    basis                 // after the change

	// hasCells says that the cells are more than the encounters as written.
	hasCells bool
}

func comparisonOf(r *analysis.CompareResult) comparison {
	c := comparison{CompareResult: r, judged: figureOf(r.Figures, r.Figure)}
	c.affected = slices.DeleteFunc(slices.Clone(r.Encounters), func(e analysis.Comparison) bool { return !e.Affected })
	for _, cell := range slices.Concat(r.Encounters, r.Cells, r.NewOptions) {
		c.basis.add(cell.Changed.Fights, cell.Changed.Exact)
	}
	c.hasCells = slices.ContainsFunc(r.Cells, func(e analysis.Comparison) bool {
		return e.Affected && len(e.Values) > 0
	})
	return c
}

func (c comparison) document(command string, result any) *doc.Document {
	d := newDocument(command, c.Origin, result, c.basis.subtitle(c.Seed))
	d.Partial, d.Warnings = c.Partial, slices.Concat(d.Warnings, c.Warnings)
	before, after := joined(", ", c.Before...), joined(", ", c.After...)
	if before == after && before != "" { // two versions of one file
		before, after = before+", as it was", after+", as it is"
	}
	d.Add(doc.Lines{"Before: " + cmp.Or(before, "as written"), "After:  " + cmp.Or(after, "as written")})
	return d
}

// chartTitle names the change, by its variants if it is no more than those.
func (c comparison) chartTitle(of string) string {
	name := cmp.Or(changes.Name(c.Changes), "the change")
	isOther := func(edit string) bool { return !strings.HasPrefix(edit, "variant ") }
	if len(c.After) > 0 && !slices.ContainsFunc(c.After, isOther) {
		name = doc.And(c.After)
	}
	return capitalized(name) + ": the effect on " + of
}

// answer gives the conclusions, the main one first.
func (c comparison) answer() []string {
	switch {
	case c.hasCells:
		return slices.Concat([]string{joined(" ", stuckText(c.Criterion), c.cellsVerdict())}, c.otherMovers(),
			c.firstBreakpoint())
	case len(c.affected) > 0:
		return append([]string{joined(" ", stuckText(c.Criterion), c.verdict())}, c.firstBreakpoint()...)
	case len(c.NewOptions) > 0:
		return []string{"No encounter as written reads a change."}
	case slices.ContainsFunc(c.Changes, func(change analysis.Change) bool { return change.Rule }):
		return nil
	case len(c.Changes) > 0:
		return []string{"Both sides have the same rules for their fights."}
	case len(c.Reordered) > 0:
		return []string{"Both sides have the same values, in another order."}
	}
	return []string{"Both sides have the same rules."}
}

func (c comparison) firstBreakpoint() []string {
	if len(c.Breakpoints) == 0 {
		return nil
	}
	lead := "A breakpoint moves: "
	if len(c.Breakpoints) > 1 {
		lead = doc.Plural(len(c.Breakpoints), "breakpoint") + " move, and this one most: "
	}
	return []string{lead + changes.Sentence(c.CompareResult, c.Breakpoints[0]) + "."}
}

// unused names the changes of which the figures say nothing, or is empty.
func (c comparison) unused() string {
	if names := changes.Unused(c.Changes); names != "" {
		return "Not measured, as no fight here could read it: " + names + "."
	}
	return ""
}

// addMovers shows the cells, the encounters and the new options.
func (c comparison) addMovers(d *doc.Document) {
	cells := c.shifts(c.Cells)
	switch {
	case c.hasCells:
		d.Add(cells.table())
		c.addNotes(d, func(e analysis.Comparison) bool { return e.Unsure.Of(c.Figure) })
		if c.Axes != nil {
			d.Chart("curve", cells.chart())
			cells = c.shifts(c.affected)
		}
		if len(cells.rows) > 0 {
			d.Chart("compare", cells.bars(c.rowName))
		}
		if len(c.affected) > 0 {
			d.Fold("Every figure of the encounters as written", c.encounterTable())
		}
	case len(c.affected) > 0:
		d.Chart("compare", c.shifts(c.affected).bars(c.rowName))
		d.Add(c.encounterTable())
		c.addNotes(d, func(e analysis.Comparison) bool { return e.Unsure.Any() })
	}
	if len(c.NewOptions) > 0 {
		d.Heading("New options")
		table := c.shifts(c.NewOptions).table()
		copy(table.Columns[len(table.Columns)-4:], []string{c.judged.label() + " as written", "With it"})
		d.Add(table)
	}
}

// shifts gives each of some cells its encounter, and then its values or else its option.
func (c comparison) shifts(cells []analysis.Comparison) shifts {
	s := shifts{
		figure: c.judged, cell: c.judged.cell, title: c.chartTitle(c.judged.brief()),
		scale: changeAxis(c.Figures, c.Criterion), basis: c.basis,
	}
	var encounters []string
	for _, e := range c.Encounters {
		encounters = append(encounters, e.Encounter)
	}
	s.axes = plainAxes(analysis.Axis{Label: "encounter", Values: encounters}, analysis.Axis{Label: "unit and option"})
	onAxes := c.Axes != nil && len(cells) > 0 && len(cells[0].Values) > 0
	if onAxes {
		s.axes = append(s.axes[:1], c.Axes...)
	}
	for _, cell := range cells {
		row := shift{
			at: []string{cell.Encounter, givenOption(cell)}, verdict: significanceWord(cell, c.Figure),
			before: c.judged.of(cell.Base), after: c.judged.of(cell.Changed), change: c.judged.change(cell),
		}
		if onAxes {
			row.at = append(row.at[:1], axes(c.Axes).values(cell.Values)...)
		} else if c.hasCells && c.Axes == nil {
			row.at[1] = cmp.Or(row.at[1], asWritten)
		}
		s.rows = append(s.rows, row)
	}
	return s
}

const asWritten = "as written"

func (c comparison) rowName(row shift) string {
	if len(c.Encounters) == 1 && row.at[1] != "" {
		return row.at[1]
	}
	return joined(": ", row.at...)
}

// givenOption words the option of a cell that was chosen for it, "shooter with carbine", and is empty for any other.
func givenOption(c analysis.Comparison) string {
	if c.Holder == "" {
		return ""
	}
	unit := strings.NewReplacer("players.", "players' ", "monsters.", "monsters' ").Replace(c.Holder)
	return unit + " with " + slices.Collect(maps.Values(c.Values))[0]
}

// where words a cell in a sentence: "in duel, for shooter with carbine".
func (c comparison) where(cell analysis.Comparison) string {
	if given := givenOption(cell); given != "" {
		return "for " + given + " in " + cell.Encounter
	}
	if len(cell.Values) == 0 {
		return "in " + cell.Encounter + only(c.hasCells, " "+asWritten)
	}
	return "in " + cell.Encounter + " " + atValues(c.Axes, cell.Values)
}

// atValues words a place on some axes: "with rifle at range 20".
func atValues(axes []analysis.SweepAxis, values map[string]string) string {
	var names, numbers []string
	for _, axis := range axes {
		if axis.Numbers != nil {
			numbers = append(numbers, axis.Label+" "+values[axis.Path])
		} else {
			names = append(names, values[axis.Path])
		}
	}
	return joined(" ", only(names != nil, "with "+doc.And(names)), only(numbers != nil, "at "+doc.And(numbers)))
}

// encounterTable has every figure of the affected encounters, the one that moves most first.
func (c comparison) encounterTable() *doc.Table {
	table := &doc.Table{Columns: []string{"Encounter", "Figure", "Before", "After", "Change", ""}}
	figures := c.compared()
	table.TextRows = 5 * len(figures)
	for _, e := range c.judged.largestFirst(c.affected) {
		for _, f := range figures {
			table.Row(doc.Text(e.Encounter), doc.Text(f.label()), f.cell(f.of(e.Base)), f.cell(f.of(e.Changed)),
				f.changeCell(f.change(e)),
				doc.Text(significanceWord(e, f.Name)))
		}
	}
	return table
}

// compared lists the figures of every row.
func (c comparison) compared() []figure { return figuresOf(c.Figures, c.Figures.Compared()...) }

func (c comparison) addNotes(d *doc.Document, isUnsure func(analysis.Comparison) bool) {
	note := "Changes in win rate and in the players' hp left are in points."
	if slices.ContainsFunc(measuresOf(c.Figures), figure.IsShare) {
		note = "Changes in rates and in the players' hp left are in points."
	}
	if c.hasCells && c.Axes == nil {
		note += " Each row has all of the changes."
	}
	if c.basis.sampled > 0 {
		note += fmt.Sprintf(` "Real" allows for all %d tests; "noise" means that these fights cannot tell the change `+
			"from none.", c.Tests)
	}
	cells := slices.Concat(c.affected, c.Cells)
	if len(cells)+len(c.NewOptions) > 0 {
		d.Note("%s", note)
	}
	if slices.ContainsFunc(cells, isUnsure) {
		hintAtUnsure(d)
	}
	var shown []*analysis.Result
	for _, cell := range cells {
		shown = append(shown, &cell.Base, &cell.Changed)
	}
	noteFew(d, measuresOf(c.Figures), shown...)
}

// addLeftOut says what was not compared.
func (c comparison) addLeftOut(d *doc.Document) {
	changes.Advise(d, c.Changes)
	var idle []string
	for _, e := range c.Encounters {
		isIn := func(cell analysis.Comparison) bool { return cell.Affected && cell.Encounter == e.Encounter }
		if !e.Affected && !slices.ContainsFunc(c.Cells, isIn) {
			idle = append(idle, e.Encounter)
		}
	}
	if 0 < len(idle) && len(idle) < len(c.Encounters) {
		d.Note("No change reaches %s.", doc.Some(idle, 6))
	}
	if c.Untried > 0 {
		d.Note("%s of changed options went unfought, as they were too many. Name an encounter to see its own.",
			doc.Plural(c.Untried, "cell"))
	}
	for _, name := range c.Unmatched {
		d.Note("The measure %s is not compared, as one side lacks it or has it as another kind of figure.", name)
	}
	if len(c.Removed) > 0 {
		d.Say("Only before, and so not compared: %s.", doc.And(c.Removed))
	}
	if len(c.Added) > 0 {
		d.Say("Only after, and so not compared: %s.", doc.And(c.Added))
	}
}

func (f figure) change(c analysis.Comparison) analysis.Estimate {
	return measured(c.Changed, c.Difference.Of(f.Name))
}

// largestFirst sorts some cells by the change in the figure. One with no value comes last.
func (f figure) largestFirst(cells []analysis.Comparison) []analysis.Comparison {
	return slices.SortedStableFunc(slices.Values(cells), func(a, b analysis.Comparison) int {
		return cmp.Compare(math.Abs(f.change(b).Value), math.Abs(f.change(a).Value))
	})
}

// movers are the cells in which the figure really changes, the largest first.
func (f figure) movers(cells []analysis.Comparison) []analysis.Comparison {
	return slices.DeleteFunc(f.largestFirst(cells), func(c analysis.Comparison) bool { return !c.Real.Of(f.Name) })
}

func hintAtUnsure(d *doc.Document) {
	d.Hint(`"Unsure" means that the change shows in these fights, but a fight too rare to be among them, such as `+
		"one that runs to max_rounds, could turn its sign. More fights settle it.", option.Fights)
}

func significanceWord(c analysis.Comparison, f sim.Figure) string {
	switch {
	case c.Changed.Fights == 0 && !c.Changed.Exact:
		return "not fought"
	case !c.Affected:
		return "unaffected"
	case math.IsNaN(c.Difference.Of(f).Value):
		return "no value"
	case c.Real.Of(f):
		return "real"
	case c.Unsure.Of(f):
		return "unsure"
	case c.Changed.Exact:
		return "same"
	}
	return "noise"
}

// verdict is that of the affected encounters as written.
func (c comparison) verdict() string {
	const mostNamed = 4
	var moved, lacking []string
	movers, subject := c.judged.movers(c.affected), capitalized(c.judged.Phrase)
	for _, e := range movers {
		moved = append(moved, c.judged.moved(e.Difference.Of(c.Figure))+" in "+e.Encounter)
	}
	for _, e := range c.affected {
		if c.judged.Own && math.IsNaN(c.judged.change(e).Value) {
			lacking = append(lacking, e.Encounter)
		}
	}
	var others []string
	for _, f := range c.compared() {
		if len(f.movers(c.affected)) > 0 {
			others = append(others, f.word())
		}
	}
	inDoubt := func(e analysis.Comparison) bool { return !e.Changed.Exact || lacksAValue(e) }
	switch {
	case len(moved) > mostNamed:
		return fmt.Sprintf("%s really changes in %d of the %s. The largest change seen is that it %s.",
			subject, len(moved), doc.Plural(len(c.Encounters), "encounter"), moved[0])
	case len(moved) > 0 && len(moved) < len(c.Encounters):
		return subject + " " + doc.And(moved) + ". Elsewhere no change in it shows."
	case len(moved) > 0:
		return subject + " " + doc.And(moved) + "."
	case c.unsure(c.affected) != "":
		return c.unsure(c.affected)
	case len(lacking) > 0:
		return fmt.Sprintf("%s cannot be compared in %s, where a side has no value.",
			subject, doc.Some(lacking, mostNamed))
	case len(others) > 0:
		return fmt.Sprintf("No change in %s shows, but there is one in %s.", c.judged.brief(), doc.And(others))
	case !slices.ContainsFunc(c.affected, inDoubt):
		return "The figures below stay exactly the same."
	}
	return "These fights show no sure difference."
}

// unsure words the largest change that shows in the fights but is not sure, or is empty.
func (c comparison) unsure(cells []analysis.Comparison) string {
	for _, cell := range c.judged.largestFirst(cells) {
		if cell.Unsure.Of(c.Figure) {
			return fmt.Sprintf("%s %s %s, but a rare fight could turn that.", capitalized(c.judged.Phrase),
				c.judged.moved(c.judged.change(cell)), c.where(cell))
		}
	}
	return ""
}

// lacksAValue reports whether a measure has a value on one side alone.
func lacksAValue(c analysis.Comparison) bool {
	for name := range c.Difference.Measures {
		if math.IsNaN(c.Base.Of(name).Value) != math.IsNaN(c.Changed.Of(name).Value) {
			return true
		}
	}
	return false
}

func (c comparison) cellsVerdict() string {
	moved := c.judged.movers(c.Cells)
	if len(moved) == 0 {
		return cmp.Or(c.unsure(c.Cells),
			fmt.Sprintf("No change in %s shows in the %s below.", c.judged.brief(), doc.Plural(len(c.Cells), "cell")))
	}
	return fmt.Sprintf("The biggest mover seen is %s: %s %s. It really changes in %d of %s.",
		strings.TrimPrefix(strings.TrimPrefix(c.where(moved[0]), "for "), "in "), c.judged.Phrase,
		c.judged.moved(c.judged.change(moved[0])), len(moved), doc.Plural(len(c.Cells), "cell"))
}

// otherMovers tells of the game's own measures, or if the judged figure stands still, of any other.
func (c comparison) otherMovers() (sentences []string) {
	const most = 3
	still := len(c.judged.movers(c.Cells)) == 0
	for _, f := range c.compared() {
		if moved := f.movers(c.Cells); f.Name != c.Figure && (f.Own || still) && len(moved) > 0 {
			sentences = append(sentences, fmt.Sprintf("%s %s %s.", capitalized(f.Phrase), f.moved(f.change(moved[0])),
				c.where(moved[0])))
		}
	}
	return sentences[:min(len(sentences), most)]
}
