// Package digits prints figures with no more digits than their intervals
// support. It depends on no other package of the project.
package digits

import (
	"math"
	"slices"
	"strconv"
	"strings"
)

// Kind says how a figure reads.
type Kind uint8

// The kinds.
const (
	Number  Kind = iota // known: 4.25
	Percent             // a known share: 30%
	Rate                // 75.7%
	Points              // a change in a share: +2.1
	Mean                // 4.76
	Change              // -0.31
	Odds                // a share, as 3.1 : 1
)

// A Figure is a value and its interval, whose ends equal it if it is exact.
type Figure struct {
	Kind             Kind
	Value, Low, High float64
}

// finest is the most decimals that are printed. Figures are no more exact than this.
const finest = 10

// Stable rounds to 12 significant digits, below which processors may disagree.
func Stable(x float64) float64 {
	if x == math.Trunc(x) {
		return x + 0 // also turns -0 to 0
	}
	x, _ = strconv.ParseFloat(strconv.FormatFloat(x, 'e', 11, 64), 64)
	return x
}

func finite(x float64) bool { return !math.IsNaN(x) && !math.IsInf(x, 0) }

// place is the number of decimals that shows the first significant digit of x.
func place(x float64) int {
	n := 0
	for n < finest && Stable(math.Abs(x)*math.Pow10(n)) < 1 {
		n++
	}
	return n
}

// shown gives the figure in the units in which it is printed.
func (f Figure) shown() (value, low, high float64) {
	switch f.Kind {
	case Percent, Rate, Points:
		return Stable(100 * f.Value), Stable(100 * f.Low), Stable(100 * f.High)
	case Odds:
		if f.Value < 0.5 {
			return (1 - f.Value) / f.Value, (1 - f.High) / f.High, (1 - f.Low) / f.Low
		}
		return f.Value / (1 - f.Value), f.Low / (1 - f.Low), f.High / (1 - f.High)
	case Number, Mean, Change:
	}
	return Stable(f.Value), Stable(f.Low), Stable(f.High)
}

func (f Figure) exact() bool { return f.Low == f.High }

// Decimals is how many the figure supports: down to the first digit of its interval's width.
func (f Figure) Decimals() int {
	value, low, high := f.shown()
	most := 2
	switch {
	case f.Kind == Odds && value >= 10:
		return 0
	case f.Kind == Odds && value < 2: // or 1.4 to 1 would read as even
		return 1
	case f.Kind == Odds:
		most = 1
	case f.exact() && (f.Kind == Rate || f.Kind == Points || f.Kind == Mean || f.Kind == Change):
		return 2
	}
	if f.exact() {
		return most
	}
	if !finite(high - low) {
		return 0
	}
	return min(place(high-low), most)
}

// Usual is the most decimals to print for figures that stand together, so that
// they line up: what all but the vaguest third of them support.
func Usual(figures []Figure) int {
	var supported []int
	for _, f := range figures {
		// A figure such as 0% or 100% is printed whole, whatever it supports.
		if f.Kind != Odds && (f.Low < f.Value && f.Value < f.High || f.exact() && f.Value != math.Trunc(f.Value)) {
			supported = append(supported, f.Decimals())
		}
	}
	if len(supported) == 0 {
		return 2
	}
	slices.Sort(supported)
	return supported[len(supported)/3]
}

// Among is the figure's decimals where others have the usual. A small amount keeps its own, or it would have one digit.
func (f Figure) Among(usual int) int {
	if f.Kind == Odds || f.Kind == Mean && math.Abs(f.Value) < 1 {
		return f.Decimals()
	}
	return min(f.Decimals(), usual)
}

// needed adds decimals until a figure that is not 0, or not 100%, does not read as one.
func (f Figure) needed(value float64, decimals int) int {
	share := f.Kind == Rate || f.Kind == Percent
	if !share && !f.exact() && f.Low <= 0 && f.High >= 0 {
		return decimals // it may well be zero
	}
	for decimals < finest {
		scale := math.Pow10(decimals)
		rounded := math.Round(Stable(value*scale)) / scale
		if (rounded != 0 || value == 0) && (!share || rounded != 100 || value == 100) {
			break
		}
		decimals++
	}
	return decimals
}

// Text prints the value to so many decimals, or more if it would read as 0 or 100% and is not.
func (f Figure) Text(decimals int) string {
	value, _, _ := f.shown()
	if f.Kind == Odds {
		return f.odds(decimals)
	}
	return f.print(value, f.needed(value, decimals))
}

func (f Figure) print(value float64, decimals int) string {
	switch {
	case math.IsNaN(value):
		return "-"
	case math.IsInf(value, 1):
		return "∞"
	case math.IsInf(value, -1):
		return "-∞"
	case f.tiny(value):
		return strconv.FormatFloat(value, 'g', 3, 64)
	}
	text := Fixed(value, decimals)
	if f.Kind == Number || f.Kind == Percent || value == 0 && (f.exact() || f.Kind == Rate) ||
		value == 100 && f.Kind == Rate {
		text = Trimmed(text)
	}
	switch f.Kind {
	case Rate, Percent:
		return text + "%"
	case Points, Change:
		if value > 0 && strings.Trim(text, "0.") != "" {
			return "+" + text
		}
	case Number, Mean, Odds:
	}
	return text
}

// tiny reports whether an amount is so small that it is printed with an exponent.
func (f Figure) tiny(x float64) bool {
	return (f.Kind == Number || f.Kind == Mean) && x != 0 && math.Abs(x) < 1e-8 && (f.exact() || f.High-f.Low < 1e-8)
}

func (f Figure) odds(decimals int) string {
	ratio, low, high := f.shown()
	if math.IsNaN(ratio) {
		return "-"
	}
	more, less := "1", "0"
	if finite(ratio) {
		// Long odds rest on few fights, so whole digits go too.
		step := 1.0
		for !f.exact() && 10*step <= min(high-low, ratio) {
			step *= 10
		}
		if step > 1 {
			ratio = math.Round(ratio/step) * step
		}
		more, less = Fixed(ratio, decimals), "1"
		if Trimmed(more) == "1" {
			more = "1"
		}
	}
	if f.Value < 0.5 {
		more, less = less, more
	}
	return more + " : " + less
}

// Margin stands beside Text(decimals), and is empty for an exact figure and for
// odds. It is the interval's longer reach, "±0.1", and never rounds to nothing.
// For a value at an end of its interval, as 0% is, it is the other end: "≤0.004".
func (f Figure) Margin(decimals int) string {
	value, low, high := f.shown()
	reach := max(value-low, high-value)
	switch {
	case f.exact() || f.Kind == Odds || !finite(value):
		return ""
	case !finite(reach):
		return "±?"
	case f.tiny(value):
		return "±" + strconv.FormatFloat(reach, 'g', 1, 64)
	case value == low || value == high:
		scale := math.Pow10(place(reach))
		if value == low {
			return "≤" + Trimmed(Fixed(math.Ceil(Stable(high*scale))/scale, place(reach)))
		}
		return "≥" + Trimmed(Fixed(math.Floor(Stable(low*scale))/scale, place(reach)))
	}
	decimals = f.needed(value, decimals)
	return "±" + Fixed(max(reach, math.Pow10(-decimals)), decimals)
}

// Interval prints the interval's ends, rounded outwards, or the value if it is exact.
func (f Figure) Interval() string {
	if f.exact() || math.IsNaN(f.Value) {
		return f.Text(f.Decimals())
	}
	if f.Kind == Odds {
		end := func(share float64) string {
			e := Figure{Odds, share, share, share}
			return e.Text(e.Decimals())
		}
		return end(f.Low) + " to " + end(f.High)
	}
	_, low, high := f.shown()
	decimals := 0
	if finite(high - low) {
		decimals = place((high - low) / 2)
	}
	end := func(x float64, round func(float64) float64) string {
		n := Figure{Kind: f.Kind}.needed(x, decimals)
		for ; ; n++ {
			out := round(Stable(x*math.Pow10(n))) / math.Pow10(n)
			if n >= finest || out == x || out != 0 && (out != 100 || f.Kind != Rate) {
				return f.print(out, n)
			}
		}
	}
	return end(low, math.Floor) + " to " + end(high, math.Ceil)
}

// Fixed prints a number to so many decimals, with commas between its thousands.
func Fixed(x float64, decimals int) string {
	if math.Abs(x) >= 1e15 {
		return strconv.FormatFloat(x, 'e', 2, 64)
	}
	// Halves go away from zero, as on paper.
	size := math.Abs(x)
	if scaled := size * math.Pow10(decimals); scaled < 1e11 {
		size = math.Round(Stable(scaled)) / math.Pow10(decimals)
	}
	text := strconv.FormatFloat(size, 'f', decimals, 64)
	whole, _, _ := strings.Cut(text, ".")
	for i := len(whole) - 3; i > 0; i -= 3 {
		text = text[:i] + "," + text[i:]
	}
	if x < 0 && strings.Trim(text, "0.") != "" {
		return "-" + text
	}
	return text
}

// Trimmed drops the zeros that end a number's decimals.
func Trimmed(text string) string {
	if !strings.Contains(text, ".") || strings.Contains(text, "e") {
		return text
	}
	return strings.TrimSuffix(strings.TrimRight(text, "0"), ".")
}
