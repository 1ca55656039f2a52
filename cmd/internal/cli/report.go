package cli

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/spf13/pflag"

	"github.com/oddsmith/oddsmith/analysis"
	"github.com/oddsmith/oddsmith/cmd/internal/shell"
	"github.com/oddsmith/oddsmith/report"
	"github.com/oddsmith/oddsmith/sim/inspect"
)

const (
	reportFolder = "oddsmith-report"
	reportPage   = "report.html"
)

func reportCommand() Command {
	return Command{
		Name:    "report",
		Summary: "All of that on one page",
		About: "Runs every study that fits the game, prints the findings, and writes " + reportPage + "\n" +
			"with the tables and charts to --out (default: " + reportFolder + ").",
		Examples: []string{
			"report attack-the-monsters --open",
			"report marco-and-luis mob --out mob",
		},
		Game:    true,
		Roams:   true,
		Studies: true,
		Folder:  report.Folder{Path: reportFolder, Page: reportPage},
		Setup: func(flags *pflag.FlagSet) Action {
			open := flags.Bool("open", false, "show the page in the browser")
			return func(ctx context.Context, c *Call) error {
				result, studyErr := analysis.Report(ctx, c.scenario, analysis.ReportOptions{Options: c.options()})
				if result == nil {
					return studyErr
				}
				document := report.Report(result, report.ReportOptions{Command: c.repeatable()})
				if err := cmp.Or(c.show(ctx, document), studyErr); err != nil {
					return err
				}
				page := filepath.Join(c.folder().Path, reportPage)
				c.Notef("The report is %s.", page)
				if *open {
					if err := browse(page); err != nil {
						c.Notef("warning: cannot start a browser: %v", err)
					}
				}
				return nil
			}
		},
	}
}

// repeatable is the command line with all that decides the figures, and nothing else, so
// that the page is the same at any -j, in any folder and on a cluster.
func (c *Call) repeatable() string {
	words := append([]string{"oddsmith", c.command.Name}, c.Args...)
	words[2] = inspect.Portable(words[2], append(slices.Clone(c.work.Files), words[2]))
	flag := func(name, value string) {
		if value != "" && value != "0" {
			words = append(words, name, value)
		}
	}
	for _, variant := range c.shared.variants {
		words = append(words, "--variant", variant)
	}
	for _, set := range c.scenario.Set {
		flag("--set", set.Path+"="+set.Value)
	}
	flag("--players", c.shared.players)
	flag("--monsters", c.shared.monsters)
	flag("-n", strconv.FormatInt(c.shared.fights, 10))
	flag("--precision", strconv.FormatFloat(c.shared.precision, 'f', -1, 64))
	words = append(words, "--seed", strconv.FormatUint(c.shared.seed, 10))
	return shell.Join(words...)
}
