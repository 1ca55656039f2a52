package report

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/oddsmith/oddsmith/analysis"
	"github.com/oddsmith/oddsmith/report/internal/chart"
	"github.com/oddsmith/oddsmith/report/internal/doc"
	"github.com/oddsmith/oddsmith/sim"
	"github.com/oddsmith/oddsmith/sim/inspect"
	"github.com/oddsmith/oddsmith/sim/option"
)

// wordedSkill is the JSON of a study of skill: its mistakes are in words.
type wordedSkill struct {
	*analysis.SkillResult
	Mistakes []wordedMistake `json:"mistakes"`
}

type wordedMistake struct {
	Unit       string                      `json:"unit"`
	Taken      string                      `json:"taken"`
	Better     string                      `json:"better"`
	Situation  string                      `json:"situation"`
	Gain       analysis.Estimate           `json:"gain"`
	PerFight   float64                     `json:"per_fight"`
	Fights     int64                       `json:"fights"`
	Conditions []analysis.MistakeCondition `json:"conditions"`
}

// Skill presents the result of [analysis.Skill].
//
// Its tables are ladder.csv, mistakes.csv and actions.csv.
func Skill(r *analysis.SkillResult) *Document {
	d := newDocument("skill", r.Origin, nil, ladderBasis(r).subtitle(r.Seed))
	d.Partial = r.Partial
	addLadder(d, r)
	d.JSON = wordedSkill{r, addMistakes(d, r)}
	addActionWorths(d, r)
	return &Document{d}
}

// ladder is the part of Skill that a report shows.
func ladder(r *analysis.SkillResult) *doc.Document {
	d := newDocument("skill", r.Origin, nil, ladderBasis(r).subtitle(r.Seed))
	addLadder(d, r)
	d.Note("The command skill also says where the tactics go wrong, and which actions an expert needs.")
	return d
}

func ladderBasis(r *analysis.SkillResult) (b basis) {
	for _, rung := range r.Ladder {
		b.add(rung.Fights, rung.Exact)
	}
	return b
}

var skillPhrases = map[sim.Skill]string{
	sim.SkillRandom: "choosing at random", sim.SkillTactics: "with the file's tactics",
	sim.SkillSearch: "with search", sim.SkillBest: "with best play",
}

func addLadder(d *doc.Document, r *analysis.SkillResult) {
	bars := chart.Bars{Title: "Win rate by skill", Subtitle: ladderBasis(r).caption("lines"), Axis: winAxis}
	table := &doc.Table{Columns: []string{"Skill", "Win", "Rounds", "Hp left", "Fights"}}
	csv := withMeasures(r.Figures, d.CSV("ladder", []string{"skill"}, resultColumns()))
	var rates []string
	for _, rung := range r.Ladder {
		win, fights := rung.Outcomes.Win.Estimate, doc.Count(rung.Fights)
		if rung.Exact {
			fights = doc.Worded("exact", 0)
		}
		rates = append(rates, doc.Rate(win).Long()+" "+skillPhrases[rung.Skill])
		bars.Bars = append(bars.Bars, chart.Bar{Name: string(rung.Skill), Value: win})
		table.Row(doc.Text(string(rung.Skill)), doc.Rate(win), doc.Mean(rung.Rounds.Estimate),
			doc.Rate(rung.Players.HPLeft), fights)
		csv.Row(rung.Skill, resultFields(rung.Result), measureFields(r.Figures, rung.Result))
	}
	d.Say("The players win %s.", doc.And(rates))
	if r.Choices == 0 && !r.Partial {
		d.Say("No player had a choice in the fights that were looked at, so skill has little or nothing to change.")
	}
	d.Chart("ladder", bars)
	d.Add(table)
	if i := slices.IndexFunc(r.Ladder, func(r analysis.Rung) bool { return r.Skill == sim.SkillSearch }); i >= 0 {
		d.Note("Search plays on %s from each choice, on average. It is an estimate of good play: "+
			"a person may do better.", doc.Plural(r.Rollouts, "time"))
		if r.Ladder[i].Outcomes.Win.Margin() > 0.05 && r.Choices > 0 {
			d.Hint("Its fights are slow. For a closer figure, ask for more fights or fewer rollouts.",
				option.Fights, option.Rollouts)
		}
	}
	for _, skip := range r.Skipped {
		d.Note("Left out: %s, as %s.", skip.What, skip.Why)
	}
}

func addMistakes(d *doc.Document, r *analysis.SkillResult) (worded []wordedMistake) {
	csv := d.CSV("mistakes", []string{"unit", "taken", "better", "situation"}, doc.Estimates("gain"),
		[]string{"per_fight", "fights"})
	if r.Surveyed == 0 {
		return nil
	}
	d.Heading("Where the tactics go wrong")
	if len(r.Mistakes) == 0 {
		d.Say("In %s, no single change of a choice clearly won more often.", doc.Plural(r.Surveyed, "fight"))
		return nil
	}
	for _, m := range r.Mistakes {
		taken, better := movesText(m)
		w := wordedMistake{m.Unit, taken, better, situationText(m), m.Gain, m.PerFight, m.Fights, m.Conditions}
		did := "uses " + taken
		if m.Taken.Action == "" {
			did = "ends its turn"
		}
		d.Find(doc.Info, "When %s %s %s, %s wins %s more (%s; about %s a fight).", m.Unit, did, w.Situation, better,
			winRate.amount(m.Gain), doc.Plural(m.Fights, "fight"), timesText(m.PerFight))
		csv.Row(w.Unit, w.Taken, w.Better, w.Situation, w.Gain, w.PerFight, w.Fights)
		worded = append(worded, w)
	}
	d.Note("Each gain is the mean over such decisions, from that one change, with both sides' tactics playing on. " +
		"Gains overlap, and do not add up.")
	return worded
}

func timesText(x float64) string {
	if x >= 10 {
		return fmt.Sprintf("%.0f times", x)
	}
	return fmt.Sprintf("%.2g times", x)
}

// movesText words the two moves of a mistake, so that they differ even where only their targets do.
func movesText(m analysis.Mistake) (taken, better string) {
	taken, better = moveText(m.Taken), moveText(m.Better)
	switch {
	case taken == better:
		better += " with the targets that the action itself picks"
	case m.Taken.Action != m.Better.Action || m.Better.Rank == analysis.AnyTarget || m.Taken.Self:
	case m.Taken.Target == "" || m.Taken.Target == m.Better.Target:
		taken = m.Taken.Action + " on another " + cmp.Or(m.Taken.Target, "target")
	}
	return taken, better
}

func moveText(m analysis.MistakeMove) string {
	who := m.Target
	switch {
	case m.Action == "":
		return "end turn"
	case m.Self:
		return m.Action + " on itself"
	case who == "" && m.Rank == analysis.AnyTarget:
		return m.Action
	case who == "" && m.Ally:
		who = "ally"
	case who == "":
		who = "enemy"
	}
	switch m.Rank {
	case analysis.LeastHP:
		who = "the " + who + " with the least hp"
	case analysis.MostHP:
		who = "the " + who + " with the most hp"
	case analysis.AnyTarget:
	}
	return m.Action + " on " + who
}

// situationText is "with under 20 hp and a potion left".
func situationText(m analysis.Mistake) string {
	if len(m.Conditions) == 0 {
		return "with both choices open"
	}
	var parts []string
	for _, c := range m.Conditions {
		parts = append(parts, conditionText(m.Unit, c))
	}
	return "with " + doc.And(parts)
}

// conditionText words a condition on a decision of the player's, to follow "with".
func conditionText(player string, c analysis.MistakeCondition) string {
	either := func(under, atLeast string) string {
		if c.Under {
			return under
		}
		return atLeast
	}
	n := doc.Number(c.Value).String()
	bound := either("under ", "at least ") + n
	count := func(none, one, several string) string { // of something that comes in whole numbers
		if c.Value == 1 {
			return either(none, one)
		}
		return either("fewer than ", "at least ") + n + " " + several
	}
	who, its := subjectText(player, c), ""
	if c.Unit != "" {
		its = who + "'s "
	}
	switch c.Kind {
	case inspect.FactStat:
		if c.Unit == "" {
			return bound + " " + c.Name
		}
		return its + c.Name + " " + bound
	case inspect.FactHPShare:
		share := either("under ", "at least ") + doc.Percent(c.Value).String()
		if c.Unit == "" {
			return share + " of its hp"
		}
		return its + "hp " + share
	case inspect.FactUses:
		return count("no use", "a use", "uses") + " of " + its + c.Name + " left"
	case inspect.FactReady:
		return its + c.Name + either(" cooling down", " ready")
	case inspect.FactStatus:
		return who + either(" not ", " ") + c.Name
	case inspect.FactTotal:
		return "the enemies' total " + c.Name + " " + bound
	case inspect.FactDistance:
		return "the nearest enemy at a distance of " + bound
	case inspect.FactRound, inspect.FactWave:
		return "the fight " + either("not yet at ", "at or past ") + string(c.Kind) + " " + n
	case inspect.FactStanding:
	}
	switch {
	case c.Unit != "":
		return count("no "+who, "at least 1 "+who, who) + " standing"
	case c.Ally:
		return count("no ally", "an ally", "allies") + " standing"
	case c.Value == 2 && c.Under:
		return "one enemy left"
	}
	return count("no enemy", "an enemy", "enemies") + " standing"
}

// subjectText names the unit that a condition is about.
func subjectText(player string, c analysis.MistakeCondition) string {
	who := cmp.Or(c.Unit, player)
	switch {
	case c.Unit == player && c.Ally:
		who = "other " + who
	case c.Unit == player:
		who = "enemy " + who
	}
	switch {
	case c.Weakest:
		return "the weakest " + who
	case c.Unit == player && c.Kind != inspect.FactStanding:
		return "the " + who
	}
	return who
}

var needTexts = map[analysis.Need]string{
	analysis.NeedEssential: "cannot do without", analysis.NeedUseful: "helps", analysis.NeedSlight: "hardly matters",
	analysis.NeedNone: "never worth using", analysis.NeedUnsure: "too few fights to tell",
}

// needText says "never" only of best play, and not where that wins or loses whatever it does.
func needText(r *analysis.SkillResult, a analysis.ActionWorth) string {
	const sure = 1e-6
	switch win := r.Ladder[len(r.Ladder)-1].Outcomes.Win.Value; {
	case a.Need != analysis.NeedNone:
	case a.Without.Low > sure:
		return "does better without"
	case r.Expert != sim.SkillBest || win < sure || win > 1-sure:
		return "not needed"
	}
	return needTexts[a.Need]
}

func addActionWorths(d *doc.Document, r *analysis.SkillResult) {
	csv := d.CSV("actions", []string{"unit", "action", "skill", "fights", "exact"}, doc.Estimates("without"),
		[]string{"need"})
	if len(r.Actions) == 0 {
		return
	}
	d.Heading("What each action is worth %s", skillPhrases[r.Expert])
	bars := chart.Bars{Title: "Without each action, " + skillPhrases[r.Expert], Axis: winRate.changeAxis(1)}
	table := &doc.Table{Columns: []string{"Unit", "Action", "Win without it", ""}}
	var b basis
	for _, a := range r.Actions {
		b.add(a.Fights, a.Exact)
		bars.Bars = append(bars.Bars, chart.Bar{Name: a.Unit + ": " + a.Action, Value: a.Without})
		table.Row(doc.Text(a.Unit), doc.Text(a.Action), doc.Points(a.Without), doc.Text(needText(r, a)))
		csv.Row(a.Unit, a.Action, r.Expert, a.Fights, a.Exact, a.Without, a.Need)
	}
	bars.Subtitle = b.caption("lines")
	d.Chart("actions", bars)
	d.Add(table)
	d.Note("%s. The change is in points, with that one action banned: two that can stand in for each other "+
		"may each look needless.", b.fights())
	if slices.ContainsFunc(r.Actions, func(a analysis.ActionWorth) bool { return a.Need == analysis.NeedUnsure }) {
		d.Hint("A verdict allows for all the actions that were tested. More fights would settle the rest.",
			option.Fights)
	}
}

// goalWithSkill is a goal's name, and its own skill if it has one.
func goalWithSkill(goal analysis.GoalResult) string {
	if goal.Skill == "" {
		return goal.Goal
	}
	return goal.Goal + " (" + string(goal.Skill) + ")"
}

// skillText says how the sides chose, unless both followed their tactics.
func skillText(o analysis.Origin) string {
	how := func(who string, skill sim.Skill) string {
		switch skill {
		case sim.SkillRandom:
			return who + " choose at random"
		case sim.SkillSearch:
			return fmt.Sprintf("%s search (%d rollouts)", who, o.Rollouts)
		case sim.SkillBest:
			return who + " play their best"
		case sim.SkillTactics:
		}
		return ""
	}
	if o.Skill == o.MonsterSkill {
		return how("Both sides", o.Skill)
	}
	if o.Skill == "" {
		return how("The monsters", o.MonsterSkill)
	}
	return joined(", and ", how("The players", o.Skill), how("the monsters", o.MonsterSkill))
}
