package cli

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/spf13/pflag"

	"github.com/oddsmith/oddsmith/configs"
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
which gives editors completion. No file is ever overwritten.`,
		Args:     "[FILE]",
		Examples: []string{"init my-game.yaml", "init brothers.yaml --from marco-and-luis"},
		Setup: func(flags *pflag.FlagSet) Action {
			var from string
			flags.Var(textValue(&from), "from", "start from a copy of the built-in `GAME`")
			return func(_ context.Context, c *Call) error {
				path := "game.yaml"
				if len(c.Args) > 0 {
					path = c.Args[0]
				}
				return c.startGame(path, from)
			}
		},
	}
}

func (c *Call) startGame(path, from string) error {
	rules, parts, err := starterFrom(from)
	if err != nil {
		return err
	}
	if path == "" || os.IsPathSeparator(path[len(path)-1]) {
		return Usagef("init needs the name of a file, such as %s", filepath.Join(path, "game.yaml"))
	}
	folder := filepath.Dir(path)
	files := []newFile{{path, append([]byte("# yaml-language-server: $schema="+schemaFile+"\n"), rules...)}}
	for _, part := range parts {
		files = append(files, newFile{filepath.Join(folder, filepath.FromSlash(part.path)), part.content})
	}
	for _, file := range files {
		if _, err := os.Lstat(file.path); err == nil {
			return refusef("%s already exists, and init never overwrites; name another file or folder", file.path)
		}
	}
	files = append(files, newFile{filepath.Join(folder, schemaFile), inspect.Schema()})
	for i, file := range files {
		err := os.MkdirAll(filepath.Dir(file.path), 0o777)
		if err == nil {
			err = create(file.path, file.content)
		}
		if isSchema := i == len(files)-1; err != nil && !(isSchema && errors.Is(err, fs.ErrExist)) {
			return cannotWrite(file.path, err)
		}
	}
	return c.print(fmt.Sprintf("Wrote %s. Edit it, and see the odds with:\n  %s run %[1]s\n", path, c.program.Name))
}

type newFile struct {
	path    string
	content []byte
}

// starterFrom returns the rules to start from, and the includes and sheets that they need.
func starterFrom(from string) (rules []byte, parts []newFile, err error) {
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
		parts = append(parts, newFile{file, content})
	}
	return parts[0].content, parts[1:], nil
}
