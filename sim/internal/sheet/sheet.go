// Package sheet reads a table as a designer keeps it, in a text file, a workbook or JSON, into rows of keys and values.
//
// A file is first split into a grid of cells. Then the header is found, each column gets its key, and each row
// its values. What is plain is read; what has two readings is refused, with how to write each. No row or column
// that could change a figure is left out unless the rules say so.
//
// It knows the rules only through [Rules], and may depend on diag and name.
package sheet

import (
	"fmt"

	"github.com/oddsmith/oddsmith/sim/internal/diag"
	"github.com/oddsmith/oddsmith/sim/internal/name"
)

// Limits on a sheet. They only ever rise.
const (
	MaxRows          = 200_000 // that are not empty
	MaxColumns       = 1_000
	MaxHeaderRow     = 200       // not counting empty rows
	MaxUnzipped      = 32 << 20  // a workbook, unpacked
	MaxWorkbookCells = 1_000_000 // of one tab, with the gaps to their left
	MaxMerges        = 10_000    // merged ranges of one tab
)

var (
	errRows    = fmt.Errorf("the sheet has more than %d rows, which is the limit", MaxRows)
	errColumns = fmt.Errorf("the sheet has more than %d columns, which is the limit", MaxColumns)
)

// A Word is a text of the rules, with its place.
type Word struct {
	Text string
	Pos  diag.Pos
}

// A Spec is what one entry of sheets says about reading its file.
type Spec struct {
	File, Tab  Word
	OtherTabs  []string // of the same file, which other entries read
	Into       string
	Chart      bool // it is a lookup table, and not definitions
	Duplicates Duplicates
	Renames    []Rename
	Ignore     []Word // titles
	IgnoreRest bool
	Skip       []Word // names of rows
	Decimal    byte   // the decimal mark, or 0 if the cells must show it
	MaxCells   int    // what is left of the game's limit on values

	// Glance, unless nil, is filled with the sheet as it stands, and no table is read.
	Glance *Glance
}

// A Rename gives the key that a title stands for.
type Rename struct{ Title, Key Word }

// Rules is what the reader must know of the game.
type Rules struct {
	Keys   []Key // that a column may be; of two with one name the later counts
	Fields bool  // whether a definition may have further keys, as an action has

	ActionTitles []string // what games call a unit's actions

	// Word reports whether the game has a name, and gives the key that takes it as a value, if any: "actions"
	// for an action, its group for an option, "tags" for a word that "is" asks about, and so on.
	Word func(name.Key) (takenBy name.Key, known bool)
}

// A Key is a key of the definitions that a sheet gives.
type Key struct {
	Name  string
	Holds Content
	Nests bool   // whether a column may give one part of it, as cost.mana does
	Under string // the key that it is a part of, as level is of an encounter's params

	// Added says that sheets are older than the key, so that a column with its title may hold something else.
	Added bool
}

// Content is what the cells of a column hold.
type Content uint8

// The contents.
const (
	Formula Content = iota
	Number          // a formula for a stat or the like, which a column of numbers may be meant for
	Prose           // text that is only shown
	Name
	Script
	Switch
	Map
	Words   // with commas, semicolons or bars between them
	Choices // with commas or semicolons, since a bar is within one
	Side    // members, with commas or semicolons
	Waves   // sides, with semicolons or, if the column has none, commas
	Wave    // one of those
)

// A Column is what a title stands for.
type Column struct {
	Key    string // as the rules write it; empty for a column that is left out
	Folded name.Key
	Part   string // mana, in cost.mana

	holds Content
}

// A Table is a sheet, read.
type Table struct {
	Rows     []Row
	OneKey   bool // it is a chart of two columns, so that each row has one value
	Cells    int  // how many the file has
	Warnings diag.List

	reader *reader
}

// A Row is a definition, unless it is uncertain: then [Table.Settle] decides.
type Row struct {
	Name   string
	Key    name.Key
	Pos    diag.Pos
	Values []Value

	role   role
	source int // in the reader's body
}

// A Value is what a cell says: a scalar, a list with an item on each line of Text, or YAML.
type Value struct {
	*Column
	Pos  diag.Pos
	Form Form
	Text string
}

// Form is the shape of a Value.
type Form uint8

// The forms. The Text of a Fault says why the cell cannot be read, which matters only if its value is needed.
const (
	Scalar Form = iota
	List
	YAML
	Fault
)

// A reader makes a Table of a grid.
type reader struct {
	Spec
	Rules
	*grid
	keys    map[name.Key]Key
	renames map[name.Key]string

	above, body []row // the rows on either side of the header
	titles      []string
	columns     []Column
	names       int         // the column of the names
	notations   []*notation // by column
	oneKey      bool
	pairs       *pairChart // unless nil, the chart has a row for each pair of keys
	unskipped   []Word     // of Skip, those that no row is named before it has its number

	problems, warnings diag.List
}

func newReader(spec Spec, rules Rules) *reader {
	r := &reader{Spec: spec, Rules: rules, renames: map[name.Key]string{}}
	r.keys = map[name.Key]Key{"name": {Name: "name", Holds: Prose}}
	for _, key := range rules.Keys {
		r.keys[name.Fold(key.Name)] = key
	}
	for _, rename := range spec.Renames {
		r.renames[name.Fold(rename.Title.Text)] = rename.Key.Text
		if key := rename.Key.Text; r.Fields && key != "" && r.columnOfKey(key).Key == "" {
			r.keys[name.Fold(key)] = Key{Name: key} // the checker holds it to being read
		}
	}
	return r
}

// read gives a grid its meaning. Each step needs those before it to have found no fault.
func (r *reader) read(g *grid) (*Table, diag.List) {
	r.grid = g
	if r.Glance != nil {
		return nil, r.glance()
	}
	steps := []func(){r.findHeader, r.matchColumns, r.selectRows, r.checkUnmatched}
	switch {
	case r.Chart && g.json:
		steps = []func(){r.matchChartColumns, r.selectChartRows}
	case r.Chart:
		steps = []func(){r.findChartHeader, r.matchChartColumns, r.selectChartRows}
	case g.json:
		steps = []func(){r.matchColumns, r.selectEntries, r.checkUnmatched}
	}
	for _, step := range steps {
		step()
		if r.problems != nil {
			return nil, r.problems
		}
	}
	rows := r.distinct(r.readRows())
	if r.problems != nil {
		return nil, r.problems
	}
	if r.pairs != nil {
		rows = r.gathered(rows)
	}
	if !r.Chart {
		r.file.Remedy = r.remedy
	}
	return &Table{Rows: rows, OneKey: r.oneKey, Cells: g.size(), Warnings: r.warnings, reader: r}, nil
}

func (r *reader) fail(at cell, format string, args ...any) {
	r.problems.Add(r.pos(at), format, args...)
}

func (r *reader) errCells() error {
	return fmt.Errorf("the sheet has more than the %d cells that the game's limit on values leaves", r.MaxCells)
}
