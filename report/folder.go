package report

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/oddsmith/oddsmith/report/files"
	"github.com/oddsmith/oddsmith/report/internal/chart"
	"github.com/oddsmith/oddsmith/report/internal/doc"
	"github.com/oddsmith/oddsmith/sim/option"
)

// A Folder is a place for a document's files.
type Folder struct {
	Path string

	// Font, unless empty, is a TrueType or OpenType file or collection. PNG
	// charts draw with it the characters that their own font lacks.
	Font string

	// Page, unless empty, is a file name under which to write the HTML page too.
	Page string

	// Force replaces files that Oddsmith did not write, or that were edited since.
	Force bool

	// Inputs are more files that must stay as they are, beside the game's own and Font.
	Inputs []string
}

// The tables and charts that each study may write, and the subfolder that a report keeps them in.
var studyFiles = map[string]struct{ tables, charts, folder string }{
	"run": {
		"outcomes summary rounds waves measures histograms units actions by",
		"outcomes waves heat-map " + figureFiles(), "",
	},
	"by":      {"by", figureFiles(), "traits"},
	"fight":   {"events fighters measures tide", "board-start board-end tide", ""},
	"explain": {"stats attacks damage", "hits-players hits-monsters", ""},
	"analyze": {"odds pairings ratios", "ratios", ""},
	"match":   {"matches changes odds pairings ratios", "matches ratios", ""},
	"sweep":   {"sweep cliffs", "curve-* " + figureFiles(), "sweeps"},
	"compare": {"compare results cells changes breakpoints", "compare curve", "variants"},
	"weights": {"stats traits", "tornado traits", "weights"},
	"matrix":  {"matrix standings", "matrix tiers", "one-on-one"},
	"builds":  {"builds options pairs", "spread options pairs", "builds"},
	"teams":   {"teams options pairs", "spread options pairs", ""},
	"rank":    {"rank", "rank ratings", "ratings"},
	"skill":   {"ladder mistakes actions", "ladder actions", "skill"},
	"check":   {"goals", "goals goal-*", ""},
	"tune":    {"changes before goals", "goals goal-*", ""},
	"patch":   {"", "difference difference-*", "differences"},
	"report": {
		"findings encounters goals compare results cells changes breakpoints before differences",
		"encounters goals goal-* compare curve", "",
	},
}

// Names lists the files that a command's document may write to the folder, whatever the result.
// A front end checks them with [files.Guard.CheckFolder] before a long study. It is not promised.
func (f Folder) Names(command string) files.Patterns {
	names := files.Patterns{f.Page}
	for study, own := range studyFiles {
		var prefixes []string
		if study == command {
			prefixes = []string{""}
		} else if command == "report" {
			prefixes = []string{"[0-9]*-*/", only(own.folder != "", own.folder+"/*")}
			prefixes = slices.DeleteFunc(prefixes, func(prefix string) bool { return prefix == "" })
		}
		for _, prefix := range prefixes {
			for table := range strings.FieldsSeq(own.tables) {
				names = append(names, prefix+table+".csv")
			}
			for chart := range strings.FieldsSeq(own.charts) {
				names = append(names, prefix+chart+".svg", prefix+chart+".png")
			}
		}
	}
	return names
}

func (f Folder) guard(inputs ...string) files.Guard {
	return files.Guard{Inputs: slices.Concat(inputs, f.Inputs, []string{f.Font}), Force: f.Force}
}

// Prepare creates the folder and tries it and its font, so that a fault shows
// before a long study and not after. [Document.WriteFolder] does not need it.
func (f Folder) Prepare() error {
	if _, err := chart.LoadFont(f.Font); err != nil {
		return err
	}
	return f.guard().CheckFolder(f.Path, f.Names(""))
}

// WriteFolder writes result.json, the CSV tables, and each chart as SVG and PNG. The key files of
// result.json has their checksums. No file appears until all are whole, nor any if ctx ends first.
//
// It never replaces a file of the game. It replaces another only if an earlier call wrote it and it
// is unedited, or with Force, and otherwise writes nothing and returns an error. It removes
// the unedited files of the last call that this one does not write.
//
// The warnings name the characters that a PNG could not draw.
func (d *Document) WriteFolder(ctx context.Context, f Folder) (warnings []string, err error) {
	font, err := chart.LoadFont(f.Font)
	if err != nil {
		return nil, err
	}
	group, running := errgroup.WithContext(ctx)
	group.SetLimit(min(runtime.GOMAXPROCS(0), 4)) // drawing a PNG takes some tens of megabytes
	var drawn []*stoppable
	add := func(name string, write func(io.Writer) error) {
		content := &stoppable{ctx: running, File: files.File{Path: name}}
		drawn = append(drawn, content)
		group.Go(func() error {
			if err := running.Err(); err != nil {
				return err
			}
			return write(content)
		})
	}

	add(files.Index, d.WriteJSON)
	if f.Page != "" {
		add(f.Page, d.WriteHTML)
	}
	slugs := map[[2]string]*doc.Slugs{}
	place := func(folder, name, kind string) string {
		key := [2]string{folder, kind}
		slugs[key] = cmp.Or(slugs[key], new(doc.Slugs))
		return joined("/", only(folder != "", new(doc.Slugs).New(folder)), slugs[key].New(name))
	}
	for _, table := range d.body.CSVs {
		add(place(table.Folder, table.Name, "table")+".csv", table.Write)
	}
	figures := slices.DeleteFunc(d.body.Figures(), func(figure doc.Figure) bool { return figure.Name == "" })
	missing := make([][]rune, len(figures))
	for i, figure := range figures {
		name := place(figure.Folder, figure.Name, "chart")
		if !figure.PNGOnly {
			add(name+".svg", func(w io.Writer) error { return chart.WriteSVG(w, figure.Chart) })
		}
		add(name+".png", func(w io.Writer) (err error) {
			missing[i], err = chart.WritePNG(w, figure.Chart, font)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	all := make([]files.File, len(drawn))
	for i, content := range drawn {
		all[i] = content.File
	}
	if err := f.guard(d.body.Inputs...).WriteFolder(ctx, f.Path, all[0].Content, all[1:]); err != nil {
		return nil, err
	}
	return glyphWarnings(d.body.Speller, slices.Concat(missing...)), nil
}

// A stoppable is a file in memory that fails once its context ends, which cuts a large PNG short.
type stoppable struct {
	files.File
	ctx context.Context
}

func (s *stoppable) Write(p []byte) (int, error) {
	if err := s.ctx.Err(); err != nil {
		return 0, err
	}
	s.Content = append(s.Content, p...)
	return len(p), nil
}

func glyphWarnings(s option.Speller, missing []rune) []string {
	if len(missing) == 0 {
		return nil
	}
	slices.Sort(missing)
	glyphs := strings.Split(string(slices.Compact(missing)), "")
	if len(glyphs) > 8 {
		glyphs = append(glyphs[:6], fmt.Sprint(len(glyphs)-6, " more"))
	}
	text := "the PNG charts lack a glyph for " + doc.And(glyphs) +
		"; use the SVG charts or the page, or name a font that has them"
	return []string{option.Advise(s, text, option.Font)}
}
