package cluster

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"strings"
	"time"

	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/converter"
	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/worker"
	"go.temporal.io/sdk/workflow"

	"github.com/oddsmith/oddsmith/sim"
)

// stopGrace is how long a stopping worker may take to hand its shards back.
const stopGrace = 750 * time.Millisecond

// serve is a worker with one shard to a core, until ctx ends.
func serve(ctx context.Context, to endpoint, cores int, timeout time.Duration, out console) error {
	c, err := to.dial(ctx, timeout,
		slog.NewTextHandler(logWriter{ctx, out}, &slog.HandlerOptions{Level: slog.LevelWarn}))
	if err != nil {
		return err
	}
	defer c.Close()

	fatal := make(chan error, 1)
	w := worker.New(c, to.queue(), worker.Options{
		MaxConcurrentActivityExecutionSize: cores,
		MaxConcurrentActivityTaskPollers:   min(cores, 8),
		MaxHeartbeatThrottleInterval:       heartbeatEvery,
		StickyScheduleToStartTimeout:       heartbeatEvery,
		// Every core is busy by design, so a slow workflow task is not a stuck one.
		DeadlockDetectionTimeout:  time.Minute,
		WorkflowPanicPolicy:       worker.FailWorkflow,
		BackgroundActivityContext: ctx,
		WorkerStopTimeout:         stopGrace,
		OnFatalError:              func(err error) { fatal <- err },
	})
	w.RegisterWorkflowWithOptions(study, workflow.RegisterOptions{Name: workflowName})
	w.RegisterActivityWithOptions((&shardWorker{
		client: c, engine: to.engine,
		batches: newCache[string, []sim.Job](), games: newCache[string, *sim.Game](),
	}).fight, activity.RegisterOptions{Name: activityName})
	if err := w.Start(); err != nil {
		return to.refusal(err)
	}
	out.Notef("Working for %s, with engine %d and -j %d. Ctrl-C stops this worker.", to, to.engine, cores)
	select {
	case err := <-fatal:
		return to.refusal(err)
	case <-ctx.Done():
	}

	// Stopping talks to the server, which may be down.
	stopped := make(chan struct{})
	go func() {
		defer close(stopped)
		w.Stop()
	}()
	select {
	case <-stopped:
	case <-time.After(stopGrace):
	}
	return nil
}

// logWriter passes the SDK's warnings on, but for those that stopping causes.
type logWriter struct {
	serving context.Context
	out     console
}

func (w logWriter) Write(line []byte) (int, error) {
	if w.serving.Err() == nil {
		w.out.Notef("%s", strings.TrimSuffix(string(line), "\n"))
	}
	return len(line), nil
}

// A shardWorker fights the shards that one worker is given.
type shardWorker struct {
	client  client.Client
	engine  int
	batches cache[string, []sim.Job] // by workflow id, which is a hash of the batch
	games   cache[string, *sim.Game] // by their bytes: a search sends many batches of one game
}

// fight is the activity.
func (f *shardWorker) fight(ctx context.Context, sh shard) (report, error) {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	go func() {
		for sleep(ctx, heartbeatEvery) == nil {
			activity.RecordHeartbeat(ctx)
		}
	}()

	execution := activity.GetInfo(ctx).WorkflowExecution
	jobs, err := f.batches.get(execution.ID, func() ([]sim.Job, error) {
		opened, err := startEvent(ctx, f.client, execution.ID, execution.RunID)
		if err != nil {
			return nil, err
		}
		var packed []byte
		err = converter.GetDefaultDataConverter().FromPayloads(opened.GetInput(), &packed)
		if err != nil {
			return nil, unreadable(err)
		}
		return f.open(packed)
	})
	if err != nil {
		return report{}, err
	}
	if sh.From < 0 || sh.To > numberingOf(jobs).length() {
		return report{}, unreadable(errors.New("the shard is not of this batch"))
	}
	return sh.fight(ctx, jobs)
}

func (f *shardWorker) open(packed []byte) ([]sim.Job, error) {
	b, err := unpack[batch](packed)
	if err != nil {
		return nil, unreadable(err)
	}
	if b.Engine != f.engine {
		return nil, unreadable(fmt.Errorf("it is for engine %d, not %d", b.Engine, f.engine))
	}
	jobs, err := b.jobs(func(data []byte) (*sim.Game, error) {
		return f.games.get(string(data), func() (*sim.Game, error) {
			game := new(sim.Game)
			return game, game.UnmarshalBinary(data)
		})
	})
	if err != nil {
		return nil, unreadable(err)
	}
	return jobs, nil
}

// unreadable is the error for a batch that the client could load and this worker cannot.
func unreadable(err error) error {
	host, _ := os.Hostname() // only to name the machine
	message := fmt.Sprintf("the worker on %q cannot read the study, and may be of another version: %v", host, err)
	return temporal.NewNonRetryableApplicationError(message, "Unreadable", nil)
}

// sleep waits that long, or until ctx ends.
func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
	case <-time.After(d):
	}
	return ctx.Err()
}
