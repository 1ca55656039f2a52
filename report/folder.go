package report

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/oddsmith/oddsmith/report/internal/chart"
	"github.com/oddsmith/oddsmith/report/internal/doc"
	"golang.org/x/sync/errgroup"
)

// A Folder is a place for a document's files.
type Folder struct {
	Path string

	// Font, unless empty, is a TrueType or OpenType file or collection. PNG
	// charts draw with it the characters that their own font lacks.
	Font string

	// Page, unless empty, is a file name under which to write the HTML page too.
	Page string
}

// Prepare creates the folder and tries it and its font, so that a fault shows
// before a long study and not after. [Document.WriteFolder] does not need it.
func (f Folder) Prepare() error {
	if _, err := chart.LoadFont(f.Font); err != nil {
		return err
	}
	stage, err := f.stage()
	if err != nil {
		return err
	}
	defer os.RemoveAll(stage)
	return f.blame(writeSynced(filepath.Join(stage, "trial"), make([]byte, 1<<16)))
}

// stage makes a hidden folder in which files wait until all are whole.
func (f Folder) stage() (string, error) {
	if err := os.MkdirAll(f.Path, 0o777); err != nil {
		return "", f.blame(err)
	}
	stage, err := os.MkdirTemp(f.Path, ".oddsmith-")
	return stage, f.blame(err)
}

// blame words a fault for the folder, as the staged files' names mean nothing to the user.
func (f Folder) blame(err error) error {
	switch e := err.(type) { //nolint:errorlint // these come straight from package os
	case nil:
		return nil
	case *os.PathError:
		err = e.Err
	case *os.LinkError:
		err = fmt.Errorf("%s: %w", filepath.Base(e.New), e.Err)
	}
	return fmt.Errorf("cannot write to the folder %s: %w", f.Path, err)
}

// WriteFolder writes result.json, the CSV tables, and each chart as SVG and PNG.
// It replaces files of the same names and touches no other. No file appears
// until all are whole, nor any if ctx ends first.
//
// The warnings name the characters that a PNG could not draw.
func (d *Document) WriteFolder(ctx context.Context, f Folder) (warnings []string, err error) {
	font, err := chart.LoadFont(f.Font)
	if err != nil {
		return nil, err
	}
	stage, err := f.stage()
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(stage)

	group, running := errgroup.WithContext(ctx)
	group.SetLimit(min(runtime.GOMAXPROCS(0), 4)) // each PNG takes some tens of megabytes
	var names []string
	add := func(name string, write func(io.Writer) error) {
		names = append(names, name)
		group.Go(func() error {
			if err := running.Err(); err != nil {
				return err
			}
			content := &stoppable{ctx: running}
			if err := write(content); err != nil {
				return err
			}
			return f.blame(writeSynced(filepath.Join(stage, name), content.data))
		})
	}

	add("result.json", d.WriteJSON)
	if f.Page != "" {
		add(f.Page, d.WriteHTML)
	}
	var tableNames, chartNames doc.Slugs
	for _, table := range d.body.CSVs {
		add(tableNames.New(table.Name)+".csv", table.Write)
	}
	figures := d.body.Figures()
	missing := make([][]rune, len(figures))
	for i, figure := range figures {
		name := chartNames.New(figure.Name)
		add(name+".svg", func(w io.Writer) error { return chart.WriteSVG(w, figure.Chart) })
		add(name+".png", func(w io.Writer) (err error) {
			missing[i], err = chart.WritePNG(w, figure.Chart, font)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	for _, name := range names { // the one fault that would stop the moves halfway
		if info, err := os.Lstat(filepath.Join(f.Path, name)); err == nil && info.IsDir() {
			return nil, f.blame(fmt.Errorf("%s is a folder", name))
		}
	}
	for _, name := range names {
		if err := os.Rename(filepath.Join(stage, name), filepath.Join(f.Path, name)); err != nil {
			return nil, f.blame(err)
		}
	}
	return glyphWarnings(slices.Concat(missing...)), nil
}

// A stoppable is a buffer that fails once its context ends, which cuts a large PNG short.
type stoppable struct {
	ctx  context.Context
	data []byte
}

func (s *stoppable) Write(p []byte) (int, error) {
	if err := s.ctx.Err(); err != nil {
		return 0, err
	}
	s.data = append(s.data, p...)
	return len(p), nil
}

func glyphWarnings(missing []rune) []string {
	if len(missing) == 0 {
		return nil
	}
	slices.Sort(missing)
	glyphs := strings.Split(string(slices.Compact(missing)), "")
	if len(glyphs) > 8 {
		glyphs = append(glyphs[:6], fmt.Sprint(len(glyphs)-6, " more"))
	}
	return []string{"the PNG charts lack a glyph for " + doc.And(glyphs) + "; name a font that has them with --font FILE, or use the SVG charts"}
}

func writeSynced(path string, content []byte) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	if _, err = file.Write(content); err == nil {
		err = file.Sync()
	}
	if closing := file.Close(); err == nil {
		err = closing
	}
	return err
}
