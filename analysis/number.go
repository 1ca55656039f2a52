package analysis

import (
	"math"
	"regexp"
	"strconv"
	"strings"
)

// A literal is a number as a rules file writes it.
type literal struct {
	value    float64 // 0.3 for 30%
	percent  bool
	decimals int
}

var literalForm = regexp.MustCompile(`^([+-]?) ?(\d*)(?:\.(\d+))? ?(%?)$`)

func readLiteral(text string) (literal, bool) {
	m := literalForm.FindStringSubmatch(text)
	if m == nil || m[2]+m[3] == "" {
		return literal{}, false
	}
	n := literal{percent: m[4] != "", decimals: len(strings.TrimRight(m[3], "0"))}
	n.value, _ = strconv.ParseFloat(m[1]+"0"+m[2]+"."+m[3], 64) // the form allows nothing else
	if n.percent {
		n.value /= 100
	}
	return n, true
}

// numberText writes a number for a rules file, without the noise of sums of steps.
func numberText(x float64, percent bool) string {
	if percent {
		return numberText(100*x, false) + "%"
	}
	return strconv.FormatFloat(math.Round(x*1e9)/1e9+0, 'f', -1, 64)
}
