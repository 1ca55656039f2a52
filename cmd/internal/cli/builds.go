package cli

import (
	"context"
	"math"

	"github.com/spf13/pflag"

	"github.com/oddsmith/oddsmith/analysis"
	"github.com/oddsmith/oddsmith/report"
	"github.com/oddsmith/oddsmith/sim"
)

func buildsCommand() Command {
	return Command{
		Name:    "builds",
		Summary: "Which builds are broken, and which options work too well together?",
		About: "Ranks the legal builds of a unit, and says what each option is worth and which are traps.\n" +
			"With ENCOUNTER as a,b,c or all, the figure is the mean over them.",
		Examples: []string{
			"builds jrpg --unit hero",
			"builds jrpg all --unit hero --fix class=knight --out out",
		},
		Game:    true,
		Exact:   true,
		Roams:   true,
		Several: true,
		Setup: func(flags *pflag.FlagSet) Action {
			var o analysis.BuildsOptions
			flags.Var(textValue(&o.Unit), "unit",
				"the unit `NAME` to build, or monsters.NAME (default: the first that has a choice)")
			flags.Var(namesValue(&o.Groups), "groups",
				"make builds of these trait `GROUPS`, as in class,perk (default: those in which it has a choice)")
			flags.Var(pathsValue(&o.Fix, "GROUP=OPTION, as in class=knight", func(s sim.Setting) (sim.Trait, error) {
				return sim.Trait{Group: s.Path, Option: s.Value}, nil
			}), "fix", "give every build an option, as `GROUP=OPTION`; repeatable")
			flags.Var(textValue(&o.Where), "where", "only builds that meet a `CONDITION`: \"price <= 10\"")
			rankingFlags(flags, &o.RankingOptions)
			return func(ctx context.Context, c *Call) error {
				o.Options, o.Encounters = c.options(), c.work.Encounters
				result, err := analysis.Builds(ctx, c.scenario, o)
				return present(ctx, c, report.Builds, result, err)
			}
		},
	}
}

const setUsage = "the `SET` of units: \"undead, beast where rating <= 5\" (default: all)"

func teamsCommand() Command {
	return Command{
		Name:    "teams",
		Summary: "Who wins on a team, and with whom?",
		About: "Ranks the teams that a set of units can make, as the players, and says what each unit is worth.\n" +
			"With ENCOUNTER as a,b,c or all, the figure is the mean over them.",
		Examples: []string{
			"teams marco-and-luis mob --size 2",
			"teams game.yaml --from hero --size 3 --mirror --out out",
		},
		Game:    true,
		Exact:   true,
		Roams:   true,
		Several: true,
		Hide:    []string{"players"},
		Setup: func(flags *pflag.FlagSet) Action {
			var o analysis.TeamsOptions
			flags.Var(namesValue(&o.From), "from", setUsage)
			flags.Var(wholeValue(&o.Size), "size", "`N` different units in a team (default: as many as the players)")
			flags.BoolVar(&o.Mirror, "mirror", false, "meet a random team of the same set, from both seats")
			rankingFlags(flags, &o.RankingOptions)
			return func(ctx context.Context, c *Call) error {
				o.Options, o.Encounters = c.options(), c.work.Encounters
				result, err := analysis.Teams(ctx, c.scenario, o)
				return present(ctx, c, report.Teams, result, err)
			}
		},
	}
}

// rankingFlags declares what builds and teams both take.
func rankingFlags(flags *pflag.FlagSet, o *analysis.RankingOptions) {
	flags.Var(wholeValue(&o.Top), "top", "list the `N` best and the N worst (default 5)")
	figureFlag(flags, &o.Figure)
}

// wholeValue takes a count from 1. The study says how large it may be.
func wholeValue(to *int) pflag.Value {
	return parser(func(written string) error {
		var n int64
		if countValue(&n, 1).Set(written) != nil {
			return Usagef("write a whole number from 1")
		}
		*to = int(min(n, math.MaxInt32))
		return nil
	})
}

func rankCommand() Command {
	return Command{
		Name:    "rank",
		Summary: "Which monsters are mis-rated?",
		About: "Puts each unit of a set against the players of ENCOUNTER, orders them by how dangerous they are,\n" +
			"and names those whose rating or price says otherwise.",
		Examples: []string{
			"rank marco-and-luis",
			"rank game.yaml --from undead --by rating --count 2 --save rerated.yaml",
		},
		Game:  true,
		Exact: true,
		Roams: true,
		Hide:  []string{"monsters"},
		Setup: func(flags *pflag.FlagSet) Action {
			var o analysis.RankOptions
			var save string
			flags.Var(namesValue(&o.From), "from", setUsage)
			flags.Var(textValue(&o.By), "by", "the `STAT` that should say how dangerous a unit is, such as rating")
			flags.Var(wholeValue(&o.Count), "count", "fight `N` of each unit at once (default 1)")
			flags.Var(choiceValue{textValue(&o.Figure), []string{"threat", "win", "rounds", "hp_left", "survivors"}},
				"figure", "chart, sort and judge by this `FIGURE`: a measure, win, rounds, hp_left or survivors "+
					"(default: threat)")
			flags.Var(outputValue(&save), "save", "write a rules `FILE` in which each outlier has its implied rating")
			return func(ctx context.Context, c *Call) error {
				o.Options = c.options()
				return c.rank(ctx, o, save)
			}
		},
	}
}

func (c *Call) rank(ctx context.Context, o analysis.RankOptions, save string) error {
	if save != "" { // with no outliers, this only tries the stat
		if _, _, err := analysis.Rerated(ctx, c.scenario, &analysis.RankResult{By: o.By}, o.Options); err != nil {
			return err
		}
	}
	result, err := analysis.Rank(ctx, c.scenario, o)
	if err := present(ctx, c, report.Rank, result, err); err != nil || save == "" {
		return err
	}
	rerated, warnings, err := analysis.Rerated(ctx, c.scenario, result, o.Options)
	if err != nil {
		return c.unwritten(save, err)
	}
	c.warn(warnings)
	return c.save(ctx, save, rerated, c.work.Outline.Encounter, "")
}
