package cli

import (
	"context"
	"embed"
	"strings"

	"github.com/oddsmith/oddsmith/sim/inspect"
	"github.com/spf13/pflag"
)

// shells holds a script for each shell. They only relay: the program itself says what fits.
//
//go:embed shells
var shells embed.FS

var shellNames = []string{"bash", "zsh", "fish"}

func completionCommand() Command {
	return Command{
		Name:    "completion",
		Summary: "Print the script that gives bash, zsh or fish completion",
		About: `It completes commands, flags and games, and a game's encounters, variants and paths.
Load it from ~/.bashrc, ~/.zshrc or ~/.config/fish/config.fish.`,
		Args:     "[SHELL]",
		Examples: []string{"completion bash > ~/.oddsmith.bash", "completion fish | source"},
		Setup: func(flags *pflag.FlagSet) Action {
			relayed := flags.Bool("for", false, "print what can complete the last of the arguments")
			flags.Lookup("for").Hidden = true
			return func(_ context.Context, c *Call) error {
				if *relayed {
					return c.print(c.complete(c.Args))
				}
				if len(c.Args) == 0 {
					return Usagef("completion needs a SHELL: %s", strings.Join(shellNames, ", "))
				}
				shell, err := inspect.FindName("shell", c.Args[0], shellNames)
				if err != nil {
					return Usagef("%v", err)
				}
				script, err := shells.ReadFile("shells/" + shell)
				if err != nil {
					return err
				}
				name := c.program.Name
				function := strings.ReplaceAll(name, "-", "_") + "_complete"
				return c.print(strings.NewReplacer("PROGRAM", name, "FUNCTION", function).Replace(string(script)))
			}
		},
	}
}
