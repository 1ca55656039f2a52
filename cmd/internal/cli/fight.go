package cli

import (
	"context"

	"github.com/spf13/pflag"

	"github.com/oddsmith/oddsmith/analysis"
	"github.com/oddsmith/oddsmith/report"
)

func fightCommand() Command {
	return Command{
		Name:    "fight",
		Summary: "Show one fight, blow by blow",
		About: `Without --seed, --index or --find it draws a new seed, and prints it.
--find looks through -n fights, and exits with 1 if none is of that kind.`,
		Examples: []string{
			"fight attack-the-monsters --name Ada --set player.weapon=axe",
			"fight marco-and-luis mob --find loss",
			`fight attack-the-monsters --find "won and round > 8"`,
		},
		Game: true,
		Hide: sampling,
		Setup: func(flags *pflag.FlagSet) Action {
			var options analysis.ReplayOptions
			flags.Var(countValue(&options.Index, 0), "index", "replay fight `N` of a run with the same seed, from 0")
			kinds := []string{"win", "loss", "draw", "timeout", "longest", "closest"}
			flags.Var(choiceValue{textValue(&options.Find), kinds}, "find",
				"look for a `KIND` of fight: win, loss, draw, timeout, longest, closest, "+
					"or a condition that is written as a measure is")
			flags.Var(textValue(&options.Name), "name", "call the first player `TEXT`")
			return func(ctx context.Context, c *Call) error {
				options.Seed, options.Fights = c.shared.seed, c.shared.fights
				switch index, find := c.Given("index"), c.Given("find"); {
				case index && find:
					return Usagef("give --index or --find, not both")
				case !index && !find:
					options.Seed = c.seedOrDrawn()
				}
				result, err := analysis.Replay(ctx, c.scenario, options)
				if err == nil && !result.Found {
					err = errMissed
				}
				return present(ctx, c, report.Replay, result, err)
			}
		},
	}
}
