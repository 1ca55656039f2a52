package stats

import (
	"math"

	"gonum.org/v1/gonum/stat/distuv"
)

// Z95 is the point of the normal distribution with 2.5% above it.
const Z95 = 1.959963984540054

// Z is the number of standard errors at which so many intervals all hold at once, 95 times in
// 100, however they depend on each other: each gets an equal share of the 5% (Bonferroni's
// correction; Dunn, 1961).
func Z(tests int) float64 {
	if tests <= 1 {
		return Z95
	}
	return fourDecimals(distuv.UnitNormal.Quantile(1 - 0.025/float64(tests)))
}

// student is [Z] for Student's t distribution.
func student(freedom int64, tests int) float64 {
	nu := float64(max(freedom, 1))
	if nu < 200 {
		return fourDecimals(distuv.StudentsT{Sigma: 1, Nu: nu}.Quantile(1 - 0.025/float64(max(tests, 1))))
	}
	// Fisher's expansion in 1/nu (Abramowitz and Stegun, 26.7.5), good to four digits from here.
	z := Z(tests)
	zz := float64(z * z)
	first, second := (zz+1)/4, (float64(5*zz*zz)+float64(16*zz)+3)/96
	return z * (1 + (first+second/nu)/nu)
}

func fourDecimals(x float64) float64 { return math.Round(x*1e4) / 1e4 }
