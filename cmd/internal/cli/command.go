package cli

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/oddsmith/oddsmith/cmd/internal/workspace"
	"github.com/oddsmith/oddsmith/report"
	"github.com/oddsmith/oddsmith/sim/inspect"
)

// A Command is one verb of the command line.
type Command struct {
	Name     string
	Summary  string   // one line, for the list of commands
	About    string   // more, for its own help
	Examples []string // command lines, without the program's name

	// Game says that the command takes GAME [ENCOUNTER] and the shared flags. Its
	// action then finds the game loaded and checked.
	Game bool

	// Args names the arguments of any other command, as in "SHELL" or "[GAME]".
	Args string

	Hide        []string // shared flags that mean nothing to it: taken, but left out of its help
	Exact       bool     // it takes --exact
	Watch       bool     // it takes --watch
	Roams       bool     // it also fights other encounters, units or traits, so no change is known to be idle
	Studies     bool     // it refuses a game whose studies have a mistake
	Several     bool     // its ENCOUNTER may be a,b,c or all, which are then in the workspace's Encounters
	Interactive bool     // it draws on the terminal itself, so there is no progress bar

	// Folder has the path and the page of a command that writes files even without --out.
	Folder report.Folder

	// Setup declares the command's own flags, and returns what to do once they are parsed.
	Setup func(*pflag.FlagSet) Action
}

// An Action does a command's work. Its error decides the exit code: see [Call.finish].
type Action func(context.Context, *Call) error

func (cmd Command) args() string {
	if cmd.Game {
		return "GAME [ENCOUNTER]"
	}
	return cmd.Args
}

func init() {
	cobra.EnableCommandSorting, cobra.EnableCaseInsensitive = false, true
	cobra.MousetrapHelpText = "" // a double-click opens the workbench
}

// root builds the program's commands.
func (c *Call) root() *cobra.Command {
	root := &cobra.Command{
		Use:               c.program.Name,
		SilenceErrors:     true,
		SilenceUsage:      true,
		CompletionOptions: cobra.CompletionOptions{DisableDefaultCmd: true},

		// The root runs only if no command was found, to say why.
		DisableFlagParsing: true,
		Args:               cobra.ArbitraryArgs,
		RunE:               c.noCommand,
	}
	root.CompletionOptions.SetDefaultShellCompDirective(cobra.ShellCompDirectiveNoFileComp)
	if c.program.Flags != nil {
		root.PersistentFlags().SortFlags = false
		c.program.Flags(root.PersistentFlags())
	}
	for _, cmd := range c.program.Commands {
		sub := c.subcommand(cmd, root.PersistentFlags())
		root.AddCommand(sub)
		if cmd.Name == "help" {
			root.SetHelpCommand(sub)
		}
	}
	describeRoot(root, c.program.Commands[0].Examples[0])
	return root
}

func (c *Call) noCommand(root *cobra.Command, args []string) error {
	switch {
	case len(args) == 0:
		root.SetOut(c.Err)
		return cmp.Or(root.Help(), error(exitWith(exitBadInput)))
	case strings.HasPrefix(args[0], "-"):
		return Usagef("the command comes before %s, as in: %s run GAME %[1]s", args[0], c.program.Name)
	}
	_, err := findCommand(root, args[0])
	return cmp.Or(err, Usagef("unknown command %q", args[0]))
}

func findCommand(root *cobra.Command, written string) (*cobra.Command, error) {
	var names []string
	for _, sub := range root.Commands() {
		names = append(names, sub.Name())
	}
	name, err := inspect.FindName("command", written, names)
	if err != nil {
		return nil, Usagef("%v", err)
	}
	return root.Commands()[slices.Index(names, name)], nil
}

// subcommand declares a command and its flags. everywhere are those that the program gives every command.
func (c *Call) subcommand(cmd Command, everywhere *pflag.FlagSet) *cobra.Command {
	sub := &cobra.Command{Use: strings.TrimSpace(cmd.Name + " " + cmd.args()), Short: cmd.Summary}
	sub.Long = strings.TrimSpace(cmd.About)
	for _, example := range cmd.Examples {
		sub.Example += "  " + c.program.Name + " " + example + "\n"
	}
	flags := sub.Flags()
	flags.SortFlags = false
	action := c.declare(cmd, flags)
	completeWith(sub, cmd)
	flags.AddFlagSet(everywhere)
	flags.BoolP("help", "h", false, "describe the command")

	sub.SetHelpTemplate(commandHelp)
	sub.SetFlagErrorFunc(func(_ *cobra.Command, err error) error {
		c.command = cmd
		return flagError(sub, err)
	})
	sub.RunE = func(_ *cobra.Command, args []string) error {
		c.command, c.parsed, c.flags, c.Args = cmd, sub, flags, args
		if err := cmd.checkArgs(args); err != nil {
			return err
		}
		if cmd.Game {
			return c.withGame(sub.Context(), action)
		}
		return action(sub.Context(), c)
	}
	return sub
}

// declare adds a command's own flags and the shared ones to a set.
func (c *Call) declare(cmd Command, flags *pflag.FlagSet) Action {
	action := cmd.Setup(flags)
	if cmd.Exact {
		flags.BoolVar(&c.shared.exact, "exact", false, "solve the fight exactly, without sampling; small fights only")
	}
	if cmd.Watch {
		flags.BoolVar(&c.shared.watch, "watch", false, "run again whenever the game's files are saved")
	}
	if cmd.Game {
		flags.AddFlagSet(c.shared.declare(cmd.Hide))
	}
	return action
}

func (cmd Command) checkArgs(args []string) error {
	names := strings.Fields(cmd.args())
	switch {
	case len(args) > len(names):
		return Usagef("unexpected argument %q; a value with spaces in it needs quotes", args[len(names)])
	case len(args) == len(names) || strings.HasPrefix(names[len(args)], "["):
		return nil
	case cmd.Game:
		return Usagef("%s needs a GAME: a rules file, or one of %s", cmd.Name, strings.Join(workspace.BuiltIn(), ", "))
	}
	return Usagef("%s needs a %s", cmd.Name, names[len(args)])
}
