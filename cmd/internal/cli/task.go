package cli

import (
	"context"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/oddsmith/oddsmith/analysis"
	"github.com/oddsmith/oddsmith/cmd/internal/workspace"
	"github.com/oddsmith/oddsmith/sim"
	"github.com/oddsmith/oddsmith/sim/option"
)

// perform is the program's [workspace.Performer]. It is safe for concurrent use.
func (c *Call) perform(ctx context.Context, on *workspace.Workspace, task workspace.Task) (workspace.Outcome, error) {
	call, action, err := c.prepare(ctx, on, task)
	if err == nil {
		err = call.readStudies(ctx)
	}
	if err != nil {
		return workspace.Outcome{}, err
	}
	return call.act(ctx, action)
}

// prepare returns a task's call, with its flags set and its game loaded.
func (c *Call) prepare(ctx context.Context, on *workspace.Workspace, task workspace.Task) (*Call, Action, error) {
	if !slices.ContainsFunc(c.program.Commands, func(cmd Command) bool {
		return cmd.Name == task.Command && cmd.Game && !cmd.Interactive
	}) {
		return nil, nil, refusef("%q is no command that can be run here", task.Command)
	}
	call, action := c.callOf(task.Command)
	call.Args = []string{on.Game}
	if task.Encounter != "" {
		call.Args = append(call.Args, task.Encounter)
	}
	for _, given := range task.Flags {
		f := call.flags.Lookup(given.Name)
		switch {
		case f == nil:
			return nil, nil, refusef("%s has no flag %q", task.Command, given.Name)
		case touchesFiles(f):
			return nil, nil, refusef("--%s writes, opens or watches a file, which only a command line may", f.Name)
		}
		if invalid, ok := errors.AsType[*pflag.InvalidValueError](call.flags.Set(f.Name, given.Value)); ok {
			return nil, nil, asProblems(badValue(f, given.Value, invalid.Unwrap()))
		}
	}
	call.inherit(*on)
	if err := call.load(ctx); err != nil || task.Against == nil {
		return call, action, asProblems(err)
	}
	against := call.flags.Lookup("against")
	if against == nil {
		return nil, nil, refusef("%s compares no two games", task.Command)
	}
	*against.Value.(otherGame).game, against.Changed = task.Against, true
	return call, action, nil
}

// callOf returns a call of a command, with no flag set yet. It prints nothing.
func (c *Call) callOf(command string) (*Call, Action) {
	call := &Call{Streams: Streams{Out: io.Discard, Err: io.Discard}, program: c.program}
	call.command = c.program.Commands[slices.IndexFunc(c.program.Commands,
		func(cmd Command) bool { return cmd.Name == command })]
	call.flags, call.outcome = pflag.NewFlagSet(command, pflag.ContinueOnError), new(workspace.Outcome)
	return call, call.declare(call.command, call.flags)
}

// touchesFiles reports whether a flag writes, opens or watches a file.
func touchesFiles(f *pflag.Flag) bool {
	kind, _ := pflag.UnquoteUsage(f)
	return kind == "FILE" || kind == "DIR" || slices.Contains([]string{"write", "force", "open", "watch"}, f.Name)
}

// repeats reports whether a flag may be given more than once.
func repeats(f *pflag.Flag) bool {
	return f.Value.Type() == "stringArray" || strings.Contains(f.Usage, "repeatable")
}

// inherit takes from a workspace what the call's own flags leave open, and its command has a use for.
func (c *Call) inherit(on workspace.Workspace) {
	hidden := func(flag string) bool { return slices.Contains(c.command.Hide, flag) }
	if hidden("players") {
		on.Scenario.Players = ""
	}
	if hidden("monsters") {
		on.Scenario.Monsters = ""
	}
	if hidden("skill") {
		on.Scenario.Skill = ""
	}
	if !c.Given("seed") {
		c.shared.seed = on.Options.Seed
	}
	if !c.Given("fights") && !c.Given("precision") && !c.shared.exact && !hidden("fights") {
		c.shared.fights, c.shared.precision = on.Options.Fights, on.Options.Precision
	}
	c.loaded = &on
}

// act runs a prepared task.
func (c *Call) act(ctx context.Context, action Action) (workspace.Outcome, error) {
	ctx, c.fought = analysis.WatchFights(ctx)
	err := action(ctx, c)
	if errors.Is(err, errMissed) {
		c.outcome.Missed, err = true, nil
	}
	return *c.outcome, asProblems(err)
}

// asProblems gives every kind of bad input as [sim.Problems], and passes any other error through.
func asProblems(err error) error {
	_, misused := errors.AsType[usageError](err)
	problems, inRules := errors.AsType[sim.Problems](err)
	advice, advised := errors.AsType[*option.Error](err)
	switch {
	case inRules && (!advised || problems[0].File != ""):
		return problems
	case advised:
		return refusef("%s", option.Advise(flagSpeller{}, err.Error(), advice.Options...))
	case misused || errors.Is(err, sim.ErrTooLarge):
		return refusef("%v", err)
	}
	return err
}
