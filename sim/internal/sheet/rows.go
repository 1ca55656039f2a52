package sheet

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/oddsmith/oddsmith/sim/internal/diag"
	"github.com/oddsmith/oddsmith/sim/internal/name"
)

// selectRows leaves in the body only the rows to read, and refuses those that are not what they seem.
func (r *reader) selectRows() {
	r.checkWrapped()
	skipped := r.skipped()
	for i, x := range r.above {
		if _, sums := summaryOf(r.nameOf(x)); !sums && !skipped(x) && !r.isComment(x) && r.looksLikeData(x) {
			r.checkAbove(x, r.header.number-x.number > len(r.above)-i)
		}
	}
	nameTitle := name.Fold(r.titles[r.names])
	body := make([]row, 0, len(r.body))
	for _, x := range r.body {
		switch {
		case skipped(x), isRuledLine(x), r.repeatsHeader(x):
		case r.isComment(x):
			if first := x.lead(); !commentMark.MatchString(first.text) && r.looksLikeData(x) {
				r.warnings.Add(r.pos(first), "this row is left out as a comment; put a space after the # to say so")
			}
		case r.looksLikeHeader(x) && name.Fold(titleOf(x.cell(r.names))) == nameTitle &&
			(len(body) == 0 || !r.describes(body[len(body)-1], true)):
			r.secondHeader(x, r.header)
			return
		default:
			body = append(body, x)
		}
	}
	r.body = body
	r.checkDescriptions()
	if r.separator != 0 {
		r.checkShifts()
	}
}

// selectEntries is selectRows for JSON, in which every entry is what it seems.
func (r *reader) selectEntries() {
	r.body = slices.DeleteFunc(slices.Clone(r.body), r.skipped())
	r.checkMisfits()
}

// nameOf returns a row's name or, if it has none, its first text.
func (r *reader) nameOf(x row) string {
	if text := x.cell(r.names).text; text != "" {
		return oneLine(text)
	}
	return oneLine(x.lead().text)
}

// skipped returns a test for the rows that skip names. A name that no row has is refused.
func (r *reader) skipped() func(row) bool {
	if r.Skip == nil {
		return func(row) bool { return false }
	}
	var names []string
	present, skip := map[name.Key]bool{}, map[name.Key]bool{}
	for _, x := range r.rows {
		names = append(names, r.nameOf(x))
		present[name.Fold(r.nameOf(x))] = true
	}
	for _, w := range r.Skip {
		key := name.Fold(oneLine(w.Text))
		skip[key] = true
		switch {
		case present[key]:
		case r.Duplicates == NumberThem && present[name.Key(strings.TrimRight(string(key), "_0123456789"))]:
			r.unskipped = append(r.unskipped, w)
		case len(r.problems) <= diag.MaxProblems:
			r.problems.Add(w.Pos, "%s has no row %q to skip%s", r.file.Name, w.Text, name.Suggest(w.Text, names))
		}
	}
	return func(x row) bool { return skip[name.Fold(r.nameOf(x))] }
}

var (
	commentMark = regexp.MustCompile(`^(?:##?(?:\s|$)|##\pL)`)
	numberSign  = regexp.MustCompile(`^#\d`)
)

// isComment reports whether a row starts with a # that is not part of a value, as it is in #12 and #REF!.
func (r *reader) isComment(x row) bool {
	at := x.first()
	switch first := x.cells[at].text; {
	case first[0] != '#' || at > r.names || r.json:
		return false
	case commentMark.MatchString(first):
		return true
	case spreadsheetError.MatchString(first):
		return false
	case at < r.names:
		return x.cell(r.names).text == ""
	default:
		return !numberSign.MatchString(first) || x.filled() == 1
	}
}

// isRuledLine reports whether a row is only drawn, as under the header of a Markdown table.
func isRuledLine(x row) bool {
	return !slices.ContainsFunc(x.cells, func(c cell) bool { return strings.Trim(name.Plain(c.text), "-:=_*` ") != "" })
}

// repeatsHeader reports whether a row has the header's titles, with that of the names or a heading in its place.
func (r *reader) repeatsHeader(x row) bool {
	for i := range max(len(x.cells), len(r.header.cells)) {
		if !strings.EqualFold(x.cell(i).text, r.header.cell(i).text) && (i != r.names || r.header.filled() < 3) {
			return false
		}
	}
	return true
}

// caption matches what stands in a title block before a number, as in "Version, 3".
var caption = regexp.MustCompile(`(?i)[:(]|^(?:version|revision|rev|draft|build|patch|edition|date|year|page|rows|` +
	`records|(?:last )?(?:updated|modified|edited)|exported|generated|created|printed)\b`)

// looksLikeData reports whether a row has a name, and a value that suits its column.
func (r *reader) looksLikeData(x row) bool {
	if label := x.cell(r.names).text; label == "" || caption.MatchString(label) && !r.isComplete(x) {
		return false
	}
	for i, column := range r.columns {
		text := name.PlainValue(x.cell(i).text)
		if column.Key != "" && i != r.names && text != "" &&
			(column.isFormula() && r.isAmount(text) || r.keyTaking([]string{text}) == column.Folded) {
			return true
		}
	}
	return false
}

// isComplete reports whether a row gives every key of the table, of which there are several.
func (r *reader) isComplete(x row) bool {
	given := 0
	for i, column := range r.columns {
		if column.Key != "" && x.cell(i).text == "" {
			return false
		} else if column.Key != "" {
			given++
		}
	}
	return given > 2
}

// checkAbove deals with data above the header, which sorting a table together with its header leaves there. Only
// a few values that an empty row sets apart are taken for part of a title.
func (r *reader) checkAbove(x row, apart bool) {
	at, label := x.cell(r.names), inYAML(r.nameOf(x))
	if apart && 2*x.filled() <= r.header.filled() {
		r.warnings.Add(r.pos(at), "this is taken for part of a title, and left out; write skip: [%s] to say so", label)
		return
	}
	r.fail(at, "this looks like a row of the table, but stands above the header in row %d; "+
		"move it below, or write skip: [%s]", r.header.number, label)
}

// splitAt returns a text as a row of its own.
func splitAt(text string, separator byte) (x row) {
	for part := range strings.SplitSeq(text, string(separator)) {
		x.cells = append(x.cells, cell{text: trimmed(part)})
	}
	return x
}

// checkWrapped refuses a quoted cell that holds rows: two stray quotes, as of inches or dittos, enclose all between.
func (r *reader) checkWrapped() {
	for _, x := range r.rows {
		for _, line := range x.wrapped {
			if inner := splitAt(line, r.separator); !strings.Contains(inner.cells[0].text, "(") &&
				r.looksLikeData(inner) {
				r.fail(x.cells[0], "a quote in this row is closed only in a later line, so that %q is part of a cell; "+
					`remove the quote, or write it as """"`, line)
				return
			}
		}
	}
}

var (
	typeName = regexp.MustCompile(`(?i)^(?:str(?:ing)?|text|u?int(?:eger)?\d*|long|float\d*|double|decimal|number|` +
		`bool(?:ean)?|enum|list|array)(?:\[\]|<.*>)?$`)
	onlyWords = regexp.MustCompile(`^[\pL\pM_ ]+$`)
)

// checkDescriptions refuses, in one message, the rows under the header that describe the columns.
func (r *reader) checkDescriptions() {
	var names []string
	for _, x := range r.body {
		if !r.describes(x, names != nil) {
			break
		}
		names = append(names, inYAML(r.nameOf(x)))
	}
	if names != nil {
		r.fail(r.body[0].cells[0], "this row is not data: it has words where numbers belong; "+
			"start it with #, or write skip: [%s]", strings.Join(names, ", "))
	}
}

// describes reports whether a row has types, or unknown words, in every column of numbers. One word alone may be
// a mistake, unless the row follows another such.
func (r *reader) describes(x row, follows bool) bool {
	if follows && r.looksLikeHeader(x) {
		return true
	}
	typed, words := typeName.MatchString(x.cell(r.names).text), 0
	for i, column := range r.columns {
		text := x.cell(i).text
		if column.holds != Number || isBlank(text) {
			continue
		}
		unknown := onlyWords.MatchString(text) && !slices.ContainsFunc(strings.Fields(text), r.isValueWord)
		if !unknown && !(typed && typeName.MatchString(text)) {
			return false
		}
		words++
	}
	return words > 1 || words == 1 && (typed || follows)
}

// isValueWord reports whether a formula could be this word.
func (r *reader) isValueWord(text string) bool {
	key := name.Fold(text)
	return r.knows(key) || r.knows(name.Key(strings.TrimPrefix(string(key), "max_"))) ||
		slices.Contains([]name.Key{"true", "false", "round", "distance"}, key)
}

var (
	thousands = regexp.MustCompile(`(?:^|[-+*/] *)[1-9]\d{0,2}$`)
	hundreds  = regexp.MustCompile(`^\d{3}\b`)
)

// checkShifts refuses the rows of a text file in which a separator inside a cell has shifted all after it.
func (r *reader) checkShifts() {
	width, titled := len(r.header.cells), r.header.last()+1
	// Where most sound rows that do not stop short end in spare separators, that is the file's habit.
	var widths []int
	for _, x := range r.body {
		if len(x.cells) >= width && r.splitNumber(x, false) == 0 {
			widths = append(widths, len(x.cells))
		}
	}
	if slices.Sort(widths); widths != nil {
		width = widths[(len(widths)-1)/2]
	}
	for _, x := range r.body {
		beyond := row{cells: x.cells[min(titled, len(x.cells)):]}
		if at := beyond.first(); at >= 0 && (r.separator == ',' || len(x.cells) > len(r.header.cells)) {
			r.fail(beyond.cells[at], "this row has more cells than the header has titles; "+
				"put a cell that holds %q in quotes, or give this column a title", r.separator)
		} else if i := r.splitNumber(x, len(x.cells) <= width); i > 0 {
			r.fail(x.cells[i-1], "%s,%s could be one number or two cells; "+
				"write %[1]s%[2]s, or %[1]s, %[2]s with a space",
				x.cells[i-1].text, x.cells[i].text)
		}
		if len(r.problems) > diag.MaxProblems {
			return
		}
	}
}

// splitNumber returns the column of what may be the last three digits of 1,200 without quotes, or 0. In a row that
// is not too long only a leading zero, as in 1,050, or the other rows give it away.
func (r *reader) splitNumber(x row, fits bool) int {
	for i := 1; r.separator == ',' && i < len(x.cells); i++ {
		left, right := x.cells[i-1], x.cells[i]
		if fits && !r.columns[i-1].isFormula() || len(right.text) < 3 ||
			int(right.column-left.column) != len(left.text)+1 ||
			!hundreds.MatchString(right.text) || !thousands.MatchString(left.text) {
			continue
		}
		if !fits || right.text[0] == '0' && r.columns[i].isFormula() || r.standsOut(x, i) {
			return i
		}
	}
	return 0
}

// standsOut reports whether a row's number in a column is out of place, in a file whose rows may stop short: the
// column has only words, or the row has far less than every other before it and far more in it. Each other row is
// a counterexample or a witness, so few are looked at.
func (r *reader) standsOut(x row, column int) bool {
	const factor, fewest, most = 5, 2, 200
	number := func(x row, i int) (float64, bool) {
		n, err := strconv.ParseFloat(x.cell(i).text, 64)
		return n, err == nil
	}
	left, hasLeft := number(x, column-1)
	right, hasRight := number(x, column)
	end := len(x.cells)
	lacksNumber := end < len(r.columns) && r.columns[end].isFormula()
	witnesses, words, ragged := 0, 0, false
	extreme, alone := hasLeft && hasRight, hasRight && !r.columns[column].isFormula()
	for _, other := range r.body[:min(len(r.body), most)] {
		if other.number == x.number {
			continue
		}
		within, _ := number(other, column)
		if before, hasBefore := number(other, column-1); hasBefore {
			extreme = extreme && before >= factor*left && factor*within <= right
			witnesses++
			ragged = ragged || len(other.cells) < end || lacksNumber && !isBlank(other.cell(end).text)
		}
		if text := other.cell(column).text; !isBlank(text) {
			words, alone = words+1, alone && !isNumeric(text) && !isDigits(text[:1])
		}
		if !extreme && !alone {
			return false
		}
	}
	return ragged && (extreme && witnesses >= fewest || alone && words > 0)
}

// readRows returns a Row for each row of the body that has a name.
func (r *reader) readRows() []Row {
	r.findNotations()
	rows := make([]Row, 0, len(r.body))
	for source, x := range r.body {
		at := x.cell(r.names)
		next := Row{Name: oneLine(at.text), Pos: r.pos(at), Values: make([]Value, 0, x.filled()-1), source: source}
		if r.Chart {
			next.Name = r.keyIn(x, r.names)
		}
		if r.pairs != nil {
			next.Name += ", " + r.keyIn(x, r.pairs.second)
		}
		next.Key = name.Fold(next.Name)
		for i, c := range x.cells {
			if column := &r.columns[i]; i != r.names && column.Key != "" && !r.isMissing(c, column) {
				next.add(r.value(c, i))
			}
		}
		for i, v := range next.Values {
			next.Values[i] = v.single()
		}
		switch fault := faultOf(at); {
		case len(r.problems) > diag.MaxProblems:
			return nil
		case fault != "":
			r.fail(at, "%s", fault)
		case r.pairs != nil && (at.text == "" || x.cell(r.pairs.second).text == ""):
			r.fail(x.lead(), "this row needs a key in both column %s and column %s",
				r.columnName(r.names), r.columnName(r.pairs.second))
		case strings.Trim(string(next.Key), "_=`*") != "":
			rows = append(rows, next)
		case len(next.Values) > 0 && !r.isNamelessHeading(x):
			r.problems.Add(next.Values[0].Pos, "this row has no name in column %s", r.columnName(r.names))
		}
	}
	if !r.json && !r.Chart {
		r.markRoles(rows)
	}
	return rows
}

// add gives a row a value, or more items for a list that it has.
func (x *Row) add(v Value) {
	for i := 0; i < len(x.Values) && v.Form == List; i++ {
		if list := &x.Values[i]; list.Form == List && *list.Column == *v.Column {
			list.Text += "\n" + v.Text
			return
		}
	}
	if v.Text != "" || v.Form != List {
		x.Values = append(x.Values, v)
	}
}
