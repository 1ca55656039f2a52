package cli

import (
	"context"
	"errors"
	"io"
	"strings"

	"github.com/spf13/pflag"

	"github.com/oddsmith/oddsmith/report"
	"github.com/oddsmith/oddsmith/sim"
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

// findCommand returns the program's command of that name.
func (c *Call) findCommand(written string) (Command, error) {
	byName := map[string]Command{}
	var names []string
	for _, cmd := range c.program.Commands {
		byName[cmd.Name], names = cmd, append(names, cmd.Name)
	}
	name, err := inspect.FindName("command", written, names)
	if err != nil {
		return Command{}, Usagef("%v", err)
	}
	return byName[name], nil
}

// dispatch finds the command, parses its flags and runs it.
func (c *Call) dispatch(ctx context.Context, args []string) error {
	if len(args) == 0 {
		_, _ = io.WriteString(c.Err, c.overview())
		return exitWith(exitBadInput)
	}
	name := args[0]
	switch {
	case name == "-h" || name == "--help":
		name = "help"
	case name == "--version":
		name = "version"
	case strings.HasPrefix(name, "-"):
		return Usagef("the command comes before %s, as in: %s run GAME %[1]s", name, c.program.Name)
	}
	cmd, err := c.findCommand(name)
	if err != nil {
		return err
	}
	action := c.prepare(cmd)
	switch err := c.flags.Parse(args[1:]); {
	case errors.Is(err, pflag.ErrHelp):
		return c.print(c.help())
	case err != nil:
		return c.flagError(err)
	}
	c.Args = c.flags.Args()
	if err := c.checkArgs(); err != nil {
		return err
	}
	if !cmd.Game {
		return action(ctx, c)
	}
	return c.withGame(ctx, action)
}

// prepare declares every flag of a command.
func (c *Call) prepare(cmd Command) Action {
	c.command = cmd
	c.flags = pflag.NewFlagSet(cmd.Name, pflag.ContinueOnError)
	c.flags.SortFlags = false
	c.flags.SetOutput(io.Discard)
	c.flags.Usage = func() {}
	action := cmd.Setup(c.flags)
	if cmd.Exact {
		c.flags.BoolVar(&c.shared.exact, "exact", false, "solve the fight exactly, without sampling; small fights only")
	}
	if cmd.Watch {
		c.flags.BoolVar(&c.shared.watch, "watch", false, "run again whenever the game's files are saved")
	}
	if cmd.Game {
		c.flags.AddFlagSet(c.shared.declare(cmd.Hide))
	}
	if c.program.Flags != nil {
		c.program.Flags(c.flags)
	}
	return action
}

func (c *Call) checkArgs() error {
	names := strings.Fields(c.command.args())
	if len(c.Args) > len(names) && !c.Given("for") { // completion is given a whole command line
		return Usagef("unexpected argument %q; a value with spaces in it needs quotes", c.Args[len(names)])
	}
	if len(c.Args) >= len(names) || strings.HasPrefix(names[len(c.Args)], "[") {
		return nil
	}
	if c.command.Game {
		return Usagef("%s needs a GAME: a rules file, or one of %s", c.command.Name, strings.Join(builtIn(), ", "))
	}
	return Usagef("%s needs a %s", c.command.Name, names[len(c.Args)])
}

// withGame runs a command that takes a game.
func (c *Call) withGame(ctx context.Context, action Action) error {
	c.runner = sim.Pool{Workers: c.shared.workers, Progress: c.Progress}
	if c.program.Runner != nil {
		runner, err := c.program.Runner(c)
		if err != nil {
			return err
		}
		if closer, ok := runner.(io.Closer); ok {
			defer closer.Close()
		}
		c.runner = runner
	}
	if c.shared.watch {
		return c.watch(ctx, action)
	}
	return c.once(ctx, action)
}

// once loads the game, tries the places to write to, and only then acts.
func (c *Call) once(ctx context.Context, action Action) error {
	defer c.progress.stop()
	if !c.command.Interactive {
		c.progress.start(c.Err)
	}
	if err := c.load(ctx); err != nil {
		return err
	}
	if err := c.guardInputs(); err != nil {
		return err
	}
	if err := c.checkOutputs(); err != nil {
		return err
	}
	return action(ctx, c)
}
