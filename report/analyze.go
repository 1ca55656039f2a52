package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/oddsmith/oddsmith/analysis"
	"github.com/oddsmith/oddsmith/report/internal/chart"
	"github.com/oddsmith/oddsmith/report/internal/digits"
	"github.com/oddsmith/oddsmith/report/internal/doc"
	"github.com/oddsmith/oddsmith/report/internal/replay"
	"github.com/oddsmith/oddsmith/report/text"
)

// Analyze presents the result of [analysis.Analyze].
//
// Its tables are ratios.csv, pairings.csv and odds.csv.
func Analyze(r *analysis.AnalyzeResult) *Document {
	names := new(Narrator).Names(r.Units)
	record := recordAnalysis(r, names)
	d := newDocument("analyze", r.Origin, record, analyzeBasis(r))
	d.Partial = r.Partial
	d.Say("%s.", capitalized(text.Odds(r)))
	addClassic(d, r)
	whole := *d
	addDrawnParties(&whole, r, names)
	addPairings(&whole, r, names)
	addRatios(&whole, r, names)
	if whole.FitsScreen() || len(r.Ratios) <= fewRatios {
		return &Document{&whole}
	}
	d.CSVs = whole.CSVs
	d.Blocks = append(slices.Clip(d.Blocks), doc.PageOnly(whole.Blocks[len(d.Blocks):]), briefRatios(r, names))
	return &Document{d}
}

// fewRatios are listed in full, with the parties, even where that passes a screen by a little.
const fewRatios = 2

// briefRatios is who beats whom, for a terminal that has no room for every attack.
func briefRatios(r *analysis.AnalyzeResult, names []string) doc.TextOnly {
	const most = 8
	brief := &doc.Document{}
	if !r.AllRatios {
		addPairings(brief, r, names)
		return append(doc.TextOnly(brief.Blocks), seeAll("The parties and their attacks are left out"))
	}
	brief.Heading("Attack ratios, the strongest first")
	m, paired := ratioMap(r, names), map[[2]string]string{}
	for _, p := range r.Classic.Pairings {
		paired[[2]string{names[p.Player], names[p.Monster]}] = cmp.Or(only(p.Anomaly(), "!"), "*")
	}
	cells := map[[2]string]doc.Cell{}
	for _, p := range r.Ratios {
		pair := [2]string{names[p.Player], names[p.Monster]}
		ratio := text.MatchupCell(p.Matchup).String()
		if x := p.Ratio.Value; ratio == doc.Number(x).String() && x >= 0.01 && x < 1000 { // so that the points line up
			ratio = digits.Fixed(x, 2)
		}
		cells[pair] = doc.Worded(paired[pair]+ratio, 0)
	}
	table := &doc.Table{Columns: append([]string{""}, m.Columns[:min(len(m.Columns), most)]...)}
	for _, player := range m.Rows[:min(len(m.Rows), most)] {
		row := []doc.Cell{doc.Text(player)}
		for _, monster := range table.Columns[1:] {
			row = append(row, cells[[2]string{player, monster}])
		}
		table.Row(row...)
	}
	table = fitting(table, 3, len(table.Columns))
	brief.Add(table)
	brief.Note("Above 1 favours the player. * marks the formula's pairings%s.",
		only(slices.ContainsFunc(r.Classic.Pairings, analysis.Pairing.Anomaly), ", and ! one that is an anomaly"))
	left := "The parties' stats and attacks are left out"
	if rest := len(m.Rows) - len(table.Rows) + len(m.Columns) - len(table.Columns) + 1; rest > 0 {
		left += ", as are " + doc.Plural(rest, "weaker unit")
	}
	return append(doc.TextOnly(brief.Blocks), seeAll(left))
}

func analyzeBasis(r *analysis.AnalyzeResult) string {
	if r.Simulated.Fights == 0 && !r.Simulated.Exact {
		return fmt.Sprintf("Parties drawn once, with seed %d, and not fought", r.Seed)
	}
	return "Parties drawn once. " + basisOf(r.Simulated).subtitle(r.Seed)
}

// addClassic gives the classic figures, which follow the simulated one.
func addClassic(d *doc.Document, r *analysis.AnalyzeResult) {
	c := r.Classic
	table := d.Table()
	table.Row(doc.Text("Classic, conservative"), doc.Text(text.Edge(c.Conservative)))
	table.Row(doc.Text("Classic, raw"), doc.Text(text.Edge(c.Raw)))
	d.CSV("odds", []string{"conservative", "raw"}, resultColumns()).
		Row(float64(c.Conservative), float64(c.Raw), resultFields(r.Simulated))
	d.Note("These two are the classic formula's estimates. It fights no fight, and can be far off.")
	if c.Sampled {
		d.Note("Some attacks go too many ways to list, so the classic figures rest on samples.")
	}
}

func addDrawnParties(d *doc.Document, r *analysis.AnalyzeResult, names []string) {
	d.Heading("The parties")
	replay.AddUnits(d, r.Units, r.Stats, names)
	if r.Waves > 1 {
		d.Note("The monsters here and in the classic figures are the first of %d waves. "+
			"The later ones are drawn anew in each fight.", r.Waves)
	}
	if len(r.Loose) > 0 {
		d.Note("No unit can fix %s, which a trait's modifier or a whole side rolls, so it varies from fight to fight.",
			doc.And(r.Loose))
	}
}

func addPairings(d *doc.Document, r *analysis.AnalyzeResult, names []string) {
	d.Heading("Pairings, strongest first")
	table := d.Table("Player", "Monster", "Attack ratio", "")
	table.TextRows = 10
	csv := d.CSV("pairings", []string{"player", "monster", "attack_ratio", "extra", "anomaly"})
	for _, p := range r.Classic.Pairings {
		remark := joined("; ", only(p.Extra, "joins the first"), only(p.Anomaly(), "anomaly"))
		table.Row(doc.Text(names[p.Player]), doc.Text(names[p.Monster]), text.RatioCell(p.Ratio), doc.Text(remark))
		csv.Row(names[p.Player], names[p.Monster], p.Ratio, p.Extra, p.Anomaly())
	}
}

func offenseCells(o analysis.Offense) []doc.Cell {
	if o.Action == "" {
		return []doc.Cell{{}, {}, doc.Worded(text.Sure(o), 0)}
	}
	hit := text.WholePercent(o.Hit.Value)
	if o.Samples > 0 {
		hit = doc.Rate(o.Hit)
	}
	return []doc.Cell{hit, doc.Number(o.Greatest), doc.Worded(text.Sure(o), o.Sure)}
}

func offenseColumns(prefix string) []string {
	return slices.Concat([]string{prefix + "action"}, doc.Estimates(prefix+"damage_per_turn", prefix+"hit_chance"),
		[]string{prefix + "greatest_damage", prefix + "sure_damage", prefix + "sure_chance", prefix + "samples"})
}

func offenseFields(o analysis.Offense) []any {
	return []any{o.Action, o.PerTurn, o.Hit, o.Greatest, o.Sure, o.SureChance, o.Samples}
}

func addRatios(d *doc.Document, r *analysis.AnalyzeResult, names []string) {
	d.Heading("Attack ratios")
	table := d.Table("Player", "Monster", "Ratio", "Hits", "Max", "Sure", "Is hit", "Max", "Sure")
	table.TextRows = 48
	csv := d.CSV("ratios", []string{"player", "monster"}, doc.Estimates("attack_ratio"), offenseColumns("player_"),
		offenseColumns("monster_"))
	samples := 0
	for _, p := range r.Ratios {
		pair := []doc.Cell{doc.Text(names[p.Player]), doc.Text(names[p.Monster]), text.MatchupCell(p.Matchup)}
		table.Row(slices.Concat(pair, offenseCells(p.Deals), offenseCells(p.Takes))...)
		csv.Row(names[p.Player], names[p.Monster], p.Ratio, offenseFields(p.Deals), offenseFields(p.Takes))
		samples = max(samples, p.Deals.Samples, p.Takes.Samples)
	}
	d.Note("Above 1, the ratio favours the player. Then come the player's main attack and the monster's: the chance " +
		"to hit, the greatest damage of a hit, and its least damage above 0 with the chance of that or more.")
	if len(r.Ratios) > 0 && r.Ratios[0].Deals.Delay > 0 && !r.Ratios[0].Formula {
		d.Note("On this timeline the ratio is of times, so it counts how often each acts.")
	}
	if slices.ContainsFunc(r.Ratios, func(p analysis.PairRatio) bool { return !p.Deals.Hurts() || !p.Takes.Hurts() }) {
		d.Note(`"Cannot hurt" is of the two alone, as the fight begins. Wear, allies or a status may change that.`)
	}
	if samples > 0 {
		d.Note("Figures with ~ or ± are from up to %s sampled attacks, which go too many ways to list.",
			doc.Count(samples))
	}
	if r.AllRatios {
		d.Chart("ratios", ratioMap(r, names))
	} else if !r.Partial {
		d.Note("The pairs are too many to list, so these are the pairings alone.")
	}
}

// ratioMap lays both sides out by rank.
func ratioMap(r *analysis.AnalyzeResult, names []string) chart.HeatMap {
	m := chart.HeatMap{
		Title:    "Attack ratio of each player against each monster",
		Subtitle: "Strongest first; above 1 favours the player",
		RowLabel: "Player", ColumnLabel: "Monster", Scale: chart.Axis{Label: "Attack ratio", Unit: chart.Ratio},
	}
	place := map[int]int{}
	for _, p := range r.Classic.Pairings {
		if _, placed := place[p.Player]; !placed {
			place[p.Player], m.Rows = len(m.Rows), append(m.Rows, names[p.Player])
		}
		if _, placed := place[p.Monster]; !placed {
			place[p.Monster], m.Columns = len(m.Columns), append(m.Columns, names[p.Monster])
		}
	}
	m.Cells = chart.EmptyCells(len(m.Rows), len(m.Columns))
	for _, p := range r.Ratios {
		cell := &m.Cells[place[p.Player]][place[p.Monster]]
		cell.Estimate = p.Ratio
		if ratio := p.Ratio.Value; ratio == 0 || math.IsInf(ratio, 0) || text.Standoff(p.Matchup) {
			cell.Text = text.MatchupCell(p.Matchup).String()
		}
	}
	return m
}

// An analysisRecord is an analysis for programs. Units go by the names that the text gives them.
type analysisRecord struct {
	analysis.Origin
	analysis.Classic
	Even      bool            `json:"even"` // of the conservative figure
	Odds      analysis.Edge   `json:"simulated_odds"`
	OddsEven  bool            `json:"simulated_even"`
	Waves     int             `json:"waves"`
	Simulated analysis.Result `json:"simulated"`
	Players   string          `json:"players"` // as --players takes them
	Monsters  string          `json:"monsters"`
	Loose     []string        `json:"loose"`
	Pairings  []pairingRecord `json:"pairings"`
	AllRatios bool            `json:"all_ratios"`
	Ratios    []ratioRecord   `json:"ratios"`
}

type pairingRecord struct {
	Player  string  `json:"player"`
	Monster string  `json:"monster"`
	Ratio   float64 `json:"attack_ratio"`
	Extra   bool    `json:"extra"`
	Anomaly bool    `json:"anomaly"`
}

type ratioRecord struct {
	Player       string             `json:"player"`
	Monster      string             `json:"monster"`
	Ratio        float64            `json:"attack_ratio"`
	MonsterRatio float64            `json:"monster_attack_ratio"`
	Interval     *analysis.Estimate `json:"attack_ratio_interval,omitempty"` // only where it is sampled
	CannotHurt   []string           `json:"cannot_hurt"`                     // "player", "monster", both or neither
	Deals        analysis.Offense   `json:"player_attack"`
	Takes        analysis.Offense   `json:"monster_attack"`
}

func recordAnalysis(r *analysis.AnalyzeResult, names []string) analysisRecord {
	record := analysisRecord{
		Origin: r.Origin, Classic: r.Classic, Even: r.Classic.Conservative.Even(), Simulated: r.Simulated,
		Players: r.Frozen.Players, Monsters: r.Monsters, Loose: r.Loose, AllRatios: r.AllRatios,
		Odds: r.Odds(), OddsEven: r.Odds().Even(), Waves: r.Waves,
	}
	for _, p := range r.Classic.Pairings {
		record.Pairings = append(record.Pairings, pairingRecord{
			names[p.Player], names[p.Monster], p.Ratio, p.Extra, p.Anomaly(),
		})
	}
	for _, p := range r.Ratios {
		ratio := ratioRecord{
			Player: names[p.Player], Monster: names[p.Monster],
			Ratio: p.Ratio.Value, MonsterRatio: p.Reversed().Ratio.Value, Deals: p.Deals, Takes: p.Takes,
		}
		if p.Sampled {
			ratio.Interval = &p.Ratio
		}
		if !p.Deals.Hurts() {
			ratio.CannotHurt = append(ratio.CannotHurt, "player")
		}
		if !p.Takes.Hurts() {
			ratio.CannotHurt = append(ratio.CannotHurt, "monster")
		}
		record.Ratios = append(record.Ratios, ratio)
	}
	return record
}
