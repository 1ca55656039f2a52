package cluster

import (
	"context"
	"testing"

	"go.temporal.io/api/enums/v1"
	"go.temporal.io/api/history/v1"
	"go.temporal.io/api/serviceerror"
	"go.temporal.io/sdk/client"
)

// A fickleServer gives a history of two events, but refuses the second so many times first.
type fickleServer struct {
	client.Client
	refusals, given int
}

func (s *fickleServer) GetWorkflowHistory(
	context.Context, string, string, bool, enums.HistoryEventFilterType,
) client.HistoryEventIterator {
	s.given = 0
	return s
}

func (s *fickleServer) HasNext() bool { return s.given < 2 }

func (s *fickleServer) Next() (*history.HistoryEvent, error) {
	s.given++
	if s.given == 1 {
		return &history.HistoryEvent{EventId: 1}, nil
	}
	if s.refusals--; s.refusals >= 0 {
		return nil, serviceerror.NewInvalidArgument("the page's token is stale")
	}
	done := &history.HistoryEvent_WorkflowExecutionCompletedEventAttributes{
		WorkflowExecutionCompletedEventAttributes: &history.WorkflowExecutionCompletedEventAttributes{},
	}
	return &history.HistoryEvent{EventId: 2, Attributes: done}, nil
}

func TestAHistoryIsReadAgainAfterARefusedPage(t *testing.T) {
	for refusals, fails := range map[int]bool{2: false, 100: true} {
		f := &historyReader{runner: &runner{client: &fickleServer{refusals: refusals}}}
		if _, err := f.read(t.Context(), "run"); (err != nil) != fails {
			t.Errorf("after %d refusals: %v", refusals, err)
		}
	}
}
