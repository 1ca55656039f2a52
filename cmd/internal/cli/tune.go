package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/pflag"

	"github.com/oddsmith/oddsmith/analysis"
	"github.com/oddsmith/oddsmith/cmd/internal/workspace"
	"github.com/oddsmith/oddsmith/report"
)

func tuneCommand() Command {
	return Command{
		Name:    "tune",
		Summary: "What small change meets them?",
		About: "It looks within the file's tune ranges for values that meet every goal, or those of ENCOUNTER.\n" +
			"If there are none, it exits with 1 and writes nothing.",
		Examples: []string{"tune attack-the-monsters --save tuned.yaml", "tune marco-and-luis --out out"},
		Game:     true,
		Roams:    true,
		Setup: func(flags *pflag.FlagSet) Action {
			var save string
			write := flags.Bool("write", false,
				"change the values in the game's own files and sheets, and nothing else there")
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
	ctx = analysis.WithTuneProgress(ctx, func(p analysis.TuneProgress) {
		c.progress.meter.setNote(fmt.Sprintf("; %d settings, the best meets %d of %d bounds", p.Tried, p.Met, p.Claims))
	})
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
		changed, err := c.work.WriteTuned(ctx, result.Diff)
		for _, file := range changed {
			if file.Copy == "" {
				c.Notef("Changed %s.", file.Path)
			} else {
				c.Notef("Changed %s; the old one is %s.", file.Path, file.Copy)
			}
		}
		return c.unwritten("the game's files", err)
	case save != "":
		return c.save(ctx, save, result.Scenario, c.work.Outline.Encounter, "")
	}
	return nil
}

func (c *Call) checkWritable(save string) error {
	if save != "" {
		return Usagef("--write changes the game's own files, and --save leaves them alone; give one of the two")
	}
	err := c.work.CheckTunable()
	if errors.Is(err, workspace.ErrBuiltIn) {
		return refusef("%v; use --save FILE, or first copy it with: %s", err, c.copyCommand(c.Args[0]))
	}
	return err
}
