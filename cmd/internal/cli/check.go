package cli

import (
	"bytes"
	"context"

	"github.com/spf13/pflag"

	"github.com/oddsmith/oddsmith/analysis"
	"github.com/oddsmith/oddsmith/report"
	"github.com/oddsmith/oddsmith/report/files"
)

func checkCommand() Command {
	return Command{
		Name:    "check",
		Summary: "Does the game still meet its goals?",
		About: "It judges every goal of the file, or those of ENCOUNTER, and exits with 0 only if all pass.\n" +
			"It stops a goal once that is settled, so -n is the most fights that a figure may get.",
		Examples: []string{"check attack-the-monsters", "check marco-and-luis --junit goals.xml"},
		Game:     true,
		Roams:    true,
		Studies:  true,
		Watch:    true,
		Setup: func(flags *pflag.FlagSet) Action {
			var junit string
			flags.Var(outputValue(&junit), "junit", "write the verdicts to `FILE` as JUnit XML")
			return func(ctx context.Context, c *Call) error {
				result, err := analysis.Check(ctx, c.scenario, analysis.CheckOptions{Options: c.options()})
				if err := present(ctx, c, report.Check, result, err); err != nil {
					return err
				}
				if junit != "" {
					var text bytes.Buffer
					if err := report.WriteJUnit(&text, result); err != nil {
						return err
					}
					if err := c.write(ctx, junit, text.Bytes(), files.XML); err != nil {
						return err
					}
				}
				if !result.Passed {
					return errMissed
				}
				return nil
			}
		},
	}
}
