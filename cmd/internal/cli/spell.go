package cli

import (
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/oddsmith/oddsmith/cmd/internal/shell"
	"github.com/oddsmith/oddsmith/sim/option"
)

// flagSpeller writes the libraries' options as flags, which have the same names.
type flagSpeller struct{}

func (flagSpeller) Name(name option.Name) string {
	if name == option.Fights {
		return "-n"
	}
	return "--" + string(name)
}

func (s flagSpeller) Values(values []option.Value) []string {
	flags := make([]string, len(values))
	for i, v := range values {
		flags[i] = shell.Join(s.Name(v.Name), v.Text)
	}
	return shell.Current().Wrap(flags)
}

// placeName gives the flag in place of the label of text that came from the command line.
// The name of a file stays as it is.
func (c *Call) placeName(file string) string {
	name, path, ok := option.Labelled(file)
	if !ok {
		return file
	}
	if path != "" { // other flags than --set change a path too
		c.flags.Visit(func(f *pflag.Flag) {
			value, ok := f.Value.(interface{ pairs() []string })
			if ok && slices.ContainsFunc(value.pairs(),
				func(pair string) bool { return c.work.Split(pair).Path == path }) {
				name = option.Name(f.Name)
			}
		})
	}
	return strings.TrimSpace(flagSpeller{}.Name(name) + " " + path)
}

// copyCommand is the command that copies a built-in game to a file.
func (c *Call) copyCommand(game string) string {
	return shell.Join(c.program.Name, "init", "game.yaml", "--from", game)
}
