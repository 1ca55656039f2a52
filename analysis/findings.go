package analysis

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/oddsmith/oddsmith/analysis/internal/lists"
	"github.com/oddsmith/oddsmith/analysis/internal/stats"
	"github.com/oddsmith/oddsmith/sim"
)

// A Finding is a conclusion of a report. Its Kind says which of the other fields are set.
type Finding struct {
	Kind     FindingKind `json:"kind"`
	Severity Severity    `json:"severity"`

	Encounter string   `json:"encounter,omitempty"`
	Names     []string `json:"names"`

	// Figure is what was measured, if anything, and Fights on how many fights: 0 if it is exact.
	Figure *Estimate `json:"figure,omitempty"`
	Fights int64     `json:"fights"`

	// Of is what changes, where Figure is a change: the win rate, unless that is stuck.
	Of sim.Figure `json:"of,omitempty"`

	// Leeway is the most by which a dominated unit may truly do better, as in a [Standing].
	Leeway float64 `json:"leeway,omitempty"`

	Cliff  *Cliff      `json:"cliff,omitempty"`
	Missed *GoalFigure `json:"missed,omitempty"`

	// Over are the ranges of the goal that was Missed.
	Over []SweepAxis `json:"-"`
}

// Severity says how much a finding should worry the designer.
type Severity string

// The severities, worst first.
const (
	SeverityProblem Severity = "problem"
	SeverityWarning Severity = "warning"
	SeverityNote    Severity = "note"
	SeverityGood    Severity = "good"
)

// FindingKind says what a [Finding] tells. Later releases may add kinds.
type FindingKind string

// The kinds of finding, with what their Names and Figure hold. The first six are of an
// encounter, and if they have Names, of one option in it: the unit, its side, the group and the option.
const (
	FoundNeverWins  FindingKind = "never_wins"  // the win rate
	FoundNeverLoses FindingKind = "never_loses" // the win rate
	FoundTimeouts   FindingKind = "timeouts"    // their rate
	FoundDraws      FindingKind = "draws"       // their rate
	FoundLopsided   FindingKind = "lopsided"    // the win rate; one side wins most fights, and 95% of those decided
	FoundContested  FindingKind = "contested"   // the win rate

	FoundGoalFailed    FindingKind = "goal_failed"    // the goal; Missed is its figure that lies farthest out
	FoundGoalUndecided FindingKind = "goal_undecided" // the goal
	FoundGoalsMet      FindingKind = "goals_met"      // every goal

	FoundCannotHurt   FindingKind = "cannot_hurt"   // an attacker, then its targets
	FoundUnusable     FindingKind = "unusable"      // an action, then the units that can never use it
	FoundRulesWarning FindingKind = "rules_warning" // the message

	FoundSpread    FindingKind = "spread"     // the unit, the group, the players' best option and their worst; the gap
	FoundIdleTrait FindingKind = "idle_trait" // the unit, the group and the options that show no effect
	FoundBadTrait  FindingKind = "bad_trait"  // the unit, the group and an option that is worse than none; its weight

	FoundWeightiest FindingKind = "weightiest" // the unit and the stat whose step up clearly gains most; its weight
	FoundWeighty    FindingKind = "weighty"    // the unit and the stats of which any may gain most; the first's weight

	FoundSynergy  FindingKind = "synergy"  // the unit and two options that work too well together; their synergy
	FoundTrap     FindingKind = "trap"     // the unit, the group, the option and a middling one; the change
	FoundMisrated FindingKind = "misrated" // the stat, then the outliers, the most mis-rated first

	FoundSkillGap FindingKind = "skill_gap" // the expert's skill; how much more often it wins than the tactics

	FoundCliff     FindingKind = "cliff"      // none; the change in win rate, and Cliff
	FoundVariant   FindingKind = "variant"    // the variant, as "variant NAME"; its largest change
	FoundDominant  FindingKind = "dominant"   // a unit that beats every other; its score
	FoundDominated FindingKind = "dominated"  // the units
	FoundCycle     FindingKind = "cycle"      // the units of the clearest counter cycle
	FoundFirstMove FindingKind = "first_move" // none; the advantage
)

// The sizes from which something is worth a finding. The whole interval must be past them.
const (
	lopsided      = 0.05
	someTimeouts  = 0.01
	manyTimeouts  = 0.10
	someDraws     = 0.10
	manyDraws     = 0.50
	wideSpread    = 0.10
	highCliff     = 0.10
	bigFirstMove  = 0.05
	idleTraitSize = 0.01 // a trait is idle if its interval lies within this of zero
)

// findings collects them in the order of their kinds' weight, which sorting by severity keeps.
type findings []Finding

func (f *findings) add(severity Severity, kind FindingKind, encounter string, names ...string) *Finding {
	*f = append(*f, Finding{Kind: kind, Severity: severity, Encounter: encounter, Names: names})
	return &(*f)[len(*f)-1]
}

func (f *Finding) rests(figure Estimate, fights int64) *Finding {
	f.Figure, f.Fights = &figure, fights
	return f
}

func (g reportBuilder) findings() []Finding {
	var f findings
	if g.Goals != nil {
		f.ofGoals(g.Goals)
	}
	for _, run := range g.Encounters {
		if g.Overview { // the designer has said what matters, and a range with a dummy is meant to be won
			break
		}
		f.ofUndecided(run.Result, run.Encounter)
		if !f.ofOutcomes(run.Result, run.Encounter) {
			f.add(SeverityNote, FoundContested, run.Encounter).rests(run.Outcomes.Win.Estimate, run.Fights)
		}
	}
	for _, split := range g.Splits {
		if !split.whatIf {
			f.ofSplit(split, g.runOf(split.Encounter).Result)
		}
	}
	if g.Ladder != nil {
		f.ofLadder(g.Ladder)
	}
	for _, builds := range g.Builds {
		f.ofBuilds(builds)
	}
	if r := g.Ratings; r != nil && len(r.Outliers) > 0 {
		f.add(SeverityWarning, FoundMisrated, r.Encounter,
			append([]string{r.By}, r.Outliers...)...).Fights = r.Units[0].Fights
	}
	if g.Explain != nil {
		f.ofRules(g.Explain)
	}
	for _, sweep := range g.Sweeps {
		f.ofSweep(sweep)
	}
	for _, weights := range g.Weights {
		var own findings
		own.ofWeights(weights)
		// Of the other encounters, only a trait that harms is news enough.
		f = append(f, lists.Filter(own, func(found Finding) bool {
			return weights.Encounter == g.Encounter || found.Kind == FoundBadTrait
		})...)
	}
	f.ofWarnings(g.outline.Warnings, g.runOf(g.Encounter))
	for _, variant := range g.Variants {
		f.ofVariant(variant)
	}
	if g.Matrix != nil && g.Matrix.Standings != nil {
		f.ofMatrix(g.Matrix)
	}
	order := []Severity{SeverityProblem, SeverityWarning, SeverityNote, SeverityGood}
	lists.SortBy(f, func(found Finding) float64 { return float64(slices.Index(order, found.Severity)) })
	return f
}

func (f *findings) ofGoals(r *CheckResult) {
	var met []string
	for _, goal := range r.Goals {
		switch goal.Verdict {
		case Pass:
			met = append(met, goal.Goal)
		case Undecided:
			open := lists.Filter(goal.Figures, func(figure GoalFigure) bool { return figure.Verdict == Undecided })
			f.add(SeverityWarning, FoundGoalUndecided, open[0].Encounter, goal.Goal).Fights = open[0].Fights
		case Fail:
			missed := lists.Filter(goal.Figures, func(figure GoalFigure) bool { return figure.Verdict == Fail })
			lists.SortBy(missed, func(figure GoalFigure) float64 {
				return -stats.Rounded(math.Abs(stats.Beyond(figure.Value, figure.Bounds)))
			})
			found := f.add(SeverityProblem, FoundGoalFailed, missed[0].Encounter, goal.Goal)
			found.rests(missed[0].Estimate, missed[0].Fights)
			found.Missed, found.Over = &missed[0], goal.Over
		}
	}
	if r.Passed {
		f.add(SeverityGood, FoundGoalsMet, "", met...)
	}
}

// mostAlike is how many findings of one kind a study gives. Its own section has the rest.
const mostAlike = 4

// gather adds a name to the finding of that kind whose names start so, and makes that finding if there is none.
func (f *findings) gather(severity Severity, kind FindingKind, encounter, name string, start ...string) *Finding {
	i := slices.IndexFunc(*f, func(found Finding) bool {
		return found.Kind == kind && len(found.Names) >= len(start) && slices.Equal(found.Names[:len(start)], start)
	})
	if i < 0 {
		return f.add(severity, kind, encounter, append(start, name)...)
	}
	(*f)[i].Names = append((*f)[i].Names, name)
	return &(*f)[i]
}

func (f *findings) ofRules(r *ExplainResult) {
	var harmless, unusable findings
	for _, pair := range r.Harmless {
		if pair.Never {
			harmless.gather(SeverityWarning, FoundCannotHurt, r.Encounter, pair.Target, pair.Attacker)
		}
	}
	for _, u := range r.Unusable {
		unusable.gather(SeverityWarning, FoundUnusable, r.Encounter, u.Build, u.Action)
	}
	*f = slices.Concat(*f, harmless[:min(len(harmless), mostAlike)], unusable[:min(len(unusable), mostAlike)])
}

// ofOutcomes reports whether it found the result one-sided.
func (f *findings) ofOutcomes(r Result, encounter string, names ...string) (oneSided bool) {
	win, loss := r.Outcomes.Win, r.Outcomes.Loss
	share, decided := r.Decided()
	switch {
	case !decided: // the finding is the draws or the timeouts
		return names == nil
	case win.Value == 0 && share.High < lopsided:
		f.add(SeverityProblem, FoundNeverWins, encounter, names...).rests(win.Estimate, r.Fights)
	case loss.Value == 0 && share.Low > 1-lopsided:
		f.add(SeverityProblem, FoundNeverLoses, encounter, names...).rests(win.Estimate, r.Fights)
	case share.High < lopsided && loss.Low > 0.5, share.Low > 1-lopsided && win.Low > 0.5:
		f.add(SeverityWarning, FoundLopsided, encounter, names...).rests(win.Estimate, r.Fights)
	default:
		return false
	}
	return true
}

func (f *findings) ofUndecided(r Result, encounter string) {
	switch timeout := r.Outcomes.Timeout; {
	case timeout.Low >= manyTimeouts:
		f.add(SeverityProblem, FoundTimeouts, encounter).rests(timeout.Estimate, r.Fights)
	case timeout.Low >= someTimeouts:
		f.add(SeverityWarning, FoundTimeouts, encounter).rests(timeout.Estimate, r.Fights)
	}
	switch draw := r.Outcomes.Draw; {
	case draw.Low >= manyDraws:
		f.add(SeverityWarning, FoundDraws, encounter).rests(draw.Estimate, r.Fights)
	case draw.Low >= someDraws:
		f.add(SeverityNote, FoundDraws, encounter).rests(draw.Estimate, r.Fights)
	}
}

func (f *findings) ofSplit(split Split, whole Result) {
	unit := strings.TrimSuffix(split.Axis.Path, "."+split.Group) // with its side, if it is on both
	// Of an encounter that is one-sided as a whole, its options being so is no news.
	if !new(findings).ofOutcomes(whole, "") {
		var own findings
		for i, cell := range split.By {
			if !cell.RuledOut {
				names := []string{unit, split.Side.String(), split.Group, split.Axis.Values[i]}
				own.ofOutcomes(cell.Result, split.Encounter, names...)
			}
		}
		// Problems come first.
		slices.SortStableFunc(own, func(a, b Finding) int { return cmp.Compare(a.Severity, b.Severity) })
		*f = append(*f, own[:min(len(own), mostAlike)]...)
	}
	if split.Figure != sim.FigureWin || split.Highest == nil {
		return
	}
	best, worst := split.Highest[0], split.Lowest[0]
	if gap := stats.Minus(split.bands[best], split.bands[worst]); gap.Low >= wideSpread {
		names := []string{unit, split.Group, split.Axis.Values[best], split.Axis.Values[worst]}
		f.add(SeverityWarning, FoundSpread, split.Encounter, names...).
			rests(gap, max(split.By[best].Fights, split.By[worst].Fights)).Of = sim.FigureWin
	}
}

// ofBuilds gives the greatest synergies and the worst traps.
func (f *findings) ofBuilds(r *BuildsResult) {
	const most = 2
	strong := lists.Filter(r.Pairs, func(p Synergy) bool { return p.Real })
	for _, p := range strong[:min(len(strong), most)] {
		f.add(SeverityWarning, FoundSynergy, r.Encounter, r.Unit, p.Options[0], p.Options[1]).
			rests(p.Synergy, p.Fights).Of = r.Figure
	}
	for _, t := range r.Traps[:min(len(r.Traps), most)] {
		f.add(SeverityWarning, FoundTrap, r.Encounter, r.Unit, t.Group, t.Option, t.Against).
			rests(t.Change, t.Fights).Of = r.Figure
	}
}

// ofLadder says if the file's tactics, on which every other figure rests, are far from good play.
func (f *findings) ofLadder(r *SkillResult) {
	tactics := slices.IndexFunc(r.Ladder, func(rung Rung) bool { return rung.Skill == sim.SkillTactics })
	if tactics < 0 {
		return
	}
	expert := r.Ladder[len(r.Ladder)-1]
	gap := stats.Minus(expert.Outcomes.Win.Estimate, r.Ladder[tactics].Outcomes.Win.Estimate)
	if gap.Low >= wideSpread {
		f.add(SeverityWarning, FoundSkillGap, r.Encounter, string(expert.Skill)).
			rests(gap, cmp.Or(expert.Fights, r.Ladder[tactics].Fights)).Of = sim.FigureWin
	}
}

func (f *findings) ofSweep(r *SweepResult) {
	// A cliff beside the present value is one that the next edit may walk off.
	axis := r.Axes[0]
	beside := func(c Cliff) bool {
		return axis.Numbers[c.Before] == axis.CurrentNumber || axis.Numbers[c.After] == axis.CurrentNumber
	}
	high := lists.Filter(r.Cliffs, func(c Cliff) bool { return c.Win.Low >= highCliff || c.Win.High <= -highCliff })
	if len(high) == 0 {
		return
	}
	severity, cliff := SeverityNote, high[0]
	if i := slices.IndexFunc(high, beside); i >= 0 {
		severity, cliff = SeverityWarning, high[i]
	}
	found := f.add(severity, FoundCliff, r.Encounter)
	found.rests(cliff.Win, max(r.Points[cliff.Before].Fights, r.Points[cliff.After].Fights))
	found.Cliff, found.Of = &cliff, sim.FigureWin
}

func (f *findings) ofWeights(r *WeightsResult) {
	for _, trait := range r.Traits {
		switch {
		case trait.Against != none:
		case r.Favours != 0 && trait.gain.High < -stats.Negligible:
			f.add(SeverityWarning, FoundBadTrait, r.Encounter, r.Unit, trait.Group, trait.Trait).
				rests(trait.Of(r.Figure), trait.Fights).Of = r.Figure
		case !trait.Real.Any() && !trait.Unsure.Any() && max(-trait.Win.Low, trait.Win.High) < idleTraitSize:
			f.gather(SeverityWarning, FoundIdleTrait, r.Encounter, trait.Trait, r.Unit,
				trait.Group).Fights = trait.Fights
		}
	}
	// A stat gains the most only if it clearly gains, and clearly more than each of the others.
	ups := lists.Filter(r.Stats, func(s StatWeight) bool { return s.Weight != nil })
	lists.SortBy(ups, func(s StatWeight) float64 { return -stats.Rounded(s.gain.Value) })
	if len(ups) == 0 || r.Favours == 0 || ups[0].gain.Low <= stats.Negligible {
		return
	}
	kind, names := FoundWeightiest, []string{r.Unit, ups[0].Stat}
	for _, rival := range ups[1:] {
		if !stats.Nonzero(stats.Minus(ups[0].gain, rival.gain)) {
			kind, names = FoundWeighty, append(names, rival.Stat)
		}
	}
	f.add(SeverityNote, kind, r.Encounter, names...).rests(ups[0].Of(r.Figure), ups[0].Fights).Of = r.Figure
}

// ofWarnings keeps the warnings about the rules, and those that fighting an encounter gave.
func (f *findings) ofWarnings(written []sim.Problem, run *RunResult) {
	for _, w := range written {
		f.add(SeverityWarning, FoundRulesWarning, "", w.Message)
	}
	for _, w := range run.Warnings {
		f.add(SeverityNote, FoundRulesWarning, run.Encounter, w.Message)
	}
}

func (f *findings) ofVariant(r *CompareResult) {
	moved := lists.Filter(r.Encounters, func(c Comparison) bool { return c.Real.Of(r.Figure) })
	if len(moved) == 0 {
		return
	}
	lists.SortBy(moved, func(c Comparison) float64 { return -stats.Size(c.Difference.Of(r.Figure)) })
	f.add(SeverityNote, FoundVariant, moved[0].Encounter, r.After...).
		rests(moved[0].Difference.Of(r.Figure), moved[0].Changed.Fights).Of = r.Figure
}

// ofMatrix gives notes alone, since most rosters are not meant to be even one on one.
func (f *findings) ofMatrix(r *MatrixResult) {
	if r.FirstMove.Low >= bigFirstMove || r.FirstMove.High <= -bigFirstMove {
		f.add(SeverityNote, FoundFirstMove, "").rests(r.FirstMove, r.Fights)
	}
	if len(r.Units) < 3 { // of two, one is nearly always dominated
		return
	}
	if top := r.Standings[0]; top.Beats == len(r.Units)-1 {
		f.add(SeverityNote, FoundDominant, "", top.Unit).rests(top.Score, r.Fights)
	}
	if len(r.Dominated) > 0 {
		found := f.add(SeverityNote, FoundDominated, "", r.Dominated...)
		for _, standing := range r.Standings {
			found.Fights, found.Leeway = r.Fights, max(found.Leeway, standing.Leeway)
		}
	}
	if len(r.Cycles) > 0 {
		f.add(SeverityGood, FoundCycle, "", r.Cycles[0]...).Fights = r.Fights
	}
}
