package cli

import (
	"context"

	"github.com/spf13/pflag"

	"github.com/oddsmith/oddsmith/analysis"
	"github.com/oddsmith/oddsmith/report"
)

func matrixCommand() Command {
	return Command{
		Name:    "matrix",
		Summary: "Which units dominate, and which are useless?",
		About: "Fights every unit against every other, one on one and in both seats, under the fight\n" +
			"settings and params of ENCOUNTER.",
		Examples: []string{
			"matrix marco-and-luis --units marco,luis,goomba,spiny,boo",
			"matrix game.yaml --units hero.weapon",
			`matrix game.yaml --units "undead where rating <= 5" --out out`,
		},
		Game:  true,
		Exact: true,
		Roams: true,
		Hide:  []string{"players", "monsters"},
		Setup: func(flags *pflag.FlagSet) Action {
			var options analysis.MatrixOptions
			flags.Var(namesValue(&options.Units), "units",
				"only this `SET` of units, or the options of UNIT.GROUP (default: all but templates)")
			return func(ctx context.Context, c *Call) error {
				options.Options = c.options()
				result, err := analysis.Matrix(ctx, c.scenario, options)
				return present(ctx, c, report.Matrix, result, err)
			}
		},
	}
}
