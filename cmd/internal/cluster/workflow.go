package cluster

import (
	"slices"
	"time"

	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"

	"github.com/oddsmith/oddsmith/sim"
)

// The names that the server knows.
const (
	workflowName = "OddsmithStudy"
	activityName = "OddsmithShard"
	inFlightName = "shards_in_flight" // a query
	faultName    = "RulesFault"       // an error, with sim.Problems as its details
)

const (
	heartbeatEvery = 2 * time.Second

	// The server ends a run whose history passes 50 MB. A run takes no new shard past
	// mostHistory, and those in flight may be expected to add mostInFlight.
	mostHistory  = 12 << 20
	mostInFlight = 16 << 20
)

var shardOptions = workflow.ActivityOptions{
	HeartbeatTimeout:    5 * heartbeatEvery,
	StartToCloseTimeout: time.Hour,
	// The attempts are bounded so that a shard that brings workers down cannot do so for ever.
	RetryPolicy: &temporal.RetryPolicy{InitialInterval: time.Second, BackoffCoefficient: 1, MaximumAttempts: 20},
}

// study is the workflow. It never opens the packed batch, which is its input so
// that the workers find it in the history, nor the tallies, which the client finds there.
func study(ctx workflow.Context, packed []byte, left schedule) error {
	d := &dispatcher{schedule: left, selector: workflow.NewSelector(ctx)}
	if err := workflow.SetQueryHandler(ctx, inFlightName,
		func() (int, error) { return len(d.inFlight), nil }); err != nil {
		return err
	}
	shards := workflow.WithActivityOptions(ctx, shardOptions)
	for d.err == nil && ctx.Err() == nil {
		for len(d.Left) > 0 && d.hasRoom(ctx) {
			d.send(shards)
		}
		if len(d.inFlight) == 0 {
			break
		}
		d.selector.Select(ctx)
	}
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case d.err != nil:
		return d.err
	case len(d.Left) > 0:
		return workflow.NewContinueAsNewError(ctx, workflowName, packed, d.schedule)
	case d.Fault != nil:
		return temporal.NewNonRetryableApplicationError(d.Fault.Error(), faultName, nil, d.Fault)
	}
	return nil
}

// A dispatcher keeps a window of shards in flight for one run of the workflow.
type dispatcher struct {
	schedule
	selector workflow.Selector
	inFlight []*sentShard
	sent     int
	err      error
}

type sentShard struct {
	shard
	cancel workflow.CancelFunc
}

func (d *dispatcher) hasRoom(ctx workflow.Context) bool {
	if d.sent == 0 {
		return true
	}
	return len(d.inFlight) < d.Sizes.Window && len(d.inFlight)*d.LargestReport < mostInFlight &&
		d.sent < d.Sizes.PerRun && workflow.GetInfo(ctx).GetCurrentHistorySize() < mostHistory
}

func (d *dispatcher) send(ctx workflow.Context) {
	ctx, cancel := workflow.WithCancel(ctx)
	f := &sentShard{d.cut(), cancel}
	d.inFlight, d.sent = append(d.inFlight, f), d.sent+1
	d.selector.AddFuture(workflow.ExecuteActivity(ctx, activityName, f.shard), func(result workflow.Future) {
		i := slices.Index(d.inFlight, f)
		if i < 0 {
			return // it was called off
		}
		d.inFlight = slices.Delete(d.inFlight, i, i+1)
		var r report
		switch err := result.Get(ctx, &r); {
		case err != nil:
			d.err = err
		case r.Fault != nil:
			d.fail(f.From, r.Fault)
		default:
			d.learn(f.shard, r)
		}
	})
}

// fail calls off all that comes after a shard in which a rule failed. What comes
// before it goes on, because the first failure in order is the one to tell.
func (d *dispatcher) fail(place int64, fault sim.Problems) {
	d.Fault, d.Left = fault, d.Left[:d.after(place)]
	d.inFlight = slices.DeleteFunc(d.inFlight, func(f *sentShard) bool {
		if f.From > place {
			f.cancel()
		}
		return f.From > place
	})
}
