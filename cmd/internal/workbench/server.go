// Package workbench serves the page on which a designer edits a game beside its figures.
//
// It computes no statistics. Studies run through the command line's own table, as a [workspace.Performer], and
// package draft keeps the unsaved changes. page/src/protocol.ts describes the routes, which serve that page alone.
//
// The package depends on workspace, the libraries, and its own packages below it.
package workbench

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"net/http"
	"strconv"
	"sync"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/oddsmith/oddsmith/cmd/internal/workbench/protocol"
	"github.com/oddsmith/oddsmith/cmd/internal/workspace"
	"github.com/oddsmith/oddsmith/sim"
)

// Options say what a workbench opens, and give it the commands.
type Options struct {
	Game string // a rules file, a built-in game to start from, a folder, or empty for the present folder
	Port int    // 0 is any free one

	Commands []protocol.Command
	Perform  workspace.Performer

	// Studies reads those that a game keeps, and returns their mistakes. Rehearsing finds more, and takes longer.
	Studies func(ctx context.Context, on *workspace.Workspace, rehearse bool) ([]workspace.Study, sim.Problems)
}

// A Server is one workbench on one folder. Every tab that it serves shows the same draft.
type Server struct {
	options  Options
	listener net.Listener
	token    string
	folder   string // as it was given
	shelves  shelves
	judged   *lru.Cache[*sim.Game, []protocol.GoalVerdict] // the latest game's, for each of its grids

	mu sync.Mutex
	session
}

// Listen opens the game, and a port on this computer's loopback address.
func Listen(o Options) (*Server, error) {
	s := &Server{options: o, token: rand.Text(), shelves: newShelves()}
	s.judged, _ = lru.New[*sim.Game, []protocol.GoalVerdict](1) // it fails only for no room
	if err := s.start(); err != nil {
		return nil, err
	}
	var err error
	s.listener, err = net.Listen("tcp4", net.JoinHostPort("127.0.0.1", strconv.Itoa(o.Port)))
	if failed, ok := errors.AsType[*net.OpError](err); ok {
		return nil, fmt.Errorf("cannot listen on port %d: %w", o.Port, failed.Err)
	}
	return s, err
}

// Address is that of the page, with its token.
func (s *Server) Address() string {
	return "http://" + s.listener.Addr().String() + "/?token=" + s.token
}

// Close frees the port.
func (s *Server) Close() { _ = s.listener.Close() } // Serve may have closed it

// Serve answers until ctx ends. It then stops all fighting, and lets a change or a save finish.
func (s *Server) Serve(ctx context.Context) error {
	server := &http.Server{
		Handler: s.guard(s.routes()), ReadHeaderTimeout: 10 * time.Second,
		BaseContext: func(net.Listener) context.Context { return ctx },
	}
	defer context.AfterFunc(ctx, func() { _ = server.Close() })()
	err := server.Serve(s.listener)
	s.mu.Lock()
	defer s.mu.Unlock()
	if ctx.Err() != nil {
		return nil
	}
	return err
}

func (s *Server) routes() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /{$}", s.servePage)
	for _, name := range pageFiles {
		mux.HandleFunc("GET /"+name, servePageFile)
	}
	mux.HandleFunc("GET /download/{shelf}/{id}/{name}", s.download)
	for name, handler := range s.api() {
		mux.Handle("POST /api/"+name, handler)
	}
	return mux
}

// api has each route of protocol.ts.
func (s *Server) api() map[string]http.Handler {
	return map[string]http.Handler{
		"state":   changing(s, func(context.Context, protocol.Nothing) error { return nil }),
		"open":    changing(s, s.open),
		"edit":    changing(s, s.edit),
		"write":   changing(s, s.write),
		"undo":    changing(s, s.undo),
		"pin":     changing(s, s.pin),
		"save":    changing(s, s.save),
		"resolve": changing(s, s.resolve),
		"keep":    changing(s, s.keep),
		"take":    changing(s, s.takeParty),
		"import":  changing(s, s.importSheet),
		"upload":  http.HandlerFunc(s.upload),
		"preview": answering(s.preview),
		"words":   answering(s.words),
		"fight":   answering(s.fight),
		"study":   streaming(s.study),
		"table":   answering(s.table),
		"text":    answering(s.text),
		"grid":    streaming(s.grid),
	}
}
