package sim

// Moments sums a figure and its square over fights, in fixed point.
type Moments struct{}

// Count is the number of fights.
func (m Moments) Count() int64 { return 0 }

// Mean is the figure's mean, or 0 with no fights.
func (m Moments) Mean() float64 { return 0 }

// Variance is the figure's sample variance, or 0 with fewer than two fights.
func (m Moments) Variance() float64 { return 0 }

// A Ratio sums two figures over fights, to estimate the ratio of their totals.
type Ratio struct {
	Top, Bottom Moments
	Sum         Moments // of top plus bottom, which gives their covariance
}
