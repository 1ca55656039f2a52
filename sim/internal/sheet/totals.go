package sheet

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/oddsmith/oddsmith/sim/internal/diag"
	"github.com/oddsmith/oddsmith/sim/internal/name"
)

// A role is what a row seems to be.
type role uint8

const (
	definition     role = iota
	headingOrTotal      // a heading or a total, by its looks or its arithmetic
	maybeHeading        // a name with no values, or an average that the rows above do not give
	maybeComment        // #2 Guard
)

// Uncertain reports whether a row may be a heading, a total or a comment.
func (x *Row) Uncertain() bool { return x.role != definition }

// Settle makes a definition of each uncertain row that the rules name, and leaves out or refuses the others. Where
// the rows are options, even one that nothing names may be drawn, so only what is plainly no option is left out.
func (t *Table) Settle(named func(name.Key) bool, options bool) (problems diag.List) {
	if !slices.ContainsFunc(t.Rows, func(r Row) bool { return r.Uncertain() }) {
		return nil
	}
	defined := map[name.Key]bool{}
	for _, r := range t.Rows {
		defined[r.Key] = defined[r.Key] || !r.Uncertain()
	}
	var kept []Row
	var omitted []string
	var first diag.Pos
	for _, r := range t.Rows {
		const both = "%q could be %s; write skip: [%s] to leave it out, or name it in the rules, as in %[3]s: {}"
		switch {
		case !r.Uncertain() || !defined[r.Key] && named(r.Key):
			r.role = definition
			kept = append(kept, r)
		case r.role == maybeComment:
			problems.Add(r.Pos, both, r.Name, "a comment or a name", inYAML(r.Name))
		case r.role == maybeHeading && options && !defined[r.Key]:
			problems.Add(r.Pos, both, r.Name, "an option, or a heading or a total", inYAML(r.Name))
		default:
			omitted, first = append(omitted, inYAML(r.Name)), cmp.Or(first, r.Pos)
		}
	}
	if omitted != nil {
		t.Warnings.Add(first, "rows that look like headings or totals are left out: %s; "+
			"list them under skip to say so, or name one in the rules to keep it", listed(omitted))
	}
	t.Rows = kept
	return problems
}

// markRoles finds the rows that may be no definitions.
func (r *reader) markRoles(rows []Row) {
	hasValues := slices.ContainsFunc(rows, func(x Row) bool { return r.body[x.source].filled() > 1 })
	hasLowerCase := slices.ContainsFunc(rows, func(x Row) bool { return strings.ContainsFunc(x.Name, unicode.IsLower) })
	for i := range rows {
		switch this, x := &rows[i], r.body[rows[i].source]; {
		case this.Name[0] == '#' && x.first() == r.names:
			this.role = maybeComment
		case x.filled() > 1 || !hasValues || this.Key == "none":
		case r.isUnsplit(this.Name):
			r.fail(x.cell(r.names), "this row is all in one cell; "+
				"part its values as the header's are, or start it with #")
		case x.cell(r.names).kind == bannerCell, strings.Trim(this.Name, ":-=*_[]<>~") != this.Name,
			hasLowerCase && this.Name == strings.ToUpper(this.Name) && this.Name != strings.ToLower(this.Name):
			this.role = headingOrTotal
		default:
			this.role = maybeHeading
		}
	}
	r.markTotals(rows)
}

// isUnsplit reports whether a lone cell is a row of data with another separator than the file's.
func (r *reader) isUnsplit(text string) bool {
	return slices.ContainsFunc([]byte(separators+" "), func(separator byte) bool {
		x := splitAt(text, separator)
		return r.looksLikeData(x) && (r.isComplete(x) || separator != ' ' && 2*x.filled() > r.header.filled())
	})
}

// isNamelessHeading reports whether a row without a name is a heading or a total that stands left of the names.
func (r *reader) isNamelessHeading(x row) bool {
	label := x.lead().text
	_, alone := summaryOf(label)
	return x.first() < r.names && (alone || x.filled() == 1 && !isNumeric(label))
}

// A summary is a way to sum up a column.
type summary uint8

const (
	noSummary summary = iota
	total
	average
	least
	greatest
	otherSummary
)

var summaries = map[string]summary{
	"total": total, "totals": total, "subtotal": total, "sum": total,
	"average": average, "averages": average, "avg": average, "mean": average, "median": average,
	"min": least, "minimum": least, "max": greatest, "maximum": greatest,
	"count": otherSummary, "stdev": otherSummary,
}

// summaryOf returns the summary that a word of a row's name speaks of, and whether the name says nothing else.
func summaryOf(label string) (s summary, alone bool) {
	others := 0
	for w := range strings.FieldsFuncSeq(strings.ToLower(label), func(r rune) bool { return !unicode.IsLetter(r) }) {
		if kind := summaries[w]; kind != noSummary {
			s = kind
		} else if w != "grand" && w != "sub" && w != "overall" {
			others++
		}
	}
	return s, s != noSummary && others == 0
}

// markTotals finds the rows that sum up others. "Total" always does. "Max" and "Average Joe" may be fighters, so
// their numbers must be those of the rows above: all of them, or those since the last heading or total.
func (r *reader) markTotals(rows []Row) {
	if !slices.ContainsFunc(rows, func(x Row) bool { s, _ := summaryOf(x.Name); return s != noSummary }) {
		return
	}
	all, block := tallies{}, tallies{}
	for i := range rows {
		this := &rows[i]
		s, alone := summaryOf(this.Name)
		endsBlock := i+1 == len(rows) || rows[i+1].Uncertain() ||
			r.body[rows[i+1].source].number > r.body[this.source].number+1
		if !endsBlock {
			_, endsBlock = summaryOf(rows[i+1].Name)
		}
		afterTotal := i > 0 && rows[i-1].Uncertain() && len(rows[i-1].Values) > 0
		switch {
		case s == noSummary || this.Uncertain():
		case s == total && alone, all.match(this, s, alone), block.match(this, s, alone):
			this.role = headingOrTotal
		case alone && (s == average && endsBlock || afterTotal):
			this.role = maybeHeading
		}
		if this.Uncertain() {
			continue
		}
		if i > 0 && rows[i-1].Uncertain() {
			block = tallies{}
		}
		all.add(this)
		block.add(this)
	}
}

// tallies sum up the plain numbers of each column.
type tallies map[*Column]tally

type tally struct{ count, sum, least, greatest float64 }

// numberIn returns a value that is one number, and how far rounding to its digits may have moved it.
func numberIn(v Value) (n, rounding float64, ok bool) {
	digits := strings.TrimSuffix(v.Text, "%")
	n, err := strconv.ParseFloat(digits, 64)
	_, decimals, _ := strings.Cut(digits, ".")
	return n, max(math.Pow10(-len(decimals))/2, math.Abs(n)*1e-12), err == nil && v.Form == Scalar
}

func (ts tallies) add(r *Row) {
	for _, v := range r.Values {
		if n, _, ok := numberIn(v); ok {
			t, seen := ts[v.Column]
			if !seen {
				t.least, t.greatest = n, n
			}
			ts[v.Column] = tally{t.count + 1, t.sum + n, min(t.least, n), max(t.greatest, n)}
		}
	}
}

// match reports whether a row's numbers are all that summary of their columns, and not by mere chance: a column
// of equal numbers shows nothing, and a name that says more than "Average" needs two that do.
func (ts tallies) match(r *Row, s summary, alone bool) bool {
	shown := 0
	for _, v := range r.Values {
		n, rounding, ok := numberIn(v)
		t := ts[v.Column]
		want := [...]float64{total: t.sum, average: t.sum / t.count, least: t.least, greatest: t.greatest,
			otherSummary: math.Inf(1)}[s]
		if ok && t.count > 0 && math.Abs(n-want) > rounding || !ok && v.Form != Fault {
			return false
		}
		if ok && (t.least < t.greatest || t.count > 0 && s == total) {
			shown++
		}
	}
	return shown > 1 || shown == 1 && (alone || s == total)
}
