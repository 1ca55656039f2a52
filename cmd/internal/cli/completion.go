package cli

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/oddsmith/oddsmith/cmd/internal/workspace"
	"github.com/oddsmith/oddsmith/sim"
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

// completeWith has cobra complete a command's arguments and the values of its flags,
// going by the word that the help has for each, such as ENCOUNTER.
func completeWith(sub *cobra.Command, cmd Command) {
	sub.ValidArgsFunction = func(_ *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
		kinds := strings.Fields(cmd.args())
		if len(args) >= len(kinds) {
			return fitting(nil, typed)
		}
		return complete(sub, strings.Trim(kinds[len(args)], "[]"), args, typed)
	}
	sub.Flags().VisitAll(func(f *pflag.Flag) {
		kind, _ := pflag.UnquoteUsage(f)
		switch {
		case strings.HasSuffix(f.Name, "variant"):
			kind = "VARIANT"
		case f.Name == "unit":
			kind = "MEMBERS"
		case kind == "GAME":
			kind = "BUILT-IN"
		}
		offer := func(_ *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
			if choice, ok := f.Value.(choiceValue); ok {
				return fitting(choice.words, typed)
			}
			return complete(sub, kind, args, typed)
		}
		_ = sub.RegisterFlagCompletionFunc(f.Name, offer) // it fails only for a flag that is unknown, or has one
	})
}

func complete(sub *cobra.Command, kind string, args []string, typed string) ([]string, cobra.ShellCompDirective) {
	var offers []string
	switch {
	case kind == "DIR":
		return nil, cobra.ShellCompDirectiveFilterDirs
	case kind == "FILE", kind == "GAME" && strings.HasPrefix(typed, "~"):
		return nil, cobra.ShellCompDirectiveDefault
	case kind == "GAME":
		offers = append(workspace.BuiltIn(), gameFileOffers(typed)...)
	case kind == "BUILT-IN":
		offers = workspace.BuiltIn()
	case kind == "SHELL":
		offers = shellNames
	case kind == "COMMAND":
		for _, other := range sub.Root().Commands() {
			if !other.Hidden {
				offers = append(offers, other.Name())
			}
		}
	case len(args) > 0:
		if game, _, err := workspace.Load(args[0]); err == nil {
			offers = gameOffers(sim.Scenario{Game: game, Encounter: append(args, "")[1]}, kind, typed)
		}
	}
	return fitting(offers, typed)
}

// fitting keeps the offers that start as typed. One that ends in "=" or "/" is only the start of a word.
func fitting(offers []string, typed string) (fit []string, directive cobra.ShellCompDirective) {
	directive = cobra.ShellCompDirectiveNoFileComp
	for _, offer := range offers {
		if !strings.HasPrefix(offer, typed) || shown(offer) != offer {
			continue
		}
		fit = append(fit, offer)
		if strings.HasSuffix(offer, "=") || strings.HasSuffix(offer, "/") {
			directive |= cobra.ShellCompDirectiveNoSpace
		}
	}
	return fit, directive
}

// gameOffers lists the names of some kind that a game defines.
func gameOffers(s sim.Scenario, kind, typed string) []string {
	outline, err := s.Outline()
	if err != nil {
		return nil
	}
	var offers []string
	switch kind {
	case "ENCOUNTER":
		return outline.Encounters
	case "VARIANT":
		return outline.Variants
	case "MEMBERS", "UNITS":
		return outline.Units
	case "UNIT.GROUP":
		for _, member := range slices.Concat(outline.Players, slices.Concat(outline.Waves...)) {
			for _, unit := range member.Units {
				offers = append(offers, affixed(unit+".", member.Groups)...)
			}
		}
	case "PATH=VALUE", "PATH=RANGE":
		places, _ := inspect.Places(s) // none, if they cannot be listed
		for _, p := range places {
			offers = append(offers, shortPath(p.Path, typed)+"=")
		}
	}
	slices.Sort(offers)
	return slices.Compact(offers)
}

// shortPath returns the longest ending of a path that starts as typed, or else the path.
func shortPath(path, typed string) string {
	for ending, more := path, true; more; _, ending, more = strings.Cut(ending, ".") {
		if strings.HasPrefix(ending, typed) && (strings.Contains(ending, ".") || strings.HasPrefix(path, "params.")) {
			return ending
		}
	}
	return path
}

// gameFileOffers lists the rules files and folders of the folder that is being typed.
func gameFileOffers(typed string) []string {
	folder, _ := filepath.Split(typed)
	var offers []string
	for _, file := range workspace.RulesFiles(folder + ".") {
		offers = append(offers, filepath.Base(file))
	}
	entries, _ := os.ReadDir(folder + ".") // none, if it cannot be read
	for _, entry := range entries {
		if entry.IsDir() && !strings.HasPrefix(entry.Name(), ".") {
			offers = append(offers, entry.Name()+"/")
		}
	}
	return affixed(folder, offers)
}

func affixed(prefix string, words []string) []string {
	joined := make([]string, len(words))
	for i, word := range words {
		joined[i] = prefix + word
	}
	return joined
}
