// Package dist works out the exact distribution of a folded formula in which only dice
// remain. Every die is rolled anew, so the arguments of a node are independent, and equal
// values merge at each node. The package may depend on rules, fold and diag.
package dist

import (
	"cmp"
	"errors"
	"slices"

	"github.com/oddsmith/oddsmith/sim/internal/fold"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
)

// A Dist is the values of a formula, ascending, and the chance of each.
type Dist struct{ Values, Chances []float64 }

// Point is the distribution of a constant.
func Point(x float64) Dist { return Dist{[]float64{x}, []float64{1}} }

// Mean is the expected value.
func (d Dist) Mean() float64 {
	mean := 0.0
	for i, x := range d.Values {
		mean += float64(x * d.Chances[i])
	}
	return mean
}

// A Mix gathers weighted values.
type Mix []outcome

type outcome struct{ value, weight float64 }

// Add adds a value.
func (m *Mix) Add(x, weight float64) {
	if last := len(*m) - 1; last >= 0 && (*m)[last].value == x {
		(*m)[last].weight += weight
	} else if weight > 0 {
		*m = append(*m, outcome{x + 0, weight})
	}
}

// AddAll adds a distribution, scaled by a weight.
func (m *Mix) AddAll(d Dist, weight float64) {
	for i, x := range d.Values {
		m.Add(x, float64(weight*d.Chances[i]))
	}
}

// Dist merges equal values, and scales the weights to a total of 1.
func (m Mix) Dist() Dist {
	slices.SortStableFunc(m, func(a, b outcome) int { return cmp.Compare(a.value, b.value) })
	var d Dist
	total := 0.0
	for i, o := range m {
		if i == 0 || o.value != m[i-1].value {
			d.Values, d.Chances = append(d.Values, o.value), append(d.Chances, 0)
		}
		d.Chances[len(d.Chances)-1] += o.weight
		total += o.weight
	}
	for i := range d.Chances {
		d.Chances[i] /= total
	}
	return d
}

// ErrTooWide is the error for a formula that can roll in too many ways.
var ErrTooWide = errors.New("this formula can roll in too many ways to list")

// A Failure is a node that fails on some roll.
type Failure struct {
	Node *rules.Expr
	error
}

// An Evaluator works out distributions until its budget is spent. Its first error is kept in Err,
// and every result after that is 0.
type Evaluator struct {
	World  *fold.World // for lookups
	Locals []float64
	Budget int // in outcomes handled
	Err    error

	arguments []float64            // of the named formula
	known     map[*rules.Expr]Dist // of nodes that read no local or argument
	reads     int                  // of those, so far
}

func (ev *Evaluator) fail(e *rules.Expr, err error) Dist {
	if ev.Err == nil {
		ev.Err = Failure{e, err}
	}
	return Point(0)
}

// spend reports whether there is budget for so many outcomes.
func (ev *Evaluator) spend(outcomes int) bool {
	ev.Budget -= outcomes
	if ev.Budget < 0 && ev.Err == nil {
		ev.Err = ErrTooWide
	}
	return ev.Err == nil
}

// Of returns a formula's distribution.
func (ev *Evaluator) Of(e *rules.Expr) Dist {
	if e.Op == rules.Number {
		return Point(e.Number)
	}
	if d, found := ev.known[e]; found {
		return d
	}
	reads := ev.reads
	d := ev.node(e)
	if ev.Err != nil {
		return Point(0)
	}
	if ev.known == nil {
		ev.known = map[*rules.Expr]Dist{}
	}
	if reads == ev.reads {
		ev.known[e] = d
	}
	return d
}

func (ev *Evaluator) node(e *rules.Expr) Dist {
	switch {
	case e.Op == rules.Local:
		ev.reads++
		return Point(ev.Locals[e.Index])
	case e.Op == rules.Argument && e.Index < len(ev.arguments):
		ev.reads++
		return Point(ev.arguments[e.Index])
	case e.Op == rules.Call:
		return ev.call(e.Args[:len(e.Args)-1], e.Args[len(e.Args)-1])
	case e.Op == rules.Reroll:
		return ev.mixed(e.Args[1:], func(k []float64) Dist { return ev.reroll(ev.Of(e.Args[0]), k[0]) })
	case e.Op == rules.If:
		return ev.branch(e.Args[0], ev.lazily(e.Args[1]), ev.lazily(e.Args[2]))
	case e.Op == rules.And:
		return ev.branch(e.Args[0], ev.truthOf(e.Args[1]), func() Dist { return Point(0) })
	case e.Op == rules.Or:
		return ev.branch(e.Args[0], func() Dist { return Point(1) }, ev.truthOf(e.Args[1]))
	case e.Op == rules.OneOf:
		var m Mix
		for _, arg := range e.Args {
			m.AddAll(ev.Of(arg), 1)
		}
		return m.Dist()
	case e.Op == rules.Total:
		return ev.mixed(e.Args[:1], func(n []float64) Dist { return ev.total(fold.Count(n[0]), e, e.Args[1]) })
	case e.Op.Rolls():
		return ev.mixed(e.Args, func(x []float64) Dist { return ev.roll(e, x) })
	case e.Op == rules.Lookup:
		return ev.mixed(e.Args, func(x []float64) Dist { return ev.lookUp(e, x) })
	case e.Op.IsArithmetic():
		return ev.arithmetic(e)
	default:
		return ev.fail(e, errors.New("this formula has no value here"))
	}
}

// call lists the arguments' values, since each is rolled once however often the body reads it.
func (ev *Evaluator) call(arguments []*rules.Expr, body *rules.Expr) Dist {
	return ev.mixed(arguments, func(x []float64) Dist {
		outer := ev.arguments
		ev.arguments = x
		defer func() { ev.arguments = outer }()
		return ev.Of(body)
	})
}

func (ev *Evaluator) lazily(e *rules.Expr) func() Dist { return func() Dist { return ev.Of(e) } }

func (ev *Evaluator) truthOf(e *rules.Expr) func() Dist {
	return func() Dist { return coin(Truth(ev.Of(e))) }
}

// Truth returns the chances that a value is true, and that it is false.
func Truth(d Dist) (yes, no float64) {
	for i, x := range d.Values {
		if x != 0 {
			yes += d.Chances[i]
		} else {
			no += d.Chances[i]
		}
	}
	return yes, no
}

func coin(yes, no float64) Dist {
	var m Mix
	m.Add(0, no)
	m.Add(1, yes)
	return m.Dist()
}

// branch evaluates only the arms that can be reached, as one that cannot may fail.
func (ev *Evaluator) branch(condition *rules.Expr, then, otherwise func() Dist) Dist {
	yes, no := Truth(ev.Of(condition))
	switch {
	case no == 0:
		return then()
	case yes == 0:
		return otherwise()
	}
	var m Mix
	m.AddAll(then(), yes)
	m.AddAll(otherwise(), no)
	ev.spend(len(m))
	return m.Dist()
}

// each visits every combination of some distributions' values.
func (ev *Evaluator) each(dists []Dist, visit func(x []float64, chance float64)) {
	ways := 1
	for _, d := range dists {
		ways = min(ways*len(d.Values), 1<<31)
	}
	if !ev.spend(ways) {
		return
	}
	x := make([]float64, len(dists))
	for way := 0; way < ways && ev.Err == nil; way++ {
		chance, rest := 1.0, way
		for i, d := range dists {
			at := rest % len(d.Values)
			x[i], chance, rest = d.Values[at], chance*d.Chances[at], rest/len(d.Values)
		}
		visit(x, chance)
	}
}

func (ev *Evaluator) all(args []*rules.Expr) []Dist {
	dists := make([]Dist, len(args))
	for i, arg := range args {
		dists[i] = ev.Of(arg)
	}
	return dists
}

// mixed is the mixture of what given returns for each combination of some arguments.
func (ev *Evaluator) mixed(args []*rules.Expr, given func(x []float64) Dist) Dist {
	var m Mix
	ev.each(ev.all(args), func(x []float64, chance float64) {
		if d := given(x); ev.spend(len(d.Values)) {
			m.AddAll(d, chance)
		}
	})
	return m.Dist()
}

func (ev *Evaluator) lookUp(e *rules.Expr, x []float64) Dist {
	keys := make([]rules.TableKey, len(x))
	for i, arg := range e.Args {
		keys[i].Number = x[i]
		if key, settled := fold.SettledKey(arg); settled {
			keys[i] = key
		}
	}
	entry, err := fold.Entry(&ev.World.Game.Tables[e.Index], keys)
	if err != nil {
		return ev.fail(e, err)
	}
	return ev.Of(fold.Scope{World: ev.World}.Expr(entry))
}

func (ev *Evaluator) arithmetic(e *rules.Expr) Dist {
	dists := ev.all(e.Args)
	switch {
	case e.Op.IsComparison():
		return ev.compare(e.Op, dists[0], dists[1])
	case e.Op == rules.Add:
		return ev.add(e, dists[0], dists[1])
	case e.Op == rules.Min || e.Op == rules.Max: // two at a time, to merge on the way
		for len(dists) > 2 {
			dists = append(dists[2:], ev.apply(e, e.Op, dists[:2]))
		}
	}
	return ev.apply(e, e.Op, dists)
}

func (ev *Evaluator) apply(e *rules.Expr, op rules.Op, dists []Dist) Dist {
	var m Mix
	ev.each(dists, func(x []float64, chance float64) {
		result, err := fold.Apply(op, x)
		if err != nil {
			ev.fail(e, err)
		}
		m.Add(result, chance)
	})
	if ev.Err != nil {
		return Point(0)
	}
	return m.Dist()
}

// compare walks both distributions once, so that wide ones cost their sum and not their product.
func (ev *Evaluator) compare(op rules.Op, x, y Dist) Dist {
	ev.spend(len(x.Values) + len(y.Values))
	above := make([]float64, len(x.Values)+1) // the chance of each value of x, and of those after it
	for i, chance := range slices.Backward(x.Chances) {
		above[i] = above[i+1] + chance
	}
	var relations [3]float64 // less, equal, greater
	low, below := 0, 0.0
	for j, value := range y.Values {
		for ; low < len(x.Values) && fold.Less(x.Values[low], value); low++ {
			below += x.Chances[low]
		}
		high, equal := low, 0.0
		for ; high < len(x.Values) && !fold.Greater(x.Values[high], value); high++ {
			equal += x.Chances[high]
		}
		for i, chance := range [3]float64{below, equal, above[high]} {
			relations[i] += float64(chance * y.Chances[j])
		}
	}
	var m Mix
	for i, chance := range relations {
		holds, _ := fold.Apply(op, []float64{float64(i), 1})
		m.Add(holds, chance)
	}
	return m.Dist()
}
