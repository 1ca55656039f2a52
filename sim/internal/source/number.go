package source

import (
	"errors"
	"fmt"
	"math/big"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/oddsmith/oddsmith/sim/internal/name"
)

// A numberStyle is what is known of how a sheet writes its decimals.
type numberStyle struct {
	stated       rune // by the decimal key
	comma, point bool // a cell that can be read in only one way has this decimal mark
	separator    byte
	known        map[string]string // cells that were read before, since a sheet repeats itself
}

const mostKnown = 10_000

var (
	oneMark   = regexp.MustCompile(`^[+-]?\s*(\d*[.,]\d+)\s*%?$`)
	twoWays   = regexp.MustCompile(`^[1-9]\d{0,2}[.,]\d{3}$`)
	digitRun  = regexp.MustCompile(`\d*[.,]?\d+(?:[.,' ]\d+)*(?:[eE][+-]?\d{1,2}\b)?`)
	grouped   = regexp.MustCompile(`^([1-9]\d{0,2}(?:(?:,\d{3})+|(?:\.\d{3})+|(?:[' ]\d{3})+))(?:([.,])(\d+))?$`)
	lone      = regexp.MustCompile(`^([+-]?)\s*([\d.]+)\s*(%?)$`)
	dashRange = regexp.MustCompile(`^([+-]?[\d.]+)\s*(%?)\s*(?:-|~|to)\s*([+-]?[\d.]+)\s*(%?)$`)
	average   = regexp.MustCompile(`^[\d.]+\s*\(([^()]*[dD]\s*\d[^()]*)\)$`)
	mixed     = regexp.MustCompile(`^([+-]?)(\d+) +(\d+/\d+)$`)
	bracketed = regexp.MustCompile(`^\(\s*([\d.,]+\s*%?)\s*\)$`)
	vulgar    = regexp.MustCompile(`[¼-¾⅐-⅞]`)

	month = `(?:jan|feb|f[eé]v|mar|m[aä]r|mrz|a[pvb]r|ma[iy]|ju[nli]|aug|ao[uû]|ago|se[pt]|o[ck]t|nov|d[eé][cz]|dic|ene)\pL{0,6}\.?`
	date  = regexp.MustCompile(`^(?:\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.] ?\d\d?[-/.] ?(?:\d\d|\d{4}))(?:[ t]\d\d?:.*)?$` +
		`|^(?:0\d[-/]\d\d?|\d\d?[-/]0\d|\d\d?\.\d\d?\.)$|^\d\d?:\d\d|\d月|\d월` +
		`|^\d\d?(?:\. ?|[-/ ])` + month + `(?:[-/ ]\d+)?$|^` + month + `[-/ ]\d+(?:, \d+)?$`)
)

// numberStyle looks through the table's formulas for decimal marks.
func (t *table) numberStyle() numberStyle {
	s := numberStyle{stated: t.spec.decimal, separator: t.separator, known: map[string]string{}}
	for _, r := range t.body {
		for i, c := range r.cells {
			if t.columns[i].key == "" || t.columns[i].holds != aFormula || c.exact || !strings.ContainsAny(c.text, ".,") {
				continue
			}
			if m := oneMark.FindStringSubmatch(name.Plain(c.text)); m != nil && !twoWays.MatchString(m[1]) {
				s.comma = s.comma || strings.Contains(m[1], ",")
				s.point = s.point || strings.Contains(m[1], ".")
			}
		}
	}
	return s
}

// formula returns a cell's text in the language's own notation.
func (s numberStyle) formula(text string, exact bool) (string, error) {
	if _, err := strconv.Atoi(text); err == nil || exact {
		return text, nil
	}
	if known, ok := s.known[text]; ok {
		return known, nil
	}
	formula, err := s.read(text)
	if err == nil && len(s.known) < mostKnown {
		s.known[text] = formula
	}
	return formula, err
}

func (s numberStyle) read(text string) (string, error) {
	if !strings.ContainsAny(text, "%(*") && date.MatchString(name.Lower(text)) {
		return "", errors.New(madeDate(text))
	}
	if m := bracketed.FindStringSubmatch(text); m != nil {
		return "", fmt.Errorf("%s is how accounts write a negative number; write -%s or %[2]s", text, m[1])
	}
	text = strings.TrimSpace(vulgar.ReplaceAllStringFunc(text, func(f string) string { return " " + name.Plain(norm.NFKD.String(f)) }))
	if m := mixed.FindStringSubmatch(text); m != nil {
		return fmt.Sprintf("%s(%s + %s)", m[1], m[2], m[3]), nil
	}
	text, err := s.numbers(text)
	if err != nil {
		return "", err
	}
	if m := lone.FindStringSubmatch(text); m != nil {
		return m[1] + m[2] + m[3], nil
	}
	if m := average.FindStringSubmatch(text); m != nil {
		return strings.TrimSpace(m[1]), nil
	}
	if m := dashRange.FindStringSubmatch(text); m != nil {
		low, lowErr := strconv.Atoi(m[1])
		high, highErr := strconv.Atoi(m[3])
		switch {
		case lowErr != nil || highErr != nil || m[2]+m[4] != "":
			return "", fmt.Errorf("%s looks like a range, but only whole numbers make one; write, say, (10..20) * 1%% or (15..25) / 10", text)
		case low > high:
			return "", fmt.Errorf("the range %s is reversed; write %d..%d, or %d if it is a subtraction", text, high, low, low-high)
		}
		return fmt.Sprintf("%d..%d", low, high), nil
	}
	return text, nil
}

// numbers rewrites each number of a formula, but not in a function's or a table's brackets, where a comma parts values.
func (s numberStyle) numbers(text string) (string, error) {
	var out strings.Builder
	done, depth := 0, 0
	for _, at := range digitRun.FindAllStringIndex(text, -1) {
		between := text[done:at[0]]
		depth += strings.Count(between, "(") + strings.Count(between, "[") - strings.Count(between, ")") - strings.Count(between, "]")
		number := text[at[0]:at[1]]
		before, _ := utf8.DecodeLastRuneInString(between)
		if depth == 0 && before != '.' && before != '_' && !unicode.IsLetter(before) {
			var err error
			if number, err = s.number(number); err != nil {
				return "", err
			}
		}
		out.WriteString(between + number)
		done = at[1]
	}
	return out.String() + text[done:], nil
}

var groupMarks = strings.NewReplacer(",", "", ".", "", "'", "", " ", "")

// number returns digits and their marks as a plain decimal. What is no number is left for the checker.
func (s numberStyle) number(written string) (string, error) {
	text := strings.Replace(written, ",", ".", 1)
	if twoWays.MatchString(written) {
		mark := rune(written[len(written)-4])
		switch {
		case s.stated != 0 && s.stated != mark:
			return groupMarks.Replace(written), nil
		case s.stated == 0 && !s.isDecimal(mark, written):
			return "", fmt.Errorf("%s could be %s or %s; write the one you mean, or give the sheet decimal: comma or decimal: point",
				written, groupMarks.Replace(written), shortest(text))
		}
	} else if m := grouped.FindStringSubmatch(written); m != nil && (m[2] == "" || !strings.Contains(m[1], m[2])) {
		text = groupMarks.Replace(m[1]) + "." + m[3]
	}
	if !strings.ContainsAny(text, ".eE") || strings.ContainsAny(text, ",' ") || strings.Count(text, ".") > 1 {
		return written, nil
	}
	return shortest(text), nil
}

// isDecimal reports whether a mark before three digits is surely a decimal one.
func (s numberStyle) isDecimal(mark rune, number string) bool {
	padded := strings.HasSuffix(number, "0")
	if mark == ',' {
		return s.comma && !s.point && !padded && s.separator != ','
	}
	return !s.comma && (s.point || !padded || s.separator != ';')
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
