package cli

import (
	"context"
	"slices"
	"strings"

	"github.com/pkg/browser"
	"github.com/spf13/pflag"

	"github.com/oddsmith/oddsmith/cmd/internal/workbench"
	"github.com/oddsmith/oddsmith/cmd/internal/workbench/protocol"
	"github.com/oddsmith/oddsmith/cmd/internal/workspace"
	"github.com/oddsmith/oddsmith/sim"
	"github.com/oddsmith/oddsmith/sim/inspect"
)

func workbenchCommand() Command {
	return Command{
		Name:    "workbench",
		Summary: "Change a number and watch the odds move, in a browser",
		About: "GAME is a rules file, a built-in game to start from, or a folder. It prints the page's address, which\n" +
			"works on this computer alone, and runs until Ctrl-C. No file of the game changes until you save.",
		Args:     "[GAME]",
		Examples: []string{"workbench", "workbench jrpg", "workbench my-game.yaml --port 8123 --no-open"},
		Setup: func(flags *pflag.FlagSet) Action {
			var options workbench.Options
			flags.Var(intValue(&options.Port, 0, 65535, "a whole number from 1 to 65535, or 0 for any free port"),
				"port", "listen on port `N` (default: any free one)")
			noOpen := flags.Bool("no-open", false, "only print the address, and start no browser")
			return func(ctx context.Context, c *Call) error {
				options.Game = strings.Join(c.Args, "")
				options.Commands, options.Perform, options.Studies = c.offered(), c.perform, c.keptStudies
				server, err := workbench.Listen(options)
				if err != nil {
					return err
				}
				defer server.Close()
				if err := c.print(server.Address() + "\n"); err != nil {
					return err
				}
				c.Notef("The workbench runs until Ctrl-C, or until this window is closed. Unsaved changes are kept.")
				if !*noOpen {
					if err := openWith(browser.OpenURL, server.Address()); err != nil {
						c.Notef("Cannot start a browser (%v); open the address in one yourself.", err)
					}
				}
				return server.Serve(ctx)
			}
		},
	}
}

// offered describes the commands that [Call.perform] runs, with the flags that matter to a result.
func (c *Call) offered() (commands []protocol.Command) {
	for _, cmd := range c.program.Commands {
		if !cmd.Game || cmd.Interactive {
			continue
		}
		described := protocol.Command{Name: cmd.Name, Summary: cmd.Summary}
		call, _ := c.callOf(cmd.Name)
		call.flags.SortFlags = false
		call.flags.VisitAll(func(f *pflag.Flag) {
			if f.Hidden || touchesFiles(f) || slices.Contains([]string{"json", "workers"}, f.Name) {
				return
			}
			kind, usage := pflag.UnquoteUsage(f)
			_, shared := f.Annotations[sharedMark]
			described.Flags = append(described.Flags,
				protocol.Flag{Name: f.Name, Kind: kind, Usage: usage, Repeatable: repeats(f), Shared: shared})
		})
		commands = append(commands, described)
	}
	return commands
}

// keptStudies is [Call.studiesIn] for a workspace.
func (c *Call) keptStudies(
	ctx context.Context, on *workspace.Workspace, rehearse bool,
) (kept []workspace.Study, _ sim.Problems) {
	all, _ := inspect.Studies(on.Scenario) // the game has loaded
	studies, problems := (&Call{program: c.program, work: on}).studiesIn(ctx, all, rehearse)
	for _, s := range studies {
		kept = append(kept, s.Study)
	}
	return kept, problems
}
