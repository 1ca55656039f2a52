package cli

import (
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
