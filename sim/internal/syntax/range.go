package syntax

import (
	"math"
	"strings"

	"github.com/oddsmith/oddsmith/sim/internal/name"
)

// A Literal is a number as it was written, with any sign.
type Literal struct {
	Value   float64
	Percent bool
}

// ParseLiteral reads a text that is one number, true or false.
func ParseLiteral(text string) (Literal, bool) {
	p := newParser(text, false)
	value, ok := p.literal()
	return value, ok && p.token.class == end && p.err == nil
}

var truths = map[name.Key]float64{"false": 0, "true": 1}

func (p *parser) literal() (Literal, bool) {
	if value, found := truths[p.token.Key]; found {
		p.next()
		return Literal{Value: value}, true
	}
	negative := !p.accept("+") && p.accept("-")
	t := p.next()
	if negative {
		t.value = 0 - t.value
	}
	return Literal{t.value, t.percent}, t.class == number
}

// ParseSeconds reads a text that is one number with s after it.
func ParseSeconds(text string) (float64, bool) {
	number, found := strings.CutSuffix(name.Lower(strings.TrimSpace(text)), "s")
	number = strings.TrimSpace(number)
	value, ok := ParseLiteral(number)
	return value.Value, found && ok && isDigit(number, len(number)-1)
}

// A Range is the values from Low to High, both included.
type Range struct {
	Low, High, Step float64
	Percent         bool
	Stepped         bool // the step was written
}

// ParseRange reads "1..6", "0%..50% step 5%", or one number as a range of its own.
func ParseRange(text string) (Range, *Error) {
	p := newParser(text, false)
	bound := func() Literal {
		at := p.token.At
		value, ok := p.literal()
		if _, isTime := ParseSeconds(p.last.Text); isTime {
			p.fail(at, "write a range without s, as in 2..8 step 0.5; a value that the file has in seconds stays so")
		} else if !ok {
			p.fail(at, "expected a number; write a range as 4..8 or 40%%..60%%")
		}
		return value
	}
	low := bound()
	high := low
	if p.accept("..") {
		high = bound()
	}
	r := Range{Low: low.Value, High: high.Value, Percent: low.Percent || high.Percent, Stepped: p.accept("step")}
	step := Literal{r.usualStep(), r.Percent}
	if r.Stepped {
		step = bound()
	}
	r.Step = step.Value
	switch {
	case p.token.class != end:
		p.fail(p.token.At, "unexpected %q; write a range as 4..8, or 0%%..50%% step 5%%", p.token.Text)
	case low.Percent != high.Percent && r.Low != 0 && r.High != 0:
		p.fail(0, "only one end of this range is a percent; write both so, as in 40%%..60%%")
	case r.Low > r.High:
		p.fail(0, "this range runs backwards; write the lower end first")
	case math.IsInf(r.High-r.Low, 0):
		p.fail(0, "this range is too wide")
	case r.Step <= 0:
		p.fail(p.last.At, "a step must be above 0")
	case r.Percent && !step.Percent && r.Step >= 1:
		p.fail(p.last.At, "the range is in percents, but its step is not; write %s%%", p.last.Text)
	}
	return r, p.err
}

func (r Range) usualStep() float64 {
	switch {
	case r.Percent:
		return 0.01
	case r.Low == r.High || r.Low == math.Trunc(r.Low) && r.High == math.Trunc(r.High):
		return 1
	}
	return (r.High - r.Low) / 100
}
