package report

import (
	"fmt"

	"github.com/oddsmith/oddsmith/analysis"
	"github.com/oddsmith/oddsmith/sim"
)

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
	switch {
	case o.Skill == o.MonsterSkill:
		return how("Both sides", o.Skill)
	case o.Skill == "":
		return how("The monsters", o.MonsterSkill)
	}
	return joined(", and ", how("The players", o.Skill), how("the monsters", o.MonsterSkill))
}
