package analysis

import (
	"cmp"
	"context"

	"github.com/oddsmith/oddsmith/analysis/internal/lists"
	"github.com/oddsmith/oddsmith/sim"
	"github.com/oddsmith/oddsmith/sim/option"
)

// solveBest solves the trials in which the players play their best, since that cannot be sampled.
func solveBest(ctx context.Context, o Options, trials []*trial) error {
	return solveAll(ctx, o, lists.Filter(trials, func(t *trial) bool { return t.scenario.Skill == sim.SkillBest }))
}

// bothSeats gives the monsters the players' skill, for a study in which each unit takes both seats.
func bothSeats(s sim.Scenario) (sim.Scenario, error) {
	switch {
	case s.Skill == sim.SkillBest:
		return s, option.Suggest(refuse("both sides play with one skill here, and best is for the players only; "+
			"use search"), option.Skill)
	case s.MonsterSkill != "" && s.MonsterSkill != cmp.Or(s.Skill, sim.SkillTactics):
		return s, option.Suggest(refuse("both sides play with one skill here, so give only the players'"), option.Skill)
	}
	s.MonsterSkill = s.Skill
	return s, nil
}
