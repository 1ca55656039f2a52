package cluster

import (
	"context"
	"fmt"
	"log/slog"
	"net"
	"os"
	"os/exec"
	"sync"
	"testing"
	"time"

	"go.temporal.io/api/common/v1"
	"go.temporal.io/api/enums/v1"
	"go.temporal.io/api/history/v1"
	"go.temporal.io/api/workflowservice/v1"
	"go.temporal.io/sdk/client"
)

// ample bounds every wait of the tests. It is reached only when something is broken.
const ample = 3 * time.Minute

// A server is Temporal's development server, on a port of its own.
type server struct {
	port     int
	database string // empty for one in memory
	process  *process
	client   client.Client
}

func (s *server) address() string { return fmt.Sprintf("127.0.0.1:%d", s.port) }

// shared serves every test that does not kill its server. TestMain stops it.
var shared struct {
	once sync.Once
	server
	err error
}

func sharedServer(t testing.TB) *server {
	t.Helper()
	needTemporal(t)
	shared.once.Do(func() { shared.err = shared.startAnywhere() })
	must(t, shared.err)
	return &shared.server
}

func ownServer(t testing.TB, database string) *server {
	t.Helper()
	needTemporal(t)
	s := &server{database: database}
	t.Cleanup(s.kill)
	must(t, s.startAnywhere())
	return s
}

func needTemporal(t testing.TB) {
	t.Helper()
	if _, err := exec.LookPath("temporal"); err != nil {
		if os.Getenv("CI") != "" {
			t.Fatal("the temporal program is not on the PATH")
		}
		t.Skip("the temporal program is not on the PATH")
	}
}

// startAnywhere tries a few ports, since another program may take one first.
func (s *server) startAnywhere() (err error) {
	for range 3 {
		var free net.Listener
		free, err = net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			return err
		}
		s.port = free.Addr().(*net.TCPAddr).Port
		free.Close()
		err = s.start()
		if err == nil {
			break
		}
	}
	return err
}

func (s *server) start() (err error) {
	cmd := exec.Command("temporal", "server", "start-dev", "--ip", "127.0.0.1", "--port", fmt.Sprint(s.port),
		"--headless",
		"--dynamic-config-value", "frontend.enableServerVersionCheck=false",
		// A run is deleted only after these queues have noted how far they are.
		"--dynamic-config-value", `history.transferProcessorUpdateAckInterval="1s"`,
		"--dynamic-config-value", `history.visibilityProcessorUpdateAckInterval="1s"`)
	if s.database != "" {
		cmd.Args = append(cmd.Args, "--db-filename", s.database)
	}
	cmd.Env = append(os.Environ(), "TEMPORAL_VERSION_CHECK_DISABLED=1")
	s.process, err = startProcess(cmd)
	if err != nil {
		return err
	}
	for deadline := time.Now().Add(ample); time.Now().Before(deadline) &&
		!s.process.ended(); time.Sleep(100 * time.Millisecond) {
		err = s.ready()
		if err == nil {
			return nil
		}
	}
	s.kill()
	return fmt.Errorf("the server did not start: %v\n%s", err, &s.process.stderr)
}

// ready asks for something that takes the namespace and the history service.
func (s *server) ready() (err error) {
	ctx, cancel := context.WithTimeout(context.Background(), usualTimeout)
	defer cancel()
	if s.client == nil {
		s.client, err = s.endpoint("").dial(ctx, usualTimeout, slog.DiscardHandler)
		if err != nil {
			return err
		}
	}
	if _, err := s.client.DescribeWorkflow(ctx, "none", ""); !notFound(err) {
		return fmt.Errorf("not ready: %w", err)
	}
	return nil
}

func (s *server) kill() {
	if s.client != nil {
		s.client.Close()
		s.client = nil
	}
	if s.process != nil {
		s.process.kill()
	}
}

// runs returns the history of each run of a workflow, and the runs' ids, the first first.
func (s *server) runs(t *testing.T, id string) (histories [][]*history.HistoryEvent, ids []string) {
	t.Helper()
	described, err := s.client.DescribeWorkflow(t.Context(), id, "")
	must(t, err)
	for run := described.RawResponse.GetWorkflowExecutionInfo().GetFirstRunId(); run != ""; {
		var events []*history.HistoryEvent
		for all := s.client.GetWorkflowHistory(t.Context(), id, run, false,
			enums.HISTORY_EVENT_FILTER_TYPE_ALL_EVENT); all.HasNext(); {
			event, err := all.Next()
			must(t, err)
			events = append(events, event)
		}
		histories, ids = append(histories, events), append(ids, run)
		run = events[len(events)-1].GetWorkflowExecutionContinuedAsNewEventAttributes().GetNewExecutionRunId()
	}
	return histories, ids
}

// forget deletes a run, as the end of its retention does.
func (s *server) forget(t *testing.T, id, run string) {
	t.Helper()
	_, err := s.client.WorkflowService().DeleteWorkflowExecution(t.Context(),
		&workflowservice.DeleteWorkflowExecutionRequest{
			Namespace:         client.DefaultNamespace,
			WorkflowExecution: &common.WorkflowExecution{WorkflowId: id, RunId: run},
		})
	must(t, err)
	await(t, "the run to be deleted", func() bool {
		_, err := startEvent(t.Context(), s.client, id, run)
		return notFound(err)
	})
}
