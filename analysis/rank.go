package analysis

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"

	"github.com/oddsmith/oddsmith/analysis/internal/lists"
	"github.com/oddsmith/oddsmith/analysis/internal/rating"
	"github.com/oddsmith/oddsmith/analysis/internal/stats"
	"github.com/oddsmith/oddsmith/sim"
	"github.com/oddsmith/oddsmith/sim/edit"
	"github.com/oddsmith/oddsmith/sim/inspect"
	"github.com/oddsmith/oddsmith/sim/option"
)

// RankOptions are the options of [Rank].
type RankOptions struct {
	Options

	From  []string // a set of units; nil is all
	Count int      // how many of each meet the players; 0 is 1

	// By, unless empty, is the stat that should say how dangerous a unit is, or a formula of stats.
	By string

	// Figure, unless empty, is what the units are sorted and judged by, in place of their threat.
	Figure sim.Figure
}

// FigureThreat names the usual figure of [Rank]: the monsters' hp left minus the players'.
const FigureThreat sim.Figure = "threat"

// A RankResult orders some units by how dangerous they are to an encounter's players.
type RankResult struct {
	Origin
	Partial bool `json:"partial"`

	// Criterion has the threat, unless another figure was asked for. Stuck says that it is the
	// rounds, since every threat is the same: nobody is hurt on the side that always wins.
	Criterion
	ByThreat bool `json:"-"`                // the figure is the threat, and no measure of that name
	Inferred bool `json:"favours_inferred"` // Favours was taken from how the figure goes with the threat

	Count     int      `json:"count"`
	By        string   `json:"by,omitempty"`
	Templates []string `json:"templates"` // left out

	Units []RankedUnit `json:"units"` // the most dangerous first

	// Outliers are the units whose implied rating clearly differs from their own by at
	// least 1 and 25%, the most mis-rated first.
	Outliers []string `json:"outliers"`

	// Unjudged, unless empty, is why no rating is implied.
	Unjudged string `json:"unjudged,omitempty"`
}

// A RankedUnit is how the players fare against a unit.
type RankedUnit struct {
	Unit   string   `json:"unit"`
	Threat Estimate `json:"threat"` // from -1, where the players win unhurt, to 1
	Result

	// Rating is its own, and Implied that of units that are as dangerous. Their interval
	// has an infinite end where no unit lies beyond. All are nil without [RankOptions.By].
	Rating      *float64 `json:"rating,omitempty"`
	Implied     *float64 `json:"implied,omitempty"`
	ImpliedLow  *float64 `json:"implied_low,omitempty"`
	ImpliedHigh *float64 `json:"implied_high,omitempty"`
}

const (
	mostRanked   = 2000
	mostOfRanked = 1000 // in one fight
)

var rankBudget = budget{seconds: 4, most: 100_000}

// Rank puts each unit of a set against the scenario's players, on the same seeds, and compares how
// dangerous it is with its rating.
func Rank(ctx context.Context, s sim.Scenario, o RankOptions) (*RankResult, error) {
	outline, err := s.Outline()
	if err != nil {
		return nil, err
	}
	r := &RankResult{Origin: originOf(outline, o.Seed), Count: cmp.Or(o.Count, 1), By: o.By}
	if err := r.chooseFigure(o.Figure); err != nil {
		return nil, err
	}
	if err := r.chooseUnits(s, o.From); err != nil {
		return nil, err
	}
	trials := make([]*trial, len(r.Units))
	for i, u := range r.Units {
		trials[i] = &trial{scenario: r.against(s, u.Unit)}
	}
	err = measure(ctx, o.Options, trials, rankBudget)
	if err != nil && !(stopped(err) && slices.ContainsFunc(trials, (*trial).begun)) {
		return nil, err
	}
	for i, t := range trials {
		r.Units[i].Result, r.Units[i].Threat = t.result(), stats.Clamp(t.threatBand(1, 1), -1, 1)
	}
	dangers := r.dangers(trials, o.Figure == "")
	if err == nil && r.By != "" {
		err = r.judge(ctx, dangers)
	}
	r.sort(dangers)
	r.Partial = err != nil
	return r, err
}

func (r *RankResult) against(s sim.Scenario, unit string) sim.Scenario {
	s.Monsters = fmt.Sprintf("[{unit: %s, count: %d}]", strconv.Quote(unit), r.Count)
	return s
}

func (r *RankResult) chooseFigure(written sim.Figure) (err error) {
	r.Figure, err = askedFigure(r.Figures, written)
	_, other := inspect.FindName("figure", string(written), []string{string(FigureThreat)})
	if written == "" || err != nil && other == nil {
		r.Criterion, r.ByThreat = Criterion{Figure: FigureThreat, Favours: -1}, true
		return nil
	}
	if err != nil {
		return refuse("%v, threat", err)
	}
	return nil
}

func (r *RankResult) chooseUnits(s sim.Scenario, from []string) error {
	if from == nil {
		from = []string{everyUnit}
	}
	units, templates, err := unitsFrom(s, option.From, from, true)
	switch {
	case err != nil:
		return err
	case s.Monsters != "":
		return option.Suggest(refuse("each unit in turn is the monsters; name the units to rank"), option.From)
	case r.Count < 1 || r.Count > mostOfRanked:
		return option.Suggest(refuse("from 1 to %d of each unit can fight, not %d", mostOfRanked, r.Count),
			option.Count)
	case len(units) == 0:
		return option.Suggest(refuse("the game has no units but its players and templates; name some"), option.From)
	case len(units) > mostRanked:
		return option.Suggest(refuse("a ranking of %d units is past the limit of %d; name fewer",
			len(units), mostRanked), option.From)
	}
	r.Templates = templates
	for _, unit := range units {
		r.Units = append(r.Units, RankedUnit{Unit: unit})
	}
	if r.By == "" {
		return nil
	}
	ratings, err := ratingsOf(s, r.By, units)
	for i := range ratings {
		r.Units[i].Rating = &ratings[i]
	}
	return err
}

func ratingsOf(s sim.Scenario, by string, units []string) ([]float64, error) {
	formula, err := inspect.NewUnitFormula(s, option.By, by)
	ratings := make([]float64, len(units))
	for i := 0; err == nil && i < len(units); i++ {
		ratings[i], err = formula.OfUnit(units[i])
	}
	return ratings, err
}

// threat sums up the monsters' hp left minus the players'. Their product is never negative, which bounds the
// variance. The bound is met where every fight ends with one side down, and otherwise errs on the wide side.
func (t *trial) threat() stats.Sample {
	m, p := t.sampleOf(sim.FigureMonstersHPLeft), t.sampleOf(sim.FigureHPLeft)
	if t.solved() {
		return stats.Known(m.Mean - p.Mean)
	}
	n := float64(max(m.N, 2))
	opposed := min(m.Mean*p.Mean*n/(n-1), math.Sqrt(m.Variance*p.Variance))
	return stats.Sample{N: m.N, Mean: m.Mean - p.Mean, Variance: m.Variance + p.Variance + float64(2*opposed)}
}

// threatBand bounds the threat as one of so many, allowing for an unseen kind of fight that lies reach away.
func (t *trial) threatBand(reach float64, tests int) Estimate {
	switch {
	case t.solved():
		return stats.Exactly(t.threat().Mean)
	case !t.begun():
		return stats.Exactly(math.NaN())
	}
	return t.threat().Interval(reach, tests)
}

// dangers settles the criterion, and gives each unit's figure so that more is more dangerous. The intervals
// hold together.
func (r *RankResult) dangers(trials []*trial, mayFallBack bool) []Estimate {
	begun := lists.Filter(trials, (*trial).begun)
	var threats, rounds []stats.Sample
	var results []Result
	var reach float64 // about the widest that the threats of one unit's fights lie
	for _, t := range begun {
		threats, rounds = append(threats, t.threat()), append(rounds, t.sampleOf(sim.FigureRounds))
		results, reach = append(results, t.result()), min(max(reach, 4*math.Sqrt(t.threat().Variance)), 1)
	}
	byRounds := criterionOf(r.Figures, sim.FigureRounds, nil, results)
	switch {
	case mayFallBack && byRounds.Favours != 0 && !stats.Differ(threats) && stats.Differ(rounds):
		r.Criterion, r.ByThreat = byRounds, false
		r.Stuck = true
	case !r.ByThreat:
		r.Criterion = criterionOf(r.Figures, r.Figure, nil, results)
	}
	if r.Favours == 0 {
		var own []stats.Sample
		for _, t := range begun {
			own = append(own, t.sampleOf(r.Figure))
		}
		r.Favours = -stats.GoesWith(own, threats)
		if !stats.Differ(threats) {
			r.Favours = byRounds.Favours * stats.GoesWith(own, rounds)
		}
		r.Inferred = r.Favours != 0
	}
	dangers := make([]Estimate, len(trials))
	for i, t := range trials {
		switch {
		case r.ByThreat || !t.begun():
			dangers[i] = t.threatBand(reach, len(trials))
		case t.sampleOf(r.Figure).N == 0:
			dangers[i] = stats.Exactly(math.NaN())
		case r.Favours > 0:
			dangers[i] = stats.Minus(Estimate{}, t.band(r.Figure, len(trials)).usual)
		default:
			dangers[i] = t.band(r.Figure, len(trials)).usual
		}
	}
	return dangers
}

// judge finds the implied ratings and the outliers.
func (r *RankResult) judge(ctx context.Context, dangers []Estimate) error {
	var units []rating.Unit
	var places []int
	var ratings []float64
	for i, u := range r.Units {
		if !math.IsNaN(dangers[i].Value) {
			units, places = append(units, rating.Unit{Rating: *u.Rating, Danger: dangers[i]}), append(places, i)
			ratings = append(ratings, *u.Rating)
		}
	}
	switch {
	case r.Favours == 0:
		r.Unjudged = "nothing shows whether more of this figure is more dangerous, or less"
	case len(units) < rating.Fewest:
		r.Unjudged = fmt.Sprintf("it takes at least %d units to tell which is out of line", rating.Fewest)
	case slices.Min(ratings) == slices.Max(ratings):
		r.Unjudged = "every unit has the same"
	case rating.Falls(units):
		r.Unjudged = "the more dangerous units have less of it"
	}
	if r.Unjudged != "" {
		return nil
	}
	verdicts, err := rating.Judge(ctx, units)
	if err != nil {
		return err
	}
	off := map[string]float64{}
	for i, v := range verdicts {
		u := &r.Units[places[i]]
		u.Implied, u.ImpliedLow, u.ImpliedHigh = &v.Implied.Value, &v.Implied.Low, &v.Implied.High
		if v.Off > 0 {
			r.Outliers, off[u.Unit] = append(r.Outliers, u.Unit), v.Off
		}
	}
	lists.SortBy(r.Outliers, func(unit string) float64 { return -off[unit] })
	return nil
}

// sort puts the most dangerous first. Of equals, that is the one that lasts longer where it loses, or is
// quicker where it wins.
func (r *RankResult) sort(dangers []Estimate) {
	danger := map[string]float64{}
	for i, u := range r.Units {
		danger[u.Unit] = stats.Rounded(dangers[i].Value)
	}
	slices.SortStableFunc(r.Units, func(a, b RankedUnit) int {
		return cmp.Or(cmp.Compare(danger[b.Unit], danger[a.Unit]),
			cmp.Compare(stats.Rounded(b.Threat.Value), stats.Rounded(a.Threat.Value)),
			cmp.Compare(math.Copysign(a.Rounds.Value, a.Threat.Value), math.Copysign(b.Rounds.Value, a.Threat.Value)))
	})
}

// Rerated returns the scenario that was ranked by a stat, with settings that give each outlier its implied rating.
//
// A rating is a label, so the units stay as they were in all else: a stat that follows from an outlier's rating
// keeps its value, and so do the units that are like it. The warnings name those that fight differently all the
// same, since some other rule reads the rating.
func Rerated(ctx context.Context, s sim.Scenario, r *RankResult, o Options) (sim.Scenario, []sim.Problem, error) {
	outline, err := s.Outline()
	if err != nil {
		return s, nil, err
	}
	e := rerating{scenario: s, units: outline.Units, values: map[[2]string]edit.Formula{}}
	for _, stat := range outline.Stats {
		e.stats = append(e.stats, stat.Name)
	}
	e.by, err = inspect.FindName("stat", r.By, e.stats)
	if err != nil {
		return s, nil, option.Suggest(refuse("to save new ratings, name the stat that holds them"), option.By)
	}
	outliers := lists.Filter(r.Units, func(u RankedUnit) bool { return slices.Contains(r.Outliers, u.Unit) })
	if len(outliers) == 0 {
		return s, nil, nil
	}
	if err := cmp.Or(e.rate(outliers), e.keepTheRest(outliers)); err != nil {
		return s, nil, err
	}
	rerated := e.result()
	var trials []*trial
	for _, u := range outliers {
		trials = append(trials, &trial{scenario: r.against(rerated, u.Unit), base: new(r.against(s, u.Unit))})
	}
	const fights = 20
	if err := sample(ctx, o, trials, fights); err != nil {
		return s, nil, err
	}
	var warnings []sim.Problem
	for i, t := range trials {
		before, after := t.baseResult(), t.result()
		if before.Rounds != after.Rounds || before.Players != after.Players || before.Monsters != after.Monsters {
			warnings = append(warnings, sim.Problem{Message: fmt.Sprintf("a rule reads %s, so %s fights differently "+
				"with its new one; rank the saved game again", e.by, outliers[i].Unit)})
		}
	}
	return rerated, warnings, nil
}

// A rerating is the settings of [Rerated], in the making.
type rerating struct {
	scenario     sim.Scenario
	units, stats []string
	by           string
	values       map[[2]string]edit.Formula // by unit and stat
}

func (e rerating) result() sim.Scenario {
	s := e.scenario
	s.Set = slices.Clone(s.Set)
	for _, unit := range e.units {
		for _, stat := range e.stats {
			value, set := e.values[[2]string{unit, stat}]
			if _, plain := value.Number(); !plain {
				value = edit.Formula(strconv.Quote(string(value)))
			}
			if set {
				s.Set = append(s.Set, sim.Setting{Path: "units." + unit + "." + stat, Value: string(value)})
			}
		}
	}
	return s
}

// rate sets the outliers' ratings. A trait may add to one or multiply it, so two trial values give the one to write.
func (e rerating) rate(outliers []RankedUnit) error {
	var names []string
	for _, u := range outliers {
		names = append(names, u.Unit)
	}
	write := func(value func(i int) float64) ([]float64, error) {
		for i, unit := range names {
			e.values[[2]string{unit, e.by}] = edit.Number{Value: value(i)}.Formula()
		}
		return ratingsOf(e.result(), e.by, names)
	}
	atOwn, ownErr := write(func(i int) float64 { return *outliers[i].Rating })
	atImplied, impliedErr := write(func(i int) float64 { return *outliers[i].Implied })
	if err := cmp.Or(ownErr, impliedErr); err != nil {
		return err
	}
	_, err := write(func(i int) float64 {
		own, implied := *outliers[i].Rating, *outliers[i].Implied
		return implied - (atImplied[i]-implied)/cmp.Or((atImplied[i]-atOwn[i])/(implied-own), 1)
	})
	return err
}

// keepTheRest writes an outlier's old rating into its stats that read it, and gives the units
// that would inherit a changed value the one that they had.
func (e rerating) keepTheRest(outliers []RankedUnit) error {
	for _, u := range outliers {
		for _, stat := range e.stats {
			base, err := edit.Base(e.scenario, u.Unit, stat)
			if err != nil {
				return err
			}
			if kept := base.Given(e.by, edit.Number{Value: *u.Rating}); kept != base {
				e.values[[2]string{u.Unit, stat}] = kept
			}
		}
	}
	for changed := range maps.Clone(e.values) {
		for _, heir := range e.units {
			key := [2]string{heir, changed[1]}
			if e.values[key] == "" && edit.Follows(e.scenario, heir, changed[0], changed[1]) {
				e.values[key], _ = edit.Base(e.scenario, heir, changed[1]) // the scenario has been read
			}
		}
	}
	return nil
}
