package cli

import (
	"bytes"
	"context"

	"github.com/oddsmith/oddsmith/cmd/internal/workspace"
	"github.com/oddsmith/oddsmith/sim/inspect"
	"github.com/spf13/pflag"
)

func schemaCommand() Command {
	return Command{
		Name:    "schema",
		Summary: "Print the JSON Schema of a rules file, for editors",
		About: `An editor with the YAML language server finds it by a first line of
  # yaml-language-server: $schema=` + workspace.SchemaFile,
		Examples: []string{"schema > " + workspace.SchemaFile},
		Setup: func(*pflag.FlagSet) Action {
			return func(_ context.Context, c *Call) error {
				return c.print(string(bytes.TrimSpace(inspect.Schema())) + "\n")
			}
		},
	}
}
