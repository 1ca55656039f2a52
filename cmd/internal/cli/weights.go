package cli

import (
	"context"
	"errors"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"github.com/oddsmith/oddsmith/analysis"
	"github.com/oddsmith/oddsmith/report"
)

func weightsCommand() Command {
	return Command{
		Name:    "weights",
		Summary: "What is each stat and perk worth?",
		About: "Moves each stat of one unit a step up and a step down, and gives it each trait option\n" +
			"against having none, all on the same seeds.",
		Examples: []string{
			"weights attack-the-monsters --step crit=5%",
			"weights marco-and-luis mob --unit goomba --out out",
		},
		Game:  true,
		Exact: true,
		Roams: true,
		Setup: func(flags *pflag.FlagSet) Action {
			var options analysis.WeightsOptions
			flags.Var(textValue(&options.Unit), "unit",
				"the unit `NAME` to weigh, or monsters.NAME (default: the first of the players)")
			flags.Var(stepsValue(&options.Steps), "step",
				"move a stat by so much, as `STAT=STEP`; repeatable (default: 1, or 1%)")
			flags.Var(parser(func(written string) error {
				options.Stats = append(options.Stats, strings.Split(written, ",")...)
				return nil
			}), "stats", "weigh only these stats, as a `LIST` with commas (default: all)")
			figureFlag(flags, &options.Figure)
			return func(ctx context.Context, c *Call) error {
				options.Options = c.options()
				result, err := analysis.Weights(ctx, c.scenario, options)
				return present(ctx, c, report.Weights, result, err)
			}
		},
	}
}

// stepsValue collects STAT=STEP.
func stepsValue(to *[]analysis.StatStep) pflag.Value {
	return parser(func(written string) error {
		at := strings.LastIndex(written, "=") // a name may hold one too
		stat, step := written[:max(at, 0)], written[at+1:]
		step, percent := strings.CutSuffix(strings.TrimSpace(step), "%")
		by, err := strconv.ParseFloat(strings.TrimSpace(step), 64)
		if err != nil || at < 0 {
			return errors.New("write STAT=STEP, as in hp=5 or crit=10%")
		}
		if percent {
			by /= 100
		}
		*to = append(*to, analysis.StatStep{Stat: strings.TrimSpace(stat), By: by})
		return nil
	})
}
