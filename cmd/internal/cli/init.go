package cli

import (
	"context"
	_ "embed"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/pflag"

	"github.com/oddsmith/oddsmith/cmd/internal/shell"
	"github.com/oddsmith/oddsmith/configs"
	"github.com/oddsmith/oddsmith/report/files"
	"github.com/oddsmith/oddsmith/sim/inspect"
)

//go:embed starter.yaml
var starter []byte

// schemaFile lies beside a new game, so that an editor needs no network to find it.
const schemaFile = "oddsmith.schema.json"

func initCommand() Command {
	return Command{
		Name:    "init",
		Summary: "Write a starter game",
		About: `FILE is game.yaml unless you name another. Beside it goes ` + schemaFile + `,
which gives editors completion. No file is replaced without --force.`,
		Args:     "[FILE]",
		Examples: []string{"init my-game.yaml", "init brothers.yaml --from marco-and-luis"},
		Setup: func(flags *pflag.FlagSet) Action {
			var from string
			flags.Var(textValue(&from), "from", "start from a copy of the built-in `GAME`")
			force := flags.Bool("force", false, "replace files that exist")
			return func(ctx context.Context, c *Call) error {
				path := "game.yaml"
				if len(c.Args) > 0 {
					path = c.Args[0]
				}
				return c.startGame(ctx, path, from, *force)
			}
		},
	}
}

func (c *Call) startGame(ctx context.Context, path, from string, force bool) error {
	rules, parts, err := starterFrom(from)
	if err != nil {
		return err
	}
	if path == "" || os.IsPathSeparator(path[len(path)-1]) {
		return Usagef("init needs the name of a file, such as %s", filepath.Join(path, "game.yaml"))
	}
	folder, _ := filepath.Split(path)
	all := []files.File{{Path: path, Content: append([]byte("# yaml-language-server: $schema="+schemaFile+"\n"), rules...)}}
	for _, part := range parts {
		all = append(all, files.File{Path: folder + filepath.FromSlash(part.Path), Content: part.Content})
	}
	if _, err := os.Lstat(folder + schemaFile); err != nil || force {
		all = append(all, files.File{Path: folder + schemaFile, Content: inspect.Schema()})
	}
	if err := (files.Guard{Force: force}).Create(ctx, all); err != nil {
		return c.unwritten(path, err)
	}
	next := shell.Join(c.program.Name, "run", path)
	return c.print(fmt.Sprintf("Wrote %s. Edit it, and see the odds with:\n  %s\n", path, next))
}

// starterFrom returns the rules to start from, and the includes and sheets that they need.
func starterFrom(from string) (rules []byte, parts []files.File, err error) {
	if from == "" {
		return starter, nil, nil
	}
	name, err := inspect.FindName("built-in game", from, builtIn())
	if err != nil {
		return nil, nil, err
	}
	game, err := loadBuiltIn(name)
	if err != nil {
		return nil, nil, err
	}
	for _, file := range game.Files() {
		content, err := configs.Files.ReadFile(file)
		if err != nil {
			return nil, nil, err
		}
		parts = append(parts, files.File{Path: file, Content: content})
	}
	return parts[0].Content, parts[1:], nil
}
