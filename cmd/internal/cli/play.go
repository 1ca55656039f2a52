package cli

import (
	"context"
	"os"

	"github.com/spf13/pflag"
	"golang.org/x/term"

	"github.com/oddsmith/oddsmith/analysis"
	"github.com/oddsmith/oddsmith/cmd/internal/play"
	"github.com/oddsmith/oddsmith/cmd/internal/shell"
)

func playCommand() Command {
	return Command{
		Name:    "play",
		Summary: "Take the players' side in the terminal",
		About: "You stand in for the players' tactics, with the live chance of winning in view. ? lists the keys.\n" +
			"Without --seed it draws a new seed, and prints it.",
		Examples:    []string{"play attack-the-monsters --name Ada", "play scombat melee --seed 7"},
		Game:        true,
		Hide:        []string{"precision", "json", "out", "font", "force"},
		Interactive: true,
		Setup: func(flags *pflag.FlagSet) Action {
			var o play.Options
			flags.Var(textValue(&o.Name), "name", "call the first player `TEXT`")
			return func(ctx context.Context, c *Call) error {
				instead := shell.Join(append([]string{c.program.Name, "fight"}, c.Args...)...)
				if c.Given("json") || c.Given("out") {
					return refusef("play has no result to write; for a fight as JSON or as files, use: %s", instead)
				}
				in, _ := c.In.(*os.File)
				out, _ := c.Out.(*os.File)
				if !isTerminal(in) || !isTerminal(out) || os.Getenv("TERM") == "dumb" {
					return refusef("play needs a terminal; to read a fight blow by blow, use: %s", instead)
				}
				o.Scenario = c.scenario
				o.Study = analysis.Options{Seed: c.seedOrDrawn(), Fights: c.shared.fights, Workers: c.shared.workers}
				fights, err := play.Run(ctx, in, out, o)
				for _, fight := range fights {
					if failed := c.print(fight + "\n"); failed != nil {
						return failed
					}
				}
				return err
			}
		},
	}
}

func isTerminal(f *os.File) bool { return f != nil && term.IsTerminal(int(f.Fd())) }
