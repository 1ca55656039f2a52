package cli

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/spf13/pflag"

	"github.com/oddsmith/oddsmith/analysis"
	"github.com/oddsmith/oddsmith/cmd/internal/shell"
	"github.com/oddsmith/oddsmith/cmd/internal/workspace"
	"github.com/oddsmith/oddsmith/report"
	"github.com/oddsmith/oddsmith/sim"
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
		About: "Judges the goals and runs the file's own studies, or else every study that fits the game. Prints\n" +
			"the findings, and writes " + reportPage + " with the tables and charts to --out (default: " + reportFolder + ").",
		Examples: []string{
			"report attack-the-monsters --open",
			"report marco-and-luis mob --out mob",
			"report game.yaml --against old/game.yaml",
		},
		Game:    true,
		Roams:   true,
		Studies: true,
		Folder:  report.Folder{Path: reportFolder, Page: reportPage},
		Setup: func(flags *pflag.FlagSet) Action {
			open := flags.Bool("open", false, "show the page in the browser")
			auto := flags.Bool("auto", false, "after the file's own studies, add those that report would choose")
			var against *sim.Game
			flags.Var(gameValue(&against), "against",
				"the rules `FILE` from before a patch; the page then has the patch's notes")
			return func(ctx context.Context, c *Call) (err error) {
				if against != nil {
					err = c.reportPatch(ctx, against, *auto)
				} else {
					err = c.report(ctx, *auto)
				}
				if err != nil && !errors.Is(err, errStudyFailed) {
					return err
				}
				page := filepath.Join(c.folder().Path, reportPage)
				c.Notef("The report is %s.", page)
				if *open {
					if err := browse(page); err != nil {
						c.Notef("warning: cannot start a browser: %v", err)
					}
				}
				return err
			}
		},
	}
}

// errStudyFailed ends a report that was written, though a rule failed in one of the game's own studies.
var errStudyFailed error = exitWith(exitBadInput)

func (c *Call) report(ctx context.Context, auto bool) error {
	on := *c.work
	on.Options.Runner = workspace.Sharing(on.Options.Runner)
	options := analysis.ReportOptions{Options: on.Options, Overview: len(c.studies) > 0 && !auto}
	result, err := analysis.Report(ctx, c.scenario, options)
	page := report.ReportOptions{Command: c.repeatable()}
	if err == nil {
		page.Studies, err = c.runStudies(ctx, c.studies, &on)
		result.Partial = err != nil
	}
	document := func(r *analysis.ReportResult) *report.Document { return report.Report(r, page) }
	return present(ctx, c, document, result, cmp.Or(err, c.failedStudies(page.Studies)))
}

// failedStudies tells of each one that failed, and returns errStudyFailed if any did.
func (c *Call) failedStudies(studies []report.Study) (err error) {
	for _, s := range studies {
		if s.Failure != nil && c.outcome == nil {
			c.Notef("%s: the study %q failed: %v", c.program.Name, s.Title, s.Failure)
			err = errStudyFailed
		}
	}
	return err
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
	if against := c.flags.Lookup("against").Value.String(); against != "" {
		flag("--against", inspect.Portable(against, []string{c.Args[0], against}))
	}
	for _, variant := range c.shared.variants {
		words = append(words, "--variant", variant)
	}
	for _, set := range c.scenario.Set {
		flag("--set", set.Path+"="+set.Value)
	}
	flag("--players", c.shared.players)
	flag("--monsters", c.shared.monsters)
	flag("--skill", c.shared.skill)
	flag("--monster-skill", c.shared.monsterSkill)
	flag("--rollouts", strconv.FormatInt(c.shared.rollouts, 10))
	flag("-n", strconv.FormatInt(c.shared.fights, 10))
	flag("--precision", strconv.FormatFloat(c.shared.precision, 'f', -1, 64))
	if auto, _ := c.flags.GetBool("auto"); auto {
		words = append(words, "--auto")
	}
	words = append(words, "--seed", strconv.FormatUint(c.shared.seed, 10))
	return shell.Join(words...)
}
