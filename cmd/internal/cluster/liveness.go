package cluster

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"go.temporal.io/api/enums/v1"
	"go.temporal.io/api/taskqueue/v1"
	"go.temporal.io/api/workflowservice/v1"
)

var errNoWorker = errors.New("no worker")

// liveness keeps the signs of life from the cluster, and tells the user of each outage once.
type liveness struct {
	out        console
	workerSeen atomic.Bool // some worker has taken up some batch of this command, now or before

	mu     sync.Mutex
	last   time.Time
	outage string
}

func (l *liveness) heard() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.last = time.Now()
}

func (l *liveness) silence() time.Duration {
	l.mu.Lock()
	defer l.mu.Unlock()
	return time.Since(l.last)
}

func (l *liveness) reportOutage(outage string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.outage != outage {
		l.out.Notef("%s", outage)
	}
	l.outage = outage
}

func (l *liveness) reportRecovery() {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.outage != "" {
		l.out.Notef("The study goes on.")
	}
	l.outage = ""
}

// watch looks into every silence of the workflow, until ctx ends. It gives up on
// a study that no worker has ever touched. One that is under way is worth waiting for.
func (f *historyReader) watch(ctx context.Context) error {
	for sleep(ctx, f.timeout/5) == nil {
		if f.liveness.silence() < f.timeout {
			continue
		}
		listed, err := f.workerListed(ctx)
		switch {
		case ctx.Err() != nil || f.liveness.silence() < f.timeout:
		case transient(err):
			f.reportServerDown()
		case !f.liveness.workerSeen.Load():
			// The server lists a worker for minutes after its death.
			if !listed && err == nil || f.liveness.silence() >= 2*f.timeout {
				return errNoWorker
			}
		case f.workerAnswers(ctx):
			f.liveness.heard() // they are busy, with long shards or with other studies
		case ctx.Err() == nil && f.liveness.silence() >= f.timeout:
			f.liveness.reportOutage(fmt.Sprintf("No worker answers on %s. Waiting for one:\n  %s", f.to,
				f.to.workerCommand()))
		}
	}
	return ctx.Err()
}

func (f *historyReader) reportServerDown() {
	f.liveness.reportOutage(fmt.Sprintf("The Temporal server at %s does not answer. Waiting for it.",
		f.to.options.HostPort))
}

// workerListed asks the service directly, as the SDK would hide an outage behind its retries.
func (f *historyReader) workerListed(ctx context.Context) (bool, error) {
	ctx, cancel := context.WithTimeout(ctx, f.timeout)
	defer cancel()
	queue, err := f.client.WorkflowService().DescribeTaskQueue(ctx, &workflowservice.DescribeTaskQueueRequest{
		Namespace:     f.to.options.Namespace,
		TaskQueue:     &taskqueue.TaskQueue{Name: f.to.queue(), Kind: enums.TASK_QUEUE_KIND_NORMAL},
		TaskQueueType: enums.TASK_QUEUE_TYPE_WORKFLOW,
	})
	return len(queue.GetPollers()) > 0, err
}

// workerAnswers puts a query, which any live worker can answer however busy its cores are.
func (f *historyReader) workerAnswers(ctx context.Context) bool {
	ctx, cancel := context.WithTimeout(ctx, f.timeout)
	defer cancel()
	_, err := f.client.QueryWorkflow(ctx, f.id, "", inFlightName)
	return err == nil
}
