package workspace

import (
	"context"

	"github.com/oddsmith/oddsmith/report"
	"github.com/oddsmith/oddsmith/sim"
)

// A Task is a command by its name, with an encounter and flags as a command line has them.
type Task struct {
	Command   string
	Encounter string // empty for that of the workspace
	Flags     []Flag // a repeatable one may come several times

	// Against, unless nil, takes the place of the file that --against would name.
	Against *sim.Game
}

// A Study is a task that a game keeps under a title.
type Study struct {
	Title, About string
	Task         Task
}

// A Flag is a flag's long name, without dashes, and its value: "true" for one that takes none.
type Flag struct{ Name, Value string }

// An Outcome is what a task would have printed.
type Outcome struct {
	Document *report.Document
	Result   any           // the result of package analysis that the document presents
	Warnings []sim.Problem // about the rules, as in the document's JSON
	Missed   bool          // a goal was missed or undecided, or a target was out of reach
}

// A Performer runs a task on a workspace's game, with its changes, runner, seed and effort, unless the task's
// flags say otherwise. It prints nothing, and refuses a flag that writes, opens or watches a file.
//
// Bad input is [sim.Problems]. If ctx ends, the outcome holds what was finished, if anything, beside ctx's error.
type Performer func(ctx context.Context, on *Workspace, task Task) (Outcome, error)
