package cli

import (
	"bytes"
	"context"
	"fmt"
	"os"

	"github.com/spf13/pflag"

	"github.com/oddsmith/oddsmith/analysis"
	"github.com/oddsmith/oddsmith/report"
	"github.com/oddsmith/oddsmith/sim"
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
		if err := c.checkWritable(); err != nil {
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
	// Both are made before either is written, so that a refusal leaves no half of the change.
	var edits []sim.Edit
	if write {
		if edits, err = c.edits(result.Diff, save); err != nil {
			return err
		}
	}
	if save != "" {
		if err := c.save(save, result.Scenario, c.outline.Encounter, ""); err != nil {
			return err
		}
	}
	return c.applyEdits(edits)
}

// checkWritable refuses --write where the written files would not be the game that was tuned.
func (c *Call) checkWritable() error {
	if len(c.ownFiles()) == 0 {
		return refusef("--write cannot change a built-in game; use --save FILE, or first copy it with: %s init game.yaml --from %s", c.program.Name, c.Args[0])
	}
	for _, flag := range []string{"set", "variant", "players", "monsters"} {
		if c.Given(flag) {
			return refusef("--write cannot be used with --%s, as the file would meet its goals only with that flag; use --save FILE", flag)
		}
	}
	return nil
}

// edits are the game's files with the changes in them, but for those in a sheet, which go to --save.
func (c *Call) edits(changes []analysis.KnobChange, save string) ([]sim.Edit, error) {
	var set []sim.Setting
	for _, change := range changes {
		switch {
		case !change.InSheet:
			set = append(set, sim.Setting{Path: change.Path, Value: change.To})
		case save == "":
			return nil, refusef("nothing was written: %s is in the sheet %s, which --write leaves alone; add --save FILE, or change the cell to %s",
				change.Path, change.File, change.To)
		default:
			c.Notef("%s is in the sheet %s, so its new value goes only to %s.", change.Path, change.File, save)
		}
	}
	return c.scenario.Game.Edits(set)
}

// applyEdits writes all of the files or none.
func (c *Call) applyEdits(edits []sim.Edit) error {
	for _, edit := range edits {
		if now, err := os.ReadFile(edit.File); err != nil || !bytes.Equal(now, edit.Before) {
			return fmt.Errorf("nothing was written: %s has changed since it was read", edit.File)
		}
		if info, err := os.Stat(edit.File); err == nil && info.Mode().Perm()&0o222 == 0 {
			return fmt.Errorf("nothing was written: %s is read-only", edit.File)
		}
	}
	for i, edit := range edits {
		if err := writeFile(edit.File, edit.After); err != nil {
			for _, done := range edits[:i] {
				if undoing := writeFile(done.File, done.Before); undoing != nil {
					c.Notef("%s keeps its new values: %v", done.File, undoing)
				}
			}
			return err
		}
	}
	for _, edit := range edits {
		c.Notef("Changed %s.", edit.File)
	}
	return nil
}
