package cli

import (
	"context"

	"github.com/spf13/pflag"

	"github.com/oddsmith/oddsmith/analysis"
	"github.com/oddsmith/oddsmith/report"
)

func explainCommand() Command {
	return Command{
		Name:    "explain",
		Summary: "Did you understand my rules?",
		About: "It shows each unit's stats and where they come from, what each attack does to each opponent, who\n" +
			"cannot hurt whom, and which actions are never used.",
		Examples: []string{
			"explain marco-and-luis --set level=3",
			"explain attack-the-monsters --out out",
		},
		Game:  true,
		Watch: true,
		Hide:  []string{"precision"},
		Setup: func(*pflag.FlagSet) Action {
			return func(ctx context.Context, c *Call) error {
				result, err := analysis.Explain(ctx, c.scenario, analysis.ExplainOptions{Options: c.options()})
				return present(ctx, c, report.Explain, result, err)
			}
		},
	}
}
