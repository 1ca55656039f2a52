package fold

import "math"

// math.Log and math.Exp differ in their last bits from one processor to another,
// and a seed must give the same fights on all. These series round alike everywhere.

// logarithm uses log m = 2 atanh((m-1)/(m+1)).
func logarithm(x float64) float64 {
	if x <= 0 || !Finite(x) {
		return math.NaN()
	}
	m, exponent := math.Frexp(x)
	if m < math.Sqrt2/2 {
		m, exponent = m+m, exponent-1
	}
	z := (m - 1) / (m + 1)
	sum := 0.0
	for k := 23.0; k >= 1; k -= 2 {
		sum = float64(sum*float64(z*z)) + 2/k
	}
	return float64(z*sum) + float64(float64(exponent)*math.Ln2)
}

// exponential uses the Taylor series, after taking out the powers of two.
func exponential(x float64) float64 {
	twos := math.Round(x / math.Ln2)
	rest := x - float64(twos*math.Ln2)
	sum := 1.0
	for k := 15.0; k >= 1; k-- {
		sum = 1 + float64(sum*rest)/k
	}
	return math.Ldexp(sum, int(twos))
}

func power(base, exponent float64) float64 {
	whole, part := math.Modf(exponent)
	switch {
	case part == 0 || exponent == 0.5 || base <= 0 || !Finite(base) || !Finite(exponent):
		return math.Pow(base, exponent) // multiplies, takes a square root or fails
	default:
		return math.Pow(base, whole) * exponential(float64(part*logarithm(base)))
	}
}
