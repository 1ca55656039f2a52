package inspect

import (
	"slices"

	"github.com/oddsmith/oddsmith/sim"
	"github.com/oddsmith/oddsmith/sim/internal/name"
	"github.com/oddsmith/oddsmith/sim/internal/scenario"
	"github.com/oddsmith/oddsmith/sim/internal/source"
)

// MaxFileBytes is the size of the largest file that a game may have.
const MaxFileBytes = source.MaxFileBytes

// IsWorkbook reports whether a sheet's content is an xlsx workbook.
func IsWorkbook(content []byte) bool { return source.IsWorkbook(content) }

// A Table is a section of the rules as they are written, with a column for each key.
type Table struct {
	Columns []string
	Rows    []Row
}

// A Row is a definition. Its cells are YAML, on one line.
type Row struct {
	Name  string
	Group string // of a trait option; for a param, the encounter whose own value it is
	Path  string
	File  string
	Cells []string // empty where it does not set the key

	Inherited map[string]string // by column: what an empty cell comes to, through like or by default
}

// TableOf lays out the units, traits, actions or params of a game. A param's one column is "value".
func TableOf(g *sim.Game, section string) (Table, error) {
	s := scenario.Scenario{Game: g}
	draft, err := s.Draft()
	if err != nil {
		return Table{}, err
	}
	root, t := draft.Root, tabler{scenario: s, places: map[name.Key]int{}}
	switch section {
	case "params":
		t.column("value")
		t.addParams(root.Get("params"), "", "params.")
		for _, e := range entries(root.Get("encounters")) {
			t.addParams(e.Value.Get("params"), e.Name, "encounters."+e.Name+".params.")
		}
	case "traits":
		t.statColumns(root)
		for _, group := range entries(root.Get("traits")) {
			t.add(group.Value, group.Name, "traits."+group.Name+".")
		}
	case "units":
		t.statColumns(root)
		t.add(root.Get("units"), "", "units.")
		t.inherit(root.Get("units"), root.Get("stats"))
	case "actions":
		t.column("hit")
		t.column("damage")
		t.add(root.Get("actions"), "", "actions.")
		t.inherit(root.Get("actions"), nil)
	default:
		return Table{}, sim.Problems{{Message: "the tables are units, traits, actions and params"}}
	}
	for i, row := range t.Rows {
		t.Rows[i].Cells = append(t.Rows[i].Cells, make([]string, len(t.Columns)-len(row.Cells))...)
	}
	return t.Table, nil
}

// entries leaves out a map's about.
func entries(n *source.Node) []source.Entry {
	if n == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(n.Entries), func(e source.Entry) bool {
		return e.Key == "about" && e.Value.Kind == source.Scalar
	})
}

type tabler struct {
	Table
	scenario scenario.Scenario
	places   map[name.Key]int // of the columns
}

// column returns the place of a key's column, and adds it if it is new.
func (t *tabler) column(written string) int {
	key := name.Fold(written)
	if _, known := t.places[key]; !known {
		t.places[key], t.Columns = len(t.Columns), append(t.Columns, written)
	}
	return t.places[key]
}

func (t *tabler) statColumns(root *source.Node) {
	for _, stat := range entries(root.Get("stats")) {
		t.column(stat.Name)
	}
}

func (t *tabler) row(e source.Entry, group, prefix string) Row {
	return Row{Name: e.Name, Group: group, Path: prefix + e.Name, File: t.scenario.FileName(e.Pos.File.Name)}
}

func (t *tabler) addParams(params *source.Node, encounter, prefix string) {
	for _, e := range entries(params) {
		row := t.row(e, encounter, prefix)
		row.Cells = []string{e.Value.String()}
		t.Rows = append(t.Rows, row)
	}
}

func (t *tabler) add(definitions *source.Node, group, prefix string) {
	for _, e := range entries(definitions) {
		row := t.row(e, group, prefix)
		for _, key := range e.Value.Entries {
			at, known := t.places[key.Key]
			if !known {
				at = t.column(key.Name)
			}
			row.Cells = append(row.Cells, make([]string, max(0, len(t.Columns)-len(row.Cells)))...)
			row.Cells[at] = key.Value.String()
		}
		t.Rows = append(t.Rows, row)
	}
}

// inherit fills in what each row takes through like, and then from the stats' defaults.
func (t *tabler) inherit(definitions, stats *source.Node) {
	all, places := entries(definitions), map[name.Key]int{}
	for i, e := range all {
		places[e.Key] = i
	}
	defaults := make([]string, len(t.Columns))
	for _, stat := range entries(stats) {
		value := stat.Value
		if value.Kind == source.Map {
			value = value.Get("value")
		}
		if value != nil {
			defaults[t.places[stat.Key]] = value.String()
		}
	}
	for i := range t.Rows {
		row := &t.Rows[i]
		take := func(cells []string) {
			for at, text := range cells {
				column := t.Columns[at]
				if text == "" || at < len(row.Cells) && row.Cells[at] != "" || row.Inherited[column] != "" {
					continue
				}
				if row.Inherited == nil {
					row.Inherited = map[string]string{}
				}
				row.Inherited[column] = text
			}
		}
		for like := all[i].Value.Get("like"); like != nil; { // the checker has refused a circle
			from, found := places[name.Fold(like.Text)]
			if !found {
				break
			}
			take(t.Rows[from].Cells)
			like = all[from].Value.Get("like")
		}
		take(defaults)
		delete(row.Inherited, "about")
	}
}

// Tags lists the tags that a game's units write, each once.
func Tags(g *sim.Game) (tags []string) {
	draft, err := scenario.Scenario{Game: g}.Draft()
	if err != nil {
		return nil
	}
	seen := map[name.Key]bool{}
	for _, unit := range entries(draft.Root.Get("units")) {
		written := unit.Value.Get("tags")
		if written == nil {
			continue
		}
		for _, tag := range append([]*source.Node{written}, written.Items...) {
			if key := name.Fold(tag.Text); key != "" && !seen[key] {
				seen[key], tags = true, append(tags, tag.Text)
			}
		}
	}
	return tags
}
