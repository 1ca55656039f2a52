package cli

import (
	"context"

	"github.com/spf13/pflag"

	"github.com/oddsmith/oddsmith/analysis"
	"github.com/oddsmith/oddsmith/report"
	"github.com/oddsmith/oddsmith/sim"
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
			var options analysis.RunOptions
			flags.StringArrayVar(&options.By, "by", nil,
				"give a unit each option of a trait group in turn, as `UNIT.GROUP`; up to three times")
			figureFlag(flags, &options.Figure)
			return func(ctx context.Context, c *Call) error {
				options.Options = c.options()
				result, err := analysis.Run(ctx, c.scenario, options)
				if result != nil {
					c.warn(result.Warnings)
				}
				return present(ctx, c, report.Run, result, err)
			}
		},
	}
}

// figureFlag adds the flag that picks the figure by which a study is judged.
func figureFlag(flags *pflag.FlagSet, to *sim.Figure) {
	flags.Var(choiceValue{textValue(to), []string{"win", "rounds", "hp_left", "survivors"}}, "figure",
		"chart, sort and judge by this `FIGURE`: a measure, win, rounds, hp_left or survivors "+
			"(default: win, unless that is stuck)")
}
