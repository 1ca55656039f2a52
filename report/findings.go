package report

import (
	"fmt"
	"maps"
	"slices"

	"github.com/oddsmith/oddsmith/analysis"
	"github.com/oddsmith/oddsmith/report/internal/doc"
	"github.com/oddsmith/oddsmith/sim"
)

var findingLevels = map[analysis.Severity]doc.Level{
	analysis.SeverityProblem: doc.Bad, analysis.SeverityWarning: doc.Warning,
	analysis.SeverityNote: doc.Info, analysis.SeverityGood: doc.Good,
}

// findingText words a finding as a sentence. place says whether to name its encounter.
func findingText(figures sim.Figures, f analysis.Finding, place bool) string {
	text := findingClause(figures, f)
	if place && f.Encounter != "" {
		return "In " + f.Encounter + ", " + text + "."
	}
	return capitalized(text) + "."
}

// findingClause starts with a word of ours, never with a name, so that it can take a capital.
func findingClause(figures sim.Figures, f analysis.Finding) string {
	names := f.Names
	var size analysis.Estimate
	if f.Figure != nil {
		size = *f.Figure
	}
	of := figureOf(figures, f.Of)
	moved := of.brief() + " " + of.moved(size)
	switch f.Kind {
	case analysis.FoundNeverWins:
		return never("win", "won", f)
	case analysis.FoundNeverLoses:
		return never("lose", "lost", f)
	case analysis.FoundLopsided:
		return fmt.Sprintf("the fight is lopsided%s: the players win %s", withOption(names), doc.Rate(size).Long())
	case analysis.FoundContested:
		return fmt.Sprintf("the players win %s of fights", doc.Rate(size).Long())
	case analysis.FoundTimeouts:
		return fmt.Sprintf("the round limit ends %s of fights before either side wins", doc.Rate(size).Long())
	case analysis.FoundDraws:
		return fmt.Sprintf("both sides fall in %s of fights, which are draws", doc.Rate(size).Long())
	case analysis.FoundGoalFailed:
		missed, what := *f.Missed, goalKey(figures, f.Missed.Figure)
		for _, path := range slices.Sorted(maps.Keys(missed.Values)) {
			label := ""
			if i := slices.IndexFunc(f.Over, func(axis analysis.SweepAxis) bool { return axis.Path == path }); i >= 0 {
				label = labelOf(f.Over[i].Axis)
			}
			if path != "encounter" || missed.From != nil {
				what += joined(" ", " with", label, missed.Values[path])
			}
		}
		if missed.Trend != "" {
			return fmt.Sprintf("the goal %s is missed: %s should be %s, but its change from the step before is %s",
				names[0], what, missed.Trend, found(figures, missed).Long())
		}
		return fmt.Sprintf("the goal %s is missed: %s is %s, and should be %s", names[0], what,
			found(figures, missed).Long(), wanted(figures, missed))
	case analysis.FoundGoalUndecided:
		return fmt.Sprintf("the goal %s cannot be judged in %s", names[0], doc.Plural(f.Fights, "fight"))
	case analysis.FoundGoalsMet:
		return "every goal is met: " + doc.Some(names, 5)
	case analysis.FoundCannotHurt:
		return fmt.Sprintf("nothing that %s does can hurt %s", names[0], doc.Some(names[1:], 5))
	case analysis.FoundUnusable:
		return fmt.Sprintf("the action %s can never be used by %s", names[0], doc.Some(names[1:], 5))
	case analysis.FoundRulesWarning:
		return "the rules give a warning: " + names[0]
	case analysis.FoundSpread:
		return fmt.Sprintf("the %s of %s decides much: the players win %s more with %s than with %s",
			names[1], names[0], of.amount(size), names[2], names[3])
	case analysis.FoundIdleTrait:
		return fmt.Sprintf("as the %s of %s, %s %s no difference that shows in wins, rounds or hp left",
			names[1], names[0], doc.Some(names[2:], 5), verbFor(names[2:], "make"))
	case analysis.FoundBadTrait:
		return fmt.Sprintf("the %s %s is worse for %s than none: %s", names[1], names[2], names[0], moved)
	case analysis.FoundWeightiest:
		return fmt.Sprintf("the stat that gains %s the most is %s: with one step up, %s", names[0], names[1], moved)
	case analysis.FoundWeighty:
		rivals := "these fights cannot tell that from the gain of"
		if f.Fights == 0 {
			rivals = "as much is gained by"
		}
		return fmt.Sprintf("with one step up in the %s of %s, %s; %s %s",
			names[1], names[0], moved, rivals, doc.Some(names[2:], 5))
	case analysis.FoundSynergy:
		return fmt.Sprintf("for %s, %s", names[0], synergyClause(of, names[1]+" + "+names[2], "works too well", size))
	case analysis.FoundTrap:
		return fmt.Sprintf("for %s, %s", names[0], trapClause(of, names[1], names[2], names[3], size))
	case analysis.FoundMisrated:
		return fmt.Sprintf("the %s of %s is far from that of units that are as dangerous", names[0],
			doc.Some(names[1:], 5))
	case analysis.FoundSkillGap:
		return fmt.Sprintf("skill decides much: the players win %s more %s than with the file's tactics",
			winRate.amount(size), skillPhrases[sim.Skill(names[0])])
	case analysis.FoundCliff:
		text := fmt.Sprintf("there is a cliff from %s: %s", cliffStep(*f.Cliff), moved)
		if len(f.Cliff.Causes) > 0 {
			text += " (" + causeText(f.Cliff.Causes[0]) + ")"
		}
		return text
	case analysis.FoundVariant:
		return fmt.Sprintf("with the %s, %s", doc.And(names), moved)
	case analysis.FoundDominant:
		return fmt.Sprintf("one on one, %s beats every other unit, and scores %s", names[0], doc.Rate(size).Long())
	case analysis.FoundDominated:
		return fmt.Sprintf("one on one, %s %s no better than some other unit against anyone%s",
			doc.Some(names, 5), verbFor(names, "fare"), leewayClause(f.Leeway))
	case analysis.FoundCycle:
		return "units counter each other: " + cycleText(names)
	case analysis.FoundFirstMove:
		return fmt.Sprintf("the seat matters: between different units, the players' side scores %s",
			doc.Rate(aboveHalf(size)).Long())
	}
	return string(f.Kind)
}

func verbFor(subjects []string, verb string) string {
	if len(subjects) == 1 {
		return verb + "s"
	}
	return verb
}

// never says "never" only of an exact figure.
func never(verb, past string, f analysis.Finding) string {
	if f.Fights == 0 {
		return "the players never " + verb + withOption(f.Names)
	}
	return fmt.Sprintf("the players %s none of %s%s", past, doc.Plural(f.Fights, "fight"), withOption(f.Names))
}

// withOption words a unit, its side, a group and an option.
func withOption(names []string) string {
	if len(names) == 0 {
		return ""
	}
	return fmt.Sprintf(" when the %s of %s is %s", names[2], names[0], names[3])
}
