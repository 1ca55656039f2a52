package sim

import "context"

// A Pool is the [Runner] that uses this machine. The zero Pool uses every core.
type Pool struct {
	Workers int

	// Progress, unless nil, hears now and then how many of a call's fights are
	// done, and last when the call ends. Calls do not overlap.
	Progress func(done, total int64)
}

// Run implements [Runner].
func (p Pool) Run(ctx context.Context, jobs []Job) ([]Tally, error) { return nil, errPending }
