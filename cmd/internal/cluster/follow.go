package cluster

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"go.temporal.io/api/enums/v1"
	"go.temporal.io/api/history/v1"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/converter"
	"go.temporal.io/sdk/temporal"

	"github.com/oddsmith/oddsmith/sim"
)

// A historyReader starts or finds one workflow, and reads its history into a collector.
type historyReader struct {
	*runner
	id        string
	collector *collector
	progress  func(done int64)
}

// follow returns when the workflow has ended.
func (f *historyReader) follow(ctx context.Context, packed []byte) error {
	var run string
	err := f.retry(ctx, func() (err error) {
		run, err = f.start(ctx, packed)
		return err
	})
	if err != nil {
		return err
	}

	var watcher sync.WaitGroup
	defer watcher.Wait()
	watched, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	f.liveness.heard()
	watcher.Go(func() { stop(f.watch(watched)) })
	for run != "" && err == nil {
		run, err = f.read(watched, run)
	}
	if errors.Is(err, context.Canceled) && errors.Is(context.Cause(watched), errNoWorker) {
		f.terminate(ctx, f.id, errNoWorker.Error())
		return fmt.Errorf("%w of engine %d serves %s\nStart one with: %s", errNoWorker, f.to.engine, f.to,
			f.to.workerCommand())
	}
	return err
}

// start starts the workflow, unless it is running or has succeeded, and returns the
// first of its runs that the server still has.
func (f *historyReader) start(ctx context.Context, packed []byte) (run string, err error) {
	options := client.StartWorkflowOptions{
		ID: f.id, TaskQueue: f.to.queue(),
		WorkflowIDConflictPolicy: enums.WORKFLOW_ID_CONFLICT_POLICY_USE_EXISTING,
		WorkflowIDReusePolicy:    enums.WORKFLOW_ID_REUSE_POLICY_ALLOW_DUPLICATE_FAILED_ONLY,
	}
	started, err := f.client.ExecuteWorkflow(ctx, options, workflowName, packed,
		scheduleOf(f.collector.missing, f.sizes))
	if err != nil {
		return "", err
	}
	run = started.GetRunID()
	described, err := f.client.DescribeWorkflow(ctx, f.id, run)
	if err != nil {
		return "", err
	}
	state := described.RawResponse
	if described.Status == enums.WORKFLOW_EXECUTION_STATUS_CANCELED ||
		described.Status == enums.WORKFLOW_EXECUTION_STATUS_RUNNING &&
			state.GetWorkflowExtendedInfo().GetCancelRequested() {
		// It was as good as cancelled, but no worker had got to that yet.
		if err := f.client.TerminateWorkflow(ctx, f.id, run, "cancelled, and started afresh"); err != nil &&
			!notFound(err) {
			return "", err
		}
		return f.start(ctx, packed)
	}
	if state.GetWorkflowExecutionInfo().GetFirstRunId() == run {
		return run, nil
	}
	return f.earliest(ctx, run)
}

// earliest goes back from a run to the first, or to the last that has not passed the namespace's retention.
func (f *historyReader) earliest(ctx context.Context, run string) (string, error) {
	for before := run; before != ""; {
		opened, err := startEvent(ctx, f.client, f.id, before)
		if notFound(err) {
			break
		}
		if err != nil {
			return "", err
		}
		run, before = before, opened.GetContinuedExecutionRunId()
	}
	return run, nil
}

// read follows a run to its end, and returns the run that continues it, if any.
func (f *historyReader) read(ctx context.Context, run string) (next string, err error) {
	var last *history.HistoryEvent
	var invalid error
	// The server now and then refuses the token of a history's next page, in the words of a
	// bad request. Reading from the top gets past that, while a real refusal comes again at once.
	const rereads = 5
	for left := rereads; left > 0; left-- {
		err = f.retry(ctx, func() error {
			events := f.client.GetWorkflowHistory(ctx, f.id, run, true, enums.HISTORY_EVENT_FILTER_TYPE_ALL_EVENT)
			for invalid == nil && events.HasNext() {
				event, err := events.Next()
				if err != nil {
					return err
				}
				if event.GetEventId() > last.GetEventId() { // each reading starts over
					last, invalid, left = event, f.take(event), rereads
				}
			}
			return nil
		})
		if err == nil || notFound(err) || sleep(ctx, 100*time.Millisecond) != nil {
			break
		}
	}
	switch {
	case err != nil:
		return "", err
	case invalid != nil:
		return "", fmt.Errorf("workflow %s holds a report that cannot be used, perhaps from a worker of another "+
			"version: %w", f.id, invalid)
	}
	return last.GetWorkflowExecutionContinuedAsNewEventAttributes().GetNewExecutionRunId(), f.ending(last)
}

func (f *historyReader) take(event *history.HistoryEvent) error {
	f.liveness.heard()
	if event.GetEventType() == enums.EVENT_TYPE_WORKFLOW_TASK_STARTED {
		f.liveness.workerSeen.Store(true)
	}
	completed := event.GetActivityTaskCompletedEventAttributes()
	if completed == nil {
		return nil
	}
	var r report
	if err := converter.GetDefaultDataConverter().FromPayloads(completed.GetResult(), &r); err != nil ||
		r.Fault != nil {
		return err // the workflow picks the fault to tell
	}
	if err := f.collector.add(r); err != nil {
		return err
	}
	f.progress(f.collector.done)
	f.liveness.reportRecovery()
	return nil
}

// ending returns the error that the last event of a run stands for.
func (f *historyReader) ending(last *history.HistoryEvent) error {
	if last.GetWorkflowExecutionCompletedEventAttributes() != nil ||
		last.GetWorkflowExecutionContinuedAsNewEventAttributes() != nil {
		return nil
	}
	failure := last.GetWorkflowExecutionFailedEventAttributes().GetFailure()
	if failure == nil {
		return fmt.Errorf("the study was cancelled on the cluster (workflow %s); the same command starts it afresh",
			f.id)
	}
	var fault sim.Problems
	failed := temporal.GetDefaultFailureConverter().FailureToError(failure)
	cause, ok := errors.AsType[*temporal.ApplicationError](failed)
	if ok && cause.Type() == faultName && cause.Details(&fault) == nil {
		return fault
	}
	for failure.GetCause() != nil {
		failure = failure.GetCause()
	}
	return fmt.Errorf("the study failed on the cluster (workflow %s): %s", f.id, failure.GetMessage())
}

// retry asks something of the server until it answers, however long it is down.
func (f *historyReader) retry(ctx context.Context, ask func() error) error {
	for {
		err := ask()
		switch {
		case err == nil:
			return nil
		case ctx.Err() != nil:
			return ctx.Err()
		case notFound(err):
			return err
		case !transient(err):
			return f.to.refusal(err)
		}
		f.reportServerDown()
		if err := sleep(ctx, time.Second); err != nil {
			return err
		}
	}
}
