package cli

import (
	"cmp"
	"context"
	"slices"

	"github.com/spf13/pflag"

	"github.com/oddsmith/oddsmith/analysis"
	"github.com/oddsmith/oddsmith/analysis/patch"
	"github.com/oddsmith/oddsmith/cmd/internal/workspace"
	"github.com/oddsmith/oddsmith/report"
	"github.com/oddsmith/oddsmith/sim"
)

func compareCommand() Command {
	return Command{
		Name:    "compare",
		Summary: "What did my edit change?",
		About: "Lists the values that differ, and fights every encounter, or the one named, and each changed\n" +
			"option before and after on the same seeds. It leads with the biggest real movers, and the\n" +
			"breakpoints that moved. --set and --variant change both sides.",
		Examples: []string{
			"compare attack-the-monsters --with sword.attack=3",
			"compare marco-and-luis --with-variant masher --vary level=1..5",
			"compare game.yaml --against old/game.yaml",
			"compare shooter duel --with vest.plating=25% --by shooter.gun",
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
			var options analysis.CompareOptions
			flags.Var(axesValue(&options.Vary), "vary",
				"give both sides each value of a range, as `PATH=RANGE`, for the difference at each")
			flags.StringArrayVar(&options.By, "by", nil,
				"give a unit each option of a trait group on both sides, as `UNIT.GROUP`; with --vary, up to three paths")
			figureFlag(flags, &options.Figure)
			return func(ctx context.Context, c *Call) error {
				if len(with)+len(*variants) == 0 && against == nil {
					return Usagef("compare needs a change: --with PATH=VALUE, --with-variant NAME or --against FILE")
				}
				base, changed := c.scenario, c.scenario
				changed.Variants, changed.Set = slices.Concat(base.Variants, *variants), slices.Concat(base.Set, with)
				if against != nil {
					base.Game = against
				}
				options.Options = c.options()
				result, err := analysis.Compare(ctx, base, changed, options)
				if result != nil && against == nil { // GAME's own warnings have been printed
					c.warn(result.Warnings)
				}
				return present(ctx, c, report.Compare, result, err)
			}
		},
	}
}

// reportPatch is report for the patch that leads to the game from an earlier one. The game's own studies
// are run on both.
func (c *Call) reportPatch(ctx context.Context, earlier *sim.Game, auto bool) error {
	after := *c.work
	after.Options.Runner = workspace.Sharing(after.Options.Runner)
	base := after.Scenario
	base.Game = earlier
	options := patch.Options{Options: after.Options, Auto: auto || len(c.studies) == 0}
	result, err := patch.Notes(ctx, base, after.Scenario, options)
	if result == nil {
		return err
	}
	after.Options = after.Options.WithEffort(patch.StudyPortion)
	before := after
	before.Scenario = base
	var was, now []report.Study
	if err == nil {
		now, err = c.runStudies(result.WatchUse(ctx), c.studies, &after)
	}
	if err == nil {
		was, err = c.runStudies(result.WatchUse(ctx), c.studies, &before)
	}
	result.Partial = err != nil
	page := report.PatchOptions{Command: c.repeatable()}
	for i, s := range now {
		both := report.PatchStudy{After: s}
		if i < len(was) {
			both.Before, both.Differences = was[i], patch.Differences(was[i].Result, s.Result)
		}
		page.Studies = append(page.Studies, both)
	}
	document := func(r *patch.Result) *report.Document { return report.Patch(r, page) }
	return present(ctx, c, document, result, cmp.Or(err, c.failedStudies(now)))
}
