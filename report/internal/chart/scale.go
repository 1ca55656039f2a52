package chart

import (
	"math"
	"strings"

	"github.com/oddsmith/oddsmith/analysis"
	"github.com/oddsmith/oddsmith/report/internal/digits"
)

// even is the value that favours neither side, if the unit has one.
func (u Unit) even() (float64, bool) {
	return [...]float64{Rate: 0.5, Ratio: 1}[u], u != Amount
}

func (a Axis) even() (float64, bool) {
	even, ok := a.Unit.even()
	return even, ok && !a.Neutral
}

func (u Unit) figure(e analysis.Estimate) digits.Figure {
	kind := [...]digits.Kind{Amount: digits.Mean, Rate: digits.Rate, Points: digits.Points, Change: digits.Change,
		Ratio: digits.Mean}[u]
	if u == Amount && e.Low == e.High {
		kind = digits.Number
	}
	return digits.Figure{Kind: kind, Value: e.Value, Low: e.Low, High: e.High}
}

// text prints an estimate to at most so many decimals.
func (u Unit) text(e analysis.Estimate, most int) string {
	f := u.figure(e)
	if u == Ratio && e.Value >= 10 {
		most = min(most, 1)
	}
	return f.Text(f.Among(most))
}

// decimals is what some estimates are printed to, so that they read alike.
func (u Unit) decimals(estimates []analysis.Estimate) int {
	figures := make([]digits.Figure, len(estimates))
	for i, e := range estimates {
		figures[i] = u.figure(e)
	}
	if u == Rate {
		return min(digits.Usual(figures), 1)
	}
	return digits.Usual(figures)
}

// texts prints some estimates so that they read alike.
func (u Unit) texts(estimates ...analysis.Estimate) (texts []string) {
	decimals := u.decimals(estimates)
	for _, e := range estimates {
		texts = append(texts, u.text(e, decimals))
	}
	return texts
}

// tick prints a round value.
func (u Unit) tick(x float64) string {
	plain := func(x float64) string { return digits.Trimmed(digits.Fixed(digits.Stable(x), 9)) }
	switch {
	case u == Rate:
		return plain(100*x) + "%"
	case u == Ratio && x < 1:
		return "1:" + plain(1/x)
	case u == Ratio:
		return plain(x) + ":1"
	case u == Points:
		x *= 100
	}
	text := plain(x)
	if u != Amount && text != "0" && !strings.HasPrefix(text, "-") {
		return "+" + text
	}
	return text
}

// An extent is the least and the greatest of some values. The zero extent holds none.
type extent struct {
	low, high float64
	some      bool
	broken    bool // some value is not whole
}

// add takes in the values that a scale of the unit can place.
func (e *extent) add(u Unit, values ...float64) {
	for _, x := range values {
		if math.IsNaN(x) || math.Abs(x) > 1e100 || u == Ratio && x < 1e-100 {
			continue
		}
		if !e.some {
			e.low, e.high, e.some = x, x, true
		}
		e.low, e.high, e.broken = min(e.low, x), max(e.high, x), e.broken || x != math.Trunc(x)
	}
}

func (e *extent) cover(u Unit, estimates ...analysis.Estimate) {
	for _, x := range estimates {
		if !math.IsNaN(x.Value) {
			e.add(u, x.Value, x.Low, x.High)
		}
	}
}

// mirror widens the extent to reach equally far on both sides of even.
func (e *extent) mirror(u Unit) {
	even, ok := u.even()
	switch {
	case !ok:
	case !e.some:
		e.add(u, even)
	case u == Ratio:
		e.add(u, 1/e.low, 1/e.high)
	default:
		e.add(u, 2*even-e.low, 2*even-e.high)
	}
}

// A scale places values between two pixels.
type scale struct {
	unit      Unit
	low, high float64
	ticks     []float64
	from, to  float64
	log       bool
}

// newScale covers an extent from one round value to another, in at most about so many steps.
func newScale(u Unit, e extent, steps int) scale {
	if u == Ratio {
		return ratioScale(e, steps)
	}
	low, high := e.low, e.high
	if high-low <= 1e-9*max(1, math.Abs(high)) {
		reach := max(1, math.Abs(high)/10)
		if u == Rate || u == Points {
			reach = 0.01
		}
		if low != 0 || u == Points || u == Change {
			low -= reach
		}
		if high != 1 || u != Rate {
			high += reach
		}
	}
	step := roundStep((high-low)/float64(max(steps, 1)), u == Rate)
	if !e.broken && (u == Amount || u == Change) {
		step = max(step, 1)
	}
	sc := scale{unit: u}
	first, last := math.Floor(digits.Stable(low/step)), math.Ceil(digits.Stable(high/step))
	for i := range int(last-first) + 1 {
		sc.ticks = append(sc.ticks, digits.Stable((first+float64(i))*step))
	}
	sc.low, sc.high = first*step, last*step
	return sc
}

// roundStep is the least of 1, 2, 5, 10 and so on that is at least x. Quarters suit percents too.
func roundStep(x float64, quarters bool) float64 {
	for exponent := -12; ; exponent++ {
		for _, first := range []float64{1, 2, 2.5, 5} {
			if step := first * math.Pow10(exponent); step >= x*(1-1e-9) &&
				(first != 2.5 || quarters && exponent == -1) {
				return step
			}
		}
	}
}

// ratioScale picks the finest ladder of round ratios that covers the extent in few enough steps.
func ratioScale(e extent, steps int) scale {
	if !e.some {
		e.add(Ratio, 1)
	}
	if e.low == e.high {
		e.add(Ratio, e.low/1.5, e.high*1.5)
	}
	type ladder struct {
		rungs []float64
		cycle float64
	}
	var ticks []float64
	for _, l := range []ladder{
		{[]float64{1, 1.2, 1.5, 2, 3, 5, 7}, 10}, {[]float64{1, 1.5, 2, 3, 5}, 10}, {[]float64{1, 2, 5}, 10},
		{[]float64{1, 3}, 10},
		{[]float64{1}, 10}, {[]float64{1}, 100}, {[]float64{1}, 1e4}, {[]float64{1}, 1e12},
	} {
		rung := func(i int) float64 {
			n := max(i, -i)
			x := l.rungs[n%len(l.rungs)]
			for range n / len(l.rungs) {
				x *= l.cycle
			}
			if i < 0 {
				return 1 / x
			}
			return x
		}
		i := 0
		for rung(i) < e.low {
			i++
		}
		for rung(i) > e.low*(1+1e-9) {
			i--
		}
		for ticks = []float64{rung(i)}; rung(i) < e.high*(1-1e-9) || len(ticks) < 2; {
			i++
			ticks = append(ticks, rung(i))
		}
		if len(ticks) <= max(steps, 2)+1 {
			break
		}
	}
	return scale{unit: Ratio, low: ticks[0], high: ticks[len(ticks)-1], ticks: ticks, log: true}
}

// skewed reports whether a few large amounts would press all the others flat on a plain scale.
func skewed(u Unit, e extent, values []float64) bool {
	return u == Amount && e.low > 1e-6 && e.high > 8*median(values) && e.high > 20*e.low
}

// logScale covers amounts above 0 with the finest of the ladders 1 2 5, 1 3 and 1 that takes few enough steps.
func logScale(e extent, steps int) scale {
	var ticks []float64
	for _, rungs := range [][]float64{{1, 2, 5}, {1, 3}, {1}} {
		ticks = nil
		for i := 0; len(ticks) == 0 || ticks[len(ticks)-1] < e.high; i++ {
			x := digits.Stable(rungs[i%len(rungs)] * math.Pow10(i/len(rungs)-6))
			if x <= e.low {
				ticks = nil
			}
			ticks = append(ticks, x)
		}
		if len(ticks) <= steps+2 {
			break
		}
	}
	sc := scale{unit: Amount, low: ticks[0], high: ticks[len(ticks)-1], log: true}
	sc.ticks = every(ticks, (len(ticks)-1)/(steps+2)+1)
	return sc
}

// labelled owns up to a log scale in its label. One of ratios goes without saying.
func (sc scale) labelled(label string) string {
	if sc.log && sc.unit != Ratio {
		return label + ", log scale"
	}
	return label
}

// fitted is a level scale between two pixels, with as many ticks as have room for their labels.
func fitted(u Unit, e extent, from, to float64) scale {
	var sc scale
	for steps := 10; steps > 0; steps-- {
		sc = newScale(u, e, steps)
		sc.from, sc.to = from, to
		if sc.roomy(max(smallStyle.widest(sc.labels())+14, 52)) {
			break
		}
	}
	return sc
}

func (sc scale) roomy(gap float64) bool {
	for i := 1; i < len(sc.ticks); i++ {
		if math.Abs(sc.at(sc.ticks[i])-sc.at(sc.ticks[i-1])) < gap {
			return false
		}
	}
	return true
}

func (sc scale) labels() []string {
	labels := make([]string, len(sc.ticks))
	for i, x := range sc.ticks {
		labels[i] = sc.unit.tick(x)
	}
	return labels
}

// share is how far along the scale a value lies. What is beyond an end lies on it.
func (sc scale) share(x float64) float64 {
	if math.IsNaN(x) {
		return 0
	}
	x = min(max(x, sc.low), sc.high)
	if sc.log {
		return digits.Stable(math.Log(x/sc.low) / math.Log(sc.high/sc.low))
	}
	return (x - sc.low) / (sc.high - sc.low)
}

func (sc scale) at(x float64) float64 { return sc.from + float64(sc.share(x)*(sc.to-sc.from)) }

func (sc scale) holds(x float64) bool { return x >= sc.low && x <= sc.high }

// crisp moves a thin line to the middle of a pixel.
func crisp(x float64) float64 { return math.Floor(x) + 0.5 }
