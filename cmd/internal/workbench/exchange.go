package workbench

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"sync"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/oddsmith/oddsmith/cmd/internal/workbench/draft"
	"github.com/oddsmith/oddsmith/cmd/internal/workbench/protocol"
	"github.com/oddsmith/oddsmith/report/files"
	"github.com/oddsmith/oddsmith/sim"
	"github.com/oddsmith/oddsmith/sim/inspect"
	"github.com/oddsmith/oddsmith/sim/option"
)

// requestLimit leaves room for the largest file as a JSON string.
const requestLimit = 2 * inspect.MaxFileBytes

// A statusError is a refusal with its own HTTP status.
type statusError struct {
	status  int
	message string
}

func (e statusError) Error() string { return e.message }

// refusef returns the error for a request that cannot be met.
func refusef(format string, args ...any) error {
	return sim.Problems{{Message: fmt.Sprintf(format, args...)}}
}

func problemsOf(problems []sim.Problem) (all []protocol.Problem) {
	for _, p := range problems {
		if _, path, isOption := option.Labelled(p.File); isOption || p.File == "" { // its place is in no file
			p.File, p.Line, p.Column = "", 0, 0
			if path != "" {
				p.Message = path + ": " + p.Message
			}
		}
		all = append(all, protocol.Problem{Message: p.Message, File: p.File, Line: p.Line, Column: p.Column})
	}
	return all
}

func failureOf(err error) *protocol.Failure {
	if problems, ok := errors.AsType[sim.Problems](err); ok && len(problems) > 0 {
		all := problemsOf(problems)
		return &protocol.Failure{Message: all[0].Message, Problems: all}
	}
	return &protocol.Failure{Message: err.Error()}
}

func statusOf(err error) int {
	own, hasOwn := errors.AsType[statusError](err)
	_, refused := errors.AsType[*files.RefusedError](err)
	_, inRules := errors.AsType[sim.Problems](err)
	switch {
	case hasOwn:
		return own.status
	case refused || errors.Is(err, draft.ErrStale):
		return http.StatusConflict
	case inRules:
		return http.StatusUnprocessableEntity
	}
	return http.StatusInternalServerError
}

func fail(w http.ResponseWriter, err error) {
	w.Header().Set("Content-Type", contentType(".json"))
	w.WriteHeader(statusOf(err))
	send(w, failureOf(err))
}

// send writes a value as one line. A write fails only when the page has gone, and that ends its request too.
func send(w io.Writer, value any) {
	line, err := json.Marshal(value, jsontext.AllowInvalidUTF8(true), jsontext.EscapeForHTML(true))
	if err != nil {
		panic(err) // the protocol's types are plain data, and their numbers finite
	}
	_, _ = w.Write(append(line, '\n'))
}

// body reads all of a request, up to a limit.
func body(w http.ResponseWriter, r *http.Request, limit int64) ([]byte, error) {
	tooLarge := statusError{http.StatusRequestEntityTooLarge,
		fmt.Sprintf("That is larger than %d MB, which is the limit.", limit>>20)}
	if r.ContentLength > limit {
		return nil, tooLarge
	}
	content, err := io.ReadAll(http.MaxBytesReader(w, r.Body, limit))
	if _, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return nil, tooLarge
	}
	return content, err
}

func receive[Request any](w http.ResponseWriter, r *http.Request) (request Request, err error) {
	content, err := body(w, r, requestLimit)
	if err != nil {
		return request, err
	}
	if err := json.Unmarshal(content, &request, jsontext.AllowInvalidUTF8(true)); err != nil {
		return request, statusError{http.StatusBadRequest, "The request cannot be read: " + err.Error()}
	}
	return request, nil
}

func reply(w http.ResponseWriter, response any, err error) {
	if err != nil {
		fail(w, err)
		return
	}
	w.Header().Set("Content-Type", contentType(".json"))
	send(w, response)
}

// answering is a route that answers with one value.
func answering[Request, Response any](answer func(context.Context, Request) (Response, error)) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var response Response
		request, err := receive[Request](w, r)
		if err == nil {
			response, err = answer(r.Context(), request)
		}
		reply(w, response, err)
	})
}

// changing is a route that has the session to itself, and answers with the state. It is not cut short.
func changing[Request any](s *Server, change func(context.Context, Request) error) http.Handler {
	return answering(func(ctx context.Context, request Request) (protocol.State, error) {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.refresh()
		err := change(context.WithoutCancel(ctx), request)
		s.advance()
		return s.state(), err
	})
}

// A stream sends frames as they come. Each is the whole of what there is to say, so it also sends the last again
// now and then, with the progress since. It is safe for concurrent use.
type stream[Frame any] struct {
	mu     sync.Mutex
	writer http.ResponseWriter
	frame  Frame
	dirty  bool
}

// note changes the frame for the next time that it is sent.
func (s *stream[Frame]) note(change func(*Frame)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change(&s.frame)
	s.dirty = true
}

// send changes the frame, and sends it at once.
func (s *stream[Frame]) send(change func(*Frame)) {
	s.note(change)
	s.flush()
}

func (s *stream[Frame]) flush() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.dirty {
		send(s.writer, s.frame)
		_ = http.NewResponseController(s.writer).Flush()
	}
	s.dirty = false
}

// streaming is a route that answers with one frame a line.
func streaming[Request, Frame any](work func(context.Context, Request, *stream[Frame])) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		request, err := receive[Request](w, r)
		if err != nil {
			fail(w, err)
			return
		}
		w.Header().Set("Content-Type", "application/x-ndjson")
		frames := &stream[Frame]{writer: w}
		ctx, stop := context.WithCancel(r.Context())
		var ticker sync.WaitGroup
		defer ticker.Wait()
		defer stop()
		ticker.Go(func() {
			for tick := time.Tick(250 * time.Millisecond); ctx.Err() == nil; {
				select {
				case <-ctx.Done():
				case <-tick:
					frames.flush()
				}
			}
		})
		work(ctx, request, frames)
	})
}
