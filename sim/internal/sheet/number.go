package sheet

import (
	"fmt"
	"math/big"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/oddsmith/oddsmith/sim/internal/name"
)

// A notation is what is known of how one column writes its values.
type notation struct {
	*reader
	own          marks  // the decimal marks that its cells show, where they can be read in only one way
	sheet        *marks // those of all columns
	hp           bool
	factors      bool // 2x is 2
	flags        bool // each cell says whether the row has the title as a tag
	semicolons   bool // between waves
	inches, feet bool
	known        map[string]string // cells that were read before, since a column repeats itself
}

type marks struct{ comma, point bool }

func (m marks) with(other marks) marks { return marks{m.comma || other.comma, m.point || other.point} }

// only returns the one decimal mark that was seen, or 0.
func (m marks) only() byte {
	switch {
	case m.comma == m.point:
		return 0
	case m.comma:
		return ','
	}
	return '.'
}

var (
	oneNumber = regexp.MustCompile(`^[+-]?\s*([\d.,' ]*\d)\s*%?$`)
	oneMark   = regexp.MustCompile(`^\d*([.,])\d+$`)
	twoWays   = regexp.MustCompile(`^[1-9]\d{0,2}[.,]\d{3}$`)
	digitRun  = regexp.MustCompile(`\d*[.,]?\d+(?:[.,' ]\d+)*(?:[eE][+-]?\d{1,2}\b)?`)
	grouped   = regexp.MustCompile(`^([1-9]\d{0,2}(?:(?:,\d{3})+|(?:\.\d{3})+|(?:[' ]\d{3})+))(?:([.,])(\d+))?$`)
)

// findNotations looks through each column for how it writes its values.
func (r *reader) findNotations() {
	all, sheet := make([]*notation, len(r.columns)), new(marks)
	for i, column := range r.columns {
		n := &notation{reader: r, sheet: sheet, hp: column.Folded == "hp"}
		all[i], n.factors = n, r.Chart || column.Folded == "takes"
		n.flags = column.Folded == "tags" && name.Fold(r.titles[i]) != "tags" && areSwitches(r.texts(i))
		n.semicolons = column.holds == Waves &&
			slices.ContainsFunc(r.texts(i), func(text string) bool { return strings.ContainsAny(text, ";\n") })
		if !column.isFormula() && !r.holdsKeys(i) {
			continue
		}
		n.known = map[string]string{}
		seen := map[string]bool{}
		for _, x := range r.body {
			if c := x.cell(i); c.kind == textCell && strings.ContainsAny(c.text, ".,") && !seen[c.text] {
				n.own, seen[c.text] = n.own.with(c.marks()), true
			}
		}
		*sheet = sheet.with(n.own)
	}
	r.notations = all
}

// marks returns the decimal mark that a typed number shows: by using it, or by grouping thousands with the other.
func (c cell) marks() marks {
	if c.kind != textCell || !strings.ContainsAny(c.text, ".,") {
		return marks{}
	}
	m := oneNumber.FindStringSubmatch(name.Plain(c.text))
	if m == nil || twoWays.MatchString(m[1]) {
		return marks{}
	}
	if g := grouped.FindStringSubmatch(m[1]); g != nil {
		return marks{g[2] == "," || strings.Contains(g[1], "."), g[2] == "." || strings.Contains(g[1], ",")}
	}
	if g := oneMark.FindStringSubmatch(m[1]); g != nil {
		return marks{g[1] == ",", g[1] == "."}
	}
	return marks{}
}

// numbers rewrites each number of a formula, but not in brackets, where a comma parts values.
func (n *notation) numbers(text string) (string, error) {
	var out strings.Builder
	done, depth := 0, 0
	for _, at := range digitRun.FindAllStringIndex(text, -1) {
		gap, number := text[done:at[0]], text[at[0]:at[1]]
		depth += strings.Count(gap, "(") + strings.Count(gap, "[")
		depth -= strings.Count(gap, ")") + strings.Count(gap, "]")
		before, _ := utf8.DecodeLastRuneInString(gap)
		if depth == 0 && before != '.' && before != '_' && !unicode.IsLetter(before) {
			var err error
			if number, err = n.number(number, strings.ContainsAny(text, "*%")); err != nil {
				return "", err
			}
		}
		out.WriteString(gap + number)
		done = at[1]
	}
	return out.String() + text[done:], nil
}

var groupMarks = strings.NewReplacer(",", "", ".", "", "'", "", " ", "")

// number returns digits and their marks as a plain decimal. What is no number is left for the checker.
func (n *notation) number(written string, factor bool) (string, error) {
	text := strings.Replace(written, ",", ".", 1)
	if twoWays.MatchString(written) {
		switch mark := written[len(written)-4]; n.decimalMark(mark, strings.HasSuffix(written, "0"), factor) {
		case mark:
		case 0:
			return "", fmt.Errorf("%s could be %s or %s; write the one you mean, or give the sheet %s",
				written, groupMarks.Replace(written), shortest(text), "decimal: comma or decimal: point")
		default:
			return groupMarks.Replace(written), nil
		}
	} else if m := grouped.FindStringSubmatch(written); m != nil && (m[2] == "" || !strings.Contains(m[1], m[2])) {
		text = groupMarks.Replace(m[1]) + "." + m[3]
	}
	if !strings.ContainsAny(text, ".eE") || strings.ContainsAny(text, ",' ") || strings.Count(text, ".") > 1 {
		return written, nil
	}
	return shortest(text), nil
}

// decimalMark returns the decimal mark for a number that has one mark before three digits, or 0 if nothing settles
// it. The rules or the column settle it. Nobody pads 1.2 to 1.200 in one cell alone, so only a number that ends in
// another digit is settled by other columns too, or by being a factor or a percent.
func (n *notation) decimalMark(mark byte, padded, factor bool) byte {
	switch {
	case n.Decimal != 0:
		return n.Decimal
	case n.own != marks{} || padded:
		return n.own.only()
	case n.sheet.only() == mark && mark != n.separator, factor && mark == '.' && !n.sheet.comma:
		return mark
	}
	return 0
}

// shortest writes a decimal without an exponent or needless zeros.
func shortest(decimal string) string {
	const longest = 400 // past what a float64 holds
	if len(decimal) > longest {
		return decimal
	}
	n, ok := new(big.Rat).SetString(decimal)
	if !ok {
		return decimal
	}
	digits, _ := n.FloatPrec()
	return n.FloatString(digits)
}
