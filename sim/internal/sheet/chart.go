package sheet

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/oddsmith/oddsmith/sim/internal/name"
)

// A chart is the sheet of a lookup table. Its titles are the table's own keys, so its header is known by its
// place and not by its words.

// findChartHeader takes the first row of the table for its header, unless that is the first of two columns of data.
func (r *reader) findChartHeader() {
	rows := slices.DeleteFunc(slices.Clone(r.rows), func(x row) bool {
		return isRuledLine(x) || r.isComment(x) && (x.filled() == 1 || hasNumber(x))
	})
	for len(rows) > 1 && (rows[0].filled() == 1 || r.isCaption(rows[0], rows[1:])) {
		rows = rows[1:]
	}
	if len(rows) == 0 {
		r.problems.Add(r.pos(cell{}), "the sheet is empty")
		return
	}
	r.file.Label = r.label
	first, at := rows[0], rows[0].first()
	isData := first.filled() == 2 && r.isEntry(first.cell(at+1)) &&
		!slices.ContainsFunc(rows, func(x row) bool { return x.first() < at || x.last() > at+1 })
	switch {
	case isData:
		r.body = rows
	case len(rows) == 1:
		r.fail(first.cells[0], "the sheet has no rows below its header")
	case !slices.ContainsFunc(rows, func(x row) bool { return x.first() < at }) && isNumeric(first.cells[at].text):
		r.fail(first.cells[at], "a chart's first row holds its column titles, after a corner that is empty or a "+
			"word; add that row")
	default:
		r.header, r.body = first, slices.DeleteFunc(rows[1:], func(x row) bool {
			return slices.EqualFunc(x.cells, first.cells, func(a, b cell) bool { return a.text == b.text })
		})
	}
}

// isCaption reports whether a row is the likes of "Version, 3", and the next that has a value is no entry.
func (r *reader) isCaption(x row, below []row) bool {
	if x.filled() > 2 || !caption.MatchString(x.lead().text) {
		return false
	}
	for _, next := range below {
		last := next.cells[next.last()]
		isDated := last.kind == dateCell || isDate(last.text) // which may be a caption or a spoilt entry
		if next.filled() > 2 || next.filled() == 2 && !isBlank(last.text) && !isDated {
			return next.filled() > 2 || !r.isEntry(last)
		}
	}
	return false
}

var (
	call   = regexp.MustCompile(`\w+\(`)
	phrase = regexp.MustCompile(`\pL(?: +[\pL\pN(]| *%)`) // Base XP, Tier 1 or XP (base), which no formula has
)

// isEntry reports whether a cell is meant as a table's entry, and so is no title: a value, a formula of numbers and
// params, or what a spreadsheet has made of one.
func (r *reader) isEntry(c cell) bool {
	text := name.PlainValue(c.text)
	words := word.FindAllString(call.ReplaceAllString(text, "("), -1)
	isFormula := (words != nil || strings.ContainsFunc(text, unicode.IsDigit)) && !phrase.MatchString(text) &&
		!slices.ContainsFunc(words, func(w string) bool { return !r.isParam(name.Fold(w)) })
	return isFormula || r.isValue(text) || isDate(text) || faultOf(c) != ""
}

// isValue reports whether a table's entry could be this text.
func (r *reader) isValue(text string) bool {
	text = withoutTimes(name.PlainValue(text))
	return r.isAmount(text) || r.isParam(name.Fold(text))
}

func (r *reader) isParam(word name.Key) bool {
	key, _ := r.Word(word)
	return key == "params"
}

// withoutTimes drops the sign from a factor that is written as 2x or x0.5.
func withoutTimes(text string) string {
	if bare := strings.TrimSpace(strings.Trim(text, "xX*")); isNumeric(bare) {
		return bare
	}
	return text
}

// matchChartColumns finds the column of the row titles, and gives each other one its title as a key.
func (r *reader) matchChartColumns() {
	r.readTitles()
	r.checkRenames()
	var used []int
	keys := make([]cell, len(r.titles))
	titles := &notation{reader: r, sheet: new(marks)}
	r.names = -1
	for i, title := range r.titles {
		key, renamed := r.renamed(title)
		if !renamed {
			key = title
		}
		switch {
		case r.ignored(title) || title == "" && r.texts(i) == nil:
		case r.names < 0 && (r.byName || name.Fold(key) == "name"):
			r.names = i
		default:
			used, keys[i] = append(used, i), r.titleCell(i)
			keys[i].text = key
			titles.own = titles.own.with(keys[i].marks())
		}
	}
	if r.names < 0 && used != nil {
		r.names, used = used[0], used[1:]
	}
	if r.IgnoreRest && r.Renames != nil {
		used = slices.DeleteFunc(used, func(i int) bool { return !r.isRenamed(r.titles[i]) })
	}
	if !slices.ContainsFunc(used, func(i int) bool { return r.texts(i) != nil }) {
		r.fail(r.body[0].lead(), "a table needs a column of keys and one of values, "+
			"or a chart with row and column titles")
		return
	}
	r.columns[r.names] = r.columnOfKey("name")
	if r.findPairs(used) {
		return
	}
	r.oneKey = len(used) == 1 && (!r.byName || !r.nested || r.IgnoreRest)
	if r.oneKey {
		r.columns[used[0]] = numbersOf("value")
		return
	}
	for _, i := range used {
		r.columns[i] = numbersOf(titles.key(keys[i]))
		r.checkChartColumn(i)
	}
}

func numbersOf(key string) Column { return Column{Key: key, Folded: name.Fold(key), holds: Number} }

func (r *reader) checkChartColumn(i int) {
	column, texts := r.columns[i], r.texts(i)
	same := slices.IndexFunc(r.columns, func(c Column) bool { return c.holds == Number && c.Folded == column.Folded })
	switch at := r.titleCell(i); {
	case column.Key == "":
		r.fail(at, "column %s has values but no title; a chart's first row has a corner, and then each title",
			letters(i))
	case same < i:
		r.fail(at, "columns %s and %s are both %s; rename or ignore one", r.columnName(same), r.columnName(i),
			column.Key)
	case texts != nil && !slices.ContainsFunc(texts, r.isValue) && !areSwitches(texts):
		r.fail(at, "%q holds no numbers, so it is no column of the chart; write %s", r.titles[i],
			r.ignoring(r.titles[i]))
	}
}

// holdsKeys reports whether a column has a chart's row titles, or the second keys of its pairs.
func (r *reader) holdsKeys(column int) bool {
	return r.Chart && column == r.names || r.pairs != nil && column == r.pairs.second
}

// keyIn returns the key that a row has in such a column.
func (r *reader) keyIn(x row, column int) string { return r.notations[column].key(x.cell(column)) }

// key returns a title as a table's key, in which a number is plain: 1/4 is 0.25. It refuses a number that has two
// readings, since the rules would take 2.700 for 2.7.
func (n *notation) key(c cell) string {
	title := oneLine(c.text)
	twoReadings := twoWays.MatchString(strings.TrimLeft(name.Plain(title), "+-"))
	if !isNumeric(name.Plain(title)) || twoReadings && c.kind == numberCell {
		return title
	}
	alone := *n // a length in feet has no bearing on the next key
	plain, err := alone.read(name.Plain(title))
	if err != nil && twoReadings {
		n.fail(c, "%v", err)
	}
	if m := fraction.FindStringSubmatch(plain); m != nil && plain[0] != '-' {
		above, _ := strconv.ParseFloat(m[1], 64)
		below, _ := strconv.ParseFloat(m[2], 64)
		return strconv.FormatFloat(above/below, 'f', -1, 64)
	}
	if err != nil || !lone.MatchString(plain) {
		return title
	}
	return plain
}

// selectChartRows leaves out the rows that skip names, and refuses those that quotes or separators have spoilt.
func (r *reader) selectChartRows() {
	r.checkWrapped()
	r.body = slices.DeleteFunc(r.body, r.skipped())
	if r.separator != 0 && r.header.filled() > 0 {
		r.checkShifts()
	}
}

// A pairChart is a chart that is kept as a database would, with a row for each pair: fire, ice, 2.
type pairChart struct {
	second  int                 // the column of the second keys
	sources map[[2]name.Key]int // the row of each pair, in the body
}

// findPairs reports whether two columns beside the row titles are a second key and a value. They are if
// the first of them has words or, like the row titles, repeats most of its numbers.
func (r *reader) findPairs(used []int) bool {
	if len(used) != 2 || r.byName {
		return false
	}
	distinct := func(texts []string) int { return len(slices.Compact(slices.Sorted(slices.Values(texts)))) }
	first, second, values := r.texts(r.names), r.texts(used[0]), r.texts(used[1])
	repeats := 2*distinct(first) <= len(first) && 2*distinct(second) <= len(second) && r.Duplicates == ""
	words := !slices.ContainsFunc(second, r.isValue) && !areSwitches(second) && distinct(first) < len(first)
	if !repeats && !words || distinct(second) < 2 || !slices.ContainsFunc(values, r.isValue) {
		return false
	}
	r.pairs = &pairChart{used[0], map[[2]name.Key]int{}}
	r.columns[used[1]] = numbersOf("value")
	return true
}

// gathered turns the rows of pairs into one for each first key.
func (r *reader) gathered(pairs []Row) (rows []Row) {
	places := map[name.Key]int{}
	for _, pair := range pairs {
		x := r.body[pair.source]
		first, second := r.keyIn(x, r.names), r.keyIn(x, r.pairs.second)
		key := name.Fold(first)
		if _, seen := places[key]; !seen {
			places[key], rows = len(rows), append(rows, Row{Name: first, Key: key, Pos: pair.Pos})
		}
		r.pairs.sources[[2]name.Key{key, name.Fold(second)}] = pair.source
		for _, v := range pair.Values {
			v.Column = new(numbersOf(second))
			rows[places[key]].Values = append(rows[places[key]].Values, v)
		}
	}
	return rows
}
