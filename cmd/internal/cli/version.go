package cli

import (
	"context"
	"fmt"
	"runtime/debug"

	"github.com/spf13/pflag"

	"github.com/oddsmith/oddsmith/sim"
)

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
