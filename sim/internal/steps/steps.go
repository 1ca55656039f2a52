// Package steps expands the ranges and lists that a sweep goes through. It counts
// in fractions, so that ten steps of 0.1 end at 1. It may depend on name and syntax.
package steps

import (
	"errors"
	"fmt"
	"math/big"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/oddsmith/oddsmith/sim/internal/name"
	"github.com/oddsmith/oddsmith/sim/internal/syntax"
)

// MaxValues is the most values that one range or list may expand to. It only ever rises.
const MaxValues = 10_000

// nearRange matches a range in another notation, which would pass for one value.
var nearRange = regexp.MustCompile(`(?i)^` + rangeEnd + `\s*(?:-|~|to|:|\.\.\.)\s*` + rangeEnd + `(\s*step.*)?$`)

// appendRange appends a range's values. It stops once there are more than MaxValues.
func appendRange(values []string, text string) ([]string, error) {
	r, fault := syntax.ParseRange(text)
	if fault != nil {
		return nil, fmt.Errorf("%q: %s", text, fault.Message)
	}
	low, high, step := exact(r.Low), exact(r.High), exact(r.Step)
	if !r.Stepped && !r.Percent && r.Step != 1 {
		// The width is taken anew, since the difference of two floats is not the one that was written.
		step.Quo(step.Sub(high, low), hundred)
	}
	for n := low; n.Cmp(high) <= 0 && len(values) <= MaxValues; n.Add(n, step) {
		shown, sign, unit := n, "", ""
		if r.Percent {
			shown, unit = new(big.Rat).Mul(n, hundred), "%"
		}
		if n.Sign() >= 0 && strings.Contains(text, "+") {
			sign = "+"
		}
		digits, _ := shown.FloatPrec()
		values = append(values, sign+shown.FloatString(digits)+unit)
	}
	return values, nil
}

var hundred = big.NewRat(100, 1)

// exact returns the decimal that a finite number was written as.
func exact(x float64) *big.Rat {
	n, _ := new(big.Rat).SetString(strconv.FormatFloat(x, 'g', -1, 64))
	return n
}

// Values expands values and ranges that have commas between them. A value in
// brackets or quotes stays whole: (3..8) is one roll, not six values.
func Values(written string) ([]string, error) {
	var values []string
	for _, item := range split(written) {
		text := name.Plain(item)
		switch near := nearRange.FindStringSubmatch(text); {
		case item == "":
			return nil, errors.New(`a value is missing; write a range such as 10..30, or a list such as 1,2,5`)
		case near != nil:
			return nil, fmt.Errorf("%q is not a range; write %s..%s%s", item, near[1], near[2], near[3])
		case strings.Contains(text, "..") && !strings.ContainsAny(text, `([{"'`):
			var err error
			values, err = appendRange(values, text)
			if err != nil {
				return nil, err
			}
		default:
			values = append(values, item)
		}
		if len(values) > MaxValues {
			return nil, fmt.Errorf("%q has more than %d values, which is the limit; give a larger step", written,
				MaxValues)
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

const rangeEnd = `([+-]?\d+(?:\.\d+)?\s*%?)`
