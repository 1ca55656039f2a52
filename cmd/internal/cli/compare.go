package cli

import (
	"context"
	"slices"

	"github.com/spf13/pflag"

	"github.com/oddsmith/oddsmith/analysis"
	"github.com/oddsmith/oddsmith/report"
	"github.com/oddsmith/oddsmith/sim"
)

func compareCommand() Command {
	return Command{
		Name:    "compare",
		Summary: "What did my edit change?",
		About: "Fights every encounter, or the one named, before and after on the same seeds, and says\n" +
			"which differences are real. --set and --variant change both sides.",
		Examples: []string{
			"compare attack-the-monsters --with sword.attack=3",
			"compare marco-and-luis --with-variant masher --vary level=1..5",
			"compare game.yaml --against old/game.yaml",
		},
		Game:  true,
		Exact: true,
		Roams: true,
		Setup: func(flags *pflag.FlagSet) Action {
			var with []sim.Setting
			var against *sim.Game
			flags.Var(settingsValue(&with), "with", "a change to try, as `PATH=VALUE`; repeatable")
			variants := flags.StringArray("with-variant", nil, "a variant `NAME` to try; repeatable")
			flags.Var(gameValue(&against), "against",
				"the rules `FILE` from before the edit; GAME is then the one after")
			var vary []analysis.Axis
			flags.Var(axesValue(&vary), "vary",
				"give both sides each value of a range, as `PATH=RANGE`, for the difference at each; once or twice")
			figure := figureFlag(flags)
			return func(ctx context.Context, c *Call) error {
				if len(with)+len(*variants) == 0 && against == nil {
					return Usagef("compare needs a change: --with PATH=VALUE, --with-variant NAME or --against FILE")
				}
				base, changed := c.scenario, c.scenario
				changed.Variants, changed.Set = slices.Concat(base.Variants, *variants), slices.Concat(base.Set, with)
				if against != nil {
					base.Game = against
				}
				options := analysis.CompareOptions{Options: c.options(), Vary: vary, Figure: sim.Figure(*figure)}
				result, err := analysis.Compare(ctx, base, changed, options)
				if result != nil && against == nil { // GAME's own warnings have been printed
					c.warn(result.Warnings)
				}
				return present(ctx, c, report.Compare, result, err)
			}
		},
	}
}
