package sheet

import (
	"slices"
	"strings"
	"unicode"

	"github.com/oddsmith/oddsmith/sim/internal/diag"
	"github.com/oddsmith/oddsmith/sim/internal/name"
)

// titleOf returns a header cell's text on one line, without a # that marks the header.
func titleOf(c cell) string { return oneLine(strings.TrimLeft(c.text, "#")) }

// findHeader parts the rows into the header and those above and below it.
func (r *reader) findHeader() {
	at, _ := r.bestHeader(r.rows)
	if at < 0 && r.Fields && len(r.rows) > 0 { // every title may be a field
		at = max(0, slices.IndexFunc(r.rows, func(x row) bool { return x.filled() > 1 }))
	}
	const missing = `no row has "name" or a key of %s; rename its columns in the rules, as in columns: {Life: hp}`
	switch {
	case len(r.rows) == 0:
		r.problems.Add(diag.Pos{File: r.file}, "the sheet is empty")
		return
	case (at < 0 || at >= MaxHeaderRow) && len(r.rows) > MaxHeaderRow:
		r.fail(r.rows[0].cells[0], "the sheet has no header in its first %d rows, which is the limit: "+missing,
			MaxHeaderRow, r.Into)
		return
	case at < 0:
		r.fail(r.rows[0].cells[0], "the sheet has no header: "+missing, r.Into)
		return
	}
	r.above, r.header, r.body = r.rows[:at], r.rows[at], r.rows[at+1:]
	r.file.Label = r.label
	for i := 0; i+1 < at; i++ {
		if r.looksLikeHeader(r.rows[i]) && hasNumber(r.rows[i+1]) {
			r.secondHeader(r.header, r.rows[i])
			return
		}
	}
	if len(r.body) == 0 {
		r.fail(r.header.cells[0], "the sheet has no rows below its header")
	}
}

// bestHeader returns the first of the rows that names most keys, or -1. Of two that name as many, a comment or a
// title loses by having fewer cells.
func (r *reader) bestHeader(rows []row) (index, rating int) {
	index = -1
	for i, x := range rows[:min(len(rows), MaxHeaderRow)] {
		// A row of data may hold a word that is a key too, but no header holds a number.
		if index >= 0 && hasNumber(x) {
			continue
		}
		keys := r.keysIn(x)
		merit := keys*4 + 2*min(x.filled()-1, 1)
		if !strings.HasPrefix(x.cells[0].text, "#") {
			merit++
		}
		if keys > 0 && merit > rating {
			index, rating = i, merit
		}
	}
	return index, rating
}

// keysIn counts the different keys that a row would name as a header.
func (r *reader) keysIn(x row) int {
	seen := map[Column]bool{}
	for _, c := range x.cells {
		title := titleOf(c)
		if column := r.columnFor(title); column.Key != "" {
			seen[column] = true
		} else if r.meansHP(name.Fold(title)) {
			seen[r.columnFor("hp")] = true
		}
	}
	return len(seen)
}

func hasNumber(x row) bool {
	return slices.ContainsFunc(x.cells, func(c cell) bool {
		digits := strings.TrimSpace(strings.TrimSuffix(c.text, "%"))
		return digits != "" && !strings.ContainsFunc(digits, func(r rune) bool {
			return r != '.' && !unicode.IsDigit(r)
		})
	})
}

func (r *reader) looksLikeHeader(x row) bool {
	return !hasNumber(x) && r.keysIn(x) >= max(2, x.filled()-1)
}

func (r *reader) secondHeader(second, first row) {
	r.fail(second.cells[0], "this is a second header, unlike the one in row %d; give each table a sheet of its own",
		first.number)
}
