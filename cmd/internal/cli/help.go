package cli

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/oddsmith/oddsmith/cmd/internal/workspace"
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
