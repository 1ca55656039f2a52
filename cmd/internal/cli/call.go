package cli

import (
	"fmt"
	"math/rand/v2"

	"github.com/spf13/pflag"

	"github.com/oddsmith/oddsmith/analysis"
	"github.com/oddsmith/oddsmith/report/files"
	"github.com/oddsmith/oddsmith/sim"
)

// A Call is one run of a command, with its flags parsed.
type Call struct {
	Streams
	Args []string // what is left after the flags

	// For a command that takes a game: its encounter, with the shared flags applied.
	scenario sim.Scenario
	outline  *sim.Outline

	program  Options
	command  Command
	flags    *pflag.FlagSet
	shared   sharedFlags
	runner   sim.Runner
	guard    files.Guard
	warnings []string // those that were printed
	progress progress
	unread   bool // standard output is a pipe that its reader has closed
}

// Given reports whether a flag was on the command line.
func (c *Call) Given(flag string) bool { return c.flags.Changed(flag) }

// Progress hears how many of the fights of a Runner's call are done, as [sim.Pool.Progress] does.
func (c *Call) Progress(done, total int64) { c.progress.report(done, total) }

// Notef prints a line on standard error, clear of the progress bar.
func (c *Call) Notef(format string, args ...any) {
	c.progress.above(c.Err, fmt.Sprintf(format, args...)+"\n")
}

// warn prints warnings about the rules.
func (c *Call) warn(warnings []sim.Problem) {
	for _, w := range warnings {
		c.warnings = append(c.warnings, w.Message)
		w.Message = "warning: " + w.Message
		c.Notef("%s", w)
	}
}

// options are the shared flags as a study takes them.
func (c *Call) options() analysis.Options {
	return analysis.Options{
		Runner:    c.progress.follow(c.runner),
		Workers:   c.shared.workers,
		Seed:      c.shared.seed,
		Fights:    c.shared.fights,
		Precision: c.shared.precision,
		Exact:     c.shared.exact,
	}
}

// seedOrDrawn is --seed if it was given, and else a new seed that is short enough to type again.
func (c *Call) seedOrDrawn() uint64 {
	if c.Given("seed") {
		return c.shared.seed
	}
	return rand.Uint64N(1_000_000)
}
