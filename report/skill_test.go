package report

import (
	"testing"

	"github.com/oddsmith/oddsmith/analysis"
	"github.com/oddsmith/oddsmith/sim/inspect"
)

func TestAConditionSaysWhomItIsAbout(t *testing.T) {
	type condition = analysis.MistakeCondition
	hp := func(unit string, ally bool) inspect.Fact {
		return inspect.Fact{Kind: inspect.FactStat, Unit: unit, Ally: ally, Name: "hp"}
	}
	for want, c := range map[string]condition{
		"under 20 hp":                      {Fact: hp("", false), Under: true, Value: 20},
		"ogre's hp at least 11":            {Fact: hp("ogre", false), Value: 11},
		"the weakest rat's hp under 3":     {Fact: hp("rat", false), Under: true, Value: 3, Weakest: true},
		"the other knight's hp at least 2": {Fact: hp("knight", true), Value: 2},
		"the enemy knight's hp at least 2": {Fact: hp("knight", false), Value: 2},
		"a use of potion left":             {Fact: inspect.Fact{Kind: inspect.FactUses, Name: "potion"}, Value: 1},
		"knight guarded":                   {Fact: inspect.Fact{Kind: inspect.FactStatus, Name: "guarded"}, Value: 1},
		"one enemy left":                   {Fact: inspect.Fact{Kind: inspect.FactStanding}, Under: true, Value: 2},
	} {
		if got := conditionText("knight", c); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestAMistakeOfTargetNamesTwoDifferentMoves(t *testing.T) {
	type move = analysis.MistakeMove
	for want, m := range map[[2]string][2]move{
		{"hit on rat", "hit on ogre"}: {{Action: "hit", Target: "rat"}, {Action: "hit", Target: "ogre"}},
		{"hit on another target", "hit on the enemy with the least hp"}: {
			{Action: "hit"}, {Action: "hit", Rank: analysis.LeastHP},
		},
		{"hit on another rat", "hit on the rat with the most hp"}: {
			{Action: "hit", Target: "rat"}, {Action: "hit", Target: "rat", Rank: analysis.MostHP},
		},
		{"storm", "storm with the targets that the action itself picks"}: {{Action: "storm"}, {Action: "storm"}},
	} {
		if taken, better := movesText(analysis.Mistake{Taken: m[0], Better: m[1]}); [2]string{taken, better} != want {
			t.Errorf("got %q and %q, want %q", taken, better, want)
		}
	}
}
