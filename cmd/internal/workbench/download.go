package workbench

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"io"
	"mime"
	"net/http"
	"net/url"
	"path"
	"sync"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/oddsmith/oddsmith/cmd/internal/workbench/protocol"
	"github.com/oddsmith/oddsmith/report/view"
)

// A parcel is the files that one answer links to. Each is written when it is fetched.
type parcel struct {
	shelf, id, token string

	mu    sync.Mutex
	files map[string]func(context.Context, io.Writer) error
	kept  any // what a later request may ask about
}

// shelves keep the latest parcels of each kind, so that a slider's many grids do not push out a study.
type shelves map[string]*lru.Cache[string, *parcel]

// The kinds of parcel.
const (
	tableShelf  = "table"
	gridShelf   = "grid"
	resultShelf = "result"
	uploadShelf = "upload"
)

func newShelves() shelves {
	all := shelves{}
	for shelf, room := range map[string]int{tableShelf: 12, gridShelf: 8, resultShelf: 64, uploadShelf: 3} {
		all[shelf], _ = lru.New[string, *parcel](room) // it fails only for no room
	}
	return all
}

func (s *Server) newParcel(shelf string, kept any) *parcel {
	p := &parcel{shelf: shelf, id: rand.Text()[:12], token: s.token, kept: kept}
	p.files = map[string]func(context.Context, io.Writer) error{}
	s.shelves[shelf].Add(p.id, p)
	return p
}

var errGone = statusError{http.StatusNotFound, "The workbench no longer has that. Run it, or drop the file, again."}

// kept returns what a parcel was made with.
func kept[T any](s *Server, shelf, id string) (value T, err error) {
	if p, found := s.shelves[shelf].Get(id); found {
		if value, ok := p.kept.(T); ok {
			return value, nil
		}
	}
	return value, errGone
}

// link adds a file, and returns its address.
func (p *parcel) link(name string, write func(context.Context, io.Writer) error) protocol.Link {
	p.mu.Lock()
	defer p.mu.Unlock()
	for n, first := 2, name; p.files[name] != nil; n++ {
		name = fmt.Sprint(first[:len(first)-len(path.Ext(first))], "-", n, path.Ext(first))
	}
	p.files[name] = write
	address := url.URL{Path: path.Join("/download", p.shelf, p.id, name), RawQuery: "token=" + p.token}
	return protocol.Link(address.String())
}

// linkTo is link for a part of a document, which may be absent.
func (p *parcel) linkTo(f view.File) protocol.Link {
	if f.Write == nil {
		return ""
	}
	return p.link(f.Name, func(_ context.Context, w io.Writer) error { return f.Write(w) })
}

func (s *Server) fileAt(shelf, id, name string) func(context.Context, io.Writer) error {
	if s.shelves[shelf] == nil {
		return nil
	}
	p, found := s.shelves[shelf].Get(id)
	if !found {
		return nil
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.files[name]
}

func (s *Server) download(w http.ResponseWriter, r *http.Request) {
	name := r.PathValue("name")
	var content bytes.Buffer
	var err error = errGone
	if write := s.fileAt(r.PathValue("shelf"), r.PathValue("id"), name); write != nil {
		err = write(r.Context(), &content)
	}
	if err != nil {
		http.Error(w, err.Error(), statusOf(err))
		return
	}
	w.Header().Set("Content-Type", contentType(name))
	w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": name}))
	_, _ = content.WriteTo(w) // the browser has gone
}

// contentType does not ask the system, since Windows may call a script plain text.
func contentType(name string) string {
	const utf8 = "; charset=utf-8"
	return cmp.Or(map[string]string{
		".js": "text/javascript" + utf8, ".css": "text/css" + utf8, ".html": "text/html" + utf8, ".csv": "text/csv" + utf8,
		".json": "application/json", ".svg": "image/svg+xml", ".png": "image/png", ".zip": "application/zip",
	}[path.Ext(name)], "text/plain"+utf8)
}
