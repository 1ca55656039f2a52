package cli

import (
	"context"

	"github.com/spf13/pflag"

	"github.com/oddsmith/oddsmith/analysis"
	"github.com/oddsmith/oddsmith/cmd/internal/shell"
	"github.com/oddsmith/oddsmith/report"
	"github.com/oddsmith/oddsmith/report/files"
	"github.com/oddsmith/oddsmith/sim"
	"github.com/oddsmith/oddsmith/sim/inspect"
	"github.com/oddsmith/oddsmith/sim/option"
)

func tuneCommand() Command {
	return Command{
		Name:    "tune",
		Summary: "What is the least change that meets them?",
		About: "It looks within the file's tune ranges for values that meet every goal, or those of ENCOUNTER.\n" +
			"If there are none, it exits with 1 and writes nothing.",
		Examples: []string{"tune attack-the-monsters --save tuned.yaml", "tune marco-and-luis --out out"},
		Game:     true,
		Roams:    true,
		Setup: func(flags *pflag.FlagSet) Action {
			var save string
			write := flags.Bool("write", false, "change the values in the game's own files, and nothing else there")
			flags.Var(outputValue(&save), "save", "write the tuned game as a rules `FILE`")
			return func(ctx context.Context, c *Call) error { return c.tune(ctx, *write, save) }
		},
	}
}

func (c *Call) tune(ctx context.Context, write bool, save string) error {
	if write {
		if err := c.checkWritable(save); err != nil {
			return err
		}
	}
	result, err := analysis.Tune(ctx, c.scenario, analysis.TuneOptions{Options: c.options()})
	if result != nil {
		c.warn(result.Warnings)
	}
	if err := present(ctx, c, report.Tune, result, err); err != nil {
		return err
	}
	if !result.Reached {
		if write || save != "" {
			c.Notef("Nothing was written.")
		}
		return errMissed
	}
	switch {
	case write:
		return c.writeChanges(ctx, result.Diff)
	case save != "":
		return c.save(ctx, save, result.Scenario, c.outline.Encounter, "")
	}
	return nil
}

// checkWritable refuses --write where the written files would not be the game that was tuned,
// or where a file that holds a value to tune cannot be changed.
func (c *Call) checkWritable(save string) error {
	if len(c.ownFiles()) == 0 {
		return refusef("--write cannot change a built-in game; use --save FILE, or first copy it with: %s",
			shell.Join(c.program.Name, "init", "game.yaml", "--from", c.Args[0]))
	}
	if save != "" {
		return Usagef("--write changes the game's own files, and --save leaves them alone; give one of the two")
	}
	for _, flag := range []string{"set", "variant", "players", "monsters"} {
		if c.Given(flag) {
			return refusef("--write cannot be used with --%s, as the file would meet its goals only with that flag; "+
				"use --save FILE", flag)
		}
	}
	checked := map[string]bool{}
	for _, knob := range c.outline.Knobs {
		if place, err := inspect.Locate(c.scenario, knob.Path); err == nil && !place.InSheet && !checked[place.File] {
			if err := files.CheckEdit(place.File); err != nil {
				return err
			}
			checked[place.File] = true
		}
	}
	return nil
}

// writeChanges puts all of the changes in the game's own files, or none.
func (c *Call) writeChanges(ctx context.Context, diff []analysis.KnobChange) error {
	var set []sim.Setting
	for _, change := range diff {
		if change.InSheet {
			return refusef("nothing was written: %s is in the sheet %s, which --write leaves alone; "+
				"use --save FILE, or make the changes by hand", change.Path, change.File)
		}
		set = append(set, sim.Setting{Path: change.Path, Value: change.To})
	}
	edits, err := c.scenario.Game.Edits(set)
	if err != nil {
		return option.Suggest(err, option.Save)
	}
	changes := make([]files.Change, len(edits))
	for i, edit := range edits {
		changes[i] = files.Change{Path: edit.File, Before: edit.Before, After: edit.After}
	}
	if err := files.Edit(ctx, changes); err != nil {
		return c.unwritten("the game's files", err)
	}
	for _, edit := range edits {
		c.Notef("Changed %s.", edit.File)
	}
	return nil
}
