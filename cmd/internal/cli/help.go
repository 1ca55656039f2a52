package cli

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/pflag"
)

func helpCommand() Command {
	return Command{
		Name:     "help",
		Summary:  "Describe a command",
		Args:     "[COMMAND]",
		Examples: []string{"help run"},
		Setup: func(*pflag.FlagSet) Action {
			return func(_ context.Context, c *Call) error {
				if len(c.Args) == 0 {
					return c.print(c.overview())
				}
				cmd, err := c.findCommand(c.Args[0])
				if err != nil {
					return err
				}
				c.prepare(cmd)
				return c.print(c.help())
			}
		},
	}
}

// overview lists the commands.
func (c *Call) overview() string {
	var b strings.Builder
	name := c.program.Name
	fmt.Fprintf(&b, "Oddsmith fights your game's combat millions of times, and tells you how it is balanced.\n\n")
	fmt.Fprintf(&b, "Usage: %s COMMAND GAME [ENCOUNTER] [flags]\n\nCommands:\n", name)
	for _, cmd := range c.program.Commands {
		fmt.Fprintf(&b, "  %-11s %s\n", cmd.Name, cmd.Summary)
	}
	fmt.Fprintf(&b, "\nGAME is a rules file, or one of %s.\n\n", strings.Join(builtIn(), ", "))
	fmt.Fprintf(&b, "Example:\n  %s %s\n\nFor a command's flags: %[1]s COMMAND --help\n", name, c.program.Commands[0].Examples[0])
	return b.String()
}

// help describes the command that has been prepared.
func (c *Call) help() string {
	var b strings.Builder
	cmd := c.command
	usage := strings.Fields(c.program.Name + " " + cmd.Name + " " + cmd.args())
	if c.flags.HasAvailableFlags() {
		usage = append(usage, "[flags]")
	}
	fmt.Fprintf(&b, "%s\n\nUsage: %s\n", cmd.Summary, strings.Join(usage, " "))
	if cmd.About != "" {
		fmt.Fprintf(&b, "\n%s\n", strings.TrimSpace(cmd.About))
	}
	b.WriteString("\nExamples:\n")
	for _, example := range cmd.Examples {
		fmt.Fprintf(&b, "  %s %s\n", c.program.Name, example)
	}
	b.WriteString(c.flagSection("Flags", false))
	b.WriteString(c.flagSection("Shared flags", true))
	return b.String()
}

func (c *Call) flagSection(title string, shared bool) string {
	section := pflag.NewFlagSet("", pflag.ContinueOnError)
	section.SortFlags = false
	c.flags.VisitAll(func(f *pflag.Flag) {
		if _, marked := f.Annotations[sharedMark]; marked == shared {
			plain := *f
			if f.Value.Type() == "bool" {
				plain.Value, plain.DefValue, plain.NoOptDefVal = valueless{}, "", ""
			}
			section.AddFlag(&plain)
		}
	})
	if !section.HasAvailableFlags() {
		return ""
	}
	const columns = 80
	return fmt.Sprintf("\n%s:\n%s", title, section.FlagUsagesWrapped(columns))
}

// valueless stands for a switch in the help, which would otherwise read --json[=true|false].
type valueless struct{ parser }

func (valueless) Type() string { return "" }
