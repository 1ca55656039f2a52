// Package cluster is a [sim.Runner] on Temporal, and the worker that serves it.
//
// One call of the Runner is a batch, whose fights are numbered through, job after
// job. A workflow cuts them into shards, and each shard is an activity. The
// workflow's history is the only store: workers read the batch from its first event,
// and the client adds up the tallies in its later ones. So the rules are not sent
// with each shard, no payload holds all the tallies, and a client that comes late
// reads the same as one that was there from the start.
//
// The package depends on sim and cli. No other package may depend on Temporal.
package cluster

import (
	"context"
	"runtime"

	"github.com/spf13/pflag"

	"github.com/oddsmith/oddsmith/cmd/internal/cli"
	"github.com/oddsmith/oddsmith/sim"
)

const programName = "oddsmith-cluster"

// Program returns what turns the command line into that of oddsmith-cluster.
func Program() cli.Options {
	var flags connectionFlags
	return cli.Options{
		Name:     programName,
		Commands: []cli.Command{workerCommand(&flags)},
		Flags:    flags.declare,
		Runner: func(c *cli.Call) (sim.Runner, error) {
			to, err := flags.resolve()
			if err != nil {
				return nil, err
			}
			return newRunner(to, c), nil
		},
	}
}

func workerCommand(connection *connectionFlags) cli.Command {
	return cli.Command{
		Name:    "worker",
		Summary: "Lend this machine's cores to the cluster",
		About: `A worker needs no files: the rules come with each study. Start and stop
workers at any time; a shard that one leaves unfinished goes to another.`,
		Examples: []string{"worker", "worker --address temporal.example.com:7233 -j 8"},
		Setup: func(flags *pflag.FlagSet) cli.Action {
			cores := flags.IntP("workers", "j", 0, "use `N` cores (default: all)")
			return func(ctx context.Context, c *cli.Call) error {
				if !c.Given("workers") {
					*cores = runtime.GOMAXPROCS(0)
				}
				if *cores < 1 {
					return cli.Usagef("--workers must be 1 or more, not %d", *cores)
				}
				to, err := connection.resolve()
				if err != nil {
					return err
				}
				return serve(ctx, to, *cores, usualTimeout, c)
			}
		},
	}
}

// A console is where the user is told how things stand.
type console interface {
	Notef(format string, args ...any)
	Progress(done, total int64)
}
