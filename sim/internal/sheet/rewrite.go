package sheet

import (
	"cmp"
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/oddsmith/oddsmith/sim/internal/diag"
	"github.com/oddsmith/oddsmith/sim/internal/name"
)

// A Cell is a place in a sheet whose text is to change.
type Cell struct {
	Text string

	r           *reader
	row, column int  // in the body, and from 0
	number      bool // Text is a number as a workbook or JSON stores one
}

// Cell returns the cell that gives a row's key or a part of it, or would if it were filled; or else nil.
// A table of one key has no key to give.
func (t *Table) Cell(row, key, part name.Key) *Cell {
	at := slices.IndexFunc(t.Rows, func(x Row) bool { return x.Key == row })
	if at < 0 {
		return nil
	}
	r, source, alone := t.reader, t.Rows[at].source, t.OneKey
	if r.pairs != nil {
		source, alone = r.pairs.sources[[2]name.Key{row, key}]
		if !alone {
			return nil
		}
	}
	var found *Cell
	for i, column := range r.columns {
		c := r.body[source].cell(i)
		gives := column.Folded == key && name.Fold(column.Part) == part || alone && column.Key != ""
		if gives && i != r.names && (c.line != 0 || !r.json) && (found == nil || found.Text == "") {
			found = &Cell{Text: c.text, r: r, row: source, column: i}
		}
	}
	return found
}

// Same reports whether two are the same cell of the same table.
func (c *Cell) Same(other *Cell) bool {
	return c.r == other.r && c.row == other.row && c.column == other.column
}

func (c *Cell) saved() cell { return c.r.body[c.row].cell(c.column) }
func (c *Cell) named() cell { return c.r.body[c.row].cell(c.r.names) }

// Pos returns the cell's place or, if the row stops short of it, the row's.
func (c *Cell) Pos() diag.Pos {
	if c.saved().line == 0 {
		return c.r.pos(c.named())
	}
	return c.r.pos(c.saved())
}

// Read returns what the cell would say if it had a text that is not blank.
func (c *Cell) Read(text string) Value { return c.r.value(cell{text: text}, c.column).single() }

var (
	leadingNumber = regexp.MustCompile(`^(\D*?)(\+?)-?\d(?:[\d.,'/ ]*\d)?(.*)$`)
	plainNumber   = regexp.MustCompile(`^-?(?:0|[1-9]\d*)(?:\.\d+)?$`)
)

// Set gives the cell one of some spellings of a value, as its neighbours would write it, and with the unit or
// the remark that it has. It returns the text that the cell is then read as.
func (c *Cell) Set(spellings ...string) (string, error) {
	old := c.saved()
	if strings.Contains(old.text, "%") != strings.Contains(spellings[0], "%") && old.text != "" {
		slices.Reverse(spellings)
	}
	for _, value := range spellings {
		if stored, ok := c.asNumber(strings.TrimPrefix(value, "+")); ok {
			c.Text, c.number = stored, true
			return strings.TrimPrefix(value, "+"), nil
		}
	}
	value := strings.TrimPrefix(spellings[0], "+")
	for _, text := range c.writings(value) {
		if v := c.Read(text); v.Form == Scalar && strings.TrimPrefix(v.Text, "+") == value {
			c.Text = text
			return v.Text, nil
		}
	}
	return "", errors.New("no way of writing " + value + " in this cell would be read back as that")
}

// asNumber returns the number to store, where the cell is no text and would show the value.
func (c *Cell) asNumber(value string) (stored string, ok bool) {
	old, digits := c.saved(), strings.TrimSuffix(value, "%")
	if old.kind != numberCell && !isBlank(old.text) || c.r.separator != 0 || !plainNumber.MatchString(digits) {
		return "", false
	}
	if c.r.json {
		return value, value == digits
	}
	n, _ := strconv.ParseFloat(digits, 64)
	for _, x := range []float64{n, n / 100} {
		if c.format().show(x).text == value {
			return shownDigits(x), true
		}
	}
	return "", false
}

// writings lists ways to write a value as text, the nearest to the old text first.
func (c *Cell) writings(value string) (texts []string) {
	digits, percent := strings.CutSuffix(value, "%")
	if !plainNumber.MatchString(digits) {
		return []string{value}
	}
	if c.usesComma() {
		digits = strings.Replace(digits, ".", ",", 1)
	}
	numbers := []string{digits}
	if twoWays.MatchString(strings.TrimPrefix(digits, "-")) {
		numbers = append(numbers, digits+"0") // which cannot be taken for thousands
	}
	around := leadingNumber.FindStringSubmatch(c.saved().text)
	for _, number := range numbers {
		if around != nil && number[0] == '-' {
			texts = append(texts, around[1]+number+around[3])
		} else if around != nil {
			texts = append(texts, around[1]+around[2]+number+around[3])
		}
		texts = append(texts, number+map[bool]string{true: "%"}[percent])
	}
	return texts
}

// usesComma reports whether the sheet's decimal mark is a comma. Where no cell shows it, semicolons between
// the cells do.
func (c *Cell) usesComma() bool {
	r := c.r
	shown := r.notations[c.column].own
	for _, x := range r.body {
		for i := 0; i < len(x.cells) && shown == (marks{}); i++ {
			shown = x.cells[i].marks()
		}
	}
	return r.Decimal == ',' || r.Decimal == 0 && !shown.point && (shown.comma || r.separator == ';')
}

// A Patch is new text for a part of a file's text.
type Patch struct {
	From, To diag.Pos
	Text     string
}

// Patches returns the changes that give some cells of a text or JSON file their texts, the last in the file first.
func Patches(cells []*Cell) (patches []Patch, problems diag.List) {
	slices.SortFunc(cells, func(a, b *Cell) int {
		return cmp.Or(cmp.Compare(a.named().line, b.named().line), a.row-b.row, a.column-b.column)
	})
	filled := 0 // the cells of the present row, once it is made longer
	for i, c := range cells {
		x, file := c.r.body[c.row], c.r.file
		if i == 0 || cells[i-1].r != c.r || cells[i-1].row != c.row {
			filled = len(x.cells)
		}
		var from, to int
		var text string
		switch {
		case c.saved().kind == listCell:
			problems.Add(c.Pos(), "a list in a JSON sheet is not rewritten; change it by hand, or save to a new file")
			continue
		case c.r.json:
			from, to, text = c.inJSON()
		case c.column >= len(x.cells):
			_, to, _ = c.r.span(x.cells[len(x.cells)-1])
			to += len(file.Text[to:]) - len(strings.TrimLeft(file.Text[to:], `" `))
			from, text = to, strings.Repeat(string(c.r.separator), c.column+1-filled)+c.inText(false)
			filled = c.column + 1
		default:
			var quoted bool
			from, to, quoted = c.r.span(c.saved())
			text = c.inText(quoted)
		}
		patches = append(patches, Patch{file.At(from), file.At(to), text})
	}
	slices.SortStableFunc(patches, func(a, b Patch) int {
		return cmp.Or(cmp.Compare(a.From.Line, b.From.Line), cmp.Compare(a.From.Column, b.From.Column))
	})
	slices.Reverse(patches)
	return patches, problems
}

// span returns where a cell's text lies in a delimited file, within any quotes.
func (r *reader) span(c cell) (from, to int, quoted bool) {
	from = r.pos(c).Offset()
	rest := r.file.Text[from:]
	open := len(rest) - len(strings.TrimLeftFunc(rest, func(x rune) bool {
		return x != rune(r.separator) && x != '\n' && isPadding(x)
	}))
	if !strings.HasPrefix(rest[open:], `"`) || strings.HasPrefix(rest[open:], c.text) && c.text != "" {
		return from, from + len(c.text), false
	}
	written := strings.ReplaceAll(c.text, `"`, `""`)
	from += open + 1 + strings.Index(rest[open+1:], written)
	return from, from + len(written), true
}

func (c *Cell) inText(quoted bool) string {
	switch escaped := strings.ReplaceAll(c.Text, `"`, `""`); {
	case quoted:
		return escaped
	case strings.ContainsAny(c.Text, "\n"+string(c.r.separator)):
		return `"` + escaped + `"`
	}
	return c.Text
}

func (c *Cell) inJSON() (from, to int, text string) {
	from = c.Pos().Offset()
	old, _ := jsonDecoder(c.r.file.Text[from:]).ReadValue() // it was read before
	if c.number || old.Kind() == '[' || old.Kind() == '{' {
		return from, from + len(old), c.Text
	}
	quoted, _ := jsontext.AppendQuote(nil, c.Text) // decoded text is valid
	return from, from + len(old), string(quoted)
}
