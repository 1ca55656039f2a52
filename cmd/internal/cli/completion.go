package cli

import (
	"context"
	"strings"

	"github.com/spf13/pflag"

	"github.com/oddsmith/oddsmith/sim/inspect"
)

var shellNames = []string{"bash", "zsh", "fish", "powershell"}

func completionCommand() Command {
	return Command{
		Name:    "completion",
		Summary: "Print the completion script for bash, zsh, fish or PowerShell",
		About: `It completes commands, flags and games, and a game's encounters, variants and paths.
Load it from ~/.bashrc, ~/.zshrc, ~/.config/fish/config.fish or $PROFILE.`,
		Args: "[SHELL]",
		Examples: []string{
			"completion bash > ~/.oddsmith.bash",
			"completion fish | source",
			"completion powershell | Out-String | Invoke-Expression",
		},
		Setup: func(*pflag.FlagSet) Action {
			return func(_ context.Context, c *Call) error {
				if len(c.Args) == 0 {
					return Usagef("completion needs a SHELL: %s", strings.Join(shellNames, ", "))
				}
				root, out := c.parsed.Root(), c.parsed.OutOrStdout()
				switch shell, err := inspect.FindName("shell", c.Args[0], shellNames); shell {
				case "bash":
					return root.GenBashCompletionV2(out, true)
				case "zsh":
					return root.GenZshCompletion(out)
				case "fish":
					return root.GenFishCompletion(out, true)
				case "powershell":
					return root.GenPowerShellCompletionWithDesc(out)
				default:
					return Usagef("%v", err)
				}
			}
		},
	}
}
