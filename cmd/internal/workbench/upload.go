package workbench

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/oddsmith/oddsmith/cmd/internal/workbench/draft"
	"github.com/oddsmith/oddsmith/cmd/internal/workbench/protocol"
	"github.com/oddsmith/oddsmith/sim"
	"github.com/oddsmith/oddsmith/sim/edit"
	"github.com/oddsmith/oddsmith/sim/inspect"
)

const (
	uploadLimit = inspect.MaxFileBytes // the size of the largest sheet that a game may have
	shownRows   = 50
)

// A dropped is a file that was uploaded. It is in memory alone until it is imported and saved.
type dropped struct {
	name    string
	content []byte
}

// sheetName is what a dropped file may be called in the folder.
func sheetName(written string) (string, error) {
	name := path.Base(strings.ReplaceAll(written, `\`, "/"))
	name = strings.TrimLeft(strings.Map(func(r rune) rune {
		if !unicode.IsGraphic(r) || strings.ContainsRune(`<>:"|?*`, r) {
			return '_'
		}
		return r
	}, name), ". ")
	if !isSheet(name) && !strings.EqualFold(path.Ext(name), ".json") || !filepath.IsLocal(name) || len(name) > 200 {
		return "", refusef("Cannot read %q. Drop a .csv, .tsv, .xlsx or .json file; a spreadsheet can save each.",
			written)
	}
	return name, nil
}

func (s *Server) upload(w http.ResponseWriter, r *http.Request) {
	var file dropped
	var shown protocol.Upload
	var err error
	if file.content, err = body(w, r, uploadLimit); err == nil {
		file.name, err = sheetName(r.URL.Query().Get("name"))
	}
	if err == nil {
		shown, err = s.preview(r.Context(), protocol.ImportRequest{ID: s.newParcel(uploadShelf, file).id})
	}
	reply(w, shown, err)
}

func (s *Server) preview(_ context.Context, r protocol.ImportRequest) (protocol.Upload, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.refresh()
	im, err := s.planImport(r)
	if err != nil {
		return protocol.Upload{}, err
	}
	if _, err := im.try(); err != nil {
		im.shown.Problems = failureOf(err).Problems
	}
	return im.shown, nil
}

func (s *Server) importSheet(_ context.Context, r protocol.ImportRequest) error {
	im, err := s.planImport(r)
	if err != nil {
		return err
	}
	trial, err := im.try()
	if err != nil {
		return err
	}
	if !im.isNew {
		im.draft.Accept(trial, "")
		return nil
	}
	im.draft.Accept(trial, "The rule of attack and the encounter are only stand-ins. Write your game's own in the rules.")
	return s.replace(im.draft)
}

// An importing is an upload on its way into a game.
type importing struct {
	dropped
	draft *draft.Draft
	game  *sim.Game // that it is added to
	isNew bool
	sheet edit.Sheet
	shown protocol.Upload
}

func (s *Server) planImport(r protocol.ImportRequest) (im *importing, err error) {
	im = &importing{draft: s.draft, isNew: s.draft == nil}
	if im.dropped, err = kept[dropped](s, uploadShelf, r.ID); err != nil {
		return nil, err
	}
	intos := []string{"units"}
	if im.isNew {
		im.draft = draft.Open(s.folder, s.newGameFile("game", false))
		im.game, err = loadText(im.draft.File, "stats: {hp: 10}\n")
	} else if im.game, err = s.now.sound(); err == nil {
		intos = append(intos, "actions", "statuses", "encounters")
		for _, group := range s.now.shown.Outline.Groups {
			intos = append(intos, "traits."+group.Name)
		}
	}
	if err != nil {
		return nil, err
	}
	into := cmp.Or(r.Into, intos[0])
	if !slices.Contains(intos, into) && (im.isNew || !strings.HasPrefix(into, "traits.")) {
		return nil, refusef("the rows can go into %s, not %q", strings.Join(intos, ", "), into)
	}
	glance, keys, err := edit.GlanceAt(im.game, im.name, im.content, r.Tab, into)
	im.shown = protocol.Upload{
		ID: r.ID, Name: im.name, Tabs: glance.Tabs, Tab: glance.Tab, Into: into, Intos: intos, Keys: keys,
		Rows: glance.Rows[:min(len(glance.Rows), shownRows)], RowCount: len(glance.Rows),
	}
	if err != nil && len(glance.Tabs) < 2 { // or else another tab may do
		return nil, err
	}
	return im, im.chooseColumns(glance, r.Columns)
}

// chooseColumns takes the designer's keys, or else the guesses.
func (im *importing) chooseColumns(glance edit.Glance, chosen []protocol.UploadColumn) error {
	if len(chosen) > 0 && len(chosen) != len(glance.Columns) {
		return refusef("the sheet has %d columns, not %d", len(glance.Columns), len(chosen))
	}
	im.sheet = edit.Sheet{File: im.name, Into: im.shown.Into, Columns: glance.Columns}
	if len(glance.Tabs) > 1 {
		im.sheet.Tab = glance.Tab
	}
	taken := func(key string) bool {
		return slices.ContainsFunc(glance.Columns, func(c edit.Guess) bool { return isName(key, c.Key) })
	}
	for i := range glance.Columns {
		c := &glance.Columns[i]
		switch stat := edit.StatFor(c.Title); {
		case len(chosen) > 0:
			c.Key = strings.TrimSpace(chosen[i].Key)
		case !im.isNew || slices.Contains([]string{"name", "hp", "about", "tags"}, c.Key):
		case c.Numbers && !taken(stat) && !isName(stat, im.shown.Keys...):
			c.Key = stat
		default: // a new game has no actions or traits yet that a column could name
			c.Key = ""
		}
		whole, _, _ := strings.Cut(c.Key, ".")
		takesStats := im.sheet.Into != "actions" && im.sheet.Into != "encounters"
		if takesStats && c.Key != "" && c.Key != c.Own && !isName(whole, im.shown.Keys...) &&
			!isName(c.Key, im.sheet.Stats...) {
			im.sheet.Stats = append(im.sheet.Stats, c.Key)
		}
		im.sheet.Numbered = im.sheet.Numbered || c.Key == "name" && repeats(glance.Rows, i)
		im.shown.Columns = append(im.shown.Columns, protocol.UploadColumn{Title: c.Title, Key: c.Key})
	}
	return nil
}

func isName(written string, names ...string) bool {
	_, err := inspect.FindName("name", written, names)
	return err == nil
}

// repeats reports whether a column has some text twice.
func repeats(rows [][]string, column int) bool {
	seen := map[string]bool{}
	return slices.ContainsFunc(rows, func(row []string) bool {
		text := strings.ToLower(row[column])
		again := seen[text]
		seen[text] = text != ""
		return again
	})
}

// try makes the change, and names the columns that are left out only if the reader asks for that.
func (im *importing) try() (draft.Trial, error) {
	if im.shown.Columns == nil {
		return draft.Trial{}, refusef("This tab has no table: a row of titles, with rows below it. Choose another.")
	}
	trial, err := im.tryAsIs()
	if _, refused := errors.AsType[sim.Problems](err); refused {
		entry := im.shown.Entry
		im.sheet.ListIgnored = true
		if listed, again := im.tryAsIs(); again == nil {
			return listed, nil
		}
		im.shown.Entry = entry
	}
	return trial, err
}

func (im *importing) tryAsIs() (draft.Trial, error) {
	d, c := im.draft, draft.Change{Label: "The sheet " + im.name}
	old, notTheGames := d.Content(im.name)
	switch {
	case d.Holds(im.name, im.content):
	case notTheGames == nil && im.name != d.File:
		im.shown.Entry = "# This replaces the game's " + im.name + ", whose entry stays as it is."
		c.After, c.Rewrites = "replaced", []draft.Rewrite{{File: im.name, Old: old, New: im.content}}
		return d.Try(c)
	default:
		im.sheet.File = d.FreeName(im.name)
		c.Rewrites = []draft.Rewrite{{File: im.sheet.File, New: im.content}}
	}
	if im.isNew {
		return im.tryNewGame(c)
	}
	edits, entry, err := edit.AddSheet(im.game, im.sheet)
	if err != nil {
		return draft.Trial{}, err
	}
	im.shown.Entry, c.After = im.entryText(entry), entry
	for _, e := range edits {
		c.Rewrites = append(c.Rewrites, draft.Rewrite{File: e.File, Old: e.Before, New: e.After})
	}
	return d.Try(c)
}

func (im *importing) entryText(entry string) string {
	text := "sheets:\n  - " + entry
	if len(im.sheet.Stats) > 0 {
		text += "\n# New stats: " + strings.Join(im.sheet.Stats, ", ")
	}
	return text
}
