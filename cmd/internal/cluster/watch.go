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

// A pulse keeps the signs of life from the cluster, and tells the user of each trouble once.
type pulse struct {
	out        console
	workerSeen atomic.Bool // some worker has taken up some batch of this command, now or before

	mu      sync.Mutex
	last    time.Time
	trouble string
}

func (p *pulse) beat() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.last = time.Now()
}

func (p *pulse) silence() time.Duration {
	p.mu.Lock()
	defer p.mu.Unlock()
	return time.Since(p.last)
}

func (p *pulse) complain(trouble string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.trouble != trouble {
		p.out.Notef("%s", trouble)
	}
	p.trouble = trouble
}

func (p *pulse) mend() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.trouble != "" {
		p.out.Notef("The study goes on.")
	}
	p.trouble = ""
}

// watch looks into every silence of the workflow, until ctx ends. It gives up on
// a study that no worker has ever touched. One that is under way is worth waiting for.
func (f *follower) watch(ctx context.Context) error {
	for sleep(ctx, f.patience/5) == nil {
		if f.pulse.silence() < f.patience {
			continue
		}
		listed, err := f.workerListed(ctx)
		switch {
		case ctx.Err() != nil || f.pulse.silence() < f.patience:
		case passing(err):
			f.missServer()
		case !f.pulse.workerSeen.Load():
			// The server lists a worker for minutes after its death.
			if !listed && err == nil || f.pulse.silence() >= 2*f.patience {
				return errNoWorker
			}
		case f.workerAnswers(ctx):
			f.pulse.beat() // they are busy, with long shards or with other studies
		case ctx.Err() == nil && f.pulse.silence() >= f.patience:
			f.pulse.complain(fmt.Sprintf("No worker answers on %s. Waiting for one:\n  %s", f.to, f.to.workerCommand()))
		}
	}
	return ctx.Err()
}

func (f *follower) missServer() {
	f.pulse.complain(fmt.Sprintf("The Temporal server at %s does not answer. Waiting for it.", f.to.options.HostPort))
}

// workerListed asks the service directly, as the SDK would hide an outage behind its retries.
func (f *follower) workerListed(ctx context.Context) (bool, error) {
	ctx, cancel := context.WithTimeout(ctx, f.patience)
	defer cancel()
	queue, err := f.client.WorkflowService().DescribeTaskQueue(ctx, &workflowservice.DescribeTaskQueueRequest{
		Namespace:     f.to.options.Namespace,
		TaskQueue:     &taskqueue.TaskQueue{Name: f.to.queue(), Kind: enums.TASK_QUEUE_KIND_NORMAL},
		TaskQueueType: enums.TASK_QUEUE_TYPE_WORKFLOW,
	})
	return len(queue.GetPollers()) > 0, err
}

// workerAnswers puts a query, which any live worker can answer however busy its cores are.
func (f *follower) workerAnswers(ctx context.Context) bool {
	ctx, cancel := context.WithTimeout(ctx, f.patience)
	defer cancel()
	_, err := f.client.QueryWorkflow(ctx, f.id, "", inFlightName)
	return err == nil
}
