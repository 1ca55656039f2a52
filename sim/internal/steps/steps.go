// Package steps reads the ranges that sweep and tune go through. It counts in
// fractions, so that ten steps of 0.1 end at 1. It may depend on name.
package steps

import (
	"errors"
	"fmt"
	"math/big"
	"regexp"
	"slices"
	"strings"

	"github.com/oddsmith/oddsmith/sim/internal/name"
)

// MaxValues is the most values that one range or list may expand to. It only ever rises.
const MaxValues = 10_000

// A Range is the numbers from Low up to High, a Step apart. Those of a percent range are fractions.
type Range struct {
	Low, High, Step float64
	Percent         bool

	low, high, step *big.Rat // as written: 5 for 5%
	signed          bool     // an end is written with +
}

const number = `([+-]?\s*(?:\d{1,18}(?:\.\d{1,18})?|\.\d{1,18}))\s*(%?)`

var (
	rangeForm = regexp.MustCompile(`^` + number + `\s*\.\.\s*` + number + `(?:\s*step\s*` + number + `)?$`)
	nearRange = regexp.MustCompile(`^` + number + `\s*(?:-|~|to|:|\.\.\.)\s*` + number + `(\s*step.*)?$`)
)

// Parse reads "10..30" or "0%..50% step 5%". Without a step, a range with whole
// ends steps by 1, a percent range by 1%, and any other by a hundredth of its width.
func Parse(written string) (Range, error) {
	text := plain(written)
	m := rangeForm.FindStringSubmatch(text)
	if m == nil {
		if m = nearRange.FindStringSubmatch(text); m != nil {
			return Range{}, fmt.Errorf("%q is not a range; write %s%s..%s%s%s", written, m[1], m[2], m[3], m[4], m[5])
		}
		return Range{}, fmt.Errorf("%q is not a range; write one like 0..6 or 0%%..50%% step 5%%", written)
	}
	r := Range{low: exact(m[1]), high: exact(m[3]), step: exact(m[5]), Percent: strings.Contains(text, "%")}
	r.signed = m[1][0] == '+' || m[3][0] == '+'
	for i, n := range []*big.Rat{r.low, r.high, r.step} {
		if r.Percent && m[2*i+2] == "" && n != nil && n.Sign() != 0 {
			return Range{}, fmt.Errorf("%q mixes percents and plain numbers; write %% after each number or none", written)
		}
	}
	width := new(big.Rat).Sub(r.high, r.low)
	switch {
	case width.Sign() < 0:
		return Range{}, fmt.Errorf("the range %q is reversed; write the lower end first", written)
	case r.step != nil && r.step.Sign() <= 0:
		return Range{}, fmt.Errorf("the step of %q must be above 0", written)
	case r.step != nil:
	case r.Percent || r.low.IsInt() && r.high.IsInt() || width.Sign() == 0:
		r.step = big.NewRat(1, 1)
	default:
		r.step = width.Quo(width, big.NewRat(100, 1))
	}
	r.Low, r.High, r.Step = r.float(r.low), r.float(r.high), r.float(r.step)
	return r, nil
}

func plain(text string) string { return name.Lower(strings.TrimSpace(name.Plain(text))) }

// exact returns nil for no number.
func exact(text string) *big.Rat {
	n, _ := new(big.Rat).SetString(strings.Join(strings.Fields(text), ""))
	return n
}

func (r Range) float(n *big.Rat) float64 {
	if r.Percent {
		n = new(big.Rat).Quo(n, big.NewRat(100, 1))
	}
	f, _ := n.Float64()
	return f
}

// appendTo appends the range's values as text. It stops once there are more than MaxValues.
func (r Range) appendTo(values []string) []string {
	for n := new(big.Rat).Set(r.low); n.Cmp(r.high) <= 0 && len(values) <= MaxValues; n.Add(n, r.step) {
		digits, _ := n.FloatPrec()
		text := n.FloatString(digits)
		if r.signed && n.Sign() >= 0 {
			text = "+" + text
		}
		if r.Percent {
			text += "%"
		}
		values = append(values, text)
	}
	return values
}

// Values expands values and ranges that have commas between them. A value in
// brackets or quotes stays whole: (3..8) is one roll, not six values.
func Values(written string) ([]string, error) {
	var values []string
	for _, item := range split(written) {
		text := plain(item)
		switch {
		case item == "":
			return nil, errors.New(`a value is missing; write a range such as 10..30, or a list such as 1,2,5`)
		case nearRange.MatchString(text), strings.Contains(text, "..") && !strings.ContainsAny(text, `([{"'`):
			r, err := Parse(item)
			if err != nil {
				return nil, err
			}
			values = r.appendTo(values)
		default:
			values = append(values, item)
		}
		if len(values) > MaxValues {
			return nil, fmt.Errorf("%q has more than %d values, which is the limit; give a larger step", written, MaxValues)
		}
	}
	sorted := slices.Sorted(slices.Values(values))
	for i := 1; i < len(sorted); i++ {
		if sorted[i] == sorted[i-1] {
			return nil, fmt.Errorf("%q has the value %s twice", written, sorted[i])
		}
	}
	return values, nil
}

// split cuts at the commas that are outside brackets and quotes.
func split(text string) []string {
	var items []string
	var quote rune
	depth, start := 0, 0
	for i, r := range text {
		switch {
		case quote != 0:
			if r == quote {
				quote = 0
			}
		case r == '"' || r == '\'' && strings.TrimSpace(text[start:i]) == "":
			quote = r
		case strings.ContainsRune("([{", r):
			depth++
		case strings.ContainsRune(")]}", r):
			depth--
		case r == ',' && depth <= 0:
			items, start = append(items, strings.TrimSpace(text[start:i])), i+1
		}
	}
	return append(items, strings.TrimSpace(text[start:]))
}
