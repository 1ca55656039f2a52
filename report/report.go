package report

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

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

// Report presents the result of [analysis.Report]. A terminal gets the encounters, the findings and the answer
// of each of the designer's studies, and a page all of every study.
//
// Its tables are findings.csv, encounters.csv and goals.csv. Each of the designer's studies has a subfolder,
// such as 1-kill-times, and so has each kind of the others, such as weights.
func Report(r *analysis.ReportResult, o ReportOptions) *Document {
	d := newDocument("report", r.Origin, nil,
		fmt.Sprintf("Balance report, seed %d; ± is the 95%% margin of error", r.Seed))
	d.Title, d.Partial = cmp.Or(r.Game, "Balance report"), r.Partial
	if r.About != "" {
		d.Add(doc.PageOnly{doc.Paragraph(r.About)})
	}
	addEncounters(d, r)
	findings := addFindings(d, r)

	page := &doc.Document{}
	if r.Goals != nil {
		page.Include("Goals", "", Check(r.Goals).body)
	}
	d.JSON = wordedReport{findings, addStudies(d, page, o.Studies), r}
	addChosenStudies(page, r)
	addAppendix(page, r)
	addRecipe(page, r, o)
	d.Add(doc.PageOnly(page.Blocks))
	d.CSVs = append(d.CSVs, page.CSVs...)
	return &Document{d}
}

// addEncounters sets all the encounters side by side, with the bounds that the goals put on their win rates.
func addEncounters(d *doc.Document, r *analysis.ReportResult) {
	csv := withMeasures(r.Figures, d.CSV("encounters", []string{"encounter"}, resultColumns()))
	always := figuresOf(r.Figures, sim.FigureWin, sim.FigureRounds, sim.FigureHPLeft)
	figures := withOthers(r.Figures, always)
	table := &doc.Table{Columns: append([]string{"Encounter", ""}, labelsOf(figures)...)}
	bars := chart.Bars{Title: "Win rate by encounter", Axis: winAxis}
	var b basis
	for _, run := range r.Encounters {
		csv.Row(run.Encounter, resultFields(run.Result), measureFields(r.Figures, run.Result))
		table.Row(slices.Concat([]doc.Cell{doc.Text(run.Encounter), doc.Text(closeness(run.Result))},
			cellsOf(figures, run.Result))...)
		win := run.Outcomes.Win.Estimate
		bars.Bars = append(bars.Bars, chart.Bar{Name: run.Encounter, Value: win, Goals: r.WinGoals[run.Encounter]})
		b.add(run.Fights, run.Exact)
	}
	narrow := *fitting(table, 2+len(always), len(table.Columns))
	narrow.TextRows = 20
	d.Add(doc.TextOnly{&narrow}, doc.PageOnly{table})
	note := b.fights() + "."
	if len(r.Encounters) > 1 && r.Studied != nil {
		note += " Studied in depth: " + r.Studied[0] +
			only(len(r.Studied) > 1, ", and for traits and weights "+doc.And(r.Studied[1:])) +
			". Name another encounter to study that one."
	}
	d.Note("%s", note)
	if len(r.Encounters) > 1 {
		bars.Subtitle = b.caption("lines")
		d.Chart("encounters", bars)
	}
}

// closeness says in a word who has the edge, by the share of the decided fights.
func closeness(r analysis.Result) string {
	share, decided := r.Decided()
	switch {
	case !decided || r.Outcomes.Draw.Low+r.Outcomes.Timeout.Low > 0.5:
		return "undecided"
	case share.Low > 0.95:
		return "walkover"
	case share.High < 0.05:
		return "hopeless"
	case share.Margin() > 0.2: // these few fights could be anything
		return ""
	case share.Value > 0.95:
		return "easy"
	case share.Value < 0.05:
		return "hard"
	}
	return "contested"
}

// addFindings leaves out of the text what the encounters' table has said: that one is contested, and past the
// first few that one is one-sided.
func addFindings(d *doc.Document, r *analysis.ReportResult) []wordedFinding {
	const mostOneSided = 3
	csv := d.CSV("findings", []string{"severity", "kind", "encounter", "finding", "fights"}, doc.Estimates("figure"))
	sided := []analysis.FindingKind{analysis.FoundNeverWins, analysis.FoundNeverLoses, analysis.FoundLopsided}
	var worded []wordedFinding
	var shown doc.Findings
	var oneSided []string
	for _, f := range r.Findings {
		text := findingText(r.Figures, f, len(r.Encounters) > 1)
		csv.Row(f.Severity, f.Kind, f.Encounter, text, f.Fights, f.Figure)
		worded = append(worded, wordedFinding{text, f})
		whole := slices.Contains(sided, f.Kind) && len(f.Names) == 0
		if whole {
			oneSided = append(oneSided, f.Encounter)
		}
		if f.Kind != analysis.FoundContested && !(whole && len(oneSided) > mostOneSided) {
			shown = append(shown, doc.Finding{Level: findingLevels[f.Severity], Text: text})
		}
	}
	if shown != nil {
		d.Add(doc.TextOnly{doc.Heading{Text: "Findings"}}, shown)
	}
	if len(oneSided) > mostOneSided {
		d.Note("Also one-sided: %s.", doc.Some(oneSided[mostOneSided:], 8))
	}
	noteSkips(d, r.Skipped)
	return worded
}

// studyFolder numbers a study's folder, so that a listing is in the page's order.
func studyFolder(place, of int, title string) string {
	return fmt.Sprintf("%0*d %s", len(strconv.Itoa(of)), place+1, new(doc.Slugs).New(title))
}

// addStudies gives the terminal each study's answer, and the page all of it.
func addStudies(d, page *doc.Document, studies []Study) (records []studyRecord) {
	for i, s := range studies {
		record, section := studyRecord{Title: s.Title, About: s.About, Command: s.Command}, &doc.Document{}
		if s.Document != nil {
			record.Result = s.Document.body
			section = s.Document.body.Filed(studyFolder(i, len(studies), s.Title), false)
		} else {
			record.Error = joined("; ", doc.Sentences(s.Failure, d.Inputs)...)
			section.Find(doc.Bad, "This study failed: %s.", record.Error)
		}
		basis := doc.Note(joined(": ", s.Command, section.Subtitle))
		d.Add(doc.TextOnly(slices.Concat([]doc.Block{doc.Heading{Text: s.Title}, doc.Note(s.About)}, section.Answer(),
			[]doc.Block{basis})))
		if s.About != "" {
			section.Blocks = append([]doc.Block{doc.Paragraph(s.About)}, section.Blocks...)
		}
		for _, w := range section.Warnings {
			if !slices.Contains(d.Warnings, w) {
				section.Note("Warning: %s.", w.Message)
			}
		}
		if s.Document != nil && section.Title != "" {
			section.Subtitle = joined(". ", strings.TrimPrefix(section.Title, d.Title+": "), section.Subtitle)
		}
		page.Include(s.Title, "", section)
		records = append(records, record)
	}
	return records
}

// addChosenStudies adds those that the report chose, encounter by encounter.
func addChosenStudies(page *doc.Document, r *analysis.ReportResult) {
	add := func(heading, study, prefix string, section *doc.Document) {
		page.Include(heading, only(prefix != "", prefix+"-"), section.Filed(studyFiles[study].folder, true))
	}
	for i, encounter := range r.Studied {
		in, of := only(len(r.Studied) > 1, " in "+encounter), only(len(r.Studied) > 1, encounter+"-")
		for _, by := range r.Splits {
			if by.Encounter == encounter {
				section := &doc.Document{}
				newSplit(r.Figures, plainAxes(by.Axis), by.By, by.Ranking, by.Goals).add(section)
				add(capitalized(labelOf(by.Axis))+in, "by", of+by.Axis.Path, section)
			}
		}
		for _, weights := range r.Weights {
			if weights.Encounter == encounter {
				add("Weights of "+weights.Unit+in, "weights", of+weights.Unit, Weights(weights).body)
			}
		}
		if i > 0 {
			continue
		}
		for _, builds := range r.Builds {
			add("Builds of "+builds.Unit+in, "builds", builds.Unit, Builds(builds).body)
		}
		for _, sweep := range r.Sweeps {
			label := labelOf(sweep.Axes[0].Axis)
			add("Sweep of "+label+in, "sweep", sweep.Axes[0].Path, Sweep(sweep).body)
		}
		if r.Ladder != nil {
			add("How much skill matters"+in, "skill", "", ladder(r.Ladder))
		}
	}
	for _, variant := range r.Variants {
		name := joined(", ", variant.After...)
		add(capitalized(name), "compare", strings.TrimPrefix(name, "variant "), Compare(variant).body)
	}
	if r.Ratings != nil {
		add("Monsters against their "+r.Ratings.By, "rank", "", Rank(r.Ratings).body)
	}
	if r.Matrix != nil {
		add("One on one", "matrix", "", Matrix(r.Matrix).body)
	}
}

// addAppendix adds what is there to be looked up, each part behind one line.
func addAppendix(page *doc.Document, r *analysis.ReportResult) {
	const mostDetailed = 20
	parts := &doc.Document{}
	for i, run := range r.Encounters {
		if i < mostDetailed || slices.Contains(r.Studied, run.Encounter) {
			parts.Add(Run(run).body.Behind(joined(" ", "The encounter", run.Encounter)).Blocks...)
		}
	}
	if r.Analyze != nil {
		parts.Add(Analyze(r.Analyze).body.Behind("Two drawn parties: who has the edge, and who beats whom").Blocks...)
	}
	if r.Explain != nil {
		parts.Add(Explain(r.Explain).body.Behind("The rules as understood: stats, attacks and hits to fell").Blocks...)
	}
	if r.Fight != nil {
		parts.Add(Replay(r.Fight).body.Behind("A sample fight, blow by blow").Blocks...)
	}
	page.Include("In detail", "", parts)
}

func addRecipe(page *doc.Document, r *analysis.ReportResult, o ReportOptions) {
	page.Heading("Making this report again")
	if o.Command != "" {
		page.Add(doc.Lines{o.Command})
	}
	page.Say("Seed %d, rules hash %s, engine %d. With these three the same, every figure comes out the same on any "+
		"machine.", r.Seed, r.RulesHash, sim.Engine)
}
