package cli

import (
	"context"

	"github.com/spf13/pflag"

	"github.com/oddsmith/oddsmith/analysis"
	"github.com/oddsmith/oddsmith/report"
)

func skillCommand() Command {
	return Command{
		Name:    "skill",
		Summary: "How much does playing well matter?",
		About: "Gives the odds for players who choose at random, follow the file's tactics, search, or play\n" +
			"their best. Then says where the tactics go wrong, and which actions an expert needs.",
		Examples: []string{
			"skill marco-and-luis mob",
			"skill game.yaml --rollouts 100 --monster-skill random --out out",
		},
		Game: true,
		Hide: []string{"skill"},
		Setup: func(*pflag.FlagSet) Action {
			return func(ctx context.Context, c *Call) error {
				o := analysis.SkillOptions{Options: c.options()}
				o.Stage = func(name string) { c.progress.meter.setNote("; " + name) }
				result, err := analysis.Skill(ctx, c.scenario, o)
				return present(ctx, c, report.Skill, result, err)
			}
		},
	}
}
