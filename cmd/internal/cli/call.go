package cli

import (
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/oddsmith/oddsmith/analysis"
	"github.com/oddsmith/oddsmith/cmd/internal/workspace"
	"github.com/oddsmith/oddsmith/sim"
)

// A Call is one run of a command, with its flags parsed.
type Call struct {
	Streams
	Args []string // what is left after the flags

	// For a command that takes a game: that game, and its encounter with the shared flags applied.
	work     *workspace.Workspace
	scenario sim.Scenario

	// For a task: the workspace that it is run on, and what takes the place of printing.
	loaded  *workspace.Workspace
	outcome *workspace.Outcome

	studies  []study // the game's, for a command that reads them
	program  Options
	command  Command
	parsed   *cobra.Command
	flags    *pflag.FlagSet
	shared   sharedFlags
	runner   sim.Runner
	warnings []sim.Problem        // those that were printed
	fought   func() []sim.Problem // returns the warnings that the fights have given
	progress progress
	unread   bool // standard output is a pipe that its reader has closed
}

// Given reports whether a flag was on the command line.
func (c *Call) Given(flag string) bool { return c.flags.Changed(flag) }

// Progress hears how many of the fights of a Runner's call are done, as [sim.Pool.Progress] does.
func (c *Call) Progress(done, total int64) { c.progress.meter.report(done, total) }

// Notef prints a line on standard error, clear of the progress bar.
func (c *Call) Notef(format string, args ...any) {
	c.progress.above(c.Err, fmt.Sprintf(format, args...)+"\n")
}

// warn prints warnings about the rules, each once, and keeps them for the JSON.
func (c *Call) warn(warnings []sim.Problem) {
	for _, w := range warnings {
		w.File = c.placeName(w.File)
		if slices.Contains(c.warnings, w) {
			continue
		}
		c.warnings = append(c.warnings, w)
		w.Message = "warning: " + w.Message
		c.Notef("%s", w)
	}
}

// options are the shared flags as a study takes them.
func (c *Call) options() analysis.Options { return c.work.Options }

// seedOrDrawn is --seed if it was given or inherited, and else a new seed that is short enough to type again.
func (c *Call) seedOrDrawn() uint64 {
	if c.Given("seed") || c.loaded != nil {
		return c.shared.seed
	}
	return rand.Uint64N(1_000_000)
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
	c.runner = followed{c.runner, &c.progress.meter}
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
	if err := c.readStudies(ctx); err != nil {
		return err
	}
	if err := c.checkOutputs(); err != nil {
		return err
	}
	ctx, c.fought = analysis.WatchFights(ctx)
	return action(analysis.WithProgress(ctx, c.progress.meter.setStep), c)
}

// load opens the command line's game, prints its warnings, and reads the flags that depend on it.
func (c *Call) load(ctx context.Context) (err error) {
	s := c.shared
	request := workspace.Request{
		Game: c.Args[0], Variants: s.variants, Set: s.set, Players: s.players, Monsters: s.monsters,
		Skill: sim.Skill(s.skill), MonsterSkill: sim.Skill(s.monsterSkill), Rollouts: int(s.rollouts),
		Roams: c.command.Roams || c.Given("by"), Force: s.force, Loaded: c.loaded,
		Options: analysis.Options{Runner: c.runner, Workers: s.workers},
	}
	o := &request.Options
	if c.loaded != nil { // a task has the runner, workers and effort of its workspace
		*o = c.loaded.Options
	}
	o.Seed, o.Fights, o.Precision, o.Exact = s.seed, s.fights, s.precision, s.exact
	if len(c.Args) > 1 {
		request.Encounter, request.Several = c.Args[1], c.command.Several
	}
	c.work, err = workspace.Open(ctx, request)
	if err != nil {
		return err
	}
	c.scenario, c.warnings = c.work.Scenario, nil
	c.warn(c.work.Warnings)
	return c.given(func(f *pflag.Flag) error {
		if late, ok := f.Value.(lateValue); ok {
			return late.read(c.work, f)
		}
		return nil
	})
}

// given calls visit for each flag on the command line, until one call fails.
func (c *Call) given(visit func(*pflag.Flag) error) (err error) {
	c.flags.Visit(func(f *pflag.Flag) {
		if err == nil {
			err = visit(f)
		}
	})
	return err
}
