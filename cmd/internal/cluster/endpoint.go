package cluster

import (
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"log/slog"
	"slices"
	"time"

	"go.temporal.io/api/enums/v1"
	"go.temporal.io/api/history/v1"
	"go.temporal.io/api/serviceerror"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/log"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/oddsmith/oddsmith/cmd/internal/shell"
	"github.com/oddsmith/oddsmith/sim"
)

// protocol rises with any change to the workflow's decisions or to what is sent,
// the fields of sim.Job and sim.Tally included. A new figure needs no rise: see queue.
const protocol = 3

// An endpoint is where a study meets its workers.
type endpoint struct {
	options   client.Options
	taskQueue string // as the user names it
	engine    int
	flags     []string // lead another command to the same namespace; never the API key
	keyed     bool     // the API key was on the command line
}

// queue is the task queue's name on the server. Programs that would fight other
// fights, tally other figures, or misread each other, never share one.
func (e endpoint) queue() string {
	figures := crc32.NewIEEE()
	for _, figure := range (sim.Figures{}).All() {
		fmt.Fprintln(figures, figure.Name, figure.Compared)
	}
	return fmt.Sprintf("%s.engine%d.v%d-%08x", e.taskQueue, e.engine, protocol, figures.Sum32())
}

func (e endpoint) String() string {
	return fmt.Sprintf("task queue %q of namespace %q at %s", e.taskQueue, e.options.Namespace, e.options.HostPort)
}

// workerCommand is the command line of a worker for this endpoint.
func (e endpoint) workerCommand() string {
	if e.taskQueue == defaultTaskQueue {
		return e.command([]string{programName, "worker"})
	}
	return e.command([]string{programName, "worker"}, "--task-queue", e.taskQueue)
}

func (e endpoint) cancelCommand(workflow string) string {
	return e.command([]string{"temporal", "workflow", "cancel"}, "--workflow-id", workflow)
}

func (e endpoint) command(start []string, more ...string) string {
	line := shell.Join(slices.Concat(start, e.flags, more)...)
	if e.keyed {
		line += "\nFirst put your API key in the variable TEMPORAL_API_KEY."
	}
	return line
}

// dial connects, or says within the time given why it cannot.
func (e endpoint) dial(ctx context.Context, timeout time.Duration, logs slog.Handler) (client.Client, error) {
	options := e.options
	options.Logger = log.NewStructuredLogger(slog.New(logs))
	options.ConnectionOptions.GetSystemInfoTimeout = timeout
	dialing, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	c, err := client.DialContext(dialing, options)
	switch {
	case err == nil:
		return c, nil
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case !transient(err):
		return nil, e.refusal(err)
	}
	// The cause is not wrapped, as a deadline here is no interruption of the study.
	return nil, fmt.Errorf("no Temporal server answers at %s: %s\n"+
		"Start one with \"temporal server start-dev\", or check --address and the TLS settings",
		options.HostPort, statusOf(err).Message())
}

// refusal words an error that the server means, and that trying again would not mend.
func (e endpoint) refusal(err error) error {
	if _, ok := errors.AsType[*serviceerror.NamespaceNotFound](err); ok {
		return fmt.Errorf("the Temporal server at %s has no namespace %q", e.options.HostPort, e.options.Namespace)
	}
	status, advice := statusOf(err), ""
	if status.Code() == codes.Unauthenticated || status.Code() == codes.PermissionDenied {
		advice = "\nCheck the API key or client certificate, and the namespace"
	}
	return fmt.Errorf("the Temporal server at %s refused: %s%s", e.options.HostPort, status.Message(), advice)
}

// transient reports whether an error comes from a server that is down or busy.
func transient(err error) bool {
	switch statusOf(err).Code() {
	case codes.Unavailable, codes.DeadlineExceeded, codes.Canceled, codes.ResourceExhausted, codes.Aborted:
		return true
	default:
		return false
	}
}

// notFound reports whether an error says that the server has no such workflow.
func notFound(err error) bool {
	_, ok := errors.AsType[*serviceerror.NotFound](err)
	return ok
}

// statusOf finds the server's own answer in an error of the SDK.
func statusOf(err error) *status.Status {
	if answer, ok := errors.AsType[serviceerror.ServiceError](err); ok {
		return answer.Status()
	}
	if answer, ok := status.FromError(err); ok {
		return answer
	}
	return status.FromContextError(err)
}

// startEvent returns the event that began a run of a workflow, which holds its input.
func startEvent(
	ctx context.Context, c client.Client, id, run string,
) (*history.WorkflowExecutionStartedEventAttributes, error) {
	events := c.GetWorkflowHistory(ctx, id, run, false, enums.HISTORY_EVENT_FILTER_TYPE_ALL_EVENT)
	if !events.HasNext() {
		return nil, fmt.Errorf("workflow %s has no history", id)
	}
	event, err := events.Next()
	return event.GetWorkflowExecutionStartedEventAttributes(), err
}
