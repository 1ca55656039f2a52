package cli

import (
	"bytes"
	"context"
	"fmt"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/oddsmith/oddsmith/cmd/internal/workspace"
	"github.com/oddsmith/oddsmith/sim"
	"github.com/oddsmith/oddsmith/sim/inspect"
)

func helpCommand() Command {
	return Command{
		Name:     "help",
		Summary:  "Describe a command",
		Args:     "[COMMAND]",
		Examples: []string{"help run"},
		Setup: func(*pflag.FlagSet) Action {
			return func(_ context.Context, c *Call) (err error) {
				topic := c.parsed.Root()
				if len(c.Args) > 0 {
					topic, err = findCommand(topic, c.Args[0])
					if err != nil {
						return err
					}
				}
				return topic.Help()
			}
		},
	}
}

func describeRoot(root *cobra.Command, example string) {
	root.Long = fmt.Sprintf("GAME is a rules file, or one of %s.", strings.Join(workspace.BuiltIn(), ", "))
	root.Example = example
	root.SetHelpTemplate(`Oddsmith fights your game's combat millions of times, and tells you how it is balanced.

Usage: {{.Name}} COMMAND GAME [ENCOUNTER] [flags]

Commands:
{{range .Commands}}  {{rpad .Name 11}} {{.Short}}
{{end}}
{{.Long}}

Example:
  {{.Name}} {{.Example}}

For a command's flags: {{.Name}} COMMAND --help
`)
}

const commandHelp = `{{$own := flagUsages .Flags false}}{{$shared := flagUsages .Flags true}}{{.Short}}

Usage: {{.Root.Name}} {{.Use}}{{if or $own $shared}} [flags]{{end}}
{{with .Long}}
{{.}}
{{end}}
Examples:
{{.Example}}{{with $own}}
Flags:
{{.}}{{end}}{{with $shared}}
Shared flags:
{{.}}{{end}}`

func init() { cobra.AddTemplateFunc("flagUsages", flagUsages) }

// flagUsages lists a command's own flags, or else the shared ones.
func flagUsages(flags *pflag.FlagSet, shared bool) string {
	section := pflag.NewFlagSet("", pflag.ContinueOnError)
	section.SortFlags = false
	flags.VisitAll(func(f *pflag.Flag) {
		if _, marked := f.Annotations[sharedMark]; marked == shared && f.Name != "help" {
			plain := *f
			if f.Value.Type() == "bool" {
				plain.Value, plain.DefValue, plain.NoOptDefVal = valueless{}, "", ""
			}
			section.AddFlag(&plain)
		}
	})
	const columns = 80
	return section.FlagUsagesWrapped(columns)
}

// valueless stands for a switch in the help, which would otherwise read --json[=true|false].
type valueless struct{ parser }

func (valueless) Type() string { return "" }

func versionCommand() Command {
	return Command{
		Name:     "version",
		Summary:  "Print the version, the rules format and the engine number",
		About:    "The engine number rises whenever the same seed gives other fights.",
		Examples: []string{"version"},
		Setup: func(flags *pflag.FlagSet) Action {
			asJSON := flags.Bool("json", false, jsonUsage)
			return func(_ context.Context, c *Call) error {
				if *asJSON {
					return c.printJSON(map[string]string{"version": version()})
				}
				return c.print(fmt.Sprintf("%s %s (format %d, engine %d)\n",
					c.program.Name, version(), sim.Format, sim.Engine))
			}
		},
	}
}

// version is the module's, which the go command takes from the tag or the commit.
func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "devel"
}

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
