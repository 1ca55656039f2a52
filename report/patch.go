package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/oddsmith/oddsmith/analysis"
	"github.com/oddsmith/oddsmith/analysis/patch"
	"github.com/oddsmith/oddsmith/report/internal/changes"
	"github.com/oddsmith/oddsmith/report/internal/doc"
	"github.com/oddsmith/oddsmith/sim"
	"github.com/oddsmith/oddsmith/sim/inspect"
)

// PatchOptions are the options of [Patch].
type PatchOptions struct {
	// Command, unless empty, is shown as the command line that makes the page again.
	Command string

	// Studies are shown in order, after the goals.
	Studies []PatchStudy
}

// A PatchStudy is one study of both versions of a game, and the [patch.Differences] of their results.
type PatchStudy struct {
	Before, After Study
	Differences   []patch.Table
}

// wordedPatch is the JSON of a patch's page.
type wordedPatch struct {
	Findings []patchFinding     `json:"findings"`
	Studies  []patchStudyRecord `json:"studies"`
	*patch.Result
}

type patchFinding struct {
	Text     string            `json:"text"`
	Severity analysis.Severity `json:"severity"`
}

type patchStudyRecord struct {
	studyRecord
	Before      *doc.Document `json:"before"`
	Differences []patch.Table `json:"differences"`
}

// Patch presents the result of [patch.Notes] as the page of a patch. A terminal gets the findings, the
// changes and the biggest movers.
//
// Its tables are those of [Compare], goals.csv, before.csv with the earlier goals, and differences.csv.
func Patch(r *patch.Result, o PatchOptions) *Document {
	c := comparisonOf(r.CompareResult)
	d := c.document("report", nil)
	d.Title = joined(": ", r.Game, r.Encounter, "patch notes")
	d.Subtitle = fmt.Sprintf("Seed %d; ± is the 95%% margin of error", r.Seed)
	worded := wordedPatch{Findings: c.findings(r), Result: r}
	d.Heading("Findings")
	for _, f := range worded.Findings {
		d.Find(findingLevels[f.Severity], "%s", f.Text)
	}
	for _, skip := range r.Skipped {
		d.Note("Left out: %s, as %s.", skip.What, skip.Why)
	}
	changes.Add(d, r.CompareResult)
	if c.hasCells || c.affected != nil {
		d.Heading("Biggest movers")
		d.Note("%s.", c.basis.subtitle(r.Seed))
	}
	c.addMovers(d)
	c.addLeftOut(d)
	changes.AddBreakpoints(d, r.CompareResult)
	c.addCSVs(d)

	page := &doc.Document{}
	addPatchGoals(page, r)
	csv := d.CSV("differences", []string{"study", "cell", "figure", "quantity", "fights"},
		doc.Estimates("base", "changed", "difference"), []string{"real"})
	for i, s := range o.Studies {
		worded.Studies = append(worded.Studies, c.addStudy(d, page, s, studyFolder(i, len(o.Studies), s.After.Title)))
		addDifferenceRows(csv, s.After.Title, s.Differences)
	}
	var still []string
	for _, s := range r.Chosen {
		addDifferenceRows(csv, s.Title, s.Differences)
		if !slices.ContainsFunc(s.Differences, hasMoved) {
			still = append(still, s.Title)
			continue
		}
		section := &doc.Document{}
		c.addDifferences(section, s.Differences)
		page.Include(s.Title, s.Title+"-", section.Filed(studyFiles["patch"].folder, true))
	}
	if still != nil && c.affected != nil {
		page.Heading("Other studies")
		page.Say("No sure difference shows in these: %s.", joined("; ", still...))
	}
	page.Heading("Making this page again")
	if o.Command != "" {
		page.Add(doc.Lines{o.Command})
	}
	page.Say("Seed %d, rules hash %s before and %s after, engine %d. With these the same, every figure comes out the "+
		"same on any machine.", r.Seed, r.RulesHash, r.ChangedHash, sim.Engine)
	d.Add(doc.PageOnly(page.Blocks))
	d.JSON, d.CSVs = worded, append(d.CSVs, page.CSVs...)
	return &Document{d}
}

// findings lead with the goals that the patch breaks.
func (c comparison) findings(r *patch.Result) (all []patchFinding) {
	find := func(severity analysis.Severity, format string, names []string) {
		if len(names) > 0 {
			all = append(all, patchFinding{fmt.Sprintf(format, doc.And(names)), severity})
		}
	}
	var broken, missed, open, mended, kept []string
	earlier := earlierGoals(r)
	for i, was := range earlier {
		switch goal := r.Goals.Goals[i]; {
		case goal.Verdict == analysis.Fail && was.Verdict == analysis.Pass:
			broken = append(broken, goal.Goal)
		case goal.Verdict == analysis.Fail:
			missed = append(missed, goal.Goal+only(was.Verdict == analysis.Fail, " (as before)"))
		case goal.Verdict == analysis.Undecided:
			open = append(open, goal.Goal)
		case was.Verdict == analysis.Fail:
			mended = append(mended, goal.Goal)
		default:
			kept = append(kept, goal.Goal)
		}
	}
	find(analysis.SeverityProblem, "Met before the patch, and missed now: %s.", broken)
	for _, sentence := range c.answer() {
		all = append(all, patchFinding{sentence, analysis.SeverityNote})
	}
	if unused := c.unused(); unused != "" {
		all = append(all, patchFinding{unused, analysis.SeverityWarning})
	}
	find(analysis.SeverityWarning, "Missed: %s.", missed)
	find(analysis.SeverityWarning, "Too close to judge in these fights: %s.", open)
	find(analysis.SeverityGood, "Missed before the patch, and met now: %s.", mended)
	if len(kept) > 1 && len(kept) == len(earlier) {
		kept = []string{"all " + doc.Plural(len(kept), "goal")}
	}
	find(analysis.SeverityGood, "Met: %s.", kept)
	return all
}

// earlierGoals has one for each of the present goals, which is empty if that is new.
func earlierGoals(r *patch.Result) []analysis.GoalResult {
	if r.Goals == nil {
		return nil
	}
	earlier := make([]analysis.GoalResult, len(r.Goals.Goals))
	for i, goal := range r.Goals.Goals {
		for _, was := range cmp.Or(r.GoalsBefore, new(analysis.CheckResult)).Goals {
			if inspect.NameKey(was.Goal) == inspect.NameKey(goal.Goal) {
				earlier[i] = was
			}
		}
	}
	return earlier
}

func addPatchGoals(page *doc.Document, r *patch.Result) {
	if r.Goals == nil {
		return
	}
	section := &doc.Document{Subtitle: goalsBasis(slices.Concat(earlierGoals(r), r.Goals.Goals)...).subtitle(r.Seed)}
	if r.GoalsBefore != nil {
		section.Say("Before: %s", tallyOfGoals(r.GoalsBefore.Goals))
	}
	section.Say("After: %s", tallyOfGoals(r.Goals.Goals))
	addGoals(section, r.Goals.Figures, earlierGoals(r), r.Goals.Goals)
	if anySampled(r.Goals.Goals) {
		noteRisk(section, r.Goals)
	}
	page.Include("Goals before and after", "", section)
}

// addStudy gives the terminal the answer, and the page the differences and then both versions' own results.
func (c comparison) addStudy(d, page *doc.Document, s PatchStudy, folder string) patchStudyRecord {
	record := patchStudyRecord{Differences: s.Differences}
	record.Title, record.About, record.Command = s.After.Title, s.After.About, s.After.Command
	section := &doc.Document{}
	c.addDifferences(section, s.Differences)
	addSide := func(name string, side Study) *doc.Document {
		switch {
		case side.Failure != nil:
			record.Error = joined("; ", doc.Sentences(side.Failure, d.Inputs)...)
			section.Find(doc.Warning, "%s the patch, this study fails: %s.", name, record.Error)
			return nil
		case side.Document == nil:
			return nil
		case s.Differences == nil:
			section.Say("%s the patch:", name)
			section.Add(side.Document.body.Answer()...)
		}
		return side.Document.body
	}
	record.Before, record.Result = addSide("Before", s.Before), addSide("After", s.After)

	d.Add(doc.TextOnly(append([]doc.Block{doc.Heading{Text: record.Title}}, section.Answer()...)))
	if record.About != "" {
		section.Blocks = append([]doc.Block{doc.Paragraph(record.About)}, section.Blocks...)
	}
	if record.Result != nil {
		section.Add(record.Result.Behind("The whole study, after the patch").Blocks...)
	}
	page.Include(record.Title, "", section.Filed(folder, false))
	return record
}

func hasMoved(t patch.Table) bool {
	return slices.ContainsFunc(t.Cells, func(c patch.Cell) bool { return c.Real })
}

func (c comparison) addDifferences(d *doc.Document, tables []patch.Table) {
	if tables == nil {
		return
	}
	var sentences []string
	var b basis
	for _, t := range tables {
		if hasMoved(t) {
			sentences = append(sentences, largestOf(t))
		}
		for _, cell := range t.Cells {
			b.add(cell.Fights, cell.Fights == 0)
		}
	}
	switch {
	case sentences != nil:
	case len(c.Changes) > 0 && changes.Name(c.Changes) == "":
		d.Say("No fight of this study reads a change.")
		return
	default:
		sentences = []string{"No sure difference shows in this study."}
	}
	d.Say("%s", joined(" ", sentences...))
	plain := &doc.Table{Columns: []string{"Figure", "Before", "After", "Change", ""}}
	for i, t := range tables {
		s := c.studyShifts(t, b)
		if len(t.Axes) == 0 {
			plain.Row(slices.Concat([]doc.Cell{doc.Text(s.figure.label())}, s.table().Rows[0])...)
			continue
		}
		d.Chart("difference"+only(i > 0, fmt.Sprint("-", i+1)), s.chart())
		if table := s.table(); len(table.Rows) > 2*mostMovers {
			d.Fold("Every cell, the largest change first", table)
		} else {
			d.Add(table)
		}
	}
	if plain.Rows != nil {
		d.Add(plain)
	}
	d.Note(`%s. "Real" allows for all %s of this study.`, b.fights(), doc.Plural(b.exact+b.sampled, "cell"))
	if first := tables[0]; first.Removed != nil || first.Added != nil {
		d.Note("Not compared, as only one version has it: %s.", doc.Some(slices.Concat(first.Removed, first.Added), 6))
	}
}

// quantityOf describes what a table holds, as a figure of its own.
func quantityOf(t patch.Table) figure {
	def := *t.Figures.Of(t.Figure)
	switch t.Quantity {
	case patch.Value:
		return figureOf(t.Figures, t.Figure)
	case patch.Effect:
		def.Label, def.Phrase = "Effect", "its effect on "+figureOf(t.Figures, t.Figure).brief()
	case patch.Score:
		def.Label, def.Phrase = "Score", "the score"
	case patch.Threat:
		def.Label, def.Phrase, def.Kind = "Threat", "the threat", inspect.Number
	}
	return figure{&def}
}

// largestOf words the largest real change of a table.
func largestOf(t patch.Table) string {
	moved := slices.DeleteFunc(slices.Clone(t.Cells), func(c patch.Cell) bool { return !c.Real })
	f, first := quantityOf(t), moved[0]
	if len(t.Axes) == 0 {
		return capitalized(f.Phrase) + " " + f.moved(first.Difference) + "."
	}
	where := strings.TrimPrefix(atValues(t.Axes, first.Values), "with ")
	if t.Quantity == patch.Score && len(t.Axes) == 2 {
		where = first.Values[t.Axes[0].Path] + " against " + first.Values[t.Axes[1].Path]
	}
	return fmt.Sprintf("The biggest mover seen is %s: %s %s (%d of %d really change).", where, f.Phrase,
		f.moved(first.Difference), len(moved), len(t.Cells))
}

func (c comparison) studyShifts(t patch.Table, b basis) shifts {
	f := quantityOf(t)
	s := shifts{figure: f, cell: f.cell, axes: t.Axes, title: c.chartTitle(f.brief()), basis: b}
	s.scale = f.changeAxis(t.Favours)
	if t.Quantity == patch.Effect {
		s.cell = f.changeCell
	}
	for _, cell := range t.Cells {
		row := shift{before: cell.Base, after: cell.Changed, change: cell.Difference, verdict: "noise"}
		row.at = axes(t.Axes).values(cell.Values)
		switch {
		case cell.Real:
			row.verdict = "real"
		case math.IsNaN(cell.Difference.Value):
			row.verdict = "no value"
		case cell.Fights == 0:
			row.verdict = "same"
		}
		s.rows = append(s.rows, row)
	}
	return s
}

func addDifferenceRows(csv *doc.CSV, study string, tables []patch.Table) {
	for _, t := range tables {
		for _, c := range t.Cells {
			csv.Row(study, t.Name(c), t.Figure, t.Quantity, c.Fights, c.Base, c.Changed, c.Difference, c.Real)
		}
	}
}
