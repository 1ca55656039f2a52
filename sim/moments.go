package sim

import (
	"encoding/json"
	"math"
	"math/big"
	"math/bits"

	"gonum.org/v1/gonum/floats"

	"github.com/oddsmith/oddsmith/sim/internal/figure"
)

// scale is the fixed point of Moments: a billionth, the rules' own tolerance.
const scale = 1e9

// Moments sums a figure and its square over fights, in fixed point. For a measure of the game's own it
// sums the cube too, and takes as many more binary places as it needs to round nothing.
type Moments struct {
	count               int64
	sum, squares, cubes *big.Int // nil is 0; never changed in place, so copies are safe
	places              int
}

// Count is the number of fights.
func (m Moments) Count() int64 { return m.count }

// Mean is the figure's mean, or 0 with no fights.
func (m Moments) Mean() float64 {
	if m.count == 0 {
		return 0
	}
	return m.quotient(m.sum, 1, m.count)
}

// Totals are the sum of the figure and of its square, to the nearest whole numbers. For a figure
// that is 0, 1 or -1 in each fight they are exact.
func (m Moments) Totals() (sum, squares int64) {
	return int64(math.Round(m.quotient(m.sum, 1))), int64(math.Round(m.quotient(m.squares, 2)))
}

// Variance is the figure's sample variance, or 0 with fewer than two fights.
func (m Moments) Variance() float64 {
	if m.count < 2 {
		return 0
	}
	return m.quotient(m.spread(), 2, m.count, m.count-1)
}

// spread is the count squared, times the second moment about the mean.
func (m Moments) spread() *big.Int {
	spread := product(m.squares, big.NewInt(m.count))
	return spread.Sub(spread, product(m.sum, m.sum))
}

// Skewness is a measure's third moment about its mean, over the cube of its standard deviation. It is 0
// for one that never varies, and means nothing for a built-in figure.
func (m Moments) Skewness() float64 {
	spread, n := m.spread(), big.NewInt(m.count)
	if spread.Sign() == 0 {
		return 0
	}
	third := product(n, n, m.cubes)
	third.Sub(third, product(big.NewInt(3), n, m.sum, m.squares))
	third.Add(third, product(big.NewInt(2), m.sum, m.sum, m.sum))
	squared := ratio(product(third, third), product(spread, spread, spread))
	return float64(third.Sign()) * math.Sqrt(squared)
}

// quotient divides a sum of some power of the figure, and takes it out of fixed point.
func (m Moments) quotient(top *big.Int, power int, divisors ...int64) float64 {
	bottom := new(big.Int).Lsh(big.NewInt(1), uint(power*m.places))
	for range power {
		divisors = append(divisors, scale)
	}
	for _, d := range divisors {
		bottom.Mul(bottom, big.NewInt(d))
	}
	return ratio(orZero(top), bottom)
}

func ratio(top, bottom *big.Int) float64 {
	x, _ := new(big.Float).SetPrec(53).Quo(new(big.Float).SetInt(top), new(big.Float).SetInt(bottom)).Float64()
	return x
}

func product(factors ...*big.Int) *big.Int {
	p := big.NewInt(1)
	for _, factor := range factors {
		p.Mul(p, orZero(factor))
	}
	return p
}

func orZero(n *big.Int) *big.Int {
	if n == nil {
		return new(big.Int)
	}
	return n
}

func total(a, b *big.Int) *big.Int {
	if a == nil && b != nil && b.Sign() != 0 {
		return b
	}
	if sum := new(big.Int).Add(orZero(a), orZero(b)); sum.Sign() != 0 {
		return sum
	}
	return nil
}

func (m *Moments) merge(other Moments) {
	places := max(m.places, other.places)
	a, b := m.widened(places), other.widened(places)
	*m = Moments{a.count + b.count, total(a.sum, b.sum), total(a.squares, b.squares), total(a.cubes, b.cubes), places}
}

func (m Moments) widened(places int) Moments {
	if places == m.places {
		return m
	}
	up := func(n *big.Int, power int) *big.Int {
		return new(big.Int).Lsh(orZero(n), uint(power*(places-m.places)))
	}
	return Moments{m.count, up(m.sum, 1), up(m.squares, 2), up(m.cubes, 3), places}
}

// MarshalJSON writes the count, the sum and the sum of squares, as whole numbers, and for a
// measure the sum of cubes and the binary places.
func (m Moments) MarshalJSON() ([]byte, error) {
	parts := []*big.Int{big.NewInt(m.count), orZero(m.sum), orZero(m.squares)}
	if m.cubes != nil || m.places != 0 {
		parts = append(parts, orZero(m.cubes), big.NewInt(int64(m.places)))
	}
	return json.Marshal(parts)
}

// UnmarshalJSON reads what MarshalJSON wrote.
func (m *Moments) UnmarshalJSON(data []byte) error {
	var parts [5]*big.Int
	err := json.Unmarshal(data, &parts)
	*m = Moments{}
	m.merge(Moments{orZero(parts[0]).Int64(), parts[1], parts[2], parts[3], int(orZero(parts[4]).Int64())})
	return err
}

// A RatioMoments sums two figures over fights, to estimate the ratio of their totals.
type RatioMoments struct {
	Top, Bottom Moments
	Sum         Moments // of top plus bottom, which gives their covariance
}

func (r *RatioMoments) merge(other RatioMoments) {
	r.Top.merge(other.Top)
	r.Bottom.merge(other.Bottom)
	r.Sum.merge(other.Sum)
}

// sums builds Moments in machine words, without allocating. A fight that adds nothing counts as 0.
type sums struct {
	sum     [2]uint64 // the low word first; two's complement
	squares [3]uint64
	huge    Moments // values too large for a word
}

func (s *sums) add(x float64) {
	if x != 0 {
		s.addScaled(float64(x * scale))
	}
}

func (s *sums) addScaled(x float64) {
	if math.Abs(x) >= 1<<62 {
		value, _ := big.NewFloat(max(min(x, 1e150), -1e150)).Int(nil) // its square must fit a float64
		s.huge.merge(Moments{count: 1, sum: value, squares: product(value, value)})
		return
	}
	v := int64(math.RoundToEven(x))
	size := uint64(max(v, -v))
	high, low := bits.Mul64(size, size)
	s.addWords(v, high, low)
}

// addColumn is add for the values of one batch, whose sums fit in registers.
func (s *sums) addColumn(kind figure.Kind, values []float64) {
	switch squares := floats.Dot(values, values); {
	case kind != figure.Share && squares < 1<<53: // so floats have rounded nothing
		s.addWhole(int64(floats.Sum(values)), uint64(squares))
	case kind == figure.Share && squares < 1<<30:
		// Adding 1.5 × 2^52 rounds a number to a whole one, and leaves that in the low bits.
		const shifter = 3 << 51
		var sum int64
		var low uint64
		for _, x := range values {
			v := int64(math.Float64bits(float64(x*scale)+shifter) - math.Float64bits(shifter))
			sum, low = sum+v, low+uint64(v*v)
		}
		// The sum of floats is near enough to tell how often the exact one has wrapped around.
		s.addWords(sum, uint64(math.Round((squares*scale*scale-float64(low))/(1<<64))), low)
	default:
		for _, x := range values {
			s.add(x)
		}
	}
}

// addWhole adds the sums of some whole numbers.
func (s *sums) addWhole(sum int64, squares uint64) {
	high, low := bits.Mul64(squares, scale*scale)
	s.addWords(sum*scale, high, low)
}

func (s *sums) addWords(sum int64, squaresHigh, squaresLow uint64) {
	var carry uint64
	s.sum[0], carry = bits.Add64(s.sum[0], uint64(sum), 0)
	s.sum[1], _ = bits.Add64(s.sum[1], uint64(sum>>63), carry)
	s.squares[0], carry = bits.Add64(s.squares[0], squaresLow, 0)
	s.squares[1], carry = bits.Add64(s.squares[1], squaresHigh, carry)
	s.squares[2] += carry
}

func (s *sums) moments(fights int64) Moments {
	sum, squares := big.NewInt(int64(s.sum[1])), new(big.Int)
	sum.Lsh(sum, 64).Add(sum, new(big.Int).SetUint64(s.sum[0]))
	for i := 2; i >= 0; i-- {
		squares.Lsh(squares, 64).Add(squares, new(big.Int).SetUint64(s.squares[i]))
	}
	return Moments{count: fights, sum: total(sum, s.huge.sum), squares: total(squares, s.huge.squares)}
}

// ratioSums builds a RatioMoments.
type ratioSums struct{ top, bottom, sum sums }

func (r *ratioSums) add(top, bottom float64) {
	r.top.add(top)
	r.bottom.add(bottom)
	r.sum.add(top + bottom)
}

func (r *ratioSums) ratio(fights int64) RatioMoments {
	return RatioMoments{r.top.moments(fights), r.bottom.moments(fights), r.sum.moments(fights)}
}
