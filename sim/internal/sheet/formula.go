package sheet

import (
	"errors"
	"fmt"
	"math/big"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/oddsmith/oddsmith/sim/internal/name"
)

const (
	roll  = `\d*[dD]\d+(?: *[-+] *\d+)?`
	month = `(?:jan|feb|f[eé]v|mar|m[aä]r|mrz|a[pvb]r|ma[iy]|ju[nli]|aug|ao[uû]|ago|se[pt]|o[ck]t|nov|d[eé][cz]|` +
		`dic|ene)\pL{0,6}\.?`
)

var (
	numeric = regexp.MustCompile(`^[-+]? *(?:[.,]?\d|[¼-¾⅐-⅞])(?:[\d .,+*/%~"'″¼-¾⅐-⅞-]|to|[eEdD][-+]?\d)*` +
		`(?:\(.*\)|ft\.?|in\.?)?$|^[-+]?\d*[dD]\d+\b`)
	date = regexp.MustCompile(`^(?:\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.] ?\d\d?[-/.] ?(?:\d\d|\d{4}))` +
		`(?:[ t]\d\d?:.*)?$|^(?:0\d[-/]\d\d?|\d\d?[-/]0\d|\d\d?\.\d\d?\.)$|^\d\d?:\d\d|\d月|\d월` +
		`|^\d\d?(?:\. ?|[-/ ])` + month + `(?:[-/ ]\d+)?$|^` + month + `[-/ ]\d+(?:, \d+)?$`)

	lone      = regexp.MustCompile(`^([+-]?)\s*([\d.]+)\s*(%?)$`)
	dashRange = regexp.MustCompile(`^([+-]?[\d.]+)\s*(%?)\s*(?:-|~|to)\s*([+-]?[\d.]+)\s*(%?)$`)
	mixed     = regexp.MustCompile(`^([+-]?)(\d+) +(\d+/\d+)$`)
	negative  = regexp.MustCompile(`^\(\s*([\d.,]+\s*%?)\s*\)$|^([\d.,]+)-$`)
	vulgar    = regexp.MustCompile(`[¼-¾⅐-⅞]`)
	length    = regexp.MustCompile(`^(.*[\d¼-¾]) ?(?:("|''|″|in\.?|inch(?:es)?)|('|′|ft\.?|feet))$`)
	orMore    = regexp.MustCompile(`^(\d+)\+$`)
	remark    = regexp.MustCompile(`^(` + roll + `|[+-]?[\d.]+%?(?: *[-/] *\d+)?)\s*\(\s*([^()]*?)\s*\)$`)
	oneValue  = regexp.MustCompile(`^ *(?:[+-]?(?:` + roll + `|[\d.]+ *[%+"]?|\d+(?:-|\.\.)\d+)|[x*]\d) *$`)
	inWords   = regexp.MustCompile(`(?i)^[\d,.]+ (?:xp|with|without|in|while|when|if|against|vs)\b|\pL, \d+ \pL`)
	halved    = regexp.MustCompile(`^` + roll + ` */ *(?:[2-9]|10)$`)
	between   = regexp.MustCompile(`(?i) */ *| +(?:or|and) +`)
	overDice  = regexp.MustCompile(`^[^(]*/ *\d*[dD]\d`)
	fraction  = regexp.MustCompile(`^[+-]?(\d{1,9}) */ *(\d{1,9})$`)
)

// isNumeric reports whether plain text is a number, a range or dice, in any spelling.
func isNumeric(text string) bool { return numeric.MatchString(text) && !isDate(text) }

func isDate(text string) bool {
	return !strings.ContainsAny(text, "%(*") && date.MatchString(name.Lower(text))
}

// formula returns a cell's text in the language's own notation, or its fault.
func (n *notation) formula(text string) (string, Form) {
	const mostKept = 10_000
	if !strings.ContainsFunc(text, func(r rune) bool { return r < '0' || r > '9' }) {
		return text, Scalar
	}
	if formula, ok := n.known[text]; ok {
		return formula, Scalar
	}
	formula, err := n.read(text)
	if err != nil {
		return err.Error(), Fault
	}
	if len(n.known) < mostKept {
		n.known[text] = formula
	}
	return formula, Scalar
}

func (n *notation) read(text string) (string, error) {
	if isDate(text) {
		return "", errors.New(madeDate(text))
	}
	if m := negative.FindStringSubmatch(text); m != nil {
		return "", fmt.Errorf("%s is how accounts write a negative number; write -%s or %[2]s", text, m[1]+m[2])
	}
	if m := length.FindStringSubmatch(text); m != nil {
		n.inches, n.feet = n.inches || m[2] != "", n.feet || m[3] != ""
		if n.inches && n.feet {
			return "", errors.New("this column has both inches and feet; write every length in one of them")
		}
		text = m[1]
	}
	text = orMore.ReplaceAllString(text, "$1")
	spelled := strings.TrimSpace(vulgar.ReplaceAllStringFunc(text, func(f string) string {
		return " " + name.Plain(norm.NFKD.String(f))
	}))
	if m := mixed.FindStringSubmatch(spelled); m != nil {
		return fmt.Sprintf("%s(%s + %s)", m[1], m[2], m[3]), nil
	}
	formula, err := n.numbers(spelled)
	if err != nil {
		return "", err
	}
	if m := lone.FindStringSubmatch(formula); m != nil {
		return m[1] + m[2] + m[3], nil
	}
	if m := remark.FindStringSubmatch(formula); m != nil {
		return n.withRemark(formula, m[1], m[2])
	}
	if m := dashRange.FindStringSubmatch(formula); m != nil {
		return rangeOf(formula, m[1], m[3], m[2]+m[4] != "")
	}
	if spelled == text { // ½ is a fraction in any column
		err = n.checkList(formula)
	}
	return formula, err
}

// withRemark reads a value that is followed by brackets: 7 (2d6), 2d6 (7), 15 (natural armor), 1/4 (50 XP).
func (n *notation) withRemark(text, value, remark string) (string, error) {
	rolls := dice.MatchString(value)
	switch {
	case dice.MatchString(remark) && !rolls:
		return remark, nil
	case rolls && strings.Trim(remark, "0123456789.") == "":
		return value, nil
	case oneValue.MatchString(remark):
		return "", fmt.Errorf("%s has two values: is %s or %s meant? Write that one", text, value, remark)
	case (!strings.ContainsAny(remark, "0123456789") || inWords.MatchString(remark)) && !n.couldBeFactor(remark):
		return n.read(value)
	}
	return text, nil
}

// couldBeFactor reports whether a remark has one of the game's numbers as a term, as (armor) and (aim - armor)
// do. In (natural armor) it is only a word.
func (n *notation) couldBeFactor(remark string) bool {
	terms := strings.FieldsFunc(remark, func(r rune) bool { return strings.ContainsRune("+-*/.<>=[]", r) })
	return slices.ContainsFunc(terms, func(term string) bool {
		takenBy, _ := n.Word(name.Fold(term))
		return n.isValueWord(term) && (takenBy == "" || takenBy == "params")
	})
}

func rangeOf(text, from, to string, percent bool) (string, error) {
	low, lowErr := strconv.Atoi(from)
	high, highErr := strconv.Atoi(to)
	switch {
	case lowErr != nil || highErr != nil || percent:
		return "", fmt.Errorf("%s looks like a range, but only whole numbers make one; "+
			"write, say, (10..20) * 1%% or (15..25) / 10", text)
	case low > high:
		return "", fmt.Errorf("the range %s is reversed; write %d..%d, or %d if it is a subtraction",
			text, high, low, low-high)
	}
	return fmt.Sprintf("%d..%d", low, high), nil
}

// checkList refuses a list of values, as in 30/30 (now and at most), 1d4/1d4/1d8 (three attacks) and 1d6 or
// 1d8. A common fraction and a roll that is divided by a small number are plain.
func (n *notation) checkList(text string) error {
	parts := between.Split(text, -1)
	if len(parts) == 1 || halved.MatchString(text) || n.isFraction(text) {
		return nil
	}
	if !overDice.MatchString(text) &&
		slices.ContainsFunc(parts, func(s string) bool { return !oneValue.MatchString(s) }) {
		return nil
	}
	if !strings.Contains(text, "/") {
		return fmt.Errorf("%s would be read as a condition; "+
			"write one value, %s for their sum, or one_of(%s) to draw one",
			text, strings.Join(parts, " + "), strings.Join(parts, ", "))
	}
	readings := "the one you mean, such as " + parts[len(parts)-1]
	if dice.MatchString(parts[len(parts)-1]) {
		readings = strings.Join(parts, " + ") + " for their sum, or the one you mean"
	}
	return fmt.Errorf("%s could be several values or a division; write %s, or (%[1]s) to divide", text, readings)
}

// isFraction reports whether text is a fraction as people write one: 1/n, or in lowest terms and of a die's size.
// Hit points are far more often "7 of 8", so there only the likes of 1/2 count.
func (n *notation) isFraction(text string) bool {
	m := fraction.FindStringSubmatch(text)
	if m == nil {
		return false
	}
	above, _ := strconv.ParseInt(m[1], 10, 64)
	below, _ := strconv.ParseInt(m[2], 10, 64)
	switch {
	case above >= below:
		return false
	case n.hp:
		return above == 1 && below <= 8
	}
	return above == 1 || below == 6 || below <= 20 && big.NewRat(above, below).Denom().Int64() == below
}
