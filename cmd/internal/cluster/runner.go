package cluster

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"time"

	"go.temporal.io/sdk/client"

	"github.com/oddsmith/oddsmith/sim"
)

// usualTimeout is how long the server or the workers may be silent before the user is told.
const usualTimeout = 5 * time.Second

// mostLosses is how often a batch is sent again to a server that no longer knows it.
const mostLosses = 3

// A runner is the [sim.Runner] that uses the cluster. It connects on its first job.
type runner struct {
	to       endpoint
	sizes    sizes
	timeout  time.Duration
	out      console
	liveness liveness

	mu        sync.Mutex // calls take turns
	client    client.Client
	games     cache[*sim.Game, []byte]
	abandoned string // the workflow that an interrupted call left running
}

func newRunner(to endpoint, out console) *runner {
	return &runner{
		to: to, sizes: usualSizes, timeout: usualTimeout, out: out, liveness: liveness{out: out},
		games: newCache[*sim.Game, []byte](),
	}
}

// Run implements [sim.Runner].
func (r *runner) Run(ctx context.Context, jobs []sim.Job) ([]sim.Tally, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	tallies, total := make([]sim.Tally, len(jobs)), numberingOf(jobs).length()
	err := r.run(ctx, jobs, tallies, func(done int64) { r.out.Progress(done, total) })
	switch {
	case err == nil:
		return tallies, nil
	case ctx.Err() != nil:
		return tallies, ctx.Err()
	}
	return nil, err
}

// run adds the fights of jobs to their tallies.
func (r *runner) run(ctx context.Context, jobs []sim.Job, tallies []sim.Tally, progress func(done int64)) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	b, err := batchOf(r.to.engine, jobs, func(game *sim.Game) ([]byte, error) {
		return r.games.get(game, game.MarshalBinary)
	})
	if err != nil {
		return err
	}
	packed, err := pack(b)
	switch {
	case err != nil:
		return err
	case len(packed) <= mostPayload:
		return r.complete(ctx, packed, newCollector(jobs, tallies), progress)
	case len(jobs) == 1:
		return tooLarge("the rules, with their includes and sheets,", len(packed))
	}
	// One half after the other, so that the first failure is still the one told.
	half := len(jobs) / 2
	if err := r.run(ctx, jobs[:half], tallies[:half], progress); err != nil {
		return err
	}
	before := numberingOf(jobs[:half]).length()
	return r.run(ctx, jobs[half:], tallies[half:], func(done int64) { progress(before + done) })
}

// complete has a batch fought until its collector lacks nothing. That takes one
// workflow, unless the server loses it or has forgotten its early runs.
func (r *runner) complete(ctx context.Context, packed []byte, l *collector, progress func(done int64)) error {
	for losses := 0; len(l.missing) > 0; {
		if err := r.connect(ctx); err != nil {
			return err
		}
		f := &historyReader{
			runner: r, id: workflowID(r.to.queue(), packed, l.missing), collector: l, progress: progress,
		}
		r.dropAbandoned(ctx, f.id)
		before := l.done
		err := f.follow(ctx, packed)
		switch {
		case ctx.Err() != nil && err != nil:
			r.abandoned = f.id
			return err
		case notFound(err):
			losses++
			if losses > mostLosses {
				return r.to.refusal(err)
			}
			r.out.Notef("The server has lost the study. Sending what is left of it again.")
		case err != nil:
			return err
		case l.done == before:
			return errors.New("workflow " + f.id + " ended without any tally")
		}
	}
	return nil
}

// workflowID names some fights of a batch. The queue counts, so that a study sent
// to one without workers does not hold up the same study on the right one.
func workflowID(queue string, packed []byte, fights []span) string {
	hash := sha256.Sum256(fmt.Appendf(nil, "%q %v %s", queue, fights, packed))
	return fmt.Sprintf("oddsmith-%x", hash[:16])
}

func (r *runner) connect(ctx context.Context) (err error) {
	if r.client == nil {
		r.client, err = r.to.dial(ctx, r.timeout, slog.DiscardHandler)
	}
	return err
}

// dropAbandoned ends the workflow of an interrupted call once the command has gone
// on to another, as --watch does when the rules are saved.
func (r *runner) dropAbandoned(ctx context.Context, next string) {
	if r.abandoned != "" && r.abandoned != next {
		r.terminate(ctx, r.abandoned, "the rules have changed")
	}
	r.abandoned = ""
}

// terminate ends a workflow at once, with no need of a worker.
func (r *runner) terminate(ctx context.Context, id, reason string) {
	ctx, cancel := context.WithTimeout(ctx, r.timeout)
	defer cancel()
	_ = r.client.TerminateWorkflow(ctx, id, "", reason) // at worst, it is fought for nobody
}

// Close says what became of an interrupted study, below what was printed of it.
func (r *runner) Close() error {
	if r.abandoned != "" {
		r.out.Notef("The cluster goes on with the study. To resume, run the same command again. To cancel:\n"+
			"  %s", r.to.cancelCommand(r.abandoned))
	}
	if r.client != nil {
		r.client.Close()
	}
	return nil
}
