package report

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/oddsmith/oddsmith/analysis"
	"github.com/oddsmith/oddsmith/report/internal/chart"
	"github.com/oddsmith/oddsmith/report/internal/doc"
	"github.com/oddsmith/oddsmith/sim"
)

// ReportOptions are the options of [Report].
type ReportOptions struct {
	// Command, unless empty, is shown as the command line that makes the report again.
	Command string

	// Studies are shown in order, after the goals.
	Studies []Study
}

// A Study is a part of a report that the designer asked for, under a title of their own.
type Study struct {
	Title, About string
	Command      string
	Document     *Document    // nil if it failed
	Result       any          // the result that Document presents
	Failure      sim.Problems // why a rule or a limit kept it from finishing
}

type studyRecord struct {
	Title   string        `json:"title"`
	About   string        `json:"about"`
	Command string        `json:"command"`
	Result  *doc.Document `json:"result"`
	Error   string        `json:"error,omitempty"`
}

// wordedReport is a report's JSON: each finding has its sentence beside it.
type wordedReport struct {
	Findings []wordedFinding `json:"findings"`
	Studies  []studyRecord   `json:"studies"`
	*analysis.ReportResult
}

type wordedFinding struct {
	Text string `json:"text"`
	analysis.Finding
}

// Report presents the result of [analysis.Report]. A terminal gets the findings, and
// a page all the studies too.
//
// Its tables are findings.csv and those of each study, with a prefix such as "sweep-level-".
func Report(r *analysis.ReportResult, o ReportOptions) *Document {
	d := newDocument("report", r.Origin, nil,
		fmt.Sprintf("Balance report, seed %d; ± is the 95%% margin of error", r.Seed))
	d.Title, d.Partial = cmp.Or(r.Game, "Balance report"), r.Partial
	if r.About != "" {
		d.Add(doc.PageOnly{doc.Paragraph(r.About)})
	}
	findings := addFindings(d, r)

	page := &doc.Document{}
	if r.Goals != nil {
		page.Include("Goals", "", Check(r.Goals).body)
	}
	d.JSON = wordedReport{findings, addStudies(d, page, o.Studies), r}
	addEncounters(page, r.Encounters)
	if r.Ladder != nil {
		page.Include("How much skill matters", "skill-", ladder(r.Ladder))
	}
	for _, by := range r.Splits {
		section, cells := &doc.Document{}, split{r.Figures, []analysis.Axis{by.Axis}, by.By, by.Ranking}
		cells.add(section)
		page.Include(cells.title(figureOf(r.Figures, by.Figure)), "by-"+by.Axis.Path+"-", section)
	}
	for _, builds := range r.Builds {
		page.Include("Builds of "+builds.Unit, "builds-"+builds.Unit+"-", Builds(builds).body)
	}
	for _, weights := range r.Weights {
		page.Include("Weights of "+weights.Unit, "weights-"+weights.Unit+"-", Weights(weights).body)
	}
	for _, sweep := range r.Sweeps {
		page.Include("Sweep of "+sweep.Axes[0].Path, "sweep-"+sweep.Axes[0].Path+"-", Sweep(sweep).body)
	}
	for _, variant := range r.Variants {
		name := joined(", ", variant.After...)
		page.Include(capitalized(name), name+"-", Compare(variant).body)
	}
	if r.Ratings != nil {
		page.Include("Monsters against their "+r.Ratings.By, "rank-", Rank(r.Ratings).body)
	}
	if r.Matrix != nil {
		page.Include("One on one", "matrix-", Matrix(r.Matrix).body)
	}
	if r.Analyze != nil {
		page.Include("Two drawn parties", "analyze-",
			folded("Who has the edge, and who beats whom", Analyze(r.Analyze).body))
	}
	if r.Explain != nil {
		page.Include("The rules as understood", "explain-",
			folded("Stats, attacks and hits to fell", Explain(r.Explain).body))
	}
	if r.Fight != nil {
		page.Include("A sample fight", "fight-", folded("Blow by blow", Replay(r.Fight).body))
	}
	addRecipe(page, r, o)
	d.Add(doc.PageOnly(page.Blocks))
	d.CSVs = append(d.CSVs, page.CSVs...)
	return &Document{d}
}

func addFindings(d *doc.Document, r *analysis.ReportResult) []wordedFinding {
	d.Heading("Findings")
	csv := d.CSV("findings", slices.Concat([]string{"severity", "kind", "encounter", "finding", "fights"},
		doc.Estimates("figure"))...)
	var worded []wordedFinding
	for _, f := range r.Findings {
		text := findingText(r.Figures, f, len(r.Encounters) > 1)
		d.Find(findingLevels[f.Severity], "%s", text)
		csv.Row(f.Severity, f.Kind, f.Encounter, text, f.Fights, f.Figure)
		worded = append(worded, wordedFinding{text, f})
	}
	if len(r.Encounters) > 1 {
		d.Note("Traits, builds, weights, sweeps and ratings are of %s. Name another encounter to study that one.", r.Encounter)
	}
	for _, skip := range r.Skipped {
		d.Note("Left out: %s, as %s.", skip.What, skip.Why)
	}
	return worded
}

// addStudies gives the terminal each study's answer, and the page all of it.
func addStudies(d, page *doc.Document, studies []Study) (records []studyRecord) {
	for _, s := range studies {
		record, section := studyRecord{Title: s.Title, About: s.About, Command: s.Command}, &doc.Document{}
		if s.Document != nil {
			record.Result, *section = s.Document.body, *s.Document.body
		} else {
			record.Error = joined("; ", doc.Sentences(s.Failure, d.Inputs)...)
			section.Find(doc.Bad, "This study failed: %s.", record.Error)
		}
		d.Add(doc.TextOnly(append([]doc.Block{doc.Heading{Text: s.Title}}, section.Answer()...)))
		if s.About != "" {
			section.Blocks = append([]doc.Block{doc.Paragraph(s.About)}, section.Blocks...)
		}
		page.Include(s.Title, "study-"+s.Title+"-", section)
		records = append(records, record)
	}
	return records
}

// folded hides a section's content behind one line.
func folded(summary string, section *doc.Document) *doc.Document {
	section.Blocks = []doc.Block{doc.Folded{Summary: summary, Blocks: section.Blocks}}
	return section
}

// addEncounters shows the first in full, and the others beside it and on a click.
func addEncounters(page *doc.Document, runs []*analysis.RunResult) {
	if len(runs) > 1 {
		page.Heading("Encounters")
		bars := chart.Bars{Title: "Win rate by encounter", Axis: winAxis}
		table := &doc.Table{Columns: []string{"Encounter", "Win", "Odds", "Timeout", "Rounds", "Hp left", "Fights"}}
		var results []analysis.Result
		for _, run := range runs {
			o := run.Outcomes
			table.Row(doc.Text(run.Encounter), doc.Rate(o.Win.Estimate), oddsOf(run.Result),
				doc.Rate(o.Timeout.Estimate),
				doc.Mean(run.Rounds.Estimate), doc.Rate(run.Players.HPLeft), doc.Count(run.Fights))
			bars.Bars, results = append(bars.Bars, chart.Bar{Name: run.Encounter, Value: o.Win.Estimate}),
				append(results, run.Result)
		}
		bars.Subtitle = chartBasis("lines", results...)
		page.Chart("encounters", bars)
		page.Add(table)
	}
	for i, run := range runs {
		section := Run(run).body
		if i > 0 {
			section = folded(verdict(run.Result), section)
		}
		page.Include(joined(" ", "Encounter", run.Encounter), "run-"+run.Encounter+"-", section)
	}
}

func addRecipe(page *doc.Document, r *analysis.ReportResult, o ReportOptions) {
	page.Heading("Making this report again")
	if o.Command != "" {
		page.Add(doc.Lines{o.Command})
	}
	page.Say("Seed %d, rules hash %s, engine %d. With these three the same, every figure comes out the same on any "+
		"machine.", r.Seed, r.RulesHash, sim.Engine)
}
