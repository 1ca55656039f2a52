package sim

import "context"

// A Job asks for the fights of a scenario with indexes from First to First+Fights-1.
type Job struct {
	Scenario      Scenario
	Seed          uint64
	First, Fights int64

	// Fights with an index below Detail are also tallied unit by unit.
	Detail int64

	// Base, unless nil, is fought on the same seed and indexes, and tallied in Tally.Pair.
	Base *Scenario
}

// A Runner fights jobs and returns a tally for each, in order.
//
// If ctx ends first, it returns the tallies of the fights that were finished,
// with ctx's error. A fault in the rules is returned as [Problems].
type Runner interface {
	Run(ctx context.Context, jobs []Job) ([]Tally, error)
}
