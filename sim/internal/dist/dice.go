package dist

import (
	"fmt"
	"math"
	"slices"

	"github.com/oddsmith/oddsmith/sim/internal/fold"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
)

// BadDice is the error for dice that cannot be rolled.
func BadDice(count, sides float64) error {
	const rule = "it takes from 0 to %d dice, of 1 to %d sides, in whole numbers"
	return fmt.Errorf("cannot roll %v dice of %v sides: "+rule, count, sides, rules.MaxDice, rules.MaxSides)
}

// BadRange is the error for a range that cannot.
func BadRange(low, high float64) error {
	const rule = "a range needs whole ends, the lower first, less than %d apart"
	return fmt.Errorf("cannot roll %v..%v: "+rule, low, high, rules.MaxSides)
}

// roll is the distribution of dice, a range or a chance with the given arguments.
func (ev *Evaluator) roll(e *rules.Expr, x []float64) Dist {
	if e.Op == rules.Chance {
		p := min(max(x[0], 0), 1)
		return coin(p, 1-p)
	}
	first, wholeFirst := fold.Whole(x[0])
	second, wholeSecond := fold.Whole(x[1])
	whole := wholeFirst && wholeSecond
	switch {
	case e.Op == rules.Between && whole && first <= second && second-first < rules.MaxSides:
		return ev.uniform(first, second)
	case e.Op == rules.Between:
		return ev.fail(e, BadRange(x[0], x[1]))
	case !whole || first < 0 || first > rules.MaxDice || second > rules.MaxSides || second < 1 && first > 0:
		return ev.fail(e, BadDice(x[0], x[1]))
	case first == 0:
		return Point(0)
	case e.Op == rules.Dice:
		return ev.sum(first, e, ev.uniform(1, second))
	case e.Op == rules.Explode:
		return ev.sum(first, e, ev.exploding(second))
	default:
		return ev.keep(first, second, min(first, int(x[2])), e.Op == rules.KeepHighest)
	}
}

func (ev *Evaluator) uniform(low, high int) Dist {
	n := high - low + 1
	if !ev.spend(n) {
		return Point(0)
	}
	return counted(low, slices.Repeat([]float64{1 / float64(n)}, n))
}

// exploding is one die that is rolled again, and added, each time that it shows its highest face.
func (ev *Evaluator) exploding(sides int) Dist {
	if !ev.spend(sides * (rules.Explosions + 1)) {
		return Point(0)
	}
	chances, each := make([]float64, sides*(rules.Explosions+1)), 1.0
	for i := range chances {
		if i%sides == 0 {
			each /= float64(sides)
		}
		if (i+1)%sides != 0 || i == len(chances)-1 {
			chances[i] = each
		}
	}
	return counted(1, chances)
}

// reroll draws again where a value is k or less.
func (ev *Evaluator) reroll(d Dist, k float64) Dist {
	var m Mix
	again := 0.0
	for i, x := range d.Values {
		if fold.Greater(x, k) {
			m.Add(x, d.Chances[i])
		} else {
			again += d.Chances[i]
		}
	}
	m.AddAll(d, again)
	ev.spend(len(m))
	return m.Dist()
}

// counted is the distribution of the whole numbers from low on.
func counted(low int, chances []float64) Dist {
	d := Dist{make([]float64, 0, len(chances)), chances[:0]}
	for i, chance := range chances {
		if chance > 0 {
			d.Values, d.Chances = append(d.Values, float64(low+i)), append(d.Chances, chance)
		}
	}
	return d
}

func (ev *Evaluator) total(n int, e, each *rules.Expr) Dist {
	if n == 0 {
		return Point(0)
	}
	return ev.sum(n, e, ev.Of(each))
}

// sum adds n draws of a distribution.
func (ev *Evaluator) sum(n int, e *rules.Expr, each Dist) Dist {
	sum := each
	for ; n > 1 && ev.spend(1); n-- {
		sum = ev.add(e, sum, each)
	}
	return sum
}

// add convolves whole numbers that lie close together in an array, which needs no sorting.
func (ev *Evaluator) add(e *rules.Expr, x, y Dist) Dist {
	span := func(d Dist) float64 {
		if slices.ContainsFunc(d.Values, func(x float64) bool { return x != math.Floor(x) || math.Abs(x) > 1<<50 }) {
			return math.Inf(1)
		}
		return d.Values[len(d.Values)-1] - d.Values[0]
	}
	ways := len(x.Values) * len(y.Values)
	size := span(x) + span(y) + 1
	if size > float64(ways) {
		return ev.apply(e, rules.Add, []Dist{x, y})
	}
	if !ev.spend(1 + ways/16) {
		return Point(0)
	}
	chances, low := make([]float64, int(size)), x.Values[0]+y.Values[0]
	for i, a := range x.Values {
		for j, b := range y.Values {
			chances[int(a+b-low)] += float64(x.Chances[i] * y.Chances[j])
		}
	}
	return counted(int(low), chances)
}

// keep goes through the faces from the best to the worst. Of the dice that are left, the
// number that show each face is binomial.
func (ev *Evaluator) keep(count, sides, kept int, highest bool) Dist {
	cost := float64(sides) * float64(kept) * float64(count) * float64(kept*sides)
	if kept == 0 || !ev.spend(int(min(1+cost/16, 1<<40))) {
		return Point(0)
	}
	sums := make([][]float64, kept+1) // by the dice kept so far, and their sum
	for i := range sums {
		sums[i] = make([]float64, i*sides+1)
	}
	sums[0][0] = 1
	for left := sides; left > 0; left-- {
		face := left
		if !highest {
			face = sides + 1 - left
		}
		for taken := kept - 1; taken >= 0; taken-- {
			showing := binomial(count-taken, 1/float64(left))
			for sum, chance := range sums[taken] {
				sums[taken][sum] = 0
				for n := 0; chance > 0 && n < len(showing); n++ {
					more := min(n, kept-taken)
					sums[taken+more][sum+more*face] += float64(chance * showing[n])
				}
			}
		}
	}
	return counted(0, sums[kept])
}

func binomial(n int, p float64) []float64 {
	chances := make([]float64, n+1)
	chances[0] = 1
	for trial := 1; trial <= n; trial++ {
		for k := trial; k > 0; k-- {
			chances[k] = float64(chances[k]*(1-p)) + float64(chances[k-1]*p)
		}
		chances[0] *= 1 - p
	}
	return chances
}

// Attack returns the chance that an attack hits, and the amount of a hit, which is at least 0.
// hit and amount may be nil. The lets are not independent of what reads them, so their values are listed.
func (ev *Evaluator) Attack(lets []*rules.Expr, hit, amount *rules.Expr) (float64, Dist) {
	var amounts Mix
	var hits, misses float64
	var list func(mass float64)
	list = func(mass float64) {
		if n := len(ev.Locals); n < len(lets) {
			d := ev.Of(lets[n])
			for i := 0; i < len(d.Values) && ev.spend(1); i++ {
				ev.Locals = append(ev.Locals[:n], d.Values[i])
				list(mass * d.Chances[i])
			}
			return
		}
		yes, no, d := 1.0, 0.0, Point(0)
		if hit != nil {
			yes, no = Truth(ev.Of(hit))
		}
		if amount != nil && yes > 0 {
			d = ev.Of(amount)
		}
		hits, misses = hits+float64(mass*yes), misses+float64(mass*no)
		for i, x := range d.Values {
			amounts.Add(max(x, 0), float64(mass*yes*d.Chances[i]))
		}
	}
	list(1)
	if hits == 0 {
		return 0, Point(0)
	}
	return hits / (hits + misses), amounts.Dist()
}
