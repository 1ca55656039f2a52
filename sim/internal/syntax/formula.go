package syntax

import (
	"math"
	"strconv"
	"strings"

	"github.com/oddsmith/oddsmith/sim/internal/name"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
)

// Formula parses a whole text as one formula.
func Formula(text string) (*Expr, *Error) {
	p := newParser(text, false)
	e := p.formula(loosest)
	p.finish()
	return e, p.err
}

type parser struct {
	lexer
	depth    int
	choosing bool // a | b is a choice, as it is in equip
}

func newParser(text string, linesCount bool) *parser {
	p := &parser{lexer: lexer{text: text, linesCount: linesCount}}
	p.next()
	return p
}

// at reports whether the token is a sign or a keyword.
func (p *parser) at(key name.Key) bool { return p.token.Key == key }

func (p *parser) accept(key name.Key) bool {
	found := p.at(key)
	if found {
		p.next()
	}
	return found
}

func (p *parser) skipLines() {
	for p.token.class == lineEnd {
		p.next()
	}
}

func (p *parser) finish() {
	if p.token.class != end {
		p.unexpected("an operator")
	}
}

func (p *parser) descend() {
	p.depth++
	if p.depth > MaxNesting {
		p.fail(p.token.At, "this is nested more than %d deep, which is the limit", MaxNesting)
	}
}

// A power is how tightly an operator binds.
type power uint8

const (
	loosest power = iota
	either
	both
	denial
	comparison
	span
	sum
	product
	signed
	exponent
)

type operator struct {
	op    rules.Op
	power power
}

var operators = map[name.Key]operator{
	"or": {rules.Or, either}, "and": {rules.And, both},
	"==": {rules.Equal, comparison}, "!=": {rules.NotEqual, comparison}, "is": {rules.Is, comparison},
	"<": {rules.Less, comparison}, "<=": {rules.LessOrEqual, comparison},
	">": {rules.Greater, comparison}, ">=": {rules.GreaterOrEqual, comparison},
	"..": {rules.Between, span},
	"+":  {rules.Add, sum}, "-": {rules.Subtract, sum},
	"*": {rules.Multiply, product}, "/": {rules.Divide, product},
	"^": {rules.Power, exponent},
}

func operation(op rules.Op, at int, args ...*Expr) *Expr {
	return &Expr{Kind: Operation, Op: op, At: at, Args: args}
}

// formula reads operands for as long as their operators bind tighter than floor.
func (p *parser) formula(floor power) *Expr {
	p.descend()
	left, previous := p.prefixed(floor), loosest
	for o := operators[p.token.Key]; o.power > floor; o = operators[p.token.Key] {
		at := p.next().At
		p.skipLines()
		switch {
		case o.power == comparison && previous == comparison:
			p.fail(at, `comparisons do not chain; join them with "and", as in 1 < x and x < 5`)
		case o.op == rules.Is:
			left = p.test(left)
		case o.op == rules.Power:
			left = operation(o.op, at, left, p.formula(signed))
		default:
			left = operation(o.op, at, left, p.formula(o.power))
		}
		if o.op == rules.Between && p.err == nil && isMisleading(left) {
			p.fail(at, "a range beside arithmetic needs brackets; write (3..8) + str to add to the roll, or 3..(8 + "+
				"str) to move its end")
		}
		previous = o.power
	}
	p.depth--
	return left
}

// isMisleading reports whether a range reads as a roll with arithmetic done to it: it
// stands beside a sum, or between two numbers beside a product.
func isMisleading(between *Expr) bool {
	low, high := between.Args[0], between.Args[1]
	if !low.Loose() && !high.Loose() {
		return false
	}
	for _, end := range between.Args {
		if end.Loose() && end.Op != rules.Multiply && end.Op != rules.Divide {
			return true
		}
	}
	for low.Loose() {
		low = low.Args[1]
	}
	for high.Loose() {
		high = high.Args[0]
	}
	return low.Kind == Number && high.Kind == Number
}

// Loose reports whether a reader could take this end of a range for part of something else.
func (e *Expr) Loose() bool {
	return e.Kind == Operation && !e.Bracketed && (e.Op == rules.Between || rules.Add <= e.Op && e.Op <= rules.Divide)
}

func (p *parser) prefixed(floor power) *Expr {
	at := p.token.At
	switch {
	case p.at("not") && floor > denial:
		p.fail(at, `"not" needs brackets here; write (not x)`)
	case p.accept("not"):
		return operation(rules.Not, at, p.formula(denial))
	case p.accept("-"):
		return operation(rules.Negate, at, p.formula(signed))
	case p.accept("+"):
		e := p.formula(signed)
		e.Plus = true
		return e
	}
	return p.operand()
}

// test reads what follows "is".
func (p *parser) test(subject *Expr) *Expr {
	denied := p.accept("not")
	if subject.Kind != Name {
		p.fail(subject.At, `"is" tests a unit, a trait group or the action, as in target is undead; `+
			`compare numbers with ==`)
	}
	if c := p.token.class; c != word && c != dice && c != number {
		p.unexpected("a name")
	}
	e := &Expr{Kind: Is, At: subject.At, Name: p.next().Word, Args: []*Expr{subject}}
	if p.at("-") && p.last.At+len(p.last.Text) == p.token.At {
		p.fail(p.token.At, "in a formula, write _ for the hyphen in a name")
	}
	if denied {
		return operation(rules.Not, e.At, e)
	}
	return e
}

func (p *parser) operand() *Expr {
	switch t := p.token; {
	case t.class == number:
		p.next()
		return &Expr{At: t.At, Number: t.value, Percent: t.percent}
	case t.class == dice:
		p.next()
		return p.exploded(roll(t.Word))
	case t.class == word && !isConnective(t.Key):
		return p.named()
	case p.at("("):
		inner := p.list(")")
		if len(inner) != 1 {
			p.fail(t.At, "brackets hold one value; a comma belongs only in a function, as in max(a, b)")
			return &Expr{}
		}
		inner[0].Bracketed = true
		return inner[0]
	}
	p.unexpected("a value")
	return &Expr{}
}

func isConnective(key name.Key) bool {
	return key == "and" || key == "or" || key == "is" || key == "where" || key == "else"
}

func roll(w Word) *Expr {
	parts := dicePattern.FindStringSubmatch(string(w.Key))
	count := func(written string) *Expr {
		if written == "" {
			written = "1"
		}
		// Too many digits give infinity, which is held to a number past every limit.
		n, _ := strconv.ParseFloat(written, 64)
		return &Expr{At: w.At, Number: min(n, math.MaxFloat64)}
	}
	switch parts[3] {
	case "h":
		return operation(rules.KeepHighest, w.At, count(parts[1]), count(parts[2]), count(parts[4]))
	case "l":
		return operation(rules.KeepLowest, w.At, count(parts[1]), count(parts[2]), count(parts[4]))
	}
	return operation(rules.Dice, w.At, count(parts[1]), count(parts[2]))
}

// exploded reads the ! that may follow dice.
func (p *parser) exploded(dice *Expr) *Expr {
	if !p.at("!") || p.last.At+len(p.last.Text) != p.token.At {
		return dice
	}
	if dice.Op != rules.Dice {
		p.fail(p.token.At, "dice that are kept cannot explode; write max(d6!, d6!), or large(k, ...) for several")
	}
	p.next()
	dice.Op = rules.Explode
	return dice
}

// IsSide reports whether a word names a side.
func IsSide(key name.Key) bool {
	return key == "enemies" || key == "allies" || key == "players" || key == "monsters"
}

// named reads a name, owner.name, a call, a lookup, or all and a side.
func (p *parser) named() *Expr {
	e := &Expr{Kind: Name, At: p.token.At}
	e.Name = p.next().Word
	switch {
	case e.Name.Key == "all" && IsSide(p.token.Key):
		e.All, e.Name = true, p.next().Word
	case p.at("("):
		e.Kind, e.Args = Call, p.list(")")
	case p.at("["):
		e.Kind, e.Args = Lookup, p.list("]")
	case p.accept("."):
		if p.token.class != word {
			p.unexpected("a name")
		}
		e.Owner, e.Name = e.Name, p.next().Word
		if p.at("(") {
			e.Kind, e.Args = Call, p.list(")")
		}
	}
	return e
}

// list reads from an opening bracket to its closing one, across lines.
func (p *parser) list(closing name.Key) []*Expr {
	linesCount := p.linesCount
	p.linesCount = false
	opening := p.next()
	var items []*Expr
	for more := !p.at(closing); more; more = p.accept(",") {
		items = append(items, p.filtered())
	}
	p.linesCount = linesCount
	if p.token.class == end {
		p.fail(opening.At, "this %s is never closed; add %s", opening.Text, closing)
	} else if !p.accept(closing) {
		p.unexpected("an operator or " + strconv.Quote(string(closing)))
	}
	return items
}

// filtered reads a formula, or a side with its where.
func (p *parser) filtered() *Expr {
	e := p.formula(loosest)
	if p.choosing && p.at("|") {
		e = operation(rules.OneOf, e.At, e)
		for p.accept("|") {
			e.Args = append(e.Args, p.formula(loosest))
		}
	}
	if at := p.token.At; p.accept("where") {
		return &Expr{Kind: Where, At: at, Args: []*Expr{e, p.formula(loosest)}}
	}
	return e
}

// unexpected fails at the token, with what to write if the mistake is a known one.
func (p *parser) unexpected(wanted string) {
	t := p.token
	if advice := p.advice(); advice != "" {
		p.fail(t.At, "unexpected %q; %s", t.Text, advice)
	} else if t.class == end || t.class == lineEnd {
		p.fail(min(t.At, len(strings.TrimRight(p.text, " \n"))), "expected %s, but the text ends here", wanted)
	} else {
		p.fail(t.At, "expected %s, but found %q", wanted, t.Text)
	}
}
