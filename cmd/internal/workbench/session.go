package workbench

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/oddsmith/oddsmith/cmd/internal/workbench/draft"
	"github.com/oddsmith/oddsmith/cmd/internal/workbench/protocol"
	"github.com/oddsmith/oddsmith/cmd/internal/workspace"
	"github.com/oddsmith/oddsmith/sim"
	"github.com/oddsmith/oddsmith/sim/inspect"
)

// A session is the open game. Server.mu guards it.
type session struct {
	draft    *draft.Draft // nil until a game is opened
	baseline baseline
	now      *revision
}

// A baseline is the game that figures are compared with. It has none until the draft has had no fault.
type baseline struct {
	game  *sim.Game
	about string
}

// start opens what the command line named. In a folder, that is the game that was left with unsaved changes.
func (s *Server) start() error {
	game := s.options.Game
	s.folder, s.now = ".", &revision{outdate: func() {}}
	if info, err := os.Stat(game); game == "" || err == nil && info.IsDir() {
		s.folder = filepath.Clean(game)
		if stored := draft.Stored(s.folder); len(stored) > 0 {
			s.take(draft.Open(s.folder, stored[0]))
		}
		return nil
	}
	starter, err := workspace.FindBuiltIn(game)
	folder, file := filepath.Dir(game), filepath.Base(game)
	switch {
	case starter != "":
		return s.openStarter(starter)
	case err != nil && !slices.Contains(draft.Stored(folder), file):
		return err
	case isSheet(file):
		return refusef("%s is a sheet, not a rules file; start the workbench in its folder, and drop it on the page",
			game)
	}
	s.folder = folder
	s.take(draft.Open(folder, file))
	return nil
}

func isSheet(name string) bool {
	return slices.Contains([]string{".csv", ".tsv", ".tab", ".xlsx", ".xlsm"}, strings.ToLower(path.Ext(name)))
}

// take makes a draft the open game.
func (s *Server) take(d *draft.Draft) {
	s.draft, s.baseline = d, baseline{d.Original(), "the game as it was opened"}
	if len(d.Changes()) > 0 {
		s.baseline.about = "the game without its unsaved changes"
	}
}

// games names the rules files of the folder, and those that only their unsaved changes have yet.
func (s *Server) games() (names []string) {
	for _, file := range workspace.RulesFiles(s.folder) {
		if name := filepath.Base(file); !strings.HasPrefix(name, ".") {
			names = append(names, name)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(append(names, draft.Stored(s.folder)...))))
}

func (s *Server) open(_ context.Context, r protocol.OpenRequest) error {
	switch {
	case (r.File == "") == (r.Starter == ""):
		return refusef("open one file, or one starter")
	case r.Starter != "":
		return s.openStarter(r.Starter)
	case s.draft != nil && s.draft.File == r.File:
		return nil
	case !slices.Contains(s.games(), r.File):
		return refusef("%q is not one of the rules files in the workbench's folder", r.File)
	}
	return s.replace(draft.Open(s.folder, r.File))
}

// replace opens another game, unless that would lose the changes of the present one.
func (s *Server) replace(d *draft.Draft) error {
	if s.draft != nil && s.draft.AtRisk() {
		return refusef("The changes to %s could not be stored. Save or undo them first.", s.draft.File)
	}
	s.take(d)
	return nil
}

// openStarter begins a new game, or goes on with the one that was begun from that starter and never saved.
func (s *Server) openStarter(written string) error {
	name, err := inspect.FindName("starter", written, workspace.BuiltIn())
	if err != nil {
		return err
	}
	rules, parts, err := workspace.Starter(name)
	if err != nil {
		return err
	}
	d := draft.Open(s.folder, s.newGameFile(name, true))
	if !d.Unsaved() {
		begin := draft.Change{Label: "A new game", Start: true, Spare: true}
		begin.Rewrites = []draft.Rewrite{{File: d.File, New: rules}}
		for _, part := range parts {
			if !d.Exists(part.Path) { // or else an earlier copy of the starter shares it
				begin.Rewrites = append(begin.Rewrites, draft.Rewrite{File: part.Path, New: part.Content})
			}
		}
		if err := d.Make(begin); err != nil {
			return err
		}
	}
	return s.replace(d)
}

// newGameFile returns the first of STEM.yaml, STEM-2.yaml and so on that no file has, nor a draft unless mayResume.
func (s *Server) newGameFile(stem string, mayResume bool) string {
	stored := draft.Stored(s.folder)
	for n, file := 2, stem+".yaml"; ; n, file = n+1, stem+"-"+strconv.Itoa(n)+".yaml" {
		_, err := os.Lstat(filepath.Join(s.folder, file))
		if err != nil && (mayResume || !slices.Contains(stored, file)) {
			return file
		}
	}
}

var errNoGame = refusef("No game is open. Choose a file or a starter, or drop in a sheet.")

// onDraft changes the open game.
func (s *Server) onDraft(change func(*draft.Draft) error) error {
	if s.draft == nil {
		return errNoGame
	}
	return change(s.draft)
}

func settingsOf(set []protocol.Setting) (all []sim.Setting) {
	for _, s := range set {
		all = append(all, sim.Setting(s))
	}
	return all
}

func (s *Server) edit(_ context.Context, r protocol.EditRequest) error {
	return s.onDraft(func(d *draft.Draft) error { return d.Set(settingsOf(r.Set), r.Everywhere) })
}

func (s *Server) write(_ context.Context, r protocol.WriteRequest) error {
	return s.onDraft(func(d *draft.Draft) error { return d.Write(r.File, r.Text, r.Version) })
}

func (s *Server) undo(_ context.Context, r protocol.UndoRequest) error {
	return s.onDraft(func(d *draft.Draft) error { return d.Undo(r.IDs) })
}

func (s *Server) save(ctx context.Context, _ protocol.Nothing) error {
	return s.onDraft(func(d *draft.Draft) error { return d.Save(ctx) })
}

func (s *Server) resolve(ctx context.Context, r protocol.ResolveRequest) error {
	return s.onDraft(func(d *draft.Draft) error { return d.Resolve(ctx, draft.Side(r.Keep)) })
}

func (s *Server) pin(context.Context, protocol.Nothing) error {
	game, err := s.now.sound()
	if err == nil {
		s.baseline = baseline{game, "the game as it was pinned"}
	}
	return err
}

// refresh takes in what has changed on disk.
func (s *Server) refresh() {
	if s.draft != nil {
		s.draft.Refresh()
	}
	s.advance()
}

// current is the present revision, which the caller may use without the lock.
func (s *Server) current() *revision {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.refresh()
	return s.now
}

func (s *Server) text(_ context.Context, r protocol.TextRequest) (text protocol.Text, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.refresh()
	err = s.onDraft(func(d *draft.Draft) (err error) {
		text.Text, err = d.Text(r.File)
		return err
	})
	text.Revision, text.Version = s.now.number, draft.Version(text.Text)
	return text, err
}

var starters = sync.OnceValue(func() (all []protocol.Entry) {
	games, _ := workspace.Games() // tests load each
	for _, game := range games {
		all = append(all, protocol.Entry(game))
	}
	return all
})

func (s *Server) state() protocol.State {
	folder, _ := filepath.Abs(s.folder) // only for show
	return protocol.State{
		Revision: s.now.number, Folder: folder, Files: s.games(), Starters: starters(), UploadLimit: uploadLimit,
		Commands: s.options.Commands, Game: s.now.shown,
	}
}
