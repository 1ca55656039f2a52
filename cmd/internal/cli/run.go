package cli

import (
	"context"

	"github.com/spf13/pflag"

	"github.com/oddsmith/oddsmith/analysis"
	"github.com/oddsmith/oddsmith/report"
)

func runCommand() Command {
	return Command{
		Name:    "run",
		Summary: "Who wins, how surely, and at what cost?",
		Examples: []string{
			"run attack-the-monsters --by player.weapon",
			"run marco-and-luis mob --set level=3 --precision 0.5% --out out",
		},
		Game:  true,
		Exact: true,
		Watch: true,
		Setup: func(flags *pflag.FlagSet) Action {
			by := flags.StringArray("by", nil, "give a unit each option of a trait group in turn, as `UNIT.GROUP`; once or twice")
			return func(ctx context.Context, c *Call) error {
				result, err := analysis.Run(ctx, c.scenario, analysis.RunOptions{Options: c.options(), By: *by})
				if result != nil {
					c.warn(result.Warnings)
				}
				return present(ctx, c, report.Run, result, err)
			}
		},
	}
}
