package edit

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/oddsmith/oddsmith/sim/internal/name"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
	"github.com/oddsmith/oddsmith/sim/internal/syntax"
)

// A Number is a number as a rules file writes it.
type Number struct {
	Value   float64 // 0.3 for 30%
	Percent bool
}

// String leaves out the noise that sums of steps gather in their last digits.
func (n Number) String() string {
	if n.Percent {
		return Number{Value: 100 * n.Value}.String() + "%"
	}
	x := n.Value
	if math.Abs(x) < 1e6 {
		x = math.Round(x*1e9) / 1e9
	}
	return strconv.FormatFloat(x+0, 'f', -1, 64)
}

// Formula is the formula that is only this number.
func (n Number) Formula() Formula { return Formula(n.String()) }

// lastDigit is what the number's last digit is worth: 1 for 120, 0.1 for 2.5, and 0.01 for 30%.
func (n Number) lastDigit() float64 {
	_, decimals, _ := strings.Cut(strings.TrimSuffix(n.String(), "%"), ".")
	if n.Percent {
		return math.Pow10(-len(decimals) - 2)
	}
	return math.Pow10(-len(decimals))
}

// A Formula is a value of the rules, on one line. It is empty where none is written.
type Formula string

// Number returns the formula as a number, if it is only that or so many seconds.
func (f Formula) Number() (Number, bool) {
	if seconds, ok := syntax.ParseSeconds(string(f)); ok {
		return Number{Value: seconds}, true
	}
	n, ok := syntax.ParseLiteral(string(f))
	return Number(n), ok && f.parsed().Has(func(e *syntax.Expr) bool { return e.Kind == syntax.Number })
}

// parsed returns a bare name for a formula that is wrong, and leaves the complaint to the checker.
func (f Formula) parsed() *syntax.Expr {
	e, err := syntax.Formula(string(f))
	if err != nil {
		return &syntax.Expr{Kind: syntax.Name}
	}
	return e
}

func isOperation(e *syntax.Expr, ops ...rules.Op) bool {
	return e.Kind == syntax.Operation && slices.Contains(ops, e.Op)
}

func numberOf(e *syntax.Expr) (Number, bool) {
	e, sign := e.Unsigned()
	return Number{sign * e.Number, e.Percent}, e.Kind == syntax.Number
}

// roll returns the ends of a roll between two numbers, such as 5..15.
func (f Formula) roll() (low, high float64, ok bool) {
	e := f.parsed()
	if !isOperation(e, rules.Between) {
		return 0, 0, false
	}
	from, lowOK := numberOf(e.Args[0])
	to, highOK := numberOf(e.Args[1])
	return from.Value, to.Value, lowOK && highOK && !from.Percent && !to.Percent
}

func rollOf(low, high float64) Formula {
	if low == high {
		return Number{Value: low}.Formula()
	}
	return Number{Value: low}.Formula() + ".." + Number{Value: high}.Formula()
}

// plus adds a number to the formula, in its last term if that is a number too.
// It also returns the least that the result can be, or -Inf if that is not plain.
func (f Formula) plus(n Number) (sum Formula, least float64) {
	e := f.parsed()
	switch {
	case e.Bracketed:
	case isOperation(e, rules.Add, rules.Subtract):
		if term, ok := numberOf(e.Args[1]); ok {
			if e.Op == rules.Subtract {
				term.Value = -term.Value
			}
			f, e, n.Value = Formula(strings.TrimSpace(string(f[:e.At]))), e.Args[0], n.Value+term.Value
		}
	case e.Kind == syntax.Is || bindsLoosely(e):
		f = "(" + f + ")"
	}
	least = math.Inf(-1)
	if isOperation(e, rules.Dice) && e.Args[0].Kind == syntax.Number {
		least = e.Args[0].Number + n.Value
	}
	switch size := (Number{math.Abs(n.Value), n.Percent}); {
	case size.Value < 1e-9:
		return f, least
	case n.Value < 0:
		return f + " - " + size.Formula(), least
	default:
		return f + " + " + size.Formula(), least
	}
}

// bindsLoosely reports whether a term added after an operation would become part of its last operand.
func bindsLoosely(e *syntax.Expr) bool {
	return isOperation(e, rules.Or, rules.And, rules.Not, rules.Between, rules.Equal, rules.NotEqual,
		rules.Less, rules.LessOrEqual, rules.Greater, rules.GreaterOrEqual)
}

// Given returns the formula with a number wherever it reads one of the unit's own stats.
func (f Formula) Given(stat string, n Number) Formula {
	var reads []*syntax.Expr
	f.parsed().Has(func(e *syntax.Expr) bool {
		if e.Kind == syntax.Name && e.Name.Key == name.Fold(stat) && (e.Owner.Key == "" || e.Owner.Key == "self") {
			reads = append(reads, e)
		}
		return false
	})
	slices.SortFunc(reads, func(a, b *syntax.Expr) int { return b.Name.At - a.Name.At })
	for _, e := range reads {
		from := e.Name.At
		if e.Owner.Key != "" {
			from = e.Owner.At
		}
		number := n.Formula()
		if n.Value < 0 {
			number = "(" + number + ")"
		}
		f = f[:from] + number + f[e.Name.At+len(e.Name.Text):]
	}
	return f
}
