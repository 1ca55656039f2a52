package stats

import (
	"math"
	"slices"
	"strconv"
)

// A Bin is some weight that lies from Low to High.
type Bin struct {
	Low, High, Weight float64
	Tail              bool // it gathers the rarest values at one end
}

const (
	mostBars = 50
	tail     = 0.002 // of the weight at either end, which would squeeze the rest
)

// Histogram regroups some bins, given in order, as shares of their total weight. Whole numbers that lie close
// together get a bar each, with Low equal to High, and so does a lone value. Others get bars of one round width, each
// from its Low up to its High, and a tail at either end. A bin's weight is taken to be spread evenly over it.
func Histogram(bins []Bin) []Bin {
	weights, total, whole := make([]float64, len(bins)), 0.0, true
	for i, bin := range bins {
		weights[i], total = bin.Weight, total+bin.Weight
		whole = whole && math.Floor(bin.High+Negligible) >= bin.Low-Negligible
	}
	least, most := bins[0].Low, bins[len(bins)-1].High
	if most-least <= 1e-11*math.Abs(most) {
		return []Bin{{least, least, 1, false}}
	}
	whole = whole && most-least > 0.5
	low, high := bins[Quantile(weights, tail)].Low, bins[Quantile(weights, 1-tail)].High
	if whole && most-least < mostBars || high-low <= 1e-11*math.Abs(high) {
		low, high = least, most
	}
	width := roundWidth((high - low) / (mostBars - 1))
	if whole {
		width = max(width, 1)
	}
	first := math.Floor(low/width + 1e-6)
	edge := func(bar int) float64 { return decimal((first+float64(bar))*width, 15) }
	bars := []Bin{{least, edge(0), 0, true}}
	for i := range int(math.Floor(high/width+1e-6)-first) + 1 {
		bars = append(bars, Bin{Low: edge(i), High: edge(i + 1)})
	}
	bars = append(bars, Bin{bars[len(bars)-1].High, most, 0, true})
	barOf := func(x float64) int { return int(min(max(math.Floor(x/width+1e-6)-first+1, 0), float64(len(bars)-1))) }
	for _, bin := range bins {
		if whole { // as if each whole number reached to the next
			bin.Low, bin.High = math.Ceil(bin.Low-Negligible), math.Floor(bin.High+Negligible)+0.999
		}
		left, from, last := bin.Weight/total, bin.Low, barOf(bin.High)
		for i := barOf(bin.Low); i < last; i++ {
			part := float64(left * min(max((bars[i].High-from)/(bin.High-from), 0), 1))
			bars[i].Weight, left, from = bars[i].Weight+part, left-part, bars[i].High
		}
		bars[last].Weight += left
	}
	for i := range bars {
		bars[i].Weight = min(bars[i].Weight, 1)
		if whole && width == 1 && !bars[i].Tail {
			bars[i].High = bars[i].Low
		}
	}
	return slices.DeleteFunc(bars, func(bar Bin) bool { return bar.Tail && bar.Weight == 0 })
}

// roundWidth is the least of 1, 2 and 5 times a power of ten that is at least x.
func roundWidth(x float64) float64 {
	for exponent := -307; ; exponent++ {
		for _, first := range []float64{1, 2, 5} {
			if width := first * math.Pow10(exponent); width >= x {
				return width
			}
		}
	}
}

// decimal rounds to so many significant digits.
func decimal(x float64, digits int) float64 {
	x, _ = strconv.ParseFloat(strconv.FormatFloat(x, 'e', digits-1, 64), 64)
	return x
}

// Roundest is the number with the fewest digits from low to high, which claims no more than a bin knows.
func Roundest(low, high float64) float64 {
	if low <= 0 && high >= 0 {
		return 0
	}
	for digits := 1; low < high && digits <= 17; digits++ {
		if x := decimal(low/2+high/2, digits); low <= x && x <= high {
			return x
		}
	}
	return low
}
