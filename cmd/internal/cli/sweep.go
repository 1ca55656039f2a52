package cli

import (
	"context"

	"github.com/spf13/pflag"

	"github.com/oddsmith/oddsmith/analysis"
	"github.com/oddsmith/oddsmith/report"
	"github.com/oddsmith/oddsmith/sim"
)

func sweepCommand() Command {
	return Command{
		Name:    "sweep",
		Summary: "How do the odds move with this value?",
		About: "One path gives a curve, two a heat map, and three a row of small charts on one scale.\n" +
			"A RANGE is 10..30, \"0%..50% step 5%\", 1,2,5 or sword,axe. UNIT.GROUP=all is each option.\n" +
			"The paths encounter and variant take names, or all. Where the win rate jumps, the cliff is\n" +
			"marked with its likely cause.",
		Examples: []string{
			"sweep attack-the-monsters --vary player.hp=10..30",
			"sweep marco-and-luis --vary level=1..5 --vary \"growth=5%..25% step 5%\" --out out",
			"sweep marco-and-luis --vary encounter=all --vary level=1..10 --out out",
		},
		Game:  true,
		Exact: true,
		Setup: func(flags *pflag.FlagSet) Action {
			var options analysis.SweepOptions
			flags.Var(axesValue(&options.Vary), "vary",
				"give a path each value of a range, as `PATH=RANGE`; up to three times")
			figureFlag(flags, &options.Figure)
			return func(ctx context.Context, c *Call) error {
				if len(options.Vary) == 0 {
					return Usagef("sweep needs a value to vary, as in --vary knight.hp=10..30")
				}
				options.Options = c.options()
				result, err := analysis.Sweep(ctx, c.scenario, options)
				if result != nil {
					c.warn(result.Warnings)
				}
				return present(ctx, c, report.Sweep, result, err)
			}
		},
	}
}

// axesValue collects PATH=RANGE.
func axesValue(to *[]analysis.Axis) pflag.Value {
	return pathsValue(to, "PATH=RANGE, as in knight.hp=10..30", func(s sim.Setting) (analysis.Axis, error) {
		values, err := sim.ExpandRange(s.Value)
		return analysis.Axis{Path: s.Path, Values: values}, err
	})
}
