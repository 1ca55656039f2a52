package cli

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/pflag"

	"github.com/oddsmith/oddsmith/cmd/internal/shell"
	"github.com/oddsmith/oddsmith/cmd/internal/workspace"
)

func initCommand() Command {
	return Command{
		Name:    "init",
		Summary: "Write a starter game",
		About: `FILE is game.yaml unless you name another. Beside it goes ` + workspace.SchemaFile + `,
which gives editors completion. No file is replaced without --force.
Without --from it also lists the built-in games, among them one for each genre.`,
		Args:     "[FILE]",
		Examples: []string{"init my-game.yaml", "init campaign.yaml --from d20"},
		Setup: func(flags *pflag.FlagSet) Action {
			var from string
			flags.Var(textValue(&from), "from", "start from a copy of the built-in `GAME`")
			force := flags.Bool("force", false, "replace files that exist")
			return func(ctx context.Context, c *Call) error {
				path := "game.yaml"
				if len(c.Args) > 0 {
					path = c.Args[0]
				}
				if path == "" || os.IsPathSeparator(path[len(path)-1]) {
					return Usagef("init needs the name of a file, such as %s", filepath.Join(path, "game.yaml"))
				}
				if err := workspace.Init(ctx, path, from, *force); err != nil {
					return c.unwritten(path, err)
				}
				next := shell.Join(c.program.Name, "run", path)
				said := fmt.Sprintf("Wrote %s. Edit it, and see the odds with:\n  %s\n", path, next)
				if from != "" {
					return c.print(said)
				}
				games, err := workspace.Games()
				if err != nil {
					return err
				}
				other := "Or start from a game of your genre, with " + c.program.Name + " init FILE --from GAME"
				return c.print(said + "\n" + section(other, games))
			}
		},
	}
}
